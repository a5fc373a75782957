/* Contents: what guards know methods by. abi.h says how the pass makes them.
 * A hash says only that two bodies are spelt alike. They behave alike if their names also mean the same things, which
 * hidden symbols, version scripts and second copies of a library can all deny. So the addresses count too. */
#include "classes.h"

/* A bijection in which every bit of the input affects every bit of the output. */
static uint64_t scramble(uint64_t word) {
    word = (word ^ word >> 32) * 0xd6e8feb86659fd93U;
    word = (word ^ word >> 32) * 0xd6e8feb86659fd93U;
    return word ^ word >> 32;
}

void msv_settle_content(uint64_t *content, const msv_names **names) {
    if (!*names)
        return;
    const uintptr_t *addresses = (const uintptr_t *)(*names + 1);
    uint64_t mixed = *content;
    for (size_t i = 0; i < (*names)->count; i++)
        mixed = scramble(mixed) + addresses[i];
    *content = scramble(mixed) | MSV_CONTENT_HASHED;
    *names = NULL;
}

/* Inlined code gets the static record as its hidden argument, so a copy may pass for it only if the body ignores that.
 * The pass gives a hash, or any content to an MSV_FUNCTION, only then. */
uint64_t msv_content_of_copy(const msv_method *origin, const msv_selector *selector) {
    bool is_function = MSV_TAG_KIND(origin->tag) == MSV_RECORD_FUNCTION;
    bool ignores_record = is_function ? origin->content : origin->content & MSV_CONTENT_HASHED;
    if (!ignores_record || msv_intern_declaration(msv_record_of(origin)->declaration) != selector)
        return 0;
    return origin->content;
}
