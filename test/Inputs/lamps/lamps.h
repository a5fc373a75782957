/* A library of which main.c refers to classes.c alone. */
#include <missive.h>

MSV_SELECTOR(int, watts);
MSV_SELECTOR(int, lumens);
MSV_SELECTOR(int, dims);
MSV_SELECTOR(int, stock);
typedef struct {
    msv_object base;
} Lamp, Dimmer;
typedef struct {
    Lamp base;
} Torch, Lantern;
MSV_DECLARE_CLASS(Lamp);
MSV_DECLARE_CLASS(Dimmer);
MSV_DECLARE_CLASS(Torch);
MSV_DECLARE_CLASS(Lantern);
extern int registered;
