// An exception passes from one C++ method, through a C method, to a C++ sender, even when all are in sight.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -flto -c %S/Inputs/courier.c -o %t.courier.o
// RUN: %missive_cc -O2 -flto -c %s -o %t.main.o
// RUN: %build/bin/missive-c++ -O2 -flto %t.courier.o %t.main.o -o %t && %t
#include "Inputs/courier.h"
#include "expect.h"

struct House {
    msv_object base;
};
MSV_DEFINE_STATIC_CLASS(House, msv_object);

static int visits;
static void (*volatile knock)() = [] {};
struct Visit {
    ~Visit() { visits++; }
};

MSV_METHOD(House, int, inspect, int) {
    Visit visit;
    knock();
    return 1;
}

MSV_METHOD(House, int, accept_parcel, int weight) {
    if (weight > 2)
        throw weight;
    return 10;
}

int main() {
    House *house = MSV_NEW(House);
    void *courier = msv_new(MSV_CLASS(Courier));
    int total = 0, refusals = 0;
    for (volatile int weight = 1; weight <= 5; weight = weight + 1) {
        try {
            total += MSV_SEND(courier, deliver, house, weight);
        } catch (int) {
            refusals++;
        }
    }
    EXPECT(total == 23 && refusals == 3 && visits == 15);
    msv_release(courier);
    msv_release(house);
}
