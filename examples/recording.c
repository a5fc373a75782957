/* A mock that stands in for any object: it records each call, answers from a script, and checks the calls afterwards. */
#include <missive.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The mock, which knows no selector. ---- */

enum { MOST_CALLS = 16, TEXT_SIZE = 200 };

typedef struct {
    msv_object base;
    const void *const *answers; /* the address of the result for each call in turn, or NULL for zeros */
    size_t answer_count;
    char calls[MOST_CALLS][TEXT_SIZE];
    size_t recorded, checked;
} Mock;
MSV_DEFINE_STATIC_CLASS(Mock, msv_object);

MSV_METHOD(Mock, bool, msv_accepts, const msv_selector *selector __attribute__((unused))) {
    return self->recorded < MOST_CALLS;
}

MSV_METHOD(Mock, bool, msv_receive, const msv_message *message) {
    if (self->recorded == MOST_CALLS)
        return false;
    size_t turn = self->recorded++;
    msv_format_message(self->calls[turn], TEXT_SIZE, message);
    if (turn < self->answer_count && self->answers[turn] && message->result)
        memcpy(message->result, self->answers[turn], msv_result_type(message->selector).size);
    return true;
}

/* Checks the next call, or with "nothing" that there are no more. A record starts with the receiver. */
static bool saw(Mock *mock, const char *expected) {
    const char *call = mock->checked < mock->recorded ? strchr(mock->calls[mock->checked++], ' ') + 1 : "nothing";
    bool matches = strcmp(call, expected) == 0;
    if (matches)
        printf("ok: %s\n", call);
    else
        printf("FAILED: expected %s, but saw %s\n", expected, call);
    return matches;
}

/* ---- The code under test. ---- */

typedef struct {
    double x, y;
} Point;
MSV_DESCRIBE(Point, x, y);

MSV_SELECTOR(Point, measure, const char *);
MSV_SELECTOR(void, draw_text, Point, const char *);
MSV_SELECTOR(void, draw_line, Point, Point);

static void draw_title(void *canvas, const char *title, double page_width) {
    Point size = MSV_SEND(canvas, measure, title);
    double left = (page_width - size.x) / 2;
    MSV_SEND(canvas, draw_text, (Point){left, 0}, title);
    if (MSV_RESPONDS(canvas, draw_line))
        MSV_SEND(canvas, draw_line, (Point){left, size.y}, (Point){left + size.x, size.y});
}

/* ---- The test. ---- */

int main(void) {
    const void *answers[] = {&(Point){40, 12.5}};
    Mock *canvas = MSV_NEW(Mock, .answers = answers, .answer_count = 1);
    if (!canvas)
        return EXIT_FAILURE;
    draw_title(canvas, "Minutes", 100);

    bool passed = saw(canvas, "measure(\"Minutes\")");
    passed &= saw(canvas, "draw_text({x = 30, y = 0}, \"Minutes\")");
    passed &= saw(canvas, "draw_line({x = 30, y = 12.5}, {x = 70, y = 12.5})");
    passed &= saw(canvas, "nothing");
    msv_release(canvas);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
