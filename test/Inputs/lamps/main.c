#include "lamps.h"
#include <stdio.h>

int main(void) {
    Torch *torch = MSV_NEW(Torch);
    printf("bright=%d ", MSV_RESPONDS(torch, lumens));
    printf("watts=%d stock=%d dims=%d lantern=%d registered=%d\n", MSV_SEND(torch, watts),
           MSV_SEND(MSV_CLASS(Torch), stock), MSV_SEND(torch, dims), msv_class_named("Lantern") != NULL, registered);
    msv_release(torch);
}
