/* The random changes, and the list of those that stand, from which each can be undone. */
#include "state.h"

enum { CALM_DEPTH = 3, MAX_STANDING = 40, LIST_SIZE = 64 };

typedef enum { METHOD, WRAPPER, MIXED_IN, MIXED_OUT, PARENT } change_kind;
typedef struct {
    change_kind kind;
    msv_class *cls, *other;
    const msv_selector *selector;
    msv_implementation previous;
    unsigned libraries; /* those that `previous` may have come from */
    msv_token token;
} change;

static change standing[MAX_STANDING];
static size_t standing_count;

/* It leaves no trace, since how often it is asked depends on caching. */
MSV_FUNCTION(msv_object, msv_answer, find, const msv_selector *selector) {
    word choice = mix((word)MSV_CONTEXT, number_of(selector));
    msv_answer answer = {.cacheable = choice % 4 != 0};
    choice = mix(mix(choice, answer.cacheable ? world.cached_answers : world.passing_answers), 0) >> 32;
    const offer *offered = &world.current.offers[choice % world.current.offer_count];
    for (int tries = 0; tries < 3 && offered > world.current.offers && offered->selector != number_of(selector);
         tries++)
        offered--;
    if (offered->fits_any_instance && offered->selector == number_of(selector))
        answer.implementation = offered->implementation;
    return answer;
}

MSV_FUNCTION(msv_object, void *, forward, const msv_selector *selector) {
    return (void *)self == objects[0] || (number_of(selector) + (word)MSV_CONTEXT) % 3 == 0 ? NULL : objects[0];
}

static void remember_if(bool done, change made) {
    if (counted(done))
        standing[standing_count++] = made;
}

static change take_standing(size_t index) {
    change made = standing[index];
    memmove(&standing[index], &standing[index + 1], (--standing_count - index) * sizeof made);
    return made;
}

static void undo_one(void) {
    change made = take_standing(world.wild ? below(standing_count) : standing_count - 1);
    if (made.kind == METHOD)
        counted(made.previous.function ? msv_set_method(made.cls, made.selector, made.previous)
                                       : msv_remove_method(made.cls, made.selector));
    else if (made.kind == WRAPPER)
        counted(msv_unwrap(made.token));
    else if (made.kind == PARENT)
        counted(msv_set_parent(made.cls, made.other));
    else
        counted((made.kind == MIXED_IN ? msv_remove_mixin : msv_add_mixin)(made.cls, made.other));
}

void undo_all(void) {
    while (standing_count)
        undo_one();
}

void forget_methods_saved_from(unsigned library) {
    for (size_t i = standing_count; i-- > 0;)
        if (standing[i].previous.function && standing[i].libraries & 1U << library)
            take_standing(i);
}

static bool has_own_method(msv_class *cls, const msv_selector *selector) {
    const msv_selector *own[LIST_SIZE];
    for (size_t i = msv_list_methods(cls, own, LIST_SIZE); i-- > 0;)
        if (own[i] == selector)
            return true;
    return false;
}

void replace(msv_class *cls, const msv_selector *selector, msv_implementation with) {
    change made = {.kind = METHOD, .cls = cls, .selector = selector, .libraries = loaded_libraries()};
    bool saves_inherited = world.current.has.borrowing && number_of(selector) < world.current.selector_count;
    if (saves_inherited || has_own_method(cls, selector))
        made.previous = msv_get_method(cls, selector);
    remember_if(with.function ? msv_set_method(cls, selector, with) : msv_remove_method(cls, selector), made);
}

static bool may_stand_in(unsigned written_for, unsigned selector) {
    return written_for <= selector && world.current.signatures[written_for] == world.current.signatures[selector];
}

static msv_implementation offer_for(unsigned selector) {
    for (;;) {
        const program *source = below(2) ? &world.current : any_loaded_code();
        const offer *offered = &source->offers[below(source->offer_count)];
        if (offered->selector == selector || (may_stand_in(offered->selector, selector) && !below(4)))
            return offered->implementation;
    }
}

/* Each wrapper gets a context that no running one has, or wrapping again would move the one that is running. */
static void *fresh_context(void) { return (void *)(1000 + world.wrappers++ % 1000); }

static void remember_wrapper(msv_token token) {
    remember_if(token.cls != NULL, (change){.kind = WRAPPER, .token = token});
}

void wrap(msv_class *cls, const msv_selector *selector, msv_implementation wrapper) {
    wrapper.context = fresh_context();
    remember_wrapper(msv_wrap(cls, selector, wrapper));
}

