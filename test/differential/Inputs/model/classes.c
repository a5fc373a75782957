/* Classes, and changes to their parents and mixins. */
#include "model.h"

enum { MAX_CLASSES = 4096 };

msv_class msv_cls_msv_object = {.size = sizeof(msv_object)}, msv_cls_msv_class;
msv_class *all_classes[MAX_CLASSES];
size_t class_count;

static msv_class *tag_class;
static unsigned long departures;

msv_class *isa_of(const void *receiver) {
    return (intptr_t)receiver < 0 ? tag_class : receiver ? ((const msv_object *)receiver)->isa : NULL;
}

/* Through any present edges, even the parents of mixins. */
bool depends_on(const msv_class *cls, const msv_class *other) {
    for (size_t i = 0; cls && i < cls->mixins.count; i++)
        if (!cls->mixins.edges[i].removed && depends_on(cls->mixins.edges[i].cls, other))
            return true;
    return cls && (cls == other || depends_on(cls->parent, other));
}

static model_edge *edge_to(model_edges *list, const msv_class *cls) {
    for (size_t i = 0; i < list->count; i++)
        if (list->edges[i].cls == cls)
            return &list->edges[i];
    return NULL;
}

static void forget_edge(model_edges *list, const msv_class *cls) {
    model_edge *edge = edge_to(list, cls);
    if (edge)
        memmove(edge, edge + 1, (&list->edges[--list->count] - edge) * sizeof *edge);
}

static void add_newest_edge(model_edges *list, msv_class *cls) {
    forget_edge(list, cls);
    require(list->count < MODEL_MAX_EDGES);
    list->edges[list->count++] = (model_edge){.cls = cls};
}

static msv_class *enlist(msv_class *cls) {
    require(class_count < MAX_CLASSES);
    cls->made_from = cls->parent;
    return all_classes[class_count++] = cls;
}

void strike_off(const msv_class *cls) {
    for (size_t i = class_count; i-- > 0;) {
        forget_edge(&all_classes[i]->mixins, cls);
        forget_edge(&all_classes[i]->former_parents, cls);
        if (all_classes[i] == cls)
            all_classes[i] = all_classes[--class_count];
    }
}

void model_define_class(msv_class *cls) {
    enlist(cls)->base.isa = enlist(copy_of(&(msv_class){.object = cls}, sizeof *cls));
}

__attribute__((constructor(101))) static void define_root(void) { model_define_class(MSV_CLASS(msv_object)); }

msv_class *msv_class_create(const char *name, msv_class *parent, size_t size) {
    require(name && !size);
    if (parent->final)
        return NULL;
    msv_class *cls = copy_of(&(msv_class){.parent = parent, .size = parent->size}, sizeof *cls);
    model_define_class(cls);
    return cls;
}

bool msv_class_dispose(msv_class *cls) {
    for (size_t i = 0; i < class_count; i++)
        if (all_classes[i] != cls && depends_on(all_classes[i], cls))
            return false;
    strike_off(cls->base.isa);
    strike_off(cls);
    return true;
}

msv_class *msv_own_class(void *object) {
    msv_class *cls = isa_of(object);
    if (cls->object != object)
        cls = enlist(copy_of(&(msv_class){.parent = cls, .size = cls->size, .object = object}, sizeof *cls));
    return ((msv_object *)object)->isa = cls;
}

static bool adds_fields(const msv_class *cls) { return !cls->made_from || cls->size > cls->made_from->size; }

/* The instances of cls have the fields of the classes that it was made from, wherever it has moved since. */
static bool has_fields_of(const msv_class *cls, const msv_class *other) {
    while (!adds_fields(other))
        other = other->made_from;
    while (cls && cls != other)
        cls = cls->made_from;
    return cls;
}

bool msv_set_parent(msv_class *cls, msv_class *parent) {
    msv_class *old = cls->parent;
    if (parent == old)
        return true;
    if (!old || depends_on(parent, cls) || (parent->final && !cls->object) || !has_fields_of(cls, parent))
        return false;
    for (const msv_class *ancestor = old; ancestor; ancestor = ancestor->parent)
        if (has_finals(ancestor) && !inherits(parent, ancestor))
            return false;
    cls->parent = parent;
    if (!finals_hold(cls, NULL)) {
        cls->parent = old;
        return false;
    }
    forget_edge(&cls->former_parents, parent);
    add_newest_edge(&cls->former_parents, old);
    edge_to(&cls->former_parents, old)->left = ++departures;
    msv_retain(parent->object);
    release_at_reclaim(old->object);
    return true;
}

bool msv_remove_mixin(msv_class *cls, msv_class *mixin) {
    model_edge *edge = edge_to(&cls->mixins, mixin);
    if (!edge || edge->removed)
        return false;
    edge->removed = true;
    edge->left = ++departures;
    return true;
}

bool msv_add_mixin(msv_class *cls, msv_class *mixin) {
    const model_edge *edge = edge_to(&cls->mixins, mixin);
    if (edge && !edge->removed)
        return false;
    if (mixin->size != mixin->parent->size || mixin->final || has_finals(mixin) || depends_on(mixin, cls) ||
        !inherits(cls, mixin->parent))
        return false;
    model_edges before = cls->mixins;
    add_newest_edge(&cls->mixins, mixin);
    if (finals_hold(cls, NULL))
        return true;
    cls->mixins = before;
    return false;
}

static msv_class *visible(msv_class *cls) { return cls && cls->object ? visible(cls->parent) : cls; }

msv_class *msv_class_of(const void *receiver) {
    return receiver && is_meta(isa_of(receiver)) ? MSV_CLASS(msv_class) : visible(isa_of(receiver));
}

msv_class *msv_class_parent(const msv_class *cls) { return visible(cls->parent); }

msv_class *borrowed_by(const msv_class *own) {
    for (size_t i = 0; i < own->mixins.count; i++)
        if (own->mixins.edges[i].is_prototype && !own->mixins.edges[i].removed)
            return own->mixins.edges[i].cls;
    return NULL;
}

/* A prototype of another class is the oldest mixin. */
static bool borrow(msv_class *own, msv_class *prototype) {
    if (depends_on(prototype, own) || !has_fields_of(own, prototype))
        return false;
    model_edges before = own->mixins;
    add_newest_edge(&own->mixins, prototype);
    if (!finals_hold(own, NULL) || !msv_set_parent(own, visible(own))) {
        own->mixins = before;
        return false;
    }
    memmove(&own->mixins.edges[1], own->mixins.edges, (own->mixins.count - 1) * sizeof(model_edge));
    own->mixins.edges[0] = (model_edge){.cls = prototype, .is_prototype = true};
    return msv_retain(prototype->object);
}

bool msv_set_prototype(void *object, void *prototype) {
    msv_class *own = msv_own_class(object), *next = prototype ? msv_own_class(prototype) : visible(own);
    msv_class *borrowed = borrowed_by(own);
    if (next == borrowed)
        return true;
    if (!(visible(next) == visible(own) ? msv_set_parent(own, next) : borrow(own, next)))
        return false;
    if (borrowed && msv_remove_mixin(own, borrowed))
        release_at_reclaim(borrowed->object);
    return true;
}

bool msv_set_tag_class(unsigned tag, msv_class *cls) { return tag == 0 && (tag_class = cls); }
void *msv_tagged(unsigned tag, int64_t payload) { return (void *)(uintptr_t)(1ULL << 63 | tag | (uint64_t)payload); }
