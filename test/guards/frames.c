// A recursion does not pay at each level for the frames of the methods and witnesses that it might call.
// UNSUPPORTED: sanitized
// RUN: %each_build %t %s %S/Inputs/large_frames.c
// RUN: %missive_cc -O2 -flto=thin %s %S/Inputs/large_frames.c -o %t.thin && %t.thin
#include "Inputs/large_frames.h"
#include <missive/generic.h>

enum { MOST_FOR_A_LEVEL = 640 };
static volatile bool wanted;
static volatile long frame_address[2];
static void (*volatile deeper)(void *, int);

// The recursion goes through a pointer, so LLVM does not know it for one.
#define RECURSION(name, ...)                                     \
    static void name(void *object, int level) {                  \
        frame_address[level] = (long)__builtin_frame_address(0); \
        if (level == 0)                                          \
            deeper(object, 1);                                   \
        while (wanted) {                                         \
            __VA_ARGS__;                                         \
        }                                                        \
    }

static long level_size(void (*recursion)(void *, int)) {
    deeper = recursion;
    deeper(NULL, 0);
    return frame_address[0] - frame_address[1];
}

EMPTY_CLASS(Worker, msv_object);
#define WORK(name, ...)       \
    MSV_SELECTOR(void, name); \
    MSV_METHOD(Worker, void, name) { __VA_ARGS__; }

WORK(large, USE_STACK(20000))
RECURSION(sends_large, MSV_SEND(object, large))

WORK(delegate, fill_elsewhere())
RECURSION(sends_delegate, MSV_SEND(object, delegate))

MSV_SELECTOR(void, sized, int);
MSV_METHOD(Worker, void, sized, int bytes) { USE_STACK(bytes); }
RECURSION(sends_sized, MSV_SEND(object, sized, 20000))

RECURSION(sends_final, MSV_SEND((Vault *)object, finally))

WORK(nested1, USE_STACK(200))
WORK(nested2, USE_STACK(200); MSV_SEND(self, nested1))
WORK(nested3, USE_STACK(200); MSV_SEND(self, nested2))
WORK(nested4, USE_STACK(200); MSV_SEND(self, nested3))
RECURSION(sends_nested, MSV_SEND(object, nested4))

WORK(beside1, USE_STACK(200))
WORK(beside2, USE_STACK(200))
WORK(beside3, USE_STACK(200))
RECURSION(sends_several, MSV_SEND(object, nested1), MSV_SEND(object, beside1), MSV_SEND(object, beside2),
          MSV_SEND(object, beside3))

#define Bulky_REQUIRES large, delegate
MSV_PROTOCOL(Bulky);
typedef struct {
    long unused;
} Token;
MSV_VALUE_TYPE(Token);
MSV_VALUE_METHOD(Token, void, large) { USE_STACK(20000); }
MSV_VALUE_METHOD(Token, void, delegate) { fill_elsewhere(); }
MSV_CONFORM(Token, Bulky);

// Being `used` keeps the compiler from specialising it without the plugin.
__attribute__((noinline, used)) static MSV_GENERIC(Bulky, void, call_witnesses, MSV_T *value, int level) {
    frame_address[level] = (long)__builtin_frame_address(0);
    if (level == 0)
        deeper(value, 1);
    while (wanted) {
        MSV_T_CALL(value, large);
        MSV_T_CALL(value, delegate);
    }
}
static void applies_generic(void *object, int level) {
    MSV_APPLY(Bulky, Token, call_witnesses, (Token *)object, level);
}

int main(void) {
    EXPECT(level_size(sends_large) < MOST_FOR_A_LEVEL);
    EXPECT(level_size(sends_delegate) < MOST_FOR_A_LEVEL);
    EXPECT(level_size(sends_sized) < MOST_FOR_A_LEVEL);
    EXPECT(level_size(sends_final) < MOST_FOR_A_LEVEL);
    EXPECT(level_size(sends_nested) < MOST_FOR_A_LEVEL);
    EXPECT(level_size(sends_several) < MOST_FOR_A_LEVEL);
    EXPECT(level_size(applies_generic) < MOST_FOR_A_LEVEL);
}
