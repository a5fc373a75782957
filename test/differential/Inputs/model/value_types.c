/* Witnesses, and the copying and destroying of values. */
#include "model.h"

typedef struct witness {
    const msv_type *type;
    const msv_selector *selector;
    model_code *code;
    const struct witness *next;
} witness;
static const witness *witnesses;

const msv_type model_reference = {.size = sizeof(void *), .alignment = _Alignof(void *)};

static model_code *own_witness(const msv_type *type, const msv_selector *selector) {
    for (const witness *each = witnesses; each; each = each->next)
        if (each->type == type && each->selector == selector)
            return each->code;
    return NULL;
}

/* The first is kept, since that one is the program's and no library's. */
void model_define_witness(const msv_type *type, const msv_selector *selector, model_code *code) {
    if (!own_witness(type, selector))
        witnesses = copy_of(&(witness){type, selector, code, witnesses}, sizeof(witness));
}

model_code *model_witness(const msv_type *type, const msv_selector *selector) {
    model_code *own = own_witness(type, selector);
    return own ? own : own_witness(NULL, selector);
}

bool model_copy(const msv_type *type, void *to, const void *from) {
    memcpy(to, from, type->size);
    if (type == &model_reference)
        msv_retain(*(void **)to);
    if (type->copy)
        type->copy(to, from);
    return !type->try_copy || type->try_copy(to, from);
}

void model_destroy(const msv_type *type, void *value) {
    if (type == &model_reference)
        msv_release(*(void **)value);
    if (type->destroy)
        type->destroy(value);
}

model_any model_box(const msv_type *type, const void *moved) {
    void *content = aligned_alloc(type->alignment, type->size);
    require(content);
    return (model_any){type, memcpy(content, moved, type->size)};
}

model_any model_box_copy(const msv_type *type, const void *value) {
    if (!type)
        return (model_any){0};
    model_any any = model_box(type, value);
    if (model_copy(type, any.content, value))
        return any;
    free(any.content);
    return (model_any){0};
}

void model_drop(model_any *any) {
    if (any->type)
        model_destroy(any->type, any->content);
    free(any->content);
    *any = (model_any){0};
}
