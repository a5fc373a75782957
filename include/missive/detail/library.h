/* How a work scope is made, for library.h. */
#ifndef MISSIVE_DETAIL_LIBRARY_H
#define MISSIVE_DETAIL_LIBRARY_H

#define MSV_WORK_SCOPE_(name) uint64_t *const name __attribute__((cleanup(msv_end_work), unused)) = msv_begin_work()
MSV_API uint64_t *msv_begin_work(void) __attribute__((nothrow));
MSV_API void msv_end_work(uint64_t *const *scope) __attribute__((nothrow));

#endif
