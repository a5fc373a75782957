/* Classes: making them, naming them and holding them. objects/disposal.c takes them away.
 * - A static class is readied on first use, so that link order does not matter.
 * - A created class is held once until it is disposed of, once by each edge from a class that has not ended, and once by each mortal object whose
 *   isa it is. The last hold is let go only under the lock, and the class then goes as the lock is released.
 * - A class whose parent or mixin is an instance's own class holds a reference to that instance. */
#include "classes.h"

static msv_table by_name;
static msv_table
    unnamed; /* by address: private classes, and those that have been disposed of but still have instances */
msv_class *msv_unheld_classes;

const char *msv_describe(const msv_class *cls) {
    if (cls->flags & MSV_CLASS_META)
        return "the class object";
    return cls->object ? "one instance of" : "class";
}

void msv_let_go(msv_class *cls) {
    if (!(cls->flags & MSV_CLASS_ALLOCATED))
        return;
    if (__atomic_sub_fetch(&msv_created(cls)->holds, 1, __ATOMIC_ACQ_REL) == 0) {
        msv_created(cls)->next_unheld = msv_unheld_classes;
        msv_unheld_classes = cls;
    }
}

static void list_class(msv_named_state *named, bool is_unnamed) {
    named->unnamed = is_unnamed;
    if (is_unnamed)
        msv_table_add(&unnamed, &named->node, msv_hash_address(named));
    else
        msv_table_add(&by_name, &named->node, msv_hash_text(named->cls->name));
}

void msv_unlist_class(msv_class *cls) {
    msv_named_state *named = msv_named(cls);
    msv_table_remove(named->unnamed ? &unnamed : &by_name, &named->node);
}

void msv_unname_class(msv_class *cls) {
    msv_unlist_class(cls);
    list_class(msv_named(cls), true);
}

static void init_named(msv_class *cls, msv_named_state *named) {
    cls->state = &named->state;
    named->cls = cls;
    named->state.serial = msv_next_serial();
    if (cls->parent)
        msv_link_edge(&named->state.to_parent, cls, cls->parent);
    list_class(named, cls->flags & MSV_CLASS_PRIVATE);
}

bool msv_may_inherit(msv_class *parent, const char *name, size_t size, bool is_own_class) {
    if (parent->flags & MSV_CLASS_META)
        return msv_refuse("%s cannot inherit from %s %s", name, msv_describe(parent), parent->name);
    if (msv_shown(parent)->flags & MSV_CLASS_FINAL && !is_own_class)
        return msv_refuse("%s cannot inherit from %s, which is final", name, parent->name);
    if (size < parent->instance_size)
        return msv_refuse("instances of %s have %zu bytes, fewer than the %zu of its parent %s", name, size,
                          parent->instance_size, parent->name);
    return true;
}

/* The root of the metaclasses is its own class. Any other static class gets its metaclass at once. */
static bool give_first_metaclass(msv_class *cls) { return cls == MSV_CLASS(msv_class) || msv_add_metaclass(cls); }

bool msv_ready(msv_class *cls) {
    msv_start();
    if (cls->state)
        return true; /* it is a root, and starting readied it */
    if (cls->parent && !(msv_usable(cls->parent) && msv_may_inherit(cls->parent, cls->name, cls->instance_size, false)))
        return false;
    msv_named_state *named = msv_calloc(1, sizeof *named);
    if (!named)
        return msv_refuse_memory();
    const char *public_name = cls->flags & MSV_CLASS_PRIVATE ? NULL : cls->name;
    if (!msv_make_layout(&named->state.layout, cls->parent, public_name, cls->instance_size) ||
        !give_first_metaclass(cls)) {
        msv_drop_layout(named->state.layout);
        msv_free(named);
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

/* Until its library's constructors have run, a class is found only by them. */
static bool may_be_found(const msv_named_state *named) {
    return !msv_is_staged(named->cls) || pthread_equal(named->reloadable->image->stager, pthread_self());
}

msv_class *msv_find_class(const char *name) {
    const msv_named_state *newest = NULL;
    EACH_NODE (node, msv_bucket(&by_name, msv_hash_text(name))) {
        const msv_named_state *named = ITEM_OF(node, msv_named_state);
        bool is_newer = !newest || named->state.serial > newest->state.serial;
        if (is_newer && strcmp(named->cls->name, name) == 0 && may_be_found(named))
            newest = named;
    }
    return newest ? newest->cls : NULL;
}

msv_class *msv_create_class(const char *name, msv_class *parent, size_t size, uint32_t flags) {
    size_t name_size = strlen(name) + 1;
    msv_created_class *created = msv_zeroed(sizeof *created + name_size);
    if (!created || !msv_make_layout(&created->named.state.layout, parent, NULL, size)) {
        msv_free(created);
        msv_refuse_memory();
        return NULL;
    }
    msv_class *cls = &created->cls;
    cls->base.isa = &msv_placeholder_metaclass.cls;
    cls->base.count = MSV_COUNT_IMMORTAL;
    cls->entries = msv_no_entries;
    cls->fast = msv_no_fast_methods;
    cls->parent = parent;
    cls->name = memcpy(created->name, name, name_size);
    cls->instance_size = size;
    cls->instance_alignment = parent->instance_alignment;
    cls->flags = MSV_CLASS_ALLOCATED | flags;
    created->holds = 1;
    init_named(cls, &created->named);
    return cls;
}
