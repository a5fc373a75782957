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

/* A new edge from a named class is mirrored between the metaclasses. An own class may have such classes below it. */
static bool make_class_sides(msv_class *from, msv_class *to) {
    if (from->object && !from->state->dependents)
        return true;
    return (msv_make_metaclass(from) && msv_make_metaclass(msv_visible(to))) || msv_refuse_memory();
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
        relink(metaclass(cls), metaclass(msv_visible(parent)));
}

/* An own class borrows the name of its object's class, which may now be another, and outlive the old one. So do the own classes
 * below it, and the named classes below those borrow its class side. */
static void pass_down_class_of(msv_class *own) {
    msv_class *visible = msv_visible(own->parent), *pending = own;
    own->state->next_descendant = NULL;
    while (pending) {
        msv_class *each = pending;
        pending = each->state->next_descendant;
        PUBLISH(each->name, visible->name);
        PUBLISH(each->state->visible, visible);
        EACH_NODE (node, each->state->dependents) {
            msv_class *heir = ITEM_OF(node, msv_edge)->from;
            if (ITEM_OF(node, msv_edge) != &heir->state->to_parent)
                continue;
            if (heir->object) {
                heir->state->next_descendant = pending;
                pending = heir;
            } else if (metaclass(heir)) {
                relink(metaclass(heir), metaclass(visible));
                msv_changed(metaclass(heir), NULL);
            }
        }
    }
}

/* What the moved classes know of their ancestors. */
static void update_ancestry(msv_class *cls) {
    if (cls->object)
        pass_down_class_of(cls);
    EACH_LISTED (each, msv_affected(cls))
        if (!each->object)
            msv_named(each)->written = NULL;
}

