/* A closure through the generic marshaller, with values that are set up once. GObject has no other way of the three. */
#include "messages.h"
#ifdef BENCH_GOBJECT
#include <glib-object.h>

static long start = BASE;
static GClosure *adding, *weighing;

static long add(const long *self, long number, void *data G_GNUC_UNUSED) { return add_body(*self, number); }
static double weigh(void *self G_GNUC_UNUSED, double weight, int count, const long *extra, void *data G_GNUC_UNUSED) {
    return weigh_body(weight, count, extra);
}

static GClosure *closure_of(GCallback function) {
    GClosure *closure = g_cclosure_new(function, NULL, NULL);
    g_closure_set_marshal(closure, g_cclosure_marshal_generic);
    return closure;
}

void set_up_receivers(void) {
    adding = closure_of(G_CALLBACK(add));
    weighing = closure_of(G_CALLBACK(weigh));
}

uint64_t run_add(Way way G_GNUC_UNUSED, long steps) {
    GValue values[2] = {G_VALUE_INIT, G_VALUE_INIT}, result = G_VALUE_INIT;
    g_value_set_pointer(g_value_init(&values[0], G_TYPE_POINTER), &start);
    g_value_init(&values[1], G_TYPE_LONG);
    g_value_init(&result, G_TYPE_LONG);
    uint64_t sum = 0;
    for (long step = 0; step < steps; step++) {
        g_value_set_long(&values[1], step);
        g_closure_invoke(adding, &result, 2, values, NULL);
        sum += g_value_get_long(&result);
    }
    return sum;
}

uint64_t run_weigh(Way way G_GNUC_UNUSED, long steps) {
    GValue values[4] = {G_VALUE_INIT, G_VALUE_INIT, G_VALUE_INIT, G_VALUE_INIT}, result = G_VALUE_INIT;
    g_value_set_pointer(g_value_init(&values[0], G_TYPE_POINTER), &start);
    g_value_set_double(g_value_init(&values[1], G_TYPE_DOUBLE), 0.5);
    g_value_init(&values[2], G_TYPE_INT);
    g_value_set_pointer(g_value_init(&values[3], G_TYPE_POINTER), &start);
    g_value_init(&result, G_TYPE_DOUBLE);
    uint64_t sum = 0;
    for (long step = 0; step < steps; step++) {
        g_value_set_int(&values[2], (int)step);
        g_closure_invoke(weighing, &result, 4, values, NULL);
        sum += (long)g_value_get_double(&result);
    }
    return sum;
}

#endif
