/* Reference counts and death.
 * - A count that reaches MSV_COUNT_LIMIT sticks there, so it never wraps. It is then only read, so threads share a
 *   class or a static object for free.
 * - A dying object holds one reference to itself, so that a balanced retain and release in dealloc is harmless.
 * - While a process has one thread, counts need no atomic instruction. */
#include "objects.h"

enum { COUNT_FLAGS = MSV_COUNT_ONE - 1, MAX_NESTED_DEATHS = 64, SAME_STACK = 16 << 10 };

typedef struct {
    msv_object **objects;
    size_t count, capacity;
    size_t started, running; /* of their deaths */
} object_list;

/* A dealloc may switch to another coroutine, or never return. So this only decides when a death runs, and each death is
 * run by whoever takes it from here. */
static _Thread_local struct {
    unsigned unfinished;
    uintptr_t first_frame; /* of the oldest of those */
    object_list postponed;
} deaths;

const msv_field_hooks *msv_owned_fields;

/* For a count at the limit, and for every release under ThreadSanitizer. */
__attribute__((cold, noinline)) static uint32_t add_slowly(msv_object *object, uint32_t change) {
    msv_announce_release(&object->count);
    uint32_t count = RELAXED(object->count), changed;
    do
        changed = count < MSV_COUNT_LIMIT ? count + change : MSV_COUNT_IMMORTAL | (count & COUNT_FLAGS);
    while (!__atomic_compare_exchange_n(&object->count, &count, changed, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
    return count;
}

/* Takes the count as the caller has just seen it, and returns it as it was before the change. */
static inline uint32_t add_to_count(msv_object *object, uint32_t count, uint32_t change) {
    if (UNLIKELY(count >= MSV_COUNT_LIMIT))
        return count >= MSV_COUNT_SETTLED ? count : add_slowly(object, change);
    if (__libc_single_threaded) {
        object->count = count + change;
        return count;
    }
    if (change != MSV_COUNT_ONE && SANITIZER_LISTENS)
        return add_slowly(object, change);
    return __atomic_fetch_add(&object->count, change, __ATOMIC_ACQ_REL);
}

void *msv_retain(const void *reference) {
    msv_object *object = (msv_object *)reference;
    if (LIKELY(MSV_IS_POINTER(object)))
        add_to_count(object, RELAXED(object->count), MSV_COUNT_ONE);
    return object;
}

bool msv_try_retain(msv_object *object) {
    uint32_t count = RELAXED(object->count);
    do {
        if (count < MSV_COUNT_ONE || count & MSV_COUNT_DYING)
            return false;
    } while (count < MSV_COUNT_SETTLED && !__atomic_compare_exchange_n(&object->count, &count, count + MSV_COUNT_ONE,
                                                                       true, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED));
    return true;
}

/* The own class of a dying object is about to go, so its first dealloc is not worth a slot. */
__attribute__((noinline)) static const msv_method *chained_slowly(msv_object *object, const msv_selector *selector,
                                                                  const msv_method *after) {
    if (after || object->isa->object != object)
        return msv_method_for(object, selector, after);
    bool cacheable;
    msv_enter();
    const msv_method *first = msv_resolve_by_ancestors(object->isa, selector, NULL, &cacheable);
    msv_leave();
    return first;
}

/* Every death walks such a chain, so a warm step makes no call. */
static inline const msv_method *chained_method(msv_object *object, const msv_selector *selector,
                                               const msv_method *after) {
    msv_reading reading = msv_read_slot(ACQUIRE(object->isa), selector, after);
    return UNLIKELY(reading.version == MSV_VERSION_RETIRED) ? chained_slowly(object, selector, after) : reading.method;
}

/* Each method stays pinned until the next one is, since its record says where the chain goes on. `only` may be NULL. */
MSV_CALLS_METHODS __attribute__((noinline)) static void finish_gated_chain(msv_object *object,
                                                                           const msv_selector *selector,
                                                                           const msv_method *last_run,
                                                                           const msv_class_filter *only) {
    PIN(pin);
    for (;;) {
        const msv_method *method = chained_method(object, selector, last_run);
        if (!method || method == msv_reserved.root_dealloc)
            return;
        uint64_t *next_pin;
        if (!msv_pin(method, &next_pin))
            continue;
        msv_unpin(&pin);
        pin = next_pin;
        if (!only || only->passes(method->owner, only->progress))
            ((msv_signature_dealloc *)msv_body_of(method))(object, method);
        last_run = method;
    }
}

MSV_CALLS_METHODS __attribute__((always_inline)) static inline void run_chain(msv_object *object,
                                                                              const msv_selector *selector, int entry) {
    const msv_method *last_run = NULL, *method = msv_fast_method(ACQUIRE(object->isa), entry);
    if (!method)
        method = chained_method(object, selector, NULL);
    while (method && method != msv_reserved.root_dealloc) {
        if (UNLIKELY(msv_is_gated(method))) {
            finish_gated_chain(object, selector, last_run, NULL);
            return;
        }
        msv_announce_acquire(&method->code);
        ((msv_signature_dealloc *)method->code)(object, method);
        last_run = method;
        method = chained_method(object, selector, method);
    }
}

void msv_run_cloned(msv_object *clone) { run_chain(clone, msv_reserved.cloned, msv_fast_entry_msv_cloned); }

/* Leaves the object as a plain instance of its class. */
__attribute__((noinline)) static void shed_hidden_classes(msv_object *object) {
    msv_class *cls = object->isa;
    bool has_own_class = cls->object == object;
    void *prototype = has_own_class ? cls->parent->object : cls->object;
    object->isa = msv_visible(cls);
    msv_hold_class(object->isa);
    if (has_own_class) {
        msv_enter();
        msv_end_own_class(cls);
        msv_leave_and_collect();
    } else if (UNLIKELY(cls->flags & MSV_CLASS_WATCHED)) {
        msv_enter();
        msv_count_clone(cls, -1);
        msv_leave();
    }
    msv_release(prototype);
}

__attribute__((always_inline)) static inline void finalise(msv_object *object) {
    run_chain(object, msv_reserved.dealloc, msv_fast_entry_dealloc);
    if (UNLIKELY(object->isa->object))
        shed_hidden_classes(object);
}

__attribute__((noinline)) void msv_let_go_of_class(msv_class *cls) {
    if (msv_let_go_quickly(cls))
        return;
    msv_enter();
    msv_let_go(cls);
    msv_leave_and_collect();
}

static inline void discard(msv_object *object) {
    msv_announce_acquire(&object->count);
    uint32_t count = ACQUIRE(object->count);
    if (count / MSV_COUNT_ONE != 1)
        msv_fatal("an object was retained during its dealloc, and not released");
    msv_class *cls = object->isa;
    if ((count & (MSV_COUNT_HEAP | MSV_COUNT_PREAMBLE)) == MSV_COUNT_HEAP)
        free(object);
    else if (count & MSV_COUNT_PREAMBLE)
        msv_give_block_back(object);
    if (UNLIKELY(cls->flags & MSV_CLASS_ALLOCATED))
        msv_let_go_of_class(cls);
}

/* Deaths nested too deeply wait, so that a long chain needs no long stack. */
__attribute__((noinline)) static bool postpone(msv_object *object) {
    object_list *list = &deaths.postponed;
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : MAX_NESTED_DEATHS;
        msv_object **objects = msv_enlarge(list->objects, list->count * sizeof *objects, capacity * sizeof *objects);
        if (!objects)
            return false;
        list->objects = objects;
        list->capacity = capacity;
    }
    list->objects[list->count++] = object;
    return true;
}

/* None is freed until all have run, since a dealloc may look at the object that held it. */
__attribute__((noinline)) static void finish_postponed(void) {
    while (deaths.postponed.started < deaths.postponed.count) {
        deaths.postponed.running++;
        finalise(deaths.postponed.objects[deaths.postponed.started++]);
        if (--deaths.postponed.running > 0 || deaths.postponed.started < deaths.postponed.count)
            continue;
        object_list finished = deaths.postponed;
        deaths.postponed = (object_list){0};
        for (size_t i = 0; i < finished.count; i++)
            discard(finished.objects[i]);
        msv_free(finished.objects);
    }
}

/* A death that starts at or just above the first one's frame is not inside it, so a dealloc has been left by longjmp or
 * an exception. */
static inline unsigned depth_at(uintptr_t frame) {
    if (deaths.unfinished && frame - deaths.first_frame >= SAME_STACK)
        return deaths.unfinished;
    deaths.first_frame = frame;
    return 0;
}

__attribute__((noinline)) static void die(msv_object *object, uint32_t flags) {
    msv_announce_acquire(&object->count);
    if (flags & MSV_COUNT_DYING)
        msv_fatal("an instance of %s was released more often than it was retained", object->isa->name);
    if (UNLIKELY(RELAXED(msv_keepers)) && flags & MSV_COUNT_HEAP && msv_keep_if_wanted(object, flags))
        return;
    __atomic_store_n(&object->count, flags | MSV_COUNT_DYING | MSV_COUNT_ONE, __ATOMIC_RELAXED);
    if (flags & MSV_COUNT_WEAK) {
        msv_enter();
        msv_clear_weak(object);
        msv_leave();
    }
    unsigned depth = depth_at((uintptr_t)__builtin_dwarf_cfa());
    if (UNLIKELY(depth >= MAX_NESTED_DEATHS) && flags & MSV_COUNT_HEAP && postpone(object))
        return;
    deaths.unfinished = depth + 1;
    finalise(object);
    if (UNLIKELY(deaths.postponed.count) && depth < MAX_NESTED_DEATHS)
        finish_postponed();
    discard(object);
    deaths.unfinished -= deaths.unfinished > 0;
}

static inline bool has_no_dealloc(const msv_class *cls) {
    return msv_fast_method(cls, msv_fast_entry_dealloc) == RELAXED(msv_skippable_dealloc);
}

/* An object with nothing to do at its death is just freed. */
static inline void end_life(msv_object *object, uint32_t flags) {
    msv_class *cls = object->isa;
    bool is_plain = flags == MSV_COUNT_HEAP && has_no_dealloc(cls);
    bool holds_nothing = !(cls->flags & (MSV_CLASS_OWN | MSV_CLASS_ALLOCATED));
    if (is_plain && (LIKELY(holds_nothing) || (cls->flags & MSV_CLASS_ALLOCATED && msv_let_go_quickly(cls))))
        free(object);
    else if (flags == (MSV_COUNT_HEAP | MSV_COUNT_PREAMBLE) && has_no_dealloc(cls) && holds_nothing)
        msv_give_block_back(object);
    else
        die(object, flags);
}

void msv_release(const void *reference) {
    if (UNLIKELY(!MSV_IS_POINTER(reference)))
        return;
    msv_object *object = (msv_object *)reference;
    /* No other thread can be changing a count of one, unless through a weak reference. */
    uint32_t count = ACQUIRE(object->count);
    if (count > (MSV_COUNT_ONE | MSV_COUNT_HEAP | MSV_COUNT_PREAMBLE))
        count = add_to_count(object, count, -MSV_COUNT_ONE);
    if (count < 2 * MSV_COUNT_ONE)
        end_life(object, count & COUNT_FLAGS);
}

/* Whoever still has a reference keeps an object that has no methods and no fields. */
static void leave_as_bare_object(msv_object *object) {
    msv_class *cls = object->isa;
    PUBLISH(object->isa, MSV_CLASS(msv_object));
    if (cls->flags & MSV_CLASS_ALLOCATED)
        msv_let_go_of_class(cls);
    __atomic_fetch_and(&object->count, ~MSV_COUNT_DYING, __ATOMIC_RELAXED);
    msv_release(object);
}

void msv_abandon_partly(msv_object *object, const msv_class_filter *initialised) {
    if (!MSV_IS_POINTER(object) || msv_is_immortal(object))
        return;
    if (__atomic_fetch_or(&object->count, MSV_COUNT_DYING, __ATOMIC_ACQ_REL) & MSV_COUNT_WEAK) {
        msv_enter();
        msv_clear_weak(object);
        msv_leave();
    }
    if (initialised)
        finish_gated_chain(object, msv_reserved.dealloc, NULL, initialised);
    const msv_field_hooks *owned = ACQUIRE(msv_owned_fields);
    if (owned)
        owned->release(object);
    if (object->isa->object)
        shed_hidden_classes(object);
    if (ACQUIRE(object->count) / MSV_COUNT_ONE == 1)
        discard(object);
    else
        leave_as_bare_object(object);
}

void msv_abandon(void *object) { msv_abandon_partly(object, NULL); }
