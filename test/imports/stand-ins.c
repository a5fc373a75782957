// An imported body sends selectors that the importer has never seen, and those sends behave as any others do.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %missive_cc -O2 -fPIC -shared -DLIBRARY %s -o libpipes.so
// RUN: %missive_cc -O2 -Rpass=missive -Rpass-missed=missive %s ./libpipes.so -fmissive-import=libpipes.so -o app 2>&1 \
// RUN:     | FileCheck %s
// RUN: ./app
//
// The library may then give its fast entries to other selectors.
// RUN: %missive_cc -O2 -fPIC -shared -DLIBRARY -DSWAPPED=1 %s -o libpipes.so && ./app
#include "expect.h"
#include <missive.h>

typedef struct {
    msv_object base;
    void *next;
} Pipe;
MSV_DECLARE_CLASS(Pipe);
MSV_SELECTOR(long, pour, long);
MSV_SELECTOR(long, drip);
void *new_tank(void);
void *new_funnel(void *tank);

#ifdef LIBRARY
typedef struct {
    long drops[5];
} Bucket;
MSV_SELECTOR(Bucket, fill, Bucket);
#ifndef SWAPPED
#define SWAPPED 0
#endif
MSV_FAST_SELECTOR(SWAPPED, long, level);
MSV_FAST_SELECTOR(1 - SWAPPED, long, capacity);
MSV_SELECTOR(long, leak);

MSV_DEFINE_CLASS(Pipe, msv_object);
MSV_METHOD(Pipe, long, pour, long drops) {
    Bucket bucket = {{[4] = drops}};
    return MSV_SEND(self->next, fill, bucket).drops[4] + bucket.drops[4] + MSV_SEND(self->next, level);
}
MSV_METHOD(Pipe, long, drip) { return MSV_SEND_OR(-1, self->next, leak); }

/* Its methods stay here. */
typedef struct {
    msv_object base;
} Tank;
MSV_DEFINE_CLASS(Tank, msv_object);
static volatile long scale = 100;
MSV_METHOD(Tank, Bucket, fill, Bucket bucket) {
    bucket.drops[4] *= scale;
    return bucket;
}
MSV_METHOD(Tank, long, level) { return 10 * scale; }
MSV_METHOD(Tank, long, capacity) { return 50 * scale; }
void *new_tank(void) {
    Tank *tank = MSV_NEW(Tank);
    EXPECT(MSV_SEND(tank, capacity) == 5000);
    return tank;
}

typedef struct {
    msv_object base;
    void *tank;
} Funnel;
MSV_DEFINE_CLASS(Funnel, msv_object);
MSV_METHOD(Funnel, void *, msv_forward, const msv_selector *selector) { return selector ? self->tank : NULL; }
void *new_funnel(void *tank) { return MSV_NEW(Funnel, .tank = tank); }
#else
static volatile int turns = 3;

int main(void) {
    void *tank = new_tank();
    Pipe *to_tank = MSV_NEW(Pipe, .next = tank), *to_funnel = MSV_NEW(Pipe, .next = new_funnel(tank));
    Pipe *to_nothing = MSV_NEW(Pipe);
    for (int turn = 0; turn < turns; turn++) {
        // CHECK-DAG: stand-ins.c:[[@LINE+1]]:{{.*}} send of pour: inlined the method of Pipe
        EXPECT(MSV_SEND(to_tank, pour, 2) == 1202);
        EXPECT(MSV_SEND(to_funnel, pour, 2) == 1202);
        EXPECT(MSV_SEND(to_nothing, pour, 2) == 2);
        // CHECK-DAG: send of drip: not inlined: {{.*}}it makes an optional or cached send of leak
        EXPECT(MSV_SEND(to_tank, drip) == -1);
    }
}
#endif
