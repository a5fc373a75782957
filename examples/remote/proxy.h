/* A proxy for an object in another process. It carries any message whose types are numbers, strings, described structs, or
 * pointers to described classes, and copies them all. A proxy is for one thread at a time. */
#ifndef PROXY_H
#define PROXY_H

#include "archive.h"

/* A message that cannot be carried, or that the other end refuses, is not taken: MSV_TRY_SEND says so, and `problem` says why.
 * A string or object that a message yields is borrowed until the next. What a struct's fields own is the caller's. */
typedef struct {
    msv_object base;
    int input, output; /* it closes neither */
    const char *problem;
    Archive reply;
} Proxy;
MSV_DECLARE_CLASS(Proxy);

/* The other end: sends each message to the object. Returns true when the input ends, and false if it can no longer be read. */
bool serve(void *object, int input, int output);

#endif