/* A class in the lookup order of this one, but never msv_object, which all programs share. */
static msv_class *searched_from(msv_class *cls) {
    msv_class *order[LIST_SIZE];
    return order[below(msv_list_order(cls, order, LIST_SIZE) - 1)];
}

/* Takes a method that the class, or any other, has or inherits for this selector or for one that may stand in. */
static void borrow(msv_class *cls, unsigned selector) {
    unsigned source = below(world.current.selector_count);
    const msv_selector *asked = world.current.selectors[may_stand_in(source, selector) ? source : selector];
    msv_class *lender = cls;
    if (!world.current.has.borrowing && !has_own_method(cls, asked))
        return;
    if (world.current.has.borrowing && below(2))
        lender = any_class();
    replace(cls, world.current.selectors[selector], msv_get_method(lender, asked));
}

static void change_method(msv_class *cls, unsigned selector) {
    size_t choice = below(8);
    if (choice < 2)
        wrap(cls, world.current.selectors[selector], offer_for(selector));
    else if (choice == 2)
        replace(cls, world.current.selectors[selector], (msv_implementation){0});
    else if (choice == 3)
        borrow(cls, selector);
    else
        replace(cls, world.current.selectors[selector], offer_for(selector));
}

static void change_answers(void) {
    world.passing_answers++;
    if (below(2))
        return;
    world.cached_answers++;
    for (size_t i = 0; i < world.current.selector_count; i++)
        msv_invalidate(world.classes[0], world.cached_answers % 2 ? world.current.selectors[i] : NULL);
    counted(true);
}

static void change_shape(msv_class *cls, bool is_own) {
    msv_class *other = any_class();
    word context = below(8);
    switch (below(8)) {
    case 0:
        replace(cls, MSV_SELECTOR_OF(msv_find), MSV_CLOSURE(msv_find, find, (void *)context, NULL));
        break;
    case 1:
        replace(cls, MSV_SELECTOR_OF(msv_forward), MSV_CLOSURE(msv_forward, forward, (void *)context, NULL));
        break;
    case 2:
        change_answers();
        break;
    case 3:
        remember_if(msv_remove_mixin(cls, other), (change){.kind = MIXED_OUT, .cls = cls, .other = other});
        break;
    case 4:
    case 5:
        remember_if(msv_add_mixin(cls, other), (change){.kind = MIXED_IN, .cls = cls, .other = other});
        break;
    default:
        if (!is_own) {
            change made = {.kind = PARENT, .cls = cls, .other = msv_class_parent(cls)};
            remember_if(msv_set_parent(cls, other), made);
        }
    }
}

/* Hidden classes are told apart from the others, but not from each other. */
static void note_order(msv_class *cls) {
    msv_class *order[LIST_SIZE];
    for (size_t i = msv_list_order(cls, order, LIST_SIZE); i-- > 0;)
        note(place_of(order[i]));
}

static void change_instance(void *instance, unsigned selector) {
    const program *current = &world.current;
    if (world.wild && !below(16)) {
        counted(msv_set_prototype(instance, below(4) ? any_object() : NULL));
    } else if (current->has.observers && !below(3)) {
        observer *observe = current->observers[below(current->observer_count)];
        remember_wrapper(observe(instance, fresh_context()));
    } else if (current->has.lifetimes && !below(6)) {
        live_briefly(instance);
    } else {
        bool is_own = !below(5);
        msv_class *cls = is_own ? msv_own_class(instance) : searched_from(msv_class_of(instance));
        if (current->has.lifetimes && !below(6))
            change_lifetime(cls);
        else if (below(3))
            change_method(cls, selector);
        else
            change_shape(cls, is_own);
    }
}

void stir(void *receiver, unsigned selector) {
    size_t limit = world.wild ? MAX_STANDING : CALM_DEPTH;
    if (standing_count == limit || (standing_count && !below(world.wild ? 4 : 2))) {
        undo_one();
        return;
    }
    receiver = receiver ? receiver : any_object();
    msv_class *cls = msv_class_of(receiver);
    if (world.current.has.libraries && !below(16))
        load_any_library();
    else if (cls == MSV_CLASS(Tagged))
        change_method(cls, selector);
    else if (world.current.has.orders && !below(8))
        note_order(msv_own_class(receiver));
    else if (cls == MSV_CLASS(msv_class))
        change_method(msv_own_class(searched_from(receiver)), selector);
    else
        change_instance(receiver, selector);
}
