/* Where memory comes from: a class's instances, and the runtime's own. */
#ifndef MISSIVE_ALLOCATE_H
#define MISSIVE_ALLOCATE_H

#include "object.h"

/* The class methods that give and take back the block of each instance of a class and its subclasses, clones included.
 *     MSV_CLASS_METHOD(Node, void *, msv_allocate, size_t size, size_t alignment) { ... }
 *     MSV_CLASS_METHOD(Node, void, msv_deallocate, void *block, size_t size) { ... }
 * The size is more than the struct's, and the block need not be zeroed. NULL means that there is no memory. A block goes back to the
 * msv_deallocate that was in force when it was given. Every class inherits a pair that uses the process's heap.
 * A class that defines the first must define the second, even if that does nothing. */
MSV_SELECTOR_(4, void *, msv_allocate, msv_allocate, size_t, size_t);
MSV_SELECTOR_(5, void, msv_deallocate, msv_deallocate, void *, size_t);

/* Ends all the objects in that memory at once, so that it can be freed or used again. No dealloc or msv_deallocate runs. Their own
 * methods go, weak references to them are cleared, and they let go of their classes and prototypes. No thread may be using them,
 * and nothing outside may hold a reference to one. */
MSV_API void msv_drop_objects(void *memory, size_t size);

/* A program that defines msv_process_heap gives the runtime all its memory, and that of every instance whose class does not choose.
 *     const msv_heap msv_process_heap = {my_allocate, my_deallocate};
 * Both are called before any constructor, from any thread, and with the runtime's lock held: they must not use Missive. */
typedef struct {
    void *(*allocate)(size_t size, size_t alignment);
    void (*deallocate)(void *block);
} msv_heap;
MSV_API const msv_heap msv_process_heap;

#endif
