/* Classes: making them and naming them. disposal.c takes them away.
 * - An object's own methods live in a hidden class between it and its class, published once. That class's `object`
 *   points back at it.
 * - A metaclass is just the own class of a class, made with it. Its parent is the parent's metaclass.
 * - A static class is readied on first use, so that link order does not matter. */
#include "runtime.h"

static msv_table by_name;
static msv_node *unnamed; /* private classes, and those that have been disposed of but still have instances */

const char *msv_describe(const msv_class *cls) {
    return cls->flags & MSV_CLASS_META ? "the class object" : cls->object ? "one instance of" : "class";
}

static void init_hidden(msv_hidden_class *hidden, void *object, msv_class *parent, const msv_class *model) {
    msv_class *cls = &hidden->cls;
    cls->base.isa = MSV_CLASS(msv_class);
    cls->base.count = MSV_COUNT_IMMORTAL;
    cls->entries = msv_no_entries;
    cls->fast = msv_no_fast_methods;
    cls->state = &hidden->state;
    cls->object = object;
    cls->parent = parent;
    cls->name = model->name;
    cls->instance_size = parent->instance_size;
    cls->instance_alignment = parent->instance_alignment;
    cls->flags = MSV_CLASS_PRIVATE | MSV_CLASS_OWN | (parent->flags & MSV_CLASS_META);
    cls->trailing_bytes = RELAXED(parent->trailing_bytes);
    hidden->state.visible = msv_visible(parent);
    hidden->state.layout = msv_share_layout(parent->state->layout);
    hidden->state.serial = msv_next_serial();
    msv_link(&hidden->state.to_parent, cls, parent);
}

static void init_named(msv_class *cls, msv_named_state *named) {
    cls->state = &named->state;
    named->state.serial = msv_next_serial();
    if (cls->parent)
        msv_link(&named->state.to_parent, cls, cls->parent);
    if (cls != MSV_CLASS(msv_class)) {
        init_hidden(&named->meta, cls, cls->parent ? cls->parent->base.isa : MSV_CLASS(msv_class), cls);
        PUBLISH(cls->base.isa, &named->meta.cls);
    }
    named->unnamed = cls->flags & MSV_CLASS_PRIVATE;
    if (named->unnamed)
        msv_list_push(&unnamed, &named->node);
    else
        msv_table_add(&by_name, &named->node, msv_hash_text(cls->name));
}

void msv_unname_class(msv_class *cls) {
    msv_named_state *named = msv_named(cls);
    if (named->unnamed)
        return;
    msv_table_remove(&by_name, &named->node);
    msv_list_push(&unnamed, &named->node);
    named->unnamed = true;
}

bool msv_ready(msv_class *cls) {
    if (cls != MSV_CLASS(msv_class) && !msv_usable(cls->parent ? cls->parent : MSV_CLASS(msv_class)))
        return false;
    if (cls->parent && !msv_may_inherit(cls->parent, cls->name, cls->instance_size, false))
        return false;
    msv_named_state *named = calloc(1, sizeof *named);
    const char *public_name = cls->flags & MSV_CLASS_PRIVATE ? NULL : cls->name;
    if (!named || !msv_make_layout(&named->state.layout, cls->parent, public_name, cls->instance_size)) {
        free(named);
        return msv_refuse_memory();
    }
    init_named(cls, named);
    return true;
}

bool msv_size_agrees(const msv_class *cls, size_t size, const char *user) {
    return !size || size == cls->instance_size ||
           msv_refuse(MSV_OTHER_STRUCT, user, cls->name, size, cls->instance_size);
}

/* The dynamic linker gives two public classes of one name the same address, and so one's layout to both. */
bool msv_define_class(const msv_class_record *record) {
    msv_class *cls = record->cls;
    const msv_class_record *earlier = cls->state ? msv_named(cls)->record : NULL;
    if (earlier)
        return msv_refuse("class %s is defined in both %s and %s; rename one, or make it hidden", cls->name,
                          earlier->file, record->file);
    if (!msv_size_agrees(cls->parent, record->parent_size, record->file) || !msv_usable(cls))
        return false;
    msv_named(cls)->record = record;
    return true;
}

msv_class *msv_find_class(const char *name) {
    const msv_named_state *newest = NULL;
    EACH_NODE (node, msv_bucket(&by_name, msv_hash_text(name))) {
        const msv_named_state *named = ITEM_OF(node, msv_named_state);
        if (strcmp(named->meta.cls.name, name) == 0 && (!newest || named->state.serial > newest->state.serial))
            newest = named;
    }
    return newest ? newest->meta.cls.object : NULL;
}

static msv_class *create(const char *name, msv_class *parent, size_t size) {
    size_t name_size = strlen(name) + 1;
    msv_created_class *created = msv_zeroed(sizeof *created + name_size);
    if (!created || !msv_make_layout(&created->named.state.layout, parent, NULL, size)) {
        free(created);
        msv_refuse_memory();
        return NULL;
    }
    msv_class *cls = &created->cls;
    cls->base.count = MSV_COUNT_IMMORTAL;
    cls->entries = msv_no_entries;
    cls->fast = msv_no_fast_methods;
    cls->parent = parent;
    cls->name = memcpy(created->name, name, name_size);
    cls->instance_size = size;
    cls->instance_alignment = parent->instance_alignment;
    cls->flags = MSV_CLASS_ALLOCATED;
    created->holds = 1;
    init_named(cls, &created->named);
    return cls;
}

msv_class *msv_class_create(const char *name, msv_class *parent, size_t instance_size) {
    parent = parent ? parent : MSV_CLASS(msv_object);
    instance_size = instance_size ? instance_size : parent->instance_size;
    if (!name) {
        msv_report("a class needs a name");
        return NULL;
    }
    msv_enter();
    bool allowed = msv_usable(parent) && msv_may_inherit(parent, name, instance_size, false);
    msv_class *cls = allowed ? create(name, parent, instance_size) : NULL;
    msv_leave();
    return cls;
}

static msv_class *make_own_class(msv_object *object) {
    msv_class *cls = object->isa;
    if (cls->flags & MSV_CLASS_META && !msv_usable((msv_class *)object))
        return NULL;
    cls = object->isa;
    if (cls->object == object)
        return cls;
    if (cls->flags & MSV_CLASS_META) {
        msv_refuse("the class of %s %s cannot have methods of its own", msv_describe((msv_class *)object),
                   ((msv_class *)object)->name);
        return NULL;
    }
    msv_hidden_class *own = msv_zeroed(sizeof *own);
    if (!own || !msv_usable(cls)) {
        free(own);
        msv_refuse_memory();
        return NULL;
    }
    init_hidden(own, object, cls, cls);
    msv_static_objects_known |= !msv_is_on_heap(object);
    PUBLISH(object->isa, &own->cls);
    if (!msv_is_immortal(object))
        msv_let_go(cls); /* the own class holds it now */
    return &own->cls;
}

msv_class *msv_own_class(void *object) {
    if (!MSV_IS_POINTER(object)) {
        msv_report("%s cannot have methods of its own", object ? "a tagged value" : "NULL");
        return NULL;
    }
    msv_class *cls = msv_isa(object);
    if (cls->object == object)
        return cls;
    msv_enter();
    cls = make_own_class(object);
    msv_leave();
    return cls;
}
