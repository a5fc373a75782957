/* Strings: immutable runs of bytes, which are equal when their bytes are. */
#include "objects.h"
#include <stdio.h>

MSV_DEFINE_STATIC_CLASS(String, Object);

static String *blank_string(size_t length) {
    String *string = allocated(msv_new_with_bytes(MSV_CLASS(String), length));
    string->length = length;
    return string;
}

Value new_string(const char *text, size_t length) {
    String *string = blank_string(length);
    memcpy(string->text, text, length);
    return string;
}

Value concatenate(const String *left, const String *right) {
    String *string = blank_string(left->length + right->length);
    memcpy(string->text, left->text, left->length);
    memcpy(string->text + left->length, right->text, right->length);
    return string;
}

MSV_METHOD(String, String *, as_string) { return self; }

MSV_METHOD(String, void, print) { fwrite(self->text, 1, self->length, stdout); }

MSV_METHOD(String, bool, equals, Value value) {
    const String *other = MSV_SEND(value, as_string);
    return other && other->length == self->length && memcmp(other->text, self->text, self->length) == 0;
}
