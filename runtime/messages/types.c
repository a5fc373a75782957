/* A selector's types as a binding sees them, and selectors that are made from such types. */
#include "messages.h"

size_t msv_alignment_of(msv_type_code type) {
    if (type.parts.kind == MSV_KIND_AGGREGATE)
        return (size_t)1 << type.parts.log_alignment;
    size_t size = type.parts.kind == MSV_KIND_COMPLEX ? type.parts.size / 2 : type.parts.size;
    return size ? size & -size : 1;
}

size_t msv_argument_count(const msv_selector *selector) {
    if (!selector)
        return msv_report("a selector was expected, but NULL was given");
    size_t count = 0;
    while (count < MSV_MAX_ARGUMENTS && selector->signature.types[count + 1])
        count++;
    return count;
}

/* ---- Spellings ---- */

static const char *by_size(size_t size, const char *const spellings[5]) {
    return size && size <= 16 && (size & (size - 1)) == 0 ? spellings[__builtin_ctzl(size)] : NULL;
}

/* NULL if C has no scalar of that kind and size. */
static const char *scalar_spelling(msv_type_kind kind, size_t size) {
    static const char *const signeds[] = {"int8_t", "int16_t", "int32_t", "int64_t", "__int128"};
    static const char *const unsigneds[] = {"uint8_t", "uint16_t", "uint32_t", "uint64_t", "unsigned __int128"};
    static const char *const floats[] = {NULL, "_Float16", "float", "double", "long double"};
    static const char *const complexes[] = {NULL, "_Complex _Float16", "_Complex float", "_Complex double",
                                            "_Complex long double"};
    switch (kind) {
    case MSV_TYPE_VOID:
        return size == 0 ? "void" : NULL;
    case MSV_TYPE_BOOL:
        return size == sizeof(bool) ? "bool" : NULL;
    case MSV_TYPE_SIGNED:
        return by_size(size, signeds);
    case MSV_TYPE_UNSIGNED:
    case MSV_TYPE_INTEGER:
        return by_size(size, unsigneds);
    case MSV_TYPE_FLOATING:
        return by_size(size, floats);
    case MSV_TYPE_COMPLEX:
        return size % 2 ? NULL : by_size(size / 2, complexes);
    case MSV_TYPE_STRING:
        return size == sizeof(char *) ? "const char *" : NULL;
    case MSV_TYPE_POINTER:
        return size == sizeof(void *) ? "void *" : NULL;
    default:
        return NULL;
    }
}

static const char *spelling_of(msv_passed_type type) {
    const char *spelling = type.spelling ? type.spelling : scalar_spelling(type.kind, type.size);
    return spelling ? spelling : "?";
}

/* Ends the item at its comma, and gives the next, or NULL. */
static char *cut_item(char *item) {
    for (int depth = 0; *item; item++) {
        depth += (*item == '(') - (*item == ')');
        if (*item == ',' && depth == 0) {
            *item = '\0';
            return item + 1;
        }
    }
    return NULL;
}

/* A named parameter is written "(type, name)". */
static const char *type_in(char *item) {
    item += strspn(item, " ");
    if (*item == '(') {
        item += 1 + strspn(item + 1, " ");
        cut_item(item);
    }
    for (size_t length = strlen(item); length && item[length - 1] == ' '; length--)
        item[length - 1] = '\0';
    return item;
}

/* A selector's spelling is "result, name, arguments...". Any other text gives no spellings. */
static const char **split_spelling(const msv_selector *selector) {
    size_t places = msv_argument_count(selector) + 1, text_size = strlen(selector->spelling) + 1;
    const char **spellings = msv_calloc(1, places * sizeof *spellings + text_size);
    if (!spellings)
        return NULL;
    char *item = memcpy(spellings + places, selector->spelling, text_size);
    size_t place = 0;
    for (; item && place < places; place++) {
        char *next = cut_item(item);
        spellings[place] = type_in(item);
        bool is_name_next = place == 0 && next;
        item = is_name_next ? cut_item(next) : next;
    }
    if (item || place < places)
        memset(spellings, 0, places * sizeof *spellings);
    return spellings;
}

/* ---- Reading ---- */

static msv_type_kind kind_at(const msv_selector *selector, int place) {
    msv_type_kind kind = msv_kind_of_code(msv_type_at(selector, place));
    bool is_marked = selector->nuances.marked >> place & 1, is_disputed = selector->nuances.disputed >> place & 1;
    if (kind == MSV_TYPE_UNSIGNED && (is_marked || is_disputed))
        return is_disputed ? MSV_TYPE_INTEGER : MSV_TYPE_SIGNED;
    return kind == MSV_TYPE_POINTER && is_marked && !is_disputed ? MSV_TYPE_STRING : kind;
}

/* What a msv_passed_type keeps of its selector, above the msv_passing. */
enum { KIND_SHIFT = 16, KIND_MASK = 0xf, HAS_WIDE_VECTORS = 1 << 20 };

static msv_passed_type type_at(const msv_selector *selector, int place) {
    msv_type_code code = msv_type_at(selector, place);
    msv_passed_type type = {.size = code.parts.size, .alignment = msv_alignment_of(code)};
    type.passing = selector->signature.passing[place].code | code.parts.kind << KIND_SHIFT;
    msv_enter();
    if (!selector->spellings)
        ((msv_selector *)selector)->spellings = split_spelling(selector);
    type.spelling = selector->spellings ? selector->spellings[place] : NULL;
    type.kind = kind_at(selector, place);
    type.passing |= selector->nuances.has_wide_vectors ? HAS_WIDE_VECTORS : 0;
    msv_leave();
    type.spelling = spelling_of(type);
    return type;
}

