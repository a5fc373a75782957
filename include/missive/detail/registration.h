/* How the records of a file reach the runtime, and how a linker is made to keep the file. */
#ifndef MISSIVE_DETAIL_REGISTRATION_H
#define MISSIVE_DETAIL_REGISTRATION_H

#include "macros.h"

/* A file of methods has nothing else that a linker would look for, so it defines a marker for each. A declaration of
 * the method refers to that, and missive-cc looks for the prefix. Several files and libraries may define one. */
#define MSV_DEFINE_MARKER(marker) MSV_QUIETLY(MSV_API char marker[2];) __attribute__((weak)) char marker[2] = {0}
#define MSV_REQUIRE_MARKER(marker)       \
    MSV_QUIETLY(MSV_API char marker[2];) \
    static const char *const MSV_UNIQUE(MSV_JOIN(marker, _needed_)) __attribute__((used, retain)) = marker

/* The linker gathers the addresses of an image's records into one array. They are pointers, which no
 * compiler pads, and they are retained, so that --gc-sections keeps them. */
#ifdef __clang__
/* clang emits a `used` variable of a precompiled header before it knows the section's flags, and then reports a conflict
 * with the next. So the entry is kept by a function that is compiled but never output, and waits for the file's end. */
// clang-format off
#define MSV_KEEP(name, ...)                                                                                 \
    extern inline __attribute__((gnu_inline, always_inline, used, nodebug, no_profile_instrument_function)) \
    void MSV_JOIN(name, _keeper)(void) { (void)&name; __VA_ARGS__ }
#define MSV_KEEP_QUIETLY(name, ...)                              \
    _Pragma("clang diagnostic push")                             \
    _Pragma("clang diagnostic ignored \"-Wstatic-in-inline\"")   \
    _Pragma("clang diagnostic ignored \"-Wmissing-prototypes\"") \
    MSV_KEEP(name, __VA_ARGS__)                                  \
    _Pragma("clang diagnostic pop")
#define MSV_ENTRY(name, record) static const void *name __attribute__((retain, section("msv_records"))) = &(record);
#define MSV_REGISTER(name, record) \
    MSV_ENTRY(name, record) MSV_KEEP_QUIETLY(name, (void)&msv_load;) struct msv_takes_the_semicolon
// clang-format on
#else
#define MSV_KEEP(name, ...)
#define MSV_KEEP_QUIETLY(name, ...)
#define MSV_ENTRY(name, record) \
    static const void *name __attribute__((used, retain, section("msv_records"))) = &(record);
#define MSV_REGISTER(name, record) MSV_ENTRY(name, record) __asm__(".globl msv_load")
#endif

/* Once clang has seen one diagnostic pragma, it compiles every later macro more slowly. This is quiet without any. */
#pragma GCC system_header
#ifndef MSV_NO_REGISTRATION
extern void *const __start_msv_records[] __attribute__((visibility("hidden")));
extern void *const __stop_msv_records[] __attribute__((visibility("hidden")));
/* Makes the array exist in an image that has no records, and tells the pass which header this is. */
static const uint32_t msv_header_tag = MSV_TAG(0);
MSV_ENTRY(msv_header_entry, msv_header_tag)
MSV_KEEP(msv_header_entry, )

/* A file that uses nothing needs no runtime. MSV_REGISTER makes the first of these references strong, and the static runtime
 * brings both functions with any other part of it. */
static __typeof__(msv_load) msv_load_if_linked __attribute__((weakref("msv_load")));
static __typeof__(msv_unload) msv_unload_if_linked __attribute__((weakref("msv_unload")));

__attribute__((constructor(90))) static void msv_load_image(void) {
    if (msv_load_if_linked)
        msv_load_if_linked(MSV_ABI_VERSION, __BASE_FILE__, __start_msv_records, __stop_msv_records);
}
__attribute__((destructor(90))) static void msv_unload_image(void) {
    if (msv_unload_if_linked)
        msv_unload_if_linked(__start_msv_records);
}
#endif

#endif
