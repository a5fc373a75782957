/* The storage of instances that are not simply a block of malloc's.
 *     [ deallocator ] ... [ private fields ] [ preamble ] [ header, public fields, trailing bytes ]
 * - An instance has a preamble, and MSV_COUNT_PREAMBLE, if it has private fields or its block is not from malloc. It then needs no
 *   class to find its block or its size, so a change of class or allocator does it no harm.
 * - Only a block from a class's own allocator starts with a deallocator: the method that is to take it back.
 * - Such an instance may be dropped with its arena. If it holds a class or a prototype, it is listed, so that it can let go of them. */
#include "objects.h"
#include <malloc.h>

msv_table msv_listed_objects;

static msv_class *class_that_has(const msv_method *class_method) {
    return class_method->owner->object ? class_method->owner->object : class_method->owner;
}

/* ---- Choosing ---- */

static bool has_own_allocator(msv_class *cls) {
    if (!msv_has_class_hooks)
        return false;
    bool cacheable;
    msv_class *metaclass = msv_nearest_metaclass(cls);
    return msv_resolve_by_ancestors(metaclass, msv_reserved.allocate, NULL, &cacheable)->owner !=
               MSV_CLASS(msv_class) ||
           msv_resolve_by_ancestors(metaclass, msv_reserved.deallocate, NULL, &cacheable)->owner !=
               MSV_CLASS(msv_class);
}

/* The heap cannot take back what it did not give. A wrapper of msv_allocate is taken to pass on. */
static bool can_give_back(msv_class *cls) {
    if (!msv_has_class_hooks)
        return true;
    msv_class *metaclass = msv_nearest_metaclass(cls);
    const msv_method *allocator = msv_first_definition(msv_order_of(metaclass), msv_reserved.allocate);
    if (allocator->owner == MSV_CLASS(msv_class) ||
        msv_first_method(metaclass, msv_reserved.deallocate)->owner != MSV_CLASS(msv_class))
        return true;
    return msv_refuse("%s has msv_allocate but no msv_deallocate; define an empty one if nothing is to be given back",
                      cls->name);
}

static size_t alignment_of(const msv_class *cls) {
    size_t alignment = cls->instance_alignment > MSV_MALLOC_ALIGNMENT ? cls->instance_alignment : MSV_MALLOC_ALIGNMENT;
    const msv_layout *layout = cls->state->layout;
    return layout && layout->alignment > alignment ? layout->alignment : alignment;
}

/* From the start of a block to its header. */
static size_t lead_for(const msv_class *cls, uint8_t kind, size_t alignment) {
    size_t lead = msv_private_depth(cls) ? msv_private_depth(cls) : sizeof(msv_preamble);
    if (kind == MSV_STORAGE_ALLOCATOR)
        lead += sizeof(msv_method *);
    return (lead + alignment - 1) & -alignment;
}

static bool is_held_by_instances(const msv_class *cls) {
    return cls->flags & (MSV_CLASS_ALLOCATED | MSV_CLASS_RELOADABLE | MSV_CLASS_OWN);
}

static uint8_t with_lead_if_simple(const msv_class *cls, uint8_t kind) {
    size_t lead = lead_for(cls, kind, MSV_MALLOC_ALIGNMENT);
    bool is_simple = lead <= UINT8_MAX && alignment_of(cls) == MSV_MALLOC_ALIGNMENT && !is_held_by_instances(cls) &&
                     cls->instance_size <= UINT32_MAX && !SANITIZER_LISTENS;
    return is_simple ? lead | kind : kind;
}

static uint8_t storage_for(msv_class *cls) {
    if (has_own_allocator(msv_visible(cls)))
        return with_lead_if_simple(cls, MSV_STORAGE_ALLOCATOR);
    if (msv_heap_is_redirected())
        return MSV_STORAGE_PREAMBLE;
    if (msv_private_depth(cls))
        return with_lead_if_simple(cls, MSV_STORAGE_PREAMBLE);
    bool is_plain =
        cls->instance_alignment <= MSV_MALLOC_ALIGNMENT && !(cls->flags & (MSV_CLASS_RELOADABLE | MSV_CLASS_OWN));
    return is_plain ? MSV_STORAGE_PLAIN : MSV_STORAGE_MALLOC;
}

