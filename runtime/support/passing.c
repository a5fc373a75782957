/* How a type is passed, found by watching a probe take one from a va_list that is made here.
 * The list's offsets show how many registers of each kind it took. A second list, with no registers left and a stack that is
 * aligned to only 8, shows how far it is aligned there. */
#include "support.h"

enum { WORD = 8, VECTOR = 16 };

typedef struct {
    int integers, floats, first_byte;
    size_t stack_bytes;
} sighting;

#ifdef __x86_64__
enum { INTEGER_BYTES = 6 * WORD, SAVED_BYTES = INTEGER_BYTES + 8 * VECTOR };
enum { INTEGER_MARK = 0x5a, FLOAT_MARK = 0xc3 };

static sighting watch(msv_type_probe *probe, int place, size_t size, bool has_registers) {
    _Alignas(MSV_LARGEST_PROBED) unsigned char saved[SAVED_BYTES] = {[0] = INTEGER_MARK, [INTEGER_BYTES] = FLOAT_MARK};
    size_t most_alignment = size % WORD == 0 && size ? size & -size : WORD;
    unsigned char memory[2 * most_alignment + size + WORD];
    memset(memory, 0, sizeof memory);
    unsigned char *stack = memory + (-(uintptr_t)memory & (most_alignment - 1));
    va_list list = {{.gp_offset = has_registers ? 0 : INTEGER_BYTES,
                     .fp_offset = has_registers ? INTEGER_BYTES : SAVED_BYTES,
                     .overflow_arg_area = stack + WORD,
                     .reg_save_area = saved}};
    int first_byte = probe(place, &list);
    return (sighting){(int)list->gp_offset / WORD, (int)(list->fp_offset - INTEGER_BYTES) / VECTOR, first_byte,
                      (unsigned char *)list->overflow_arg_area - (stack + WORD)};
}

/* Some compilers' va_arg steps over an empty struct of C++, which is passed nowhere. */
static msv_start_of_value start_of(sighting seen, size_t size) {
    if (!seen.integers && !seen.floats)
        return seen.stack_bytes && size > 1 ? MSV_STARTS_IN_MEMORY : MSV_STARTS_NOWHERE;
    if (seen.integers && (unsigned char)seen.first_byte == INTEGER_MARK)
        return MSV_STARTS_IN_INTEGER;
    return seen.floats && (unsigned char)seen.first_byte == FLOAT_MARK ? MSV_STARTS_IN_FLOAT : MSV_STARTS_NOWHERE;
}
#else
enum { INTEGER_BYTES = 2 * WORD, FLOAT_BYTES = 4 * VECTOR, STACK_SIZE = 3 * MSV_LARGEST_PROBED };

/* Every word is the address of the memory itself, since a large struct is passed by reference. */
static sighting watch(msv_type_probe *probe, int place, size_t size, bool has_registers) {
    (void)size;
    _Alignas(MSV_LARGEST_PROBED) void *memory[STACK_SIZE / WORD];
    for (size_t i = 0; i < STACK_SIZE / WORD; i++)
        memory[i] = memory;
    char *start = (char *)memory;
    va_list list = {.__stack = start + WORD,
                    .__gr_top = start + INTEGER_BYTES,
                    .__vr_top = start + FLOAT_BYTES,
                    .__gr_offs = has_registers ? -INTEGER_BYTES : 0,
                    .__vr_offs = has_registers ? -FLOAT_BYTES : 0};
    int first_byte = probe(place, &list) & ~UINT8_MAX;
    return (sighting){(list.__gr_offs + INTEGER_BYTES) / WORD, (list.__vr_offs + FLOAT_BYTES) / VECTOR, first_byte,
                      (char *)list.__stack - (start + WORD)};
}

static msv_start_of_value start_of(sighting seen, size_t size) {
    (void)size;
    return seen.floats ? MSV_STARTS_IN_FLOAT : MSV_STARTS_IN_INTEGER;
}
#endif

msv_passing msv_passing_of(msv_type_probe *probe, int place, size_t size, bool *has_wide_vectors) {
    sighting seen = watch(probe, place, size, true);
    size_t padded_size = (size + WORD - 1) / WORD * WORD;
    msv_passing passing = {.code = 0};
    passing.is_known = true;
    passing.integers = seen.integers;
    passing.floats = seen.floats;
    passing.start = start_of(seen, size);
    size_t stack_bytes = watch(probe, place, size, false).stack_bytes;
    passing.log_stack_alignment = __builtin_ctzl(WORD + (stack_bytes > padded_size ? stack_bytes - padded_size : 0));
    *has_wide_vectors = seen.first_byte > UINT8_MAX;
    return passing;
}

bool msv_passed_alike(const msv_type *a, const msv_type *b) {
    if (a->alignment != b->alignment)
        return false;
    if (!a->probe || !b->probe || a->size > MSV_LARGEST_PROBED || b->size > MSV_LARGEST_PROBED)
        return true;
    bool unused;
    return msv_passing_of(a->probe, 0, a->size, &unused).code == msv_passing_of(b->probe, 0, b->size, &unused).code;
}
