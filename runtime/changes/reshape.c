/* Changing a class's parent and mixins. A change is made, checked against the final methods, and only then published by
 * retiring slots; until that step it can be undone unseen, since only the holder of the lock follows edges. */
#include "changes.h"

static bool depends_on(const msv_class *dependent, msv_class *cls) {
    msv_affected(cls);
    return dependent->state->affected_stamp == cls->state->affected_stamp;
}

/* NULL for an own class, and for a class that has not needed one yet. */
static msv_class *metaclass(const msv_class *cls) {
    return cls->object || msv_lacks_metaclass(cls) ? NULL : cls->base.isa;
}

/* A new edge from a named class is mirrored between the metaclasses. */
static bool make_class_sides(msv_class *from, msv_class *to) {
    return from->object || (msv_make_metaclass(from) && msv_make_metaclass(to)) || msv_refuse_memory();
}

void msv_prepare_again(msv_class *cls) {
    EACH_LISTED (each, msv_affected(cls)) {
        PUBLISH(each->storage, MSV_STORAGE_UNKNOWN);
        each->progress &= ~MSV_INITIALISED;
    }
}

static void publish_change(msv_class *cls) {
    if (msv_has_class_hooks)
        msv_prepare_again(cls);
    msv_forget_conformances();
    msv_changed(cls, NULL);
    if (metaclass(cls))
        msv_changed(metaclass(cls), NULL);
}

static void relink(msv_class *cls, msv_class *parent) {
    msv_unlink_edge(&cls->state->to_parent, cls->parent);
    msv_link_edge(&cls->state->to_parent, cls, parent);
    PUBLISH(cls->parent, parent);
    if (metaclass(cls))
        relink(metaclass(cls), metaclass(parent));
}

/* What the moved classes know of their ancestors. An own class borrows the name of its object's class, which may now
 * be another, and outlive the old one. */
static void update_ancestry(msv_class *cls) {
    msv_class *visible = msv_visible(cls->parent);
    EACH_LISTED (each, msv_affected(cls)) {
        if (cls->object) {
            PUBLISH(each->name, visible->name);
            PUBLISH(each->state->visible, visible);
        } else if (!each->object) {
            msv_named(each)->written = NULL;
        }
    }
}

static void publish_move(msv_class *cls) {
    msv_retain(cls->parent->object);
    update_ancestry(cls);
    publish_change(cls);
}

void msv_move_class(msv_class *cls, msv_class *parent) {
    relink(cls, parent);
    publish_move(cls);
}

/* On the class side too. */
static void remove_branches(msv_class *cls, const msv_class *to, msv_branch_kind kind) {
    msv_branch *branch = msv_find_branch(cls, to, kind);
    if (branch)
        msv_remove_branch(branch);
    if (metaclass(cls))
        remove_branches(metaclass(cls), metaclass(to), kind);
}

/* Comes before the move, since it may fail. It does no harm if the move is then refused. */
static bool remember_parent(msv_class *cls) {
    return msv_remember_parent(cls) && (!metaclass(cls) || msv_remember_parent(metaclass(cls)));
}

/* Nothing can refuse this, so with no memory a running method only forgets where its class stood. */
void msv_move_to_next_version(msv_class *cls, msv_class *parent) {
    if (depends_on(parent, cls))
        return;
    remember_parent(cls);
    msv_move_class(cls, parent);
    if (cls->flags & MSV_CLASS_STAND_IN)
        msv_changed(parent, NULL); /* its own instances are now kinds of the old version too */
}

/* Once a class is settled, its instances have all the private fields that they ever will. */
static bool has_room_for(const msv_class *cls, msv_class *other) {
    if (!msv_settle(other, cls->state->layout))
        return false;
    return msv_has_private_fields_of(cls, other) ||
           msv_refuse("%s %s cannot take on the private fields of %s: it has been used without them", msv_describe(cls),
                      cls->name, other->name);
}

static bool may_move(msv_class *cls, msv_class *parent) {
    if (!cls->parent || cls->flags & MSV_CLASS_META)
        return msv_refuse("the parent of %s %s cannot change", msv_describe(cls), cls->name);
    if (depends_on(parent, cls))
        return msv_refuse("%s cannot inherit from %s %s: that would make a cycle", cls->name, msv_describe(parent),
                          parent->name);
    if (!msv_may_inherit(parent, cls->name, cls->instance_size, cls->object))
        return false;
    /* Otherwise the prototype's methods would run on other fields, and a dealloc would be skipped or run amiss. */
    if (parent->object && msv_class_of(parent->object) != msv_class_of(cls->object))
        return msv_refuse("an instance of %s cannot have an instance of %s as its prototype",
                          msv_class_of(cls->object)->name, msv_class_of(parent->object)->name);
    if (!msv_layout_starts_with(cls->state->layout, parent->state->layout))
        return msv_refuse("%s %s cannot inherit from %s: its instances were not made with that class's fields",
                          msv_describe(cls), cls->name, parent->name);
    if (parent->instance_alignment > cls->instance_alignment && parent->instance_alignment > MSV_MALLOC_ALIGNMENT)
        return msv_refuse("instances of %s are less aligned than those of %s", cls->name, parent->name);
    for (const msv_class *old = msv_visible(cls->parent); old; old = old->parent)
        if (msv_has_finals(old) && !msv_inherits(parent, old))
            return msv_refuse("%s cannot stop inheriting from %s, which has final methods", cls->name, old->name);
    return msv_settle(cls, NULL) && has_room_for(cls, parent); /* its methods may use its present parent's */
}

