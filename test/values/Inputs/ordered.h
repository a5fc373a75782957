#ifndef ORDERED_H
#define ORDERED_H

#include <missive.h>

MSV_CONST_SELECTOR(long, key);
MSV_SELECTOR(bool, less, const void *);
#define Keyed_REQUIRES key
MSV_PROTOCOL(Keyed);
#define Ordered_REQUIRES less, Keyed_REQUIRES
MSV_PROTOCOL(Ordered, Keyed);

MSV_GENERIC(Ordered, void, sort, MSV_T *items, long count);
MSV_GENERIC(Keyed, long, weigh, const MSV_T *items, long count);

#define ORDERED(Type)                                                                                        \
    MSV_VALUE_METHOD(Type, long, key) { return self->key; }                                                  \
    MSV_VALUE_METHOD(Type, bool, less, const void *other) { return self->key < ((const Type *)other)->key; } \
    MSV_CONFORM(Type, Keyed);                                                                                \
    MSV_CONFORM(Type, Ordered)

typedef struct {
    short key;
} Small;
MSV_VALUE_TYPE(Small);
ORDERED(Small);

#endif
