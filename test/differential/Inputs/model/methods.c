/* Each class's list of methods and wrappers. Of the methods for one selector the newest is in force, and the rest wait
 * for its library to go. A change is made, and taken back if any class then fails to reach a final method. */
#include "model.h"

model_method *method_in(const msv_class *cls, const msv_selector *selector, unsigned long age) {
    model_method *best = NULL;
    for (model_method *each = cls->methods; each; each = each->older)
        if (each->selector == selector && each->wrapper_age < age && (!best || each->wrapper_age > best->wrapper_age))
            best = each;
    return best;
}

model_method *first_in(const order *list, const msv_selector *selector, unsigned long age) {
    model_method *method = NULL;
    for (size_t i = 0; !method && i < list->count; i++)
        method = method_in(list->classes[i], selector, age);
    return method;
}

bool has_finals(const msv_class *cls) {
    const model_method *method = cls->methods;
    while (method && !method->final)
        method = method->older;
    return method;
}

static bool reaches_finals(msv_class *cls, const msv_class *ancestor, const msv_selector *selector) {
    order list = order_of(cls);
    for (const model_method *method = ancestor->methods; method; method = method->older)
        if (method->final && (!selector || method->selector == selector) &&
            first_in(&list, method->selector, ANY_AGE) != method)
            return false;
    return true;
}

/* A mixin that is an object brings all its classes, whether or not the taker's order reaches them. */
static bool borrows_finals(msv_class *taker, const msv_class *cls, bool with_parents) {
    if (has_finals(cls) && !inherits(taker, cls))
        return true;
    for (size_t i = 0; i < cls->mixins.count; i++) {
        const model_edge *edge = &cls->mixins.edges[i];
        if (!edge->removed && borrows_finals(taker, edge->cls, edge->cls->object && !is_meta(edge->cls)))
            return true;
    }
    return with_parents && cls->parent && borrows_finals(taker, cls->parent, true);
}

bool finals_hold(const msv_class *changed, const msv_selector *selector) {
    for (size_t i = 0; i < class_count; i++) {
        if (!depends_on(all_classes[i], changed))
            continue;
        if (borrows_finals(all_classes[i], all_classes[i], true))
            return false;
        order list = order_of(all_classes[i]);
        for (size_t place = 0; place < list.count; place++)
            if (has_finals(list.classes[place]) && !reaches_finals(all_classes[i], list.classes[place], selector))
                return false;
    }
    return true;
}

static model_method *add_method(model_method method) {
    method.older = method.owner->methods;
    return method.owner->methods = copy_of(&method, sizeof method);
}

static void drop_method(const model_method *method) {
    model_method **link = &method->owner->methods;
    while (*link != method)
        link = &(*link)->older;
    *link = method->older;
}

bool model_in_force(const model_method *method) {
    const model_method *each = method->owner->methods;
    while (each && each != method)
        each = each->older;
    return each;
}

static bool is_definition(const model_method *method, const msv_selector *selector) {
    return method->selector == selector && !method->wrapper_age;
}

static const model_method *directly_above(const model_method *method) {
    const model_method *above = NULL;
    for (const model_method *each = method->owner->methods; each != method; each = each->older)
        if (is_definition(each, method->selector))
            above = each;
    return above;
}

/* A method that was set at run time waits only directly beneath a written one. */
static void drop_buried(msv_class *cls) {
    for (const model_method *method = cls->methods; method; method = method->older) {
        const model_method *above = method->written || method->wrapper_age ? NULL : directly_above(method);
        if (above && !above->written)
            drop_method(method);
    }
}

void model_define_method(msv_class *cls, const msv_selector *selector, const model_function *function, bool final) {
    model_method *method = add_method(
        (model_method){{.function = function}, selector, .owner = cls, .final = final || cls->final, .written = true});
    method->implementation.original = method;
}

void model_withdraw(const void *image) {
    for (size_t i = 0; i < class_count; i++) {
        for (const model_method *method = all_classes[i]->methods; method; method = method->older)
            if (method->implementation.function->image == image)
                drop_method(method);
        drop_buried(all_classes[i]);
    }
}

static bool fits(const msv_class *cls, msv_implementation implementation) {
    const msv_class *self = implementation.function->self_class;
    return self == MSV_CLASS(msv_object) || (self == MSV_CLASS(msv_class) ? is_meta(cls) : inherits(cls, self));
}

static model_method *try_adding(model_method method) {
    if (!fits(method.owner, method.implementation))
        return NULL;
    model_method *added = add_method(method);
    if (finals_hold(method.owner, method.selector))
        return added;
    drop_method(added);
    return NULL;
}

static msv_class *source_of(const model_method *method) { return method->lender ? method->lender : method->owner; }

static bool is_same(const model_method *method, msv_implementation implementation, const msv_class *source) {
    return method && method->implementation.function == implementation.function &&
           method->implementation.context == implementation.context && source_of(method) == source;
}

/* What the class would find if it had no method of its own. */
static const model_method *inherited_by(msv_class *cls, const msv_selector *selector) {
    order list = order_of(cls);
    memmove(list.classes, &list.classes[1], --list.count * sizeof cls);
    return first_in(&list, selector, NO_WRAPPERS);
}

bool msv_set_method(msv_class *cls, const msv_selector *selector, msv_implementation implementation) {
    const model_method *old = method_in(cls, selector, NO_WRAPPERS), *original = implementation.original;
    msv_class *source = implementation.source ? implementation.source : cls;
    if (implementation.heir == cls && is_same(inherited_by(cls, selector), implementation, source))
        return !old || msv_remove_method(cls, selector);
    if (is_same(old, implementation, source))
        return fits(cls, implementation);
    model_method *added =
        try_adding((model_method){implementation, selector, .owner = cls, .lender = source == cls ? NULL : source});
    if (!added)
        return false;
    added->written = original && original->owner == cls && original->selector == selector && source == cls;
    for (const model_method *method = added->older; method; method = method->older) {
        bool is_replaced = method == old && !old->written;
        if (is_replaced || (is_definition(method, selector) && is_same(method, implementation, source)))
            drop_method(method);
    }
    drop_buried(cls);
    return true;
}

bool msv_remove_method(msv_class *cls, const msv_selector *selector) {
    const model_method *old = method_in(cls, selector, NO_WRAPPERS);
    if (!old || old->final)
        return false;
    for (const model_method *method = cls->methods; method; method = method->older)
        if (is_definition(method, selector))
            drop_method(method);
    return true;
}

msv_implementation msv_get_method(msv_class *cls, const msv_selector *selector) {
    order list = order_of(cls);
    const model_method *method = first_in(&list, selector, NO_WRAPPERS);
    if (!method)
        return (msv_implementation){0};
    msv_implementation saved = method->implementation;
    saved.source = source_of(method);
    saved.heir = method->owner == cls ? NULL : cls;
    return saved;
}

msv_token msv_wrap(msv_class *cls, const msv_selector *selector, msv_implementation implementation) {
    static unsigned long last_age;
    model_method *wrapper =
        try_adding((model_method){implementation, selector, .owner = cls, .wrapper_age = ++last_age});
    return (msv_token){wrapper ? cls : NULL, wrapper};
}

bool msv_unwrap(msv_token token) {
    if (!model_in_force(token.wrapper))
        return false;
    drop_method(token.wrapper);
    return true;
}

size_t msv_list_methods(msv_class *cls, const msv_selector **selectors, size_t capacity) {
    size_t count = 0;
    for (const model_method *method = cls->methods; method && count < capacity; method = method->older)
        if (!method->wrapper_age)
            selectors[count++] = method->selector;
    return count;
}
