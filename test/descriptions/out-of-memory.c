// A clone that cannot have its own copy of a string is refused. It runs no method, and leaves the original whole.
// REQUIRES: sanitizers
// RUN: %missive_cc -O1 -fsanitize=address -static-libmissive -Wl,--wrap=strdup %s -o %t && %t
#include "fixtures.h"

static int copies_allowed = 2;
char *__real_strdup(const char *text);
char *__wrap_strdup(const char *text) { return copies_allowed-- > 0 ? __real_strdup(text) : NULL; }

typedef struct {
    char *first, *second;
} Names;
MSV_DESCRIBE(Names, MSV_OWNED(first), MSV_OWNED(second));

typedef struct {
    msv_object base;
    Names names;
    void *pet;
} Person;
MSV_DEFINE_STATIC_CLASS(Person, msv_object);
MSV_DESCRIBE_CLASS(Person, MSV_NESTED(names, Names), MSV_OWNED(pet));
MSV_METHOD(Person, void, dealloc) { trace("%s", self->names.second); }
MSV_METHOD(Person, void, msv_cloned) { EXPECT(false); }

int main(void) {
    Person *person = MSV_NEW(Person, .names = {strdup("Ada"), strdup("King")}, .pet = MSV_NEW(msv_object));
    copies_allowed = 1;
    EXPECT_REFUSED(msv_clone(person), "out of memory");

    Names copy = person->names;
    copies_allowed = 1;
    EXPECT_REFUSED(msv_retain_fields(MSV_DESCRIPTION(Names), &copy), "out of memory");
    EXPECT(!copy.first && !copy.second);
    EXPECT_TRACE(msv_release(person), "King");
}
