// A body that would behave differently as a copy stays in its library, and a remark says why.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %missive_cc -O2 -fPIC -fexceptions -shared -DLIBRARY %s -lm -o libcases.so
// RUN: %missive_cc -O2 -fexceptions -Rpass=missive -Rpass-missed=missive -fno-caret-diagnostics %s ./libcases.so \
// RUN:     -fmissive-import=libcases.so -o app 2>&1 | sort -t: -k2n -s | FileCheck %s
// RUN: ./app
//
// RUN: %if sanitizers %{ %missive_cc -O2 -fsanitize=address -c %app/pet.c && \
// RUN:     %missive_cc -O2 -Rpass-missed=missive -fmissive-import=pet.o -c %app/main.c 2>&1 | grep "checked by a sanitizer" %}
// RUN: %missive_cc -O2 -fprofile-generate -c %app/pet.c
// RUN: %missive_cc -O2 -Rpass-missed=missive -fmissive-import=pet.o -c %app/main.c 2>&1 | grep "private to its file"
#include "expect.h"
#include <math.h>
#include <missive.h>
#include <string.h>

typedef struct {
    msv_object base;
    double level;
} Case;
MSV_DECLARE_CLASS(Case);

#ifdef LIBRARY
#define CASE(name, expected, ...)          \
    MSV_SELECTOR(long, name, long);        \
    MSV_METHOD(Case, long, name, long n) { \
        (void)n;                           \
        __VA_ARGS__                        \
    }
MSV_DEFINE_CLASS(Case, msv_object);
static long counter;
static const long primes[] = {2, 3, 5, 7, 11};
_Thread_local long per_thread;
__attribute__((visibility("hidden"))) long hidden;
long exported, rival;
long identity(const void *pointer);
long rival_in_library(void) { return rival; }
__attribute__((noinline)) static long triple(long n) { return 3 * n; }
__attribute__((noinline)) static long count(void) { return ++counter; }
static void clean_up(long *n) { exported += *n; }
#define TEN(text) text text text text text text text text text text
#else
enum { TURNS = 4 };
static volatile long turns = TURNS;
static volatile long rival = 100;
long rival_in_library(void);
long identity(const void *pointer) { return pointer != NULL; }

/* Each is run with n from 0 to 3, and its results are summed. */
#define CASE(name, expected, ...)                                 \
    MSV_SELECTOR(long, name, long);                               \
    __attribute__((constructor)) static void check_##name(void) { \
        Case *object = MSV_NEW(Case, .level = 1.5);               \
        long sum = 0;                                             \
        for (long n = 0; n < turns; n++)                          \
            sum += MSV_SEND(object, name, n);                     \
        EXPECT(sum == (expected));                                \
        msv_release(object);                                      \
    }
int main(void) { EXPECT(rival == 100 && rival_in_library() == TURNS); }
#endif

// CHECK: send of reads_table: inlined
CASE(reads_table, 17, return primes[n];)
// CHECK: send of reads_literal: inlined
CASE(reads_literal, 10, return strlen(&"four"[n]);)
// CHECK: send of calls_helper: inlined
CASE(calls_helper, 18, return triple(n);)
// CHECK: send of calls_program: inlined
CASE(calls_program, 4, return identity(self);)

// CHECK: send of uses_static: not inlined: {{.*}}it uses counter, which is private to its file
CASE(uses_static, 10, return ++counter;)
// CHECK: send of helper_uses_static: not inlined: {{.*}}it uses counter, which is private to its file
CASE(helper_uses_static, 4, long before = count(); return count() - before;)
// CHECK: send of shows_table: not inlined: {{.*}}it hands out the address of primes
CASE(shows_table, 4, return identity(primes);)
// CHECK: send of shows_literal: not inlined: {{.*}}it hands out the address of a literal
CASE(shows_literal, 4, return identity("text");)
// CHECK: send of shows_helper: not inlined: {{.*}}it hands out the address of triple
CASE(shows_helper, 4, return identity((const void *)triple);)
// CHECK: send of uses_thread: not inlined: {{.*}}it uses the thread-local variable per_thread
CASE(uses_thread, 10, return ++per_thread;)
// CHECK: send of uses_hidden: not inlined: {{.*}}it uses hidden, which its library does not export
CASE(uses_hidden, 10, return ++hidden;)
// CHECK: send of uses_rival: not inlined: {{.*}}it uses rival, and this file has another of that name
CASE(uses_rival, 10, return ++rival;)
// CHECK: send of uses_libm: not inlined: {{.*}}it may need a library that this program is not linked with
CASE(uses_libm, 10, return (long)floor(self->level + (double)n);)
// CHECK: send of uses_record: not inlined: {{.*}}reads its context or selector
CASE(uses_record, 4, return identity(MSV_CURRENT_SELECTOR);)
// CHECK: send of uses_frame: not inlined: {{.*}}it uses llvm.returnaddress
CASE(uses_frame, 4, return identity(__builtin_return_address(0));)
// CHECK: send of uses_assembly: not inlined: {{.*}}it has inline assembly
CASE(uses_assembly, 6, __asm__ volatile("nop"); return n;)
// CHECK: send of cleans_up: not inlined: {{.*}}it has code that runs when an exception passes
CASE(cleans_up, 4, long local __attribute__((cleanup(clean_up), unused)) = n; return identity(self);)
// CHECK: send of is_long: not inlined: {{.*}}it is too large for a library to carry
CASE(is_long, 6, TEN(exported += identity(self); exported += identity(self);) return n;)
// CHECK: send of is_large: not inlined: {{.*}}it is too large [
CASE(is_large, 6, TEN(TEN(exported += identity(self);)) return n;)