/* While an initialiser is unfinished the choice is not kept, so that other threads come here too. */
uint8_t msv_choose_storage(msv_class *cls) {
    uint8_t storage = MSV_STORAGE_UNKNOWN;
    msv_enter();
    bool is_usable = msv_usable(cls);
    if (is_usable && msv_has_class_hooks)
        msv_initialise_class(cls);
    if (is_usable && can_give_back(msv_visible(cls)) && msv_settle(cls, NULL))
        storage = storage_for(cls);
    if (is_usable && !msv_is_initialising(cls))
        PUBLISH(cls->storage, storage);
    msv_leave();
    return storage;
}

/* ---- Listing ---- */

static bool list_object(msv_object *object, msv_class *lender) {
    msv_enter();
    msv_listed_object *listed = msv_malloc(sizeof *listed);
    if (listed) {
        *listed = (msv_listed_object){.object = object, .lender = lender};
        msv_table_add(&msv_listed_objects, &listed->node, msv_hash_address(object));
        msv_hold_class(lender);
    }
    msv_leave();
    return listed != NULL;
}

void msv_unlist_object(msv_listed_object *listed) {
    msv_table_remove(&msv_listed_objects, &listed->node);
    msv_free(listed);
}

static void find_and_unlist(const msv_object *object) {
    msv_enter();
    EACH_NODE (node, msv_bucket(&msv_listed_objects, msv_hash_address(object)))
        if (ITEM_OF(node, msv_listed_object)->object == object) {
            msv_unlist_object(ITEM_OF(node, msv_listed_object));
            break;
        }
    msv_leave();
}

/* ---- Taking and giving back ---- */

static const msv_method *class_method(msv_class *cls, const msv_selector *selector, int fast_entry) {
    const msv_method *method = msv_fast_method(ACQUIRE(cls->base.isa), fast_entry);
    return LIKELY(method) ? method : msv_method_for(cls, selector, NULL);
}

MSV_CALLS_METHODS static inline void give_back(msv_class *cls, const msv_method *deallocator, void *block,
                                               size_t size) {
    msv_announce_acquire(&deallocator->code);
    ((msv_signature_msv_deallocate *)deallocator->code)(cls, deallocator, block, size);
}

static size_t block_size(msv_preamble preamble) { return msv_lead_of(preamble) + preamble.size; }

static msv_object *add_preamble(char *block, msv_preamble preamble) {
    msv_object *object = (msv_object *)(block + msv_lead_of(preamble));
    *msv_preamble_of(object) = preamble;
    return object;
}

static inline void check_alignment(const void *block, size_t alignment, const msv_class *cls) {
    if (UNLIKELY((uintptr_t)block & (alignment - 1)))
        msv_fatal("the allocator of %s gave a block that is not aligned to %zu bytes", cls->name, alignment);
}

/* A deallocator may be one that another class lends, which the instance then holds. */
MSV_CALLS_METHODS static msv_object *take_from_allocator(msv_class *cls, msv_preamble preamble, size_t alignment) {
    msv_class *asked = msv_shown(cls);
    const msv_method *allocator = class_method(asked, msv_reserved.allocate, msv_fast_entry_msv_allocate);
    const msv_method *deallocator = class_method(asked, msv_reserved.deallocate, msv_fast_entry_msv_deallocate);
    size_t size = block_size(preamble);
    msv_announce_acquire(&allocator->code);
    void *block = ((msv_signature_msv_allocate *)RELAXED(allocator->code))(asked, allocator, size, alignment);
    if (!block)
        return NULL;
    check_alignment(block, alignment, cls);
    *(const msv_method **)block = deallocator;
    msv_class *lender = class_that_has(deallocator);
    preamble.has_deallocator = true;
    preamble.is_listed = is_held_by_instances(cls) || lender->flags & MSV_CLASS_ALLOCATED;
    msv_object *object = add_preamble(block, preamble);
    if (LIKELY(!preamble.is_listed) || list_object(object, lender))
        return object;
    give_back(asked, deallocator, block, size);
    return NULL;
}

