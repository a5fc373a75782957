/* What every stage needs: run-time errors, memory that lasts as long as the program, and the bound on the C stack. */
#ifndef LOX_SUPPORT_H
#define LOX_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Lox cannot catch an error, so this prints it and ends the process. */
__attribute__((cold, noreturn, format(printf, 2, 3))) void runtime_error(int line, const char *format, ...);
__attribute__((cold, noreturn)) void out_of_memory(void);

/* Passes on the result of an allocation, unless it failed. */
static inline void *allocated(void *memory) {
    if (UNLIKELY(!memory))
        out_of_memory();
    return memory;
}

/* Tokens, names and the tree are never freed. KEEP(Type, initialisers...) is a pointer to a lasting struct. */
void *keep(const void *bytes, size_t size);
char *keep_text(const char *text, size_t length);
#define KEEP(Type, ...) ((Type *)keep(&(Type){__VA_ARGS__}, sizeof(Type)))

/* A lasting list of pointers, which starts zeroed. */
typedef struct {
    void **items;
    size_t count;
} List;
void append(List *list, void *item);

/* The parser, the resolver and the evaluator all recurse, and each stops at this address with room to report it. */
extern uintptr_t stack_floor;
void find_stack_floor(void);
static inline bool stack_has_room(size_t bytes) { return (uintptr_t)__builtin_frame_address(0) > stack_floor + bytes; }

#endif
