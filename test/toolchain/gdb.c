// In gdb, `step` at a send lands in the method, on a miss and on a hit; frames and objects show their classes.
// REQUIRES: gdb
// UNSUPPORTED: sanitized
// DEFINE: %{gdb} = gdb -nx -batch -iex 'set debuginfod enabled off'
// DEFINE: %{helper} = -ex 'source share/missive/missive-gdb.py' -cd %build
// RUN: %missive_cc -O0 -g %s -o %t && %{gdb} %{helper} -x %S/Inputs/step.gdb %t | FileCheck %s --check-prefix=STEP
// RUN: %{gdb} -x %S/Inputs/step.gdb %t | FileCheck %s --check-prefix=STEP
// RUN: %gcc -O0 -g %s -o %t && %{gdb} %{helper} -x %S/Inputs/step.gdb %t | FileCheck %s --check-prefix=STEP
// RUN: %plain_cc -O0 -g %s -o %t && %{gdb} %{helper} -x %S/Inputs/step.gdb %t | FileCheck %s --check-prefix=STEP
// RUN: %missive_cc -O0 -g %s -o %t
// RUN: not %{gdb} %{helper} -x %S/Inputs/show.gdb %t 2>&1 | FileCheck %s --check-prefix=SHOW
// RUN: %gcc -O0 -g %s -o %t
// RUN: not %{gdb} %{helper} -x %S/Inputs/show.gdb %t 2>&1 | FileCheck %s --check-prefixes=SHOW,RELAY
// RUN: %plain_cc -O0 -g %s -o %t
// RUN: not %{gdb} %{helper} -x %S/Inputs/show.gdb %t 2>&1 | FileCheck %s --check-prefixes=SHOW,RELAY
#include <missive.h>

MSV_SELECTOR(int, legs);
MSV_FAST_SELECTOR(0, int, make, int);
typedef struct {
    msv_object base;
} Pet;
typedef struct {
    Pet base;
    int lost;
} Cat;
MSV_DEFINE_STATIC_CLASS(Pet, msv_object);
MSV_DEFINE_STATIC_CLASS(Cat, Pet);

MSV_METHOD(Pet, int, legs) { return 4; }
MSV_METHOD(Cat, int, legs) {
    int usual = MSV_SUPER(legs);
    return usual - self->lost;
}

static int count_legs(void *pet) {
    int legs = MSV_SEND(pet, legs);
    return legs;
}

MSV_CLASS_METHOD(Pet, int, make, int lost) {
    Cat *cat = MSV_NEW(Cat, .lost = lost);
    int on_a_miss = count_legs(cat);
    int on_a_hit = count_legs(cat);
    msv_release(cat);
    return on_a_miss + on_a_hit;
}

int main(void) {
    int total = MSV_SEND(MSV_CLASS(Cat), make, 1);
    return total != 6;
}

// STEP: stopped in msv_Pet__class__make
// STEP: stopped in msv_Cat__legs
// STEP: stopped in msv_Pet__legs
// STEP: stopped in msv_Cat__legs
// STEP: stopped in msv_Pet__legs

// SHOW: #0 {{.*}}[Pet legs] (self=
// RELAY: #1 {{.*}}[send legs] (
// SHOW: #{{.*}}[Cat legs] (self=
// SHOW: #{{.*}}count_legs
// SHOW: #{{.*}}[Pet class make] (self={{.*}}, lost=1)
// SHOW: = {base = <Cat, count 1>}
// SHOW-NEXT: {base = {base = <Cat, count 1>}, lost = 1}
// SHOW-NEXT: NULL
// SHOW-NEXT: <tag 2, payload -1>
// SHOW-NEXT: <class Cat>
// SHOW: 0x8 is not the address of an object