static void release(void *object) { msv_release(object); }

/* Leaves a reference with cls, until it goes or msv_reclaim is called. */
bool msv_release_later(msv_class *cls, void *object) {
    if (!msv_has_keeper(cls, object))
        return msv_add_keeper(cls, object, release) != NULL;
    msv_release(object); /* not the last: cls has another already */
    return true;
}

/* An own class holds a reference to the object whose own class is its parent. A racing send may be running the old
 * prototype's methods, so that reference does not end at once. */
static bool move(msv_class *cls, msv_class *parent) {
    msv_class *old = cls->parent;
    if (!make_class_sides(cls, parent) || !remember_parent(cls))
        return false;
    msv_hold_class(old); /* the move may yet be undone */
    relink(cls, parent);
    bool done = msv_finals_hold(cls, NULL) &&
                (!old->object || (msv_keep_own_class(cls, old) && msv_release_later(cls, old->object)));
    if (done)
        publish_move(cls);
    else
        relink(cls, old);
    msv_let_go(old);
    return done;
}

bool msv_set_parent(msv_class *cls, msv_class *parent) {
    msv_enter();
    bool done = msv_usable(cls) && msv_usable(parent) &&
                (cls->parent == parent || (may_move(cls, parent) && move(cls, parent)));
    msv_leave_and_collect();
    return done;
}

bool msv_set_prototype(void *object, void *prototype) {
    msv_class *cls = msv_own_class(object);
    if (!cls)
        return false;
    msv_class *parent = prototype ? msv_own_class(prototype) : msv_class_of(object);
    return parent && msv_set_parent(cls, parent);
}

static bool add_mixin_branches(msv_class *cls, msv_class *mixin) {
    return msv_add_mixin_branch(cls, mixin) &&
           (!metaclass(cls) || msv_add_mixin_branch(metaclass(cls), metaclass(mixin)));
}

static bool may_mix(msv_class *cls, msv_class *mixin) {
    if (mixin->object || !mixin->parent || mixin->instance_size != mixin->parent->instance_size)
        return msv_refuse("%s is no mixin: a mixin is a class that adds no fields to its parent", mixin->name);
    if (mixin->flags & MSV_CLASS_FINAL || msv_has_finals(mixin))
        return msv_refuse("%s is no mixin: it is final or has final methods", mixin->name);
    if (depends_on(mixin, cls))
        return msv_refuse("%s cannot mix in %s: that would make a cycle", cls->name, mixin->name);
    if (!msv_inherits(cls, mixin->parent))
        return msv_refuse("%s %s cannot mix in %s, which needs a kind of %s", msv_describe(cls), cls->name, mixin->name,
                          mixin->parent->name);
    if (msv_find_branch(cls, mixin, MSV_MIXIN))
        return msv_refuse("%s already mixes in %s", cls->name, mixin->name);
    mixin->mixed_in = true; /* which decides where its private fields go */
    return !(cls->progress & MSV_SETTLED) || has_room_for(cls, mixin);
}

bool msv_mix_in(msv_class *cls, msv_class *mixin) {
    if (!msv_usable(cls) || !msv_usable(mixin) || !may_mix(cls, mixin) || !make_class_sides(cls, mixin))
        return false;
    if (!add_mixin_branches(cls, mixin) || !msv_finals_hold(cls, NULL)) {
        remove_branches(cls, mixin, MSV_MIXIN);
        return false;
    }
    remove_branches(cls, mixin, MSV_FORMER_MIXIN);
    publish_change(cls);
    return true;
}

bool msv_mix_out(msv_class *cls, msv_class *mixin) {
    if (cls->flags & MSV_CLASS_META || !msv_find_branch(cls, mixin, MSV_MIXIN))
        return false;
    msv_retire_mixin_branch(cls, mixin);
    if (metaclass(cls))
        msv_retire_mixin_branch(metaclass(cls), metaclass(mixin));
    publish_change(cls);
    return true;
}

static void take_place_of(msv_class *cls, const msv_class *mixin, const msv_class *former) {
    msv_move_branch(msv_find_branch(cls, mixin, MSV_MIXIN), msv_find_branch(cls, former, MSV_MIXIN));
    if (metaclass(cls))
        take_place_of(metaclass(cls), metaclass(mixin), metaclass(former));
}

void msv_replace_mixin(msv_class *cls, msv_class *former, msv_class *mixin) {
    if (mixin && !msv_find_branch(cls, mixin, MSV_MIXIN) && msv_mix_in(cls, mixin))
        take_place_of(cls, mixin, former);
    msv_mix_out(cls, former);
}

bool msv_add_mixin(msv_class *cls, msv_class *mixin) {
    msv_enter();
    bool done = msv_mix_in(cls, mixin);
    msv_leave_and_collect();
    return done;
}

bool msv_remove_mixin(msv_class *cls, msv_class *mixin) {
    msv_enter();
    bool done = msv_usable(cls) && msv_usable(mixin) &&
                (msv_mix_out(cls, mixin) || msv_refuse("%s does not mix in %s", cls->name, mixin->name));
    msv_leave_and_collect();
    return done;
}
