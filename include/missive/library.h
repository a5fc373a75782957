/* Loading, replacing and closing plugins while other threads send. */
#ifndef MISSIVE_LIBRARY_H
#define MISSIVE_LIBRARY_H

#include "define.h"

typedef struct msv_library msv_library;

/* With no flags, a version that has been closed or replaced stays mapped, and its destructors wait, while another thread might
 * be inside it: for good, once the process has had a second thread.
 * With this flag, you promise that other threads use objects only inside work scopes. The version is then unloaded by the first
 * msv_reclaim, or call of the loader, after every scope that was open at its withdrawal has ended. */
enum { MSV_UNMAP_WHEN_IDLE = 1 };

/* Loads a private copy of the file at `path`, and runs its constructors. Its methods on other images' classes then go live
 * together. A file that cannot be loaded is refused, and none of its constructors runs. */
MSV_API msv_library *msv_library_open(const char *path, unsigned flags);

/* Loads a new version likewise, and puts it in the old one's place in one step. The path may be the same. Returns `library`, or
 * NULL with the old version still in force.
 * Instances of the old version's classes take the new methods if their layout is the same. Any other instance keeps its version
 * loaded until it has gone. */
MSV_API msv_library *msv_library_replace(msv_library *library, const char *path);

/* Withdraws the library, and frees the handle. It ignores NULL. */
MSV_API void msv_library_close(msv_library *library);

/* The address of a function or variable in the version that is in force, which lasts as long as that stays mapped.
 * A name that it lacks is refused. */
MSV_API void *msv_library_symbol(msv_library *library, const char *name);

/* A declaration: this thread may be using any library until the scope is left, in any way but longjmp, or the thread ends.
 * Scopes nest. A thread that is outside them all holds nothing up. */
#define MSV_WORK_SCOPE() MSV_WORK_SCOPE_(MSV_UNIQUE(msv_work_))

#include "detail/library.h"

#endif
