/* Missive: late-bound message sends for C.
 *
 * Include this header alone. Its parts are the reference for their subjects. Every function may be called from any
 * thread, while other threads send, unless its comment says otherwise. A function that can refuse returns false or
 * NULL, changes nothing, and gives its reason to the error handler. */
#ifndef MISSIVE_H
#define MISSIVE_H

/* gcc then leaves the macros' insides out of its diagnostics. */
#ifndef __clang__
#pragma GCC system_header
#endif

#include "missive/allocate.h"  /* pools, arenas and the process's heap */
#include "missive/any.h"       /* existentials: any value or object that conforms to a protocol */
#include "missive/automatic.h" /* locals and fields that count their references */
#include "missive/change.h"    /* replacing, wrapping and observing methods while the program runs */
#include "missive/construct.h" /* initialisers of objects and of classes */
#include "missive/define.h"    /* classes and methods written in source */
#include "missive/describe.h"  /* the fields of a struct or class, for printing, cloning and bindings */
#include "missive/generic.h"   /* functions over any type that conforms to a protocol */
#include "missive/library.h"   /* loading, replacing and closing plugins while other threads send */
#include "missive/message.h"   /* messages as data: proxies, tracing and bindings */
#include "missive/object.h"    /* the life of an object; locks, weak references, tagged values */
#include "missive/private.h"   /* fields that subclasses do not see */
#include "missive/protocol.h"  /* protocols, default methods and conformances */
#include "missive/reflect.h"   /* asking about objects, classes and selectors */
#include "missive/send.h"      /* selectors and sends */
#include "missive/value.h"     /* plain structs with methods */

#endif
