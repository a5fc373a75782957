// Whatever may point to an object is a receiver, and is evaluated once. A chain of sends compiles in time with its length.
// RUN: %each_build %t %s
// RUN: %missive_cc -E %s | wc -c > %t.long && %missive_cc -E -DSHORT %s | wc -c > %t.short
// RUN: test $(cat %t.long) -lt $(($(cat %t.short) * 2))
#include "fixtures.h"

typedef struct {
    int values[20];
} Many;
MSV_SELECTOR(void *, next);
MSV_SELECTOR(int, last_of, Many);
EMPTY_CLASS(Link, msv_object);

static int steps;
MSV_METHOD(Link, void *, next) {
    steps++;
    return self;
}
MSV_METHOD(Link, int, last_of, Many many) { return many.values[19]; }

#define TWICE(link) MSV_SEND(MSV_SEND_OR(NULL, link, next), next)
#define EIGHT_TIMES(link) TWICE(TWICE(TWICE(TWICE(link))))
#ifdef SHORT
#define CHAIN(link) EIGHT_TIMES(link)
#else
#define CHAIN(link) EIGHT_TIMES(EIGHT_TIMES(EIGHT_TIMES(link)))
#endif

int main(void) {
    Link *link = MSV_NEW(Link), *links[] = {link, NULL}, **place = links;
    union {
        Link link;
    } *overlay = (void *)link;
    void *first = MSV_SEND(*place++, next);
    EXPECT(first == link && place == links + 1);
    EXPECT(MSV_SEND((struct opaque *)link, next) && MSV_SEND(overlay, next) && MSV_SEND(&link->base, next));
    EXPECT(!MSV_SEND(NULL, next) && !MSV_SEND(0, next) && !MSV_RESPONDS(MSV_CLASS(Link), next));
    EXPECT(MSV_SEND(link, last_of, (Many){{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20}}) ==
           20);

    Link *in_a_literal = MSV_SEND(msv_init(&(Link){0}, MSV_CLASS(Link)), next);
    steps = 0;
    EXPECT(CHAIN(in_a_literal) == in_a_literal && steps == 24);
    msv_release(link);
}
