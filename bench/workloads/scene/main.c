/* One step is a frame of a drawing program: it scrolls the shapes, measures them, and finds the one under the pointer. */
#include "scene.h"

enum { SHAPE_COUNT = 200, CANVAS = 1000 };

static Shape *shapes[SHAPE_COUNT];

static Shape *any_shape(uint64_t *seed) {
    switch (next_random(seed) % 4) {
    case 0:
        return (Shape *)NEW(Disc);
    case 1:
        return (Shape *)NEW(Label);
    default:
        return (Shape *)NEW(Box);
    }
}

void workload_set_up(void) {
    uint64_t seed = 1;
    for (int i = 0; i < SHAPE_COUNT; i++) {
        shapes[i] = any_shape(&seed);
        long left = next_random(&seed) % CANVAS, top = next_random(&seed) % CANVAS;
        long size = 10 + next_random(&seed) % 100;
        SEND(shapes[i], set_frame, left, top, size, size);
        SEND(shapes[i], set_visible, next_random(&seed) % 8 != 0);
    }
}

static void scroll(long distance) {
    for (int i = 0; i < SHAPE_COUNT; i++)
        SEND(shapes[i], move_by, distance, -distance);
}

static uint64_t measure(void) {
    long right = 0, bottom = 0, covered = 0;
    for (int i = 0; i < SHAPE_COUNT; i++) {
        Shape *shape = shapes[i];
        if (!SEND(shape, is_visible))
            continue;
        long its_right = SEND(shape, get_left) + SEND(shape, get_width);
        long its_bottom = SEND(shape, get_top) + SEND(shape, get_height);
        right = its_right > right ? its_right : right;
        bottom = its_bottom > bottom ? its_bottom : bottom;
        covered += SEND(shape, area);
    }
    return fold(fold(right, bottom), covered);
}

static int topmost_at(long x, long y) {
    int found = -1, highest = -1;
    for (int i = 0; i < SHAPE_COUNT; i++) {
        Shape *shape = shapes[i];
        if (SEND(shape, is_visible) && SEND(shape, get_layer) >= highest && SEND(shape, contains, x, y)) {
            found = i;
            highest = SEND(shape, get_layer);
        }
    }
    return found;
}

uint64_t workload_run(long steps) {
    uint64_t checksum = 0;
    for (long step = 0; step < steps; step++) {
        scroll(step % 2 ? 3 : -3);
        checksum = fold(checksum, measure());
        checksum = fold(checksum, topmost_at(step % CANVAS, CANVAS / 2));
    }
    return checksum;
}
