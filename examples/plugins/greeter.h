/* What the host and its plugins share. */
#ifndef GREETER_H
#define GREETER_H

#include <missive.h>
#include <stdatomic.h>

MSV_SELECTOR(void, greet, const char *);

typedef struct {
    msv_object base;
    atomic_int greetings;
} Greeter;
MSV_DECLARE_CLASS(Greeter);

#endif
