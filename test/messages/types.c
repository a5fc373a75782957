// What a binding is told of selectors and classes, and the selectors that it can make.
// RUN: %each_build %t %s
#include "fixtures.h"

typedef struct {
    float x, y;
} Point;
MSV_SELECTOR(Point, many, bool, short, unsigned char, (long, count), size_t, long double, const char *, Point *,
             __typeof__(int (*)(int, int)), _Complex float);
MSV_SELECTOR(void, nothing);
MSV_SELECTOR(long, letter, const char *, int);
MSV_SELECTOR(double, scalars, signed char, unsigned, const char *, long double, _Complex double);

EMPTY_CLASS(Parent, msv_object);
EMPTY_CLASS(Child, Parent);
MSV_METHOD(Parent, void, nothing) {}
MSV_METHOD(Parent, long, letter, const char *text, int index) { return text[index]; }
MSV_METHOD(Child, void, nothing) {}
MSV_METHOD(Child, void, dealloc) {}
typedef struct {
    msv_object base;
} Unnamed;
MSV_DEFINE_STATIC_CLASS(Unnamed, msv_object);

static bool is(msv_passed_type type, msv_type_kind kind, size_t size, const char *spelling) {
    return type.kind == kind && type.size == size && strcmp(type.spelling, spelling) == 0;
}

static void test_reading(void) {
    const msv_selector *many = MSV_SELECTOR_OF(many);
    EXPECT(msv_argument_count(many) == 10 && is(msv_result_type(many), MSV_TYPE_STRUCT, 8, "Point"));
    EXPECT(msv_argument_type(many, 0).kind == MSV_TYPE_BOOL);
    EXPECT(is(msv_argument_type(many, 1), MSV_TYPE_SIGNED, 2, "short"));
    EXPECT(is(msv_argument_type(many, 2), MSV_TYPE_UNSIGNED, 1, "unsigned char"));
    EXPECT(is(msv_argument_type(many, 3), MSV_TYPE_SIGNED, 8, "long"));
    EXPECT(is(msv_argument_type(many, 4), MSV_TYPE_UNSIGNED, 8, "size_t"));
    EXPECT(is(msv_argument_type(many, 5), MSV_TYPE_FLOATING, 16, "long double"));
    EXPECT(is(msv_argument_type(many, 6), MSV_TYPE_STRING, 8, "const char *"));
    EXPECT(is(msv_argument_type(many, 7), MSV_TYPE_POINTER, 8, "Point *"));
    EXPECT(is(msv_argument_type(many, 8), MSV_TYPE_POINTER, 8, "__typeof__(int (*)(int, int))"));
    EXPECT(is(msv_argument_type(many, 9), MSV_TYPE_COMPLEX, 8, "_Complex float"));
    EXPECT(is(msv_argument_type(msv_intern("alike", many), 3), MSV_TYPE_SIGNED, 8, "long"));
    EXPECT(is(msv_result_type(MSV_SELECTOR_OF(nothing)), MSV_TYPE_VOID, 0, "void"));
    EXPECT_REFUSED(msv_argument_type(many, 10).kind, "many takes 10 arguments, so it has no argument 10");
    EXPECT_REFUSED(msv_result_type(NULL).kind, "a selector was expected");
    EXPECT_REFUSED(msv_argument_count(NULL), "a selector was expected");
}

#define TYPE(kind_, size_) ((msv_passed_type){.kind = MSV_TYPE_##kind_, .size = (size_)})

static void test_making(void) {
    msv_passed_type types[13] = {TYPE(SIGNED, 1), TYPE(UNSIGNED, 4), TYPE(STRING, 8), TYPE(FLOATING, 16),
                                 TYPE(COMPLEX, 16)};
    const msv_selector *made = msv_make_selector("scalars", TYPE(FLOATING, 8), types, 5);
    EXPECT(made == MSV_SELECTOR_OF(scalars) && is(msv_argument_type(made, 1), MSV_TYPE_UNSIGNED, 4, "uint32_t"));
    EXPECT(msv_argument_type(made, 2).kind == MSV_TYPE_STRING);
    made = msv_make_selector("origin", msv_result_type(MSV_SELECTOR_OF(many)), NULL, 0);
    EXPECT(is(msv_result_type(made), MSV_TYPE_STRUCT, 8, "Point"));

    msv_passed_type none = TYPE(VOID, 0);
    EXPECT_REFUSED(msv_make_selector("bad", TYPE(STRUCT, 8), NULL, 0), "the result of bad is no scalar");
    EXPECT_REFUSED(msv_make_selector("bad", TYPE(SIGNED, 3), NULL, 0), "has a kind and a size that no type has");
    EXPECT_REFUSED(msv_make_selector("bad", none, types, 6), "argument 5 of bad has a kind and a size");
    EXPECT_REFUSED(msv_make_selector("bad", none, &none, 1), "argument 0 of bad is void");
    EXPECT_REFUSED(msv_make_selector("bad", none, types, 13), "bad cannot have 13 arguments");
    EXPECT_REFUSED(msv_make_selector(NULL, none, NULL, 0), "needs a name");
    EXPECT_REFUSED(msv_make_selector("bad", none, NULL, 1), "a type for each argument");
}

static bool is_listed(const msv_class *cls) {
    msv_class *classes[16];
    size_t count = msv_list_classes(classes, 16), found = 0;
    EXPECT(count <= 16 && count == msv_list_classes(NULL, 0));
    for (size_t i = 0; i < count; i++)
        found += classes[i] == cls;
    return found == 1;
}

static void ignore(const msv_message *message __attribute__((unused)), void *context __attribute__((unused))) {}

static void test_listing(void) {
    Child *child = MSV_NEW(Child);
    msv_class *made = msv_class_create("Made", NULL, 0);
    EXPECT(is_listed(MSV_CLASS(Child)) && is_listed(made) && is_listed(MSV_CLASS(msv_object)));
    EXPECT(!is_listed(MSV_CLASS(Unnamed)) && !is_listed(msv_own_class(child)));
    EXPECT(msv_list_selectors(MSV_CLASS(Child), NULL, 0) == 2);
    EXPECT_REFUSED(msv_list_selectors(NULL, NULL, 0), "a class was expected");

    const msv_selector *namesake = msv_make_selector("nothing", TYPE(BOOL, 1), NULL, 0);
    EXPECT(msv_find_selector(child, "nothing") == MSV_SELECTOR_OF(nothing));
    EXPECT(!msv_find_selector(child, "dealloc") && !msv_find_selector(child, "many") &&
           !msv_find_selector(NULL, "nothing"));
    msv_set_method(MSV_CLASS(Child), namesake, msv_handle(namesake, ignore, NULL, NULL));
    EXPECT_REFUSED(msv_find_selector(child, "nothing"),
                   "responds to nothing both as (void, nothing) and as (bool, nothing)");
    msv_release(child);
    msv_class_dispose(made);
}

int main(void) {
    test_reading();
    test_making();
    test_listing();
}