static void publish_move(msv_class *cls) {
    if (!msv_has_ended(cls))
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

/* The class is settled first, since its methods may use the private fields of its present parent. */
static bool has_fields_of(msv_class *cls, msv_class *other) {
    if (!msv_layout_starts_with(cls->state->layout, other->state->layout))
        return msv_refuse("%s %s cannot inherit from %s: its instances were not made with that class's fields",
                          msv_describe(cls), cls->name, other->name);
    if (other->instance_alignment > cls->instance_alignment && other->instance_alignment > MSV_MALLOC_ALIGNMENT)
        return msv_refuse("instances of %s are less aligned than those of %s", cls->name, other->name);
    return msv_settle(cls, NULL) && has_room_for(cls, other);
}

static bool may_move(msv_class *cls, msv_class *parent) {
    if (!cls->parent || cls->flags & MSV_CLASS_META)
        return msv_refuse("the parent of %s %s cannot change", msv_describe(cls), cls->name);
    if (depends_on(parent, cls))
        return msv_refuse("%s cannot inherit from %s %s: that would make a cycle", cls->name, msv_describe(parent),
                          parent->name);
    if (!msv_may_inherit(parent, cls->name, cls->instance_size, cls->object))
        return false;
    if (!has_fields_of(cls, parent))
        return false;
    for (const msv_class *old = msv_visible(cls->parent); old; old = old->parent)
        if (msv_has_finals(old) && !msv_inherits(parent, old))
            return msv_refuse("%s cannot stop inheriting from %s, which has final methods", cls->name, old->name);
    return true;
}

/* Leaves a reference with cls, until it goes or msv_reclaim is called. */
bool msv_release_later(msv_class *cls, void *object) {
    if (!msv_has_keeper(cls, object))
        return msv_keep_reference(cls, object) != NULL;
    msv_release(object); /* not the last: cls has another already */
    return true;
}

/* A racing send may be running the methods of an object that was a parent or a mixin, so its reference does not end at once. */
static bool let_go_later(msv_class *cls, msv_class *former) {
    return !former->object || (msv_keep_own_class(cls, former) && msv_release_later(cls, former->object));
}

/* Instances keep the fields of a class that leaves their order, so they must still release what those own. */
static bool keep_owned_fields(msv_class *cls, msv_class *leaving, msv_class *staying) {
    return !msv_owned_fields || msv_owned_fields->keep(cls, leaving, staying);
}

static bool move(msv_class *cls, msv_class *parent) {
    msv_class *old = cls->parent;
    if (!make_class_sides(cls, parent) || !remember_parent(cls) || !keep_owned_fields(cls, old, parent))
        return false;
    msv_hold_class(old); /* the move may yet be undone */
    relink(cls, parent);
    bool done = msv_finals_hold(cls, NULL) && let_go_later(cls, old);
    if (done)
        publish_move(cls);
    else
        relink(cls, old);
    msv_let_go(old);
    return done;
}

static bool set_parent(msv_class *cls, msv_class *parent) {
    return cls->parent == parent || (may_move(cls, parent) && move(cls, parent));
}

bool msv_set_parent(msv_class *cls, msv_class *parent) {
    msv_enter();
    bool done = msv_usable(cls) && msv_usable(parent) && set_parent(cls, parent);
    msv_leave_and_collect();
    return done;
}

static bool is_mirrored(const msv_class *cls, const msv_class *mixin) { return metaclass(cls) && !mixin->object; }

static bool add_mixin_branches(msv_class *cls, msv_class *mixin) {
    return msv_add_mixin_branch(cls, mixin) &&
           (!is_mirrored(cls, mixin) || msv_add_mixin_branch(metaclass(cls), metaclass(mixin)));
}

static bool may_mix_class(msv_class *cls, msv_class *mixin) {
    if (!msv_inherits(cls, mixin->parent))
        return msv_refuse("%s %s cannot mix in %s, which needs a kind of %s", msv_describe(cls), cls->name, mixin->name,
                          mixin->parent->name);
    mixin->mixed_in = true; /* which decides where its private fields go */
    return !(cls->progress & MSV_SETTLED) || has_room_for(cls, mixin);
}

static bool may_mix(msv_class *cls, msv_class *mixin) {
    bool adds_no_fields = !mixin->object && mixin->parent && mixin->instance_size == mixin->parent->instance_size;
    if (!adds_no_fields && !msv_is_an_instances(mixin))
        return msv_refuse("%s is no mixin: a mixin is a class that adds no public fields to its parent", mixin->name);
    if (mixin->flags & MSV_CLASS_FINAL || msv_has_finals(mixin))
        return msv_refuse("%s is no mixin: it is final or has final methods", mixin->name);
    if (depends_on(mixin, cls))
        return msv_refuse("%s cannot mix in %s: that would make a cycle", cls->name, mixin->name);
    if (msv_find_branch(cls, mixin, MSV_MIXIN))
        return msv_refuse("%s already mixes in %s", cls->name, mixin->name);
    if (!mixin->object)
        return may_mix_class(cls, mixin);
    if (cls->flags & MSV_CLASS_META)
        return msv_refuse("the class object %s cannot mix in an instance of %s", cls->name, mixin->name);
    return has_fields_of(cls, mixin);
}

bool msv_mix_in(msv_class *cls, msv_class *mixin) {
    if (!msv_usable(cls) || !msv_usable(mixin) || !may_mix(cls, mixin) || !make_class_sides(cls, mixin))
        return false;
    if (!add_mixin_branches(cls, mixin) || !msv_finals_hold(cls, NULL)) {
        remove_branches(cls, mixin, MSV_MIXIN);
        return false;
    }
    remove_branches(cls, mixin, MSV_FORMER_MIXIN);
    msv_retain(mixin->object);
    publish_change(cls);
    return true;
}

bool msv_mix_out(msv_class *cls, msv_class *mixin) {
    if (cls->flags & MSV_CLASS_META || !msv_find_branch(cls, mixin, MSV_MIXIN))
        return false;
    msv_retire_mixin_branch(cls, mixin);
    if (is_mirrored(cls, mixin))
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

static bool remove_mixin(msv_class *cls, msv_class *mixin) {
    if (cls->flags & MSV_CLASS_META || !msv_find_branch(cls, mixin, MSV_MIXIN))
        return msv_refuse("%s does not mix in %s", cls->name, mixin->name);
    return keep_owned_fields(cls, mixin, cls) && let_go_later(cls, mixin) && msv_mix_out(cls, mixin);
}

bool msv_remove_mixin(msv_class *cls, msv_class *mixin) {
    msv_enter();
    bool done = msv_usable(cls) && msv_usable(mixin) && remove_mixin(cls, mixin);
    msv_leave_and_collect();
    return done;
}

/* An object keeps its class, so a prototype of another is not its parent but the last of its mixins. */
static bool borrow_from(msv_class *own, msv_class *prototype) {
    if (!msv_mix_in(own, prototype))
        return false;
    if (!set_parent(own, msv_visible(own))) {
        remove_branches(own, prototype, MSV_MIXIN);
        msv_release(prototype->object); /* not the last: the caller has one */
        return false;
    }
    msv_branch *branch = msv_find_branch(own, prototype, MSV_MIXIN);
    branch->is_prototype = true;
    msv_move_branch(branch, NULL);
    return true;
}

static bool set_prototype(msv_class *own, msv_class *prototype) {
    const msv_branch *branch = msv_prototype_branch(own);
    msv_class *borrowed = branch ? branch->to : NULL;
    if (prototype && prototype == borrowed)
        return set_parent(own, msv_visible(own));
    bool is_of_another_class = prototype && msv_is_an_instances(prototype) && msv_shown(prototype) != msv_shown(own);
    bool done =
        is_of_another_class ? borrow_from(own, prototype) : set_parent(own, prototype ? prototype : msv_visible(own));
    return done && (!borrowed || remove_mixin(own, borrowed));
}

bool msv_set_prototype(void *object, void *prototype) {
    msv_class *own = msv_own_class(object), *prototypes_own = own && prototype ? msv_own_class(prototype) : NULL;
    if (!own || (prototype && !prototypes_own))
        return false;
    msv_enter();
    bool done = set_prototype(own, prototypes_own);
    msv_leave_and_collect();
    return done;
}
