/* The hierarchy as far as this module shows it. Other files and the running program may add to it, so these answers
 * are only forecasts: they choose what to guard for, and the runtime decides whether a guard holds. */
#include "model.h"

enum { MAX_DESCENDANTS = 1000 }; /* enough for a forecast, and keeps a long chain from costing its square */

/* The tables of answers hold this for "no method", so that NULL can mean "not asked". */
static method_info no_method;

static method_info *remember(bridge_map *answers, const class_info *cls, method_info *method) {
    bridge_put(answers, cls, method ? method : &no_method);
    return method;
}

static method_info *recalled(method_info *answer) { return answer == &no_method ? NULL : answer; }

/* Each class is searched once, however many paths of mixins lead to it, and even if they form a cycle. */
static method_info *resolve_here(const class_info *cls, const selector_info *selector) {
    method_info *method = bridge_get(selector->by_class, cls);
    if (method || !cls->mixins.count)
        return method;
    method_info *answer = bridge_get(selector->in_mixins, cls);
    if (answer)
        return recalled(answer);
    remember(selector->in_mixins, cls, NULL);
    for (size_t i = cls->mixins.count; !method && i-- > 0;)
        method = resolve_here(cls->mixins.items[i], selector);
    return remember(selector->in_mixins, cls, method);
}

method_info *resolve(const class_info *cls, const selector_info *selector) {
    for (const class_info *each = cls; each; each = each->parent) {
        method_info *answer = bridge_get(selector->resolved, each);
        if (!answer)
            answer = resolve_here(each, selector);
        if (answer)
            return remember(selector->resolved, cls, recalled(answer));
    }
    return remember(selector->resolved, cls, NULL);
}

/* A function may be set anywhere, and often wraps the method of its own Self. */
method_info *resolve_after(const method_info *running, const selector_info *selector) {
    const class_info *owner = running->owner;
    if (running->is_function)
        return resolve(owner, selector);
    method_info *method = NULL;
    for (size_t i = owner->mixins.count; !method && i-- > 0;)
        method = resolve_here(owner->mixins.items[i], selector);
    return method || !owner->parent ? method : resolve(owner->parent, selector);
}

/* The classes that inherit from `root`, leaving out those that do not resolve to `method`, if there is one. */
static class_list *descendants(program *p, class_info *root, const method_info *method) {
    class_list *found = NEW(p->ir.arena, class_list);
    root->visited_for = found;
    APPEND(p->ir.arena, *found, root);
    for (size_t i = 0; i < found->count; i++)
        EACH_ITEM (dependent, found->items[i]->dependents) {
            if (found->count == MAX_DESCENDANTS)
                return found;
            if ((*dependent)->visited_for == found || (method && resolve(*dependent, method->selector) != method))
                continue;
            (*dependent)->visited_for = found;
            APPEND(p->ir.arena, *found, *dependent);
        }
    return found;
}

class_list *family_of(program *p, class_info *cls) {
    if (!cls->family)
        cls->family = descendants(p, cls, NULL);
    return cls->family;
}

static class_list *classes_running_any(program *p, const method_list *methods) {
    class_list *all = NEW(p->ir.arena, class_list);
    for (size_t i = 0; i < methods->count && all->count < MAX_DESCENDANTS; i++) {
        const class_list *classes = classes_running(p, methods->items[i]);
        EACH_ITEM (cls, *classes)
            APPEND(p->ir.arena, *all, *cls);
    }
    return all;
}

class_list *classes_running(program *p, method_info *method) {
    if (method->running)
        return method->running;
    if (method->members.count)
        method->running = classes_running_any(p, &method->members);
    else
        method->running = method->is_function ? family_of(p, method->owner) : descendants(p, method->owner, method);
    return method->running;
}

static bool inherits(const class_info *cls, const class_info *ancestor) {
    while (cls && cls != ancestor)
        cls = cls->parent;
    return cls != NULL;
}

bool has_many_methods(const selector_info *selector) { return selector->bodies.count > FEW_METHODS; }

bool ancestry_is_known(const class_info *cls) { return strcmp(cls->top->name, MSV_NAME_ROOT_CLASS) == 0; }

static const method_list *unplaced_methods(program *p, selector_info *selector) {
    if (selector->unplaced)
        return selector->unplaced;
    selector->unplaced = NEW(p->ir.arena, method_list);
    EACH_ITEM (method, selector->methods)
        if ((*method)->is_function || !ancestry_is_known((*method)->owner))
            APPEND(p->ir.arena, *selector->unplaced, *method);
    return selector->unplaced;
}

/* Whether one of `classes`, going by the first, which is usually an ancestor of the rest, may run a method that `resolve` would not give. */
static bool may_also_run(const class_list *classes, const method_info *method) {
    const class_info *root = classes->items[0];
    if (!ancestry_is_known(root) || !ancestry_is_known(method->owner))
        return root->is_meta == method->owner->is_meta;
    return method->is_function && (inherits(root, method->owner) || inherits(method->owner, root));
}

/* The visible methods that instances of these classes may run for the selector. It stops once there are too many to
 * weigh. */
method_list *narrow(program *p, const class_list *classes, selector_info *selector) {
    method_list *methods = bridge_get(selector->narrowed, classes);
    if (methods)
        return methods;
    methods = NEW(p->ir.arena, method_list);
    for (size_t i = 0; i < classes->count && methods->count <= MOST_WEIGHED; i++) {
        method_info *method = resolve(classes->items[i], selector);
        if (method)
            add_body(p, methods, method);
    }
    const method_list *others =
        ancestry_is_known(classes->items[0]) ? unplaced_methods(p, selector) : &selector->bodies;
    for (size_t i = 0; i < others->count && methods->count <= MOST_WEIGHED; i++)
        if (may_also_run(classes, others->items[i]))
            add_body(p, methods, others->items[i]);
    bridge_put(selector->narrowed, classes, methods);
    return methods;
}

/* The one method that every class with `known` has for the selector, or NULL. A class that has subclasses and no
 * method at all is taken to be abstract. */
method_info *implied_by(program *p, method_info *known, selector_info *selector) {
    if (known->selector == selector)
        return known;
    const class_list *classes = classes_running(p, known);
    const method_list *methods = narrow(p, classes, selector);
    if (methods->count != 1 || methods->items[0]->is_function)
        return NULL;
    EACH_ITEM (cls, *classes)
        if (!(*cls)->dependents.count && !resolve(*cls, selector))
            return NULL;
    return methods->items[0];
}
