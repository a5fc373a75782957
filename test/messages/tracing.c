// MISSIVE_TRACE prints the sends to a class and its kind, however they were compiled, and changes nothing else.
// DEFINE: %{check} = FileCheck %s --match-full-lines --check-prefix=TRACE --implicit-check-not=missive:
// DEFINE: %{run} = %t 2>&1 | count 0 && env MISSIVE_TRACE="Shape, Later,Misspelt" %t 2>&1 | %{check}
// RUN: %missive_cc -O2 %s -o %t && %{run}
// RUN: %gcc -O2 %s -o %t && %{run}
#include "fixtures.h"
#include <errno.h>

typedef struct {
    double x, y;
} Point;
MSV_DESCRIBE(Point, x, y);
MSV_SELECTOR(long, sides);
MSV_SELECTOR(Point, moved, Point, int);
MSV_SELECTOR(void, label, const char *, char *);
MSV_SELECTOR(void, absent);
MSV_FAST_SELECTOR(0, bool, quick);

typedef struct {
    msv_object base;
    long sides;
} Shape;
MSV_DEFINE_STATIC_CLASS(Shape, msv_object);
MSV_METHOD(Shape, long, sides) { return self->sides; }
MSV_METHOD(Shape, Point, moved, Point from, int step) { return (Point){from.x + step, from.y}; }
MSV_METHOD(Shape, void, label, const char *text, char *end) { errno = text == end ? 0 : EDOM; }
MSV_METHOD(Shape, bool, quick) { return true; }
MSV_CLASS_METHOD(Shape, long, sides) { return 0; }

EMPTY_CLASS(Square, Shape);
MSV_METHOD(Square, long, sides) { return MSV_SUPER(sides) + 1; }
EMPTY_CLASS(Other, msv_object);
MSV_METHOD(Other, long, sides) { return 9; }

static void test_formatting(void) {
    char text[64];
    Point from = {1, 2}, result = {3, 4};
    msv_set_tag_class(0, MSV_CLASS(Other));
    msv_message message = {
        .receiver = msv_tagged(0, -5), MSV_SELECTOR_OF(moved), (void *[]){&from, &(int){7}}, &result};
    const char *whole = "Other(-5) moved({x = 1, y = 2}, 7)";
    for (size_t capacity = 1; capacity < sizeof text; capacity++) {
        EXPECT(msv_format_message(text, capacity, &message) == strlen(whole));
        EXPECT(strncmp(text, whole, capacity - 1) == 0 && strlen(text) < capacity);
    }
    EXPECT(msv_format_result(NULL, 0, &message) == strlen("{x = 3, y = 4}"));
    EXPECT_REFUSED(msv_format_message(text, sizeof text, NULL) || *text, "a message was expected");
}

int main(void) {
    Shape shape = {MSV_STATIC_HEADER(Shape), 3};
    Square square = {{MSV_STATIC_HEADER(Square), 3}};
    Other other = {MSV_STATIC_HEADER(Other)};
    for (int i = 0; i < 3; i++)
        EXPECT(MSV_SEND(&shape, sides) == 3 && MSV_SEND(&other, sides) == 9);
    // TRACE: missive: Shape(0x{{[0-9a-f]+}}) sides()
    // TRACE: missive: sides gave 3
    // TRACE: missive: Shape({{.*}}) sides()
    // TRACE: missive: sides gave 3
    // TRACE: missive: Shape({{.*}}) sides()
    // TRACE: missive: sides gave 3
    EXPECT(MSV_SEND(&square, sides) == 4 && MSV_SEND(MSV_CLASS(Square), sides) == 0);
    // TRACE: missive: Square({{.*}}) sides()
    // TRACE: missive: sides gave 4
    // TRACE: missive: Square sides()
    // TRACE: missive: sides gave 0
    EXPECT(MSV_SEND(&shape, moved, (Point){1.5, 2}, -1).x == 0.5);
    // TRACE: missive: Shape({{.*}}) moved({x = 1.5, y = 2}, -1)
    // TRACE: missive: moved gave {x = 0.5, y = 2}
    MSV_SEND(&shape, label, "a \"b\"", (char *)8);
    EXPECT(errno == EDOM);
    // TRACE: missive: Shape({{.*}}) label("a \"b\"", 0x8)
    EXPECT(MSV_RESPONDS(&shape, quick) && !MSV_RESPONDS(&shape, absent));
    EXPECT(MSV_SEND_OR(false, &shape, quick) && !MSV_TRY_SEND(&shape, absent));
    // TRACE: missive: Shape({{.*}}) quick()
    // TRACE: missive: quick gave true
    // TRACE: missive: Shape({{.*}}) absent()

    void *later = msv_new(msv_class_create("Later", MSV_CLASS(Other), 0));
    long result;
    EXPECT(msv_send_message(&(msv_message){.receiver = later, MSV_SELECTOR_OF(sides), .result = &result}) &&
           result == 9);
    // TRACE: missive: Later({{.*}}) sides()
    // TRACE: missive: sides gave 9
    msv_release(later);
    test_formatting();
    // TRACE: missive: MISSIVE_TRACE names Misspelt, but no class of that name was sent anything
}
