/* Changes to dealloc and msv_cloned, and short-lived objects that show their effect. */
#include "state.h"

MSV_SELECTOR(void, any_action);

void note_death(void *object, word which) {
    fields *last = FIELDS(object);
    last->words[0] = mix(last->words[0], which);
    world.deaths += mix(last->words[0], last->identity);
}

MSV_FUNCTION(msv_object, void, dying) { note_death(self, (word)MSV_CONTEXT); }
MSV_FUNCTION(msv_object, void, copied) { note((word)MSV_CONTEXT); }
MSV_FUNCTION(msv_object, void, passing_on) { MSV_NEXT(any_action); }

void change_lifetime(msv_class *cls) {
    bool of_death = below(2);
    const msv_selector *selector = of_death ? MSV_SELECTOR_OF(dealloc) : MSV_SELECTOR_OF(msv_cloned);
    void *context = (void *)below(8);
    size_t choice = below(4);
    if (choice == 0)
        wrap(cls, selector, MSV_IMPLEMENTATION(any_action, passing_on));
    else if (choice == 1)
        replace(cls, selector, (msv_implementation){0});
    else if (of_death)
        replace(cls, selector, MSV_CLOSURE(dealloc, dying, context, NULL));
    else
        replace(cls, selector, MSV_CLOSURE(msv_cloned, copied, context, NULL));
}

/* Its class is disposed of at once, and must last until the instance dies. */
static void *last_of_its_class(msv_class *parent) {
    msv_class *cls = msv_class_create("Brief", parent, 0);
    if (!cls)
        return NULL;
    counted(msv_set_method(cls, MSV_SELECTOR_OF(dealloc), MSV_IMPLEMENTATION(dealloc, dying)));
    void *instance = msv_new(cls);
    counted(msv_class_dispose(cls));
    return instance;
}

void live_briefly(void *like) {
    void *object;
    if (below(2))
        object = msv_clone(like);
    else if (world.current.has.layouts && below(2))
        object = last_of_its_class(msv_class_of(like));
    else
        object = msv_new(msv_class_of(like));
    if (counted(object != NULL) && !below(4))
        counted(msv_set_method(msv_own_class(object), MSV_SELECTOR_OF(dealloc), MSV_IMPLEMENTATION(dealloc, dying)));
    msv_release(object);
    note(world.deaths);
}