msv_object *msv_take_block(msv_class *cls, uint8_t storage, size_t size) {
    size_t alignment = alignment_of(cls), lead = lead_for(cls, storage, alignment);
    msv_preamble preamble = {.size = size, .lead_units = lead / MSV_MALLOC_ALIGNMENT};
    if (UNLIKELY(preamble.size != size || msv_lead_of(preamble) != lead))
        return NULL;
    if (storage == MSV_STORAGE_ALLOCATOR)
        return take_from_allocator(cls, preamble, alignment);
    char *block = msv_aligned(lead + size, alignment);
    return block ? add_preamble(block, preamble) : NULL;
}

/* A block has at least a lead and a header, and a small one needs no call. Compilers would turn a memset of all of it, with its
 * malloc, into calloc. */
static inline void zero_block(char *block, size_t size) {
    enum { SMALLEST = MSV_MALLOC_ALIGNMENT + sizeof(msv_object) };
    memset(block, 0, SMALLEST);
    if (size <= 2 * (size_t)SMALLEST)
        memset(block + size - SMALLEST, 0, SMALLEST);
    else
        memset(block + SMALLEST, 0, size - SMALLEST);
}

static inline void *start_object(char *block, msv_class *cls, size_t lead, size_t size, bool has_deallocator) {
    zero_block(block, lead + size);
    msv_preamble preamble = {
        .lead_units = lead / MSV_MALLOC_ALIGNMENT, .has_deallocator = has_deallocator, .size = size};
    return msv_set_header(add_preamble(block, preamble), cls, MSV_COUNT_ONE | MSV_COUNT_HEAP | MSV_COUNT_PREAMBLE);
}

/* A deallocator that was written in source is not a created class's, so the instance need not hold it. */
MSV_CALLS_METHODS void *msv_make_from_allocator(msv_class *cls, size_t size, size_t lead) {
    const msv_method *const *fast = ACQUIRE(ACQUIRE(cls->base.isa)->fast);
    const msv_method *allocator = ACQUIRE(fast[msv_fast_entry_msv_allocate]);
    const msv_method *deallocator = ACQUIRE(fast[msv_fast_entry_msv_deallocate]);
    if (UNLIKELY(!allocator || !deallocator || deallocator->flags & MSV_METHOD_ALLOCATED))
        return msv_make(cls, size, NULL);
    void *block =
        ((msv_signature_msv_allocate *)RELAXED(allocator->code))(cls, allocator, lead + size, MSV_MALLOC_ALIGNMENT);
    if (!block)
        return NULL;
    check_alignment(block, MSV_MALLOC_ALIGNMENT, cls);
    void *object = start_object(block, cls, lead, size, true);
    *(const msv_method **)block = deallocator;
    return object;
}

void *msv_make_from_malloc(msv_class *cls, size_t size, size_t lead) {
    char *block = malloc(lead + size);
    return block ? start_object(block, cls, lead, size, false) : NULL;
}

/* For an object that is listed, or whose isa is not a class to tell the deallocator of. */
__attribute__((noinline)) static void give_back_slowly(msv_object *object, void *block, msv_preamble preamble) {
    const msv_method *deallocator = *(const msv_method **)block;
    msv_class *lender = class_that_has(deallocator);
    bool was_abandoned = object->isa == MSV_CLASS(msv_object);
    if (preamble.is_listed)
        find_and_unlist(object);
    give_back(was_abandoned ? lender : msv_shown(object->isa), deallocator, block, block_size(preamble));
    if (preamble.is_listed && lender->flags & MSV_CLASS_ALLOCATED)
        msv_let_go_of_class(lender);
}

void msv_give_block_back(msv_object *object) {
    msv_preamble preamble = *msv_preamble_of(object);
    void *block = (char *)object - msv_lead_of(preamble);
    msv_class *cls = object->isa;
    if (!preamble.has_deallocator)
        msv_free(block);
    else if (UNLIKELY(preamble.is_listed || cls->flags & MSV_CLASS_STAND_IN || !cls->parent))
        give_back_slowly(object, block, preamble);
    else
        give_back(cls, *(const msv_method **)block, block, block_size(preamble));
}

/* Only the allocator knows how many trailing bytes there are. */
size_t msv_size_of(msv_object *object) {
    if (msv_has_preamble(object))
        return msv_preamble_of(object)->size;
    return msv_is_from_malloc(object) ? malloc_usable_size(object) : msv_isa(object)->instance_size;
}
