// A method in C that an exception passes through.
#include "courier.h"

typedef struct {
    msv_object base;
} Courier;
MSV_DEFINE_CLASS(Courier, msv_object);

MSV_METHOD(Courier, int, deliver, void *house, int weight) {
    int total = 0;
    for (int i = 0; i < weight; i++)
        total += MSV_SEND(house, inspect, i);
    return total + MSV_SEND(house, accept_parcel, weight);
}