msv_passed_type msv_result_type(const msv_selector *selector) {
    if (selector)
        return type_at(selector, 0);
    msv_report("a selector was expected, but NULL was given");
    return (msv_passed_type){0};
}

msv_passed_type msv_argument_type(const msv_selector *selector, size_t index) {
    size_t count = msv_argument_count(selector);
    if (index < count)
        return type_at(selector, (int)index + 1);
    if (selector)
        msv_report("%s takes %zu argument%s, so it has no argument %zu", selector->name, count, count == 1 ? "" : "s",
                   index);
    return (msv_passed_type){0};
}

/* ---- Making ---- */

static unsigned scalar_kind(msv_passed_type type) {
    switch (type.kind) {
    case MSV_TYPE_VOID:
        return MSV_KIND_VOID;
    case MSV_TYPE_BOOL:
        return MSV_KIND_BOOL;
    case MSV_TYPE_SIGNED:
        return type.size < sizeof(int) ? MSV_KIND_NARROW_SIGNED : MSV_KIND_WIDE_SIGNED;
    case MSV_TYPE_FLOATING: /* one that was read from a selector may be a __float128 */
        return type.size == sizeof(long double) && (type.passing >> KIND_SHIFT & KIND_MASK) != MSV_KIND_FLOAT
                   ? MSV_KIND_LONG_DOUBLE
                   : MSV_KIND_FLOAT;
    case MSV_TYPE_COMPLEX:
        return MSV_KIND_COMPLEX;
    case MSV_TYPE_STRING:
        return MSV_KIND_STRING;
    case MSV_TYPE_POINTER:
        return MSV_KIND_POINTER;
    default:
        return MSV_KIND_INTEGER;
    }
}

/* Gives what is wrong with the type, or NULL. */
static const char *add_type(msv_signature *signature, msv_nuances *nuances, int place, msv_passed_type type) {
    msv_type_code code = {.parts = {.kind = type.passing >> KIND_SHIFT & KIND_MASK, .size = type.size}};
    bool was_read =
        code.parts.kind && msv_kind_of_code(code) == type.kind && code.parts.size == type.size && type.alignment;
    if (type.kind == MSV_TYPE_STRUCT || type.kind == MSV_TYPE_OTHER) {
        if (!was_read)
            return "is no scalar, and was not read from a selector";
        code.parts.log_alignment = __builtin_ctzl(type.alignment);
    } else if (scalar_spelling(type.kind, type.size) || was_read) {
        code.parts.kind = scalar_kind(type);
    } else {
        return "has a kind and a size that no type has";
    }
    if (place > 0 && type.kind == MSV_TYPE_VOID)
        return "is void";
    msv_add_to_signature(signature, nuances, place, code);
    signature->passing[place].code = was_read ? (uint16_t)type.passing : 0;
    nuances->disputed |= (type.kind == MSV_TYPE_INTEGER && type.size >= sizeof(int)) << place;
    nuances->has_wide_vectors |= (type.passing & HAS_WIDE_VECTORS) != 0;
    return NULL;
}

static char *spell(const char *name, msv_passed_type result, const msv_passed_type *arguments, size_t count) {
    size_t size = strlen(spelling_of(result)) + strlen(", ") + strlen(name) + 1;
    for (size_t i = 0; i < count; i++)
        size += strlen(", ") + strlen(spelling_of(arguments[i]));
    char *text = msv_malloc(size);
    if (!text)
        return NULL;
    char *end = stpcpy(stpcpy(stpcpy(text, spelling_of(result)), ", "), name);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, ", "), spelling_of(arguments[i]));
    return text;
}

static const msv_selector *make_selector(const char *name, msv_passed_type result, const msv_passed_type *arguments,
                                         size_t count) {
    msv_signature signature = {0};
    msv_nuances nuances = {0};
    const char *fault = add_type(&signature, &nuances, 0, result);
    if (fault) {
        msv_refuse("the result of %s %s", name, fault);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        fault = add_type(&signature, &nuances, (int)i + 1, arguments[i]);
        if (fault) {
            msv_refuse("argument %zu of %s %s", i, name, fault);
            return NULL;
        }
    }
    char *spelling = spell(name, result, arguments, count);
    if (!spelling) {
        msv_refuse_memory();
        return NULL;
    }
    const msv_selector *selector = msv_intern_signature(name, spelling, &signature, nuances);
    msv_free(spelling);
    return selector;
}

const msv_selector *msv_make_selector(const char *name, msv_passed_type result, const msv_passed_type *arguments,
                                      size_t count) {
    const msv_selector *selector = NULL;
    msv_enter();
    msv_start();
    if (!name || (count && !arguments))
        msv_refuse("msv_make_selector needs a name, and a type for each argument");
    else if (count > MSV_MAX_ARGUMENTS)
        msv_refuse("%s cannot have %zu arguments: the most is %d", name, count, MSV_MAX_ARGUMENTS);
    else
        selector = make_selector(name, result, arguments, count);
    msv_leave();
    return selector;
}
