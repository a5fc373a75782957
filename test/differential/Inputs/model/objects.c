/* Objects: their counts, clones and deaths. An object holds a reference to its prototype. */
#include "model.h"

typedef struct kept {
    void *object;
    struct kept *next;
} kept;
static kept *replaced_prototypes;

void *msv_new_with_bytes(msv_class *cls, size_t extra) {
    msv_object *object = calloc(1, cls->size + extra);
    require(object);
    *object = (msv_object){cls, 1};
    return object;
}

void *msv_new(msv_class *cls) { return msv_new_with_bytes(cls, 0); }

static void run_every(const msv_selector *selector, msv_object *object) {
    order list = order_of(object->isa);
    for (size_t i = 0; i < list.count; i++) {
        const model_method *method = method_in(list.classes[i], selector, ANY_AGE);
        while (method) {
            ((void (*)(void *, const model_method *))method->implementation.function->code)(object, method);
            method = method_in(list.classes[i], selector, method->wrapper_age);
        }
    }
}

/* Every object that a program clones has fields. */
static bool may_clone(const msv_object *object) {
    order list = order_of(object->isa);
    for (size_t i = 0; i < list.count; i++) {
        const msv_class *cls = list.classes[i];
        if (method_in(cls, MSV_SELECTOR_OF(dealloc), ANY_AGE) && !method_in(cls, MSV_SELECTOR_OF(msv_cloned), ANY_AGE))
            return false;
    }
    return true;
}

void *msv_clone(void *prototype) {
    size_t size = msv_own_class(prototype)->size;
    if (!may_clone(prototype))
        return NULL;
    msv_object *clone = copy_of(msv_retain(prototype), size);
    clone->references = 1;
    run_every(MSV_SELECTOR_OF(msv_cloned), clone);
    return clone;
}

void *msv_retain(void *object) {
    if (object)
        ((msv_object *)object)->references++;
    return object;
}

void msv_release(void *reference) {
    msv_object *object = reference;
    if (!object || --object->references)
        return;
    run_every(MSV_SELECTOR_OF(dealloc), object);
    msv_class *cls = object->isa;
    if (cls->object == object) {
        strike_off(cls);
        cls = borrowed_by(cls) ? borrowed_by(cls) : cls->parent;
    }
    msv_release(cls->object);
}

void release_at_reclaim(void *object) {
    replaced_prototypes = copy_of(&(kept){object, replaced_prototypes}, sizeof(kept));
}

void msv_reclaim(void) {
    for (; replaced_prototypes; replaced_prototypes = replaced_prototypes->next)
        msv_release(replaced_prototypes->object);
    free_answers();
}
