/* Selectors: one for each name and list of types, never freed.
 * They own copies of their text, since the library that first declared one may be unloaded. */
#include "classes.h"

static msv_table selectors;
static size_t key_count;

size_t msv_key_count(void) { return key_count; }

msv_key msv_new_key(void) { return key_count++ * sizeof(msv_entry) + 1; }

bool msv_same_types(const msv_selector *a, const msv_selector *b) {
    return a && b && (a == b || memcmp(&a->signature, &b->signature, sizeof a->signature) == 0);
}

static msv_selector *named(const char *name, size_t hash, msv_node *from) {
    EACH_NODE (node, from)
        if (node->hash == hash && strcmp(ITEM_OF(node, msv_selector)->name, name) == 0)
            return ITEM_OF(node, msv_selector);
    return NULL;
}

const msv_selector *msv_next_namesake(const msv_selector *selector, const msv_selector *previous) {
    size_t hash = selector->node.hash;
    return named(selector->name, hash, previous ? previous->node.next : msv_bucket(&selectors, hash));
}

static msv_selector *intern(const char *name, const char *spelling, const msv_signature *signature) {
    size_t hash = msv_hash_text(name);
    msv_selector *selector = named(name, hash, msv_bucket(&selectors, hash));
    while (selector && memcmp(&selector->signature, signature, sizeof *signature) != 0)
        selector = named(name, hash, selector->node.next);
    if (selector)
        return selector;

    size_t name_size = strlen(name) + 1, spelling_size = strlen(spelling) + 1;
    selector = msv_malloc(sizeof *selector + name_size + spelling_size);
    if (!selector) {
        msv_refuse_memory();
        return NULL;
    }
    char *text = (char *)(selector + 1);
    *selector = (msv_selector){.name = memcpy(text, name, name_size),
                               .spelling = memcpy(text + name_size, spelling, spelling_size),
                               .signature = *signature,
                               .key = msv_new_key()};
    msv_table_add(&selectors, &selector->node, hash);
    return selector;
}

static bool may_be_in_registers(msv_type_code type) {
    return type.parts.kind == MSV_KIND_AGGREGATE && type.parts.size > 0 && type.parts.size <= MSV_LARGEST_PROBED;
}

/* A probe is the macros' code, which only reads its list, so it may run under the lock. */
static msv_signature signature_of(const msv_declaration *declaration) {
    msv_signature signature = {.passing = 0};
    for (int place = 0; place <= MSV_MAX_ARGUMENTS; place++) {
        signature.types[place] = msv_essence_of(declaration->types[place]).code;
        if (declaration->probe && may_be_in_registers(declaration->types[place]))
            signature.passing = (signature.passing + msv_passing_of(declaration->probe, place)) * 0x9e3779b1U;
    }
    return signature;
}

msv_selector *msv_intern_declaration(msv_declaration *declaration) {
    if (!declaration->selector) {
        msv_signature signature = signature_of(declaration);
        const msv_selector *selector = intern(declaration->name, declaration->spelling, &signature);
        PUBLISH(declaration->key, selector ? selector->key : 0);
        PUBLISH(declaration->selector, selector);
    }
    return (msv_selector *)declaration->selector;
}

const msv_selector *msv_declared_selector(msv_declaration *declaration) {
    const msv_selector *selector = ACQUIRE(declaration->selector);
    if (LIKELY(selector))
        return selector;
    msv_enter();
    selector = msv_intern_declaration(declaration);
    msv_leave();
    return selector;
}

const msv_selector *msv_intern(const char *name, const msv_selector *like) {
    if (!name || !like) {
        msv_report("msv_intern needs a name and a selector to take the types from");
        return NULL;
    }
    msv_enter();
    const msv_selector *selector = intern(name, like->spelling, &like->signature);
    msv_leave();
    return selector;
}
