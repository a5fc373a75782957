/* Selectors: one for each name and list of types, never freed.
 * They own copies of their text, since the library that first declared one may be unloaded. */
#include "classes.h"

static msv_table selectors;
static size_t key_count;

size_t msv_key_count(void) { return key_count; }

msv_key msv_new_key(void) { return key_count++ * sizeof(msv_entry) + 1; }

static bool are_equal(const msv_signature *a, const msv_signature *b) {
    for (int place = 0; place <= MSV_MAX_ARGUMENTS && (a->types[place] || b->types[place]); place++)
        if (a->types[place] != b->types[place] || a->passing[place].code != b->passing[place].code)
            return false;
    return true;
}

bool msv_same_types(const msv_selector *a, const msv_selector *b) {
    return a && b && (a == b || are_equal(&a->signature, &b->signature));
}

static msv_selector *named(const char *name, size_t hash, msv_node *from) {
    EACH_NODE (node, from)
        if (node->hash == hash && strcmp(ITEM_OF(node, msv_selector)->name, name) == 0)
            return ITEM_OF(node, msv_selector);
    return NULL;
}

const msv_selector *msv_next_named(const char *name, const msv_selector *previous) {
    size_t hash = msv_hash_text(name);
    return named(name, hash, previous ? previous->node.next : msv_bucket(&selectors, hash));
}

/* MSV_INIT_SELECTOR yields bool, and spells the last argument. */
static uint8_t declared_as(const char *spelling, const msv_signature *signature) {
    static const char ending[] = " msv_construction *";
    msv_type_code result = {.code = signature->types[0]};
    const char *last = strrchr(spelling, ',');
    return result.parts.kind == MSV_KIND_BOOL && last && strcmp(last + 1, ending) == 0 ? MSV_AS_INITIALISER
                                                                                       : MSV_AS_ORDINARY;
}

msv_selector *msv_intern_signature(const char *name, const char *spelling, const msv_signature *signature,
                                   msv_nuances nuances) {
    size_t hash = msv_hash_text(name);
    msv_selector *selector = named(name, hash, msv_bucket(&selectors, hash));
    while (selector && !are_equal(&selector->signature, signature))
        selector = named(name, hash, selector->node.next);
    if (selector) {
        selector->nuances.disputed |= nuances.disputed | (nuances.marked ^ selector->nuances.marked);
        selector->nuances.has_wide_vectors &= nuances.has_wide_vectors;
        __atomic_store_n(&selector->declared_as, selector->declared_as | declared_as(spelling, signature),
                         __ATOMIC_RELAXED);
        return selector;
    }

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
                               .nuances = nuances,
                               .declared_as = declared_as(spelling, signature),
                               .key = msv_new_key()};
    msv_table_add(&selectors, &selector->node, hash);
    return selector;
}

static bool needs_probe(msv_type_code type) {
    unsigned kind = type.parts.kind;
    bool is_opaque = kind == MSV_KIND_AGGREGATE || kind == MSV_KIND_COMPLEX || kind == MSV_KIND_OTHER;
    return is_opaque && type.parts.size > 0 && type.parts.size <= MSV_LARGEST_WATCHED;
}

/* A front end may declare these with no probe, so they must be the same selector with one. */
static bool is_as_expected(msv_type_code type, msv_passing passing) {
    if (type.parts.kind == MSV_KIND_COMPLEX)
        return !passing.integers || type.parts.size > 2 * sizeof(long);
    int log_word = __builtin_ctz(sizeof(long)), log_alignment = type.parts.log_alignment;
    return type.parts.size > MSV_LARGEST_PROBED &&
           passing.log_stack_alignment == (log_alignment > log_word ? log_alignment : log_word);
}

/* A probe is the macros' code, which only reads its list, so it may run under the lock. */
static void add_passing(msv_signature *signature, msv_nuances *nuances, const msv_declaration *declaration, int place) {
    msv_type_code type = declaration->types[place];
    msv_passing passing = msv_passing_of(declaration->probe, place, type.parts.size, &nuances->has_wide_vectors);
    if (!is_as_expected(type, passing))
        signature->passing[place] = passing;
}

/* A selector that was renamed for one file is declared there as NAME_msv_from_ANYTHING. */
static msv_selector *intern_by_true_name(const msv_declaration *declaration, const msv_signature *signature,
                                         msv_nuances nuances) {
    const char *suffix = strstr(declaration->name, MSV_NAME_RENAMING);
    if (LIKELY(!suffix))
        return msv_intern_signature(declaration->name, declaration->spelling, signature, nuances);
    size_t length = suffix - declaration->name;
    char name[length + 1];
    memcpy(name, declaration->name, length);
    name[length] = '\0';
    return msv_intern_signature(name, declaration->spelling, signature, nuances);
}

msv_selector *msv_intern_declaration(msv_declaration *declaration) {
    if (declaration->selector)
        return (msv_selector *)declaration->selector;
    msv_signature signature = {0};
    msv_nuances nuances = {0};
    for (int place = 0; place <= MSV_MAX_ARGUMENTS && declaration->types[place].code; place++) {
        msv_add_to_signature(&signature, &nuances, place, declaration->types[place]);
        if (declaration->probe && needs_probe(declaration->types[place]))
            add_passing(&signature, &nuances, declaration, place);
    }
    msv_selector *selector = intern_by_true_name(declaration, &signature, nuances);
    PUBLISH(declaration->key, selector ? selector->key : 0);
    PUBLISH(declaration->selector, selector);
    return selector;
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
    const msv_selector *selector = msv_intern_signature(name, like->spelling, &like->signature, like->nuances);
    msv_leave();
    return selector;
}
