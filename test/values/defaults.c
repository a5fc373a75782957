// A protocol's default never hides a method that the class inherits, whether or not the conformance names its owner.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(int, weight);
MSV_SELECTOR(int, height);
MSV_SELECTOR(int, depth);
#define Solid_REQUIRES weight, height, depth
MSV_PROTOCOL(Solid);
MSV_DEFAULT_METHOD(Solid, int, weight) { return -1; }
MSV_DEFAULT_METHOD(Solid, int, height) { return -2; }
MSV_DEFAULT_METHOD(Solid, int, depth) { return -3; }

EMPTY_CLASS(Stone, msv_object);
EMPTY_CLASS(Pebble, Stone);
EMPTY_CLASS(Tall, msv_object);
MSV_CONFORM_CLASS(Pebble, Solid);
MSV_METHOD(Stone, int, weight) { return 1; }
MSV_METHOD(Tall, int, height) { return 2; }
MSV_FINAL_METHOD(Stone, int, depth) { return 3; }

NOINLINE void expect_measures(Pebble *pebble, int weight, int height) {
    MSV_ANY(Solid) solid = MSV_BOX_OBJECT(Solid, Pebble, pebble);
    for (int i = 0; i < 3; i++) {
        EXPECT(MSV_SEND(pebble, weight) == weight && MSV_CALL(&solid, weight) == weight);
        EXPECT(MSV_SEND(pebble, height) == height && MSV_SEND(pebble, depth) == 3);
    }
    MSV_DESTROY(&solid);
}

int main(void) {
    MSV_AUTO(Pebble, pebble, MSV_NEW(Pebble));
    expect_measures(pebble.object, 1, -2);
    EXPECT(msv_add_mixin(MSV_CLASS(Stone), MSV_CLASS(Tall)) && MSV_REMOVE_METHOD(MSV_CLASS(Stone), weight));
    expect_measures(pebble.object, -1, 2);
}
