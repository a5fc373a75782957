/* Sends. Each searches its whole lookup order, asks any lookup functions, and is then forwarded. */
#include "model.h"
#include <stdio.h>

bool model_handled;

static model_method *answers; /* of lookup functions, one for every send */
static unsigned long sends;
static void (*unhandled)(void *, const msv_selector *);

__attribute__((destructor)) static void report_sends(void) { (void)fprintf(stderr, "%lu\n", sends); }

static const model_method *search(const void *receiver, msv_class *cls, const msv_selector *selector,
                                  unsigned long age) {
    const model_method *method = method_in(cls, selector, age);
    const model_method *finder = method_in(cls, MSV_SELECTOR_OF(msv_find), NO_WRAPPERS);
    if (method || !finder || selector == MSV_SELECTOR_OF(msv_forward))
        return method;
    typedef msv_answer finder_code(const void *, const model_method *, const msv_selector *);
    msv_answer answer = ((finder_code *)finder->implementation.function->code)(receiver, finder, selector);
    if (!answer.implementation.function)
        return NULL;
    model_method answered = {answer.implementation, selector, .owner = cls, .older = answers};
    return answers = copy_of(&answered, sizeof answered);
}

void free_answers(void) {
    for (model_method *older; answers; answers = older) {
        older = answers->older;
        free(answers);
    }
}

static const model_method *final_method(const msv_class *cls, const msv_selector *selector) {
    for (; cls; cls = cls->parent) {
        const model_method *method = method_in(cls, selector, NO_WRAPPERS);
        if (method && method->final)
            return method;
    }
    return NULL;
}

static const model_method *search_from(const void *receiver, const msv_selector *selector, const order *list,
                                       size_t next) {
    const model_method *method = NULL;
    for (; !method && next < list->count; next++)
        method = search(receiver, list->classes[next], selector, ANY_AGE);
    return method;
}

static const model_method *find(const void *receiver, const msv_selector *selector) {
    const model_method *final = final_method(isa_of(receiver), selector);
    order list = order_of(isa_of(receiver));
    return final ? final : search_from(receiver, selector, &list, 0);
}

static const model_method *find_after(const void *receiver, const msv_selector *selector, const model_method *running) {
    bool wraps = running->wrapper_age && running->selector == selector;
    const model_method *wrapped = wraps ? search(receiver, running->owner, selector, running->wrapper_age) : NULL;
    if (wrapped)
        return wrapped;
    order list = order_through(isa_of(receiver), running->owner);
    size_t done = place_in(&list, running->owner), lender = place_in(&list, running->lender);
    if (done < lender && lender < list.count)
        done = lender;
    return search_from(receiver, selector, &list, done + 1);
}

model_target model_lookup(const void *receiver, const msv_selector *selector, const model_method *running,
                          model_need need) {
    sends++;
    if (selector == MSV_SELECTOR_OF(dealloc) || selector == MSV_SELECTOR_OF(msv_cloned))
        return (model_target){0}; /* only a super send comes here, and each of these methods runs by itself */
    model_target found = {(void *)receiver,
                          running ? find_after(receiver, selector, running) : find(receiver, selector)};
    while (!found.method && find(found.receiver, MSV_SELECTOR_OF(msv_forward))) {
        found.receiver = MSV_SEND(found.receiver, msv_forward, selector);
        found.method = find(found.receiver, selector);
    }
    if (!found.method && receiver && need == MODEL_REQUIRED)
        unhandled((void *)receiver, selector);
    return found;
}

bool msv_responds(const void *receiver, const msv_selector *selector) {
    return model_lookup(receiver, selector, NULL, MODEL_OPTIONAL).method;
}

void msv_set_unhandled_handler(void (*handler)(void *, const msv_selector *)) { unhandled = handler; }
