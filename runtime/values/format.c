/* Values and objects as text, for people. Long strings and arrays, and deep objects, are cut short.
 * A tracer prints whatever a program passes, so a string may be a buffer that is not filled yet, or no memory at all. */
#include "values.h"
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LONGEST_STRING = 80, LONGEST_ARRAY = 16, DEEPEST_OBJECT = 3, MOST_DESCRIPTIONS = 64, SMALLEST_PAGE = 4096 };

typedef struct {
    char *text;
    size_t capacity, length; /* the length counts what did not fit */
    unsigned depth_left;     /* of objects */
} writer;

__attribute__((format(printf, 2, 3))) static void put(writer *out, const char *format, ...) {
    size_t room = out->length < out->capacity ? out->capacity - out->length : 0;
    va_list arguments;
    va_start(arguments, format);
    out->length += vsnprintf(room ? out->text + out->length : NULL, room, format, arguments);
    va_end(arguments);
}

static void put_address(writer *out, const void *address) {
    if (address)
        put(out, "%p", address);
    else
        put(out, "NULL");
}

/* The kernel reports a bad address, where a load would fault. Bare calls are no cancellation points, and no sanitizer
 * objects to them. */
static bool is_readable(const char *byte) {
    int saved_errno = errno, ends[2];
    bool readable = false;
    if (syscall(SYS_pipe2, ends, O_CLOEXEC) == 0) {
        readable = syscall(SYS_write, ends[1], byte, 1) == 1;
        syscall(SYS_close, ends[0]);
        syscall(SYS_close, ends[1]);
    }
    errno = saved_errno;
    return readable;
}

/* Bytes of UTF-8 stay as they are. */
static void put_character(writer *out, unsigned char character) {
    if (character == '"' || character == '\\')
        put(out, "\\%c", character);
    else if (character == '\n')
        put(out, "\\n");
    else if (character < ' ' || character == 0x7f)
        put(out, "\\%03o", character);
    else
        put(out, "%c", character);
}

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

/* `size` bytes can be read, and need not have a terminator. */
static void put_quoted(writer *out, const char *text, size_t size) {
    size_t length = strnlen(text, size), shown = length < LONGEST_STRING ? length : LONGEST_STRING;
    while (shown > 0 && shown < length && continues_character(text[shown]))
        shown--;
    put(out, "\"");
    for (size_t i = 0; i < shown; i++)
        put_character(out, text[i]);
    put(out, shown < length ? "\"..." : "\"");
}

static void put_string(writer *out, const char *string) {
    if (!string || !is_readable(string)) {
        put_address(out, string);
        return;
    }
    size_t size = LONGEST_STRING + 1, in_page = SMALLEST_PAGE - (uintptr_t)string % SMALLEST_PAGE;
    if (in_page < size && !memchr(string, 0, in_page) && !is_readable(string + in_page))
        size = in_page;
    put_quoted(out, string, size);
}

static void put_digits(writer *out, __uint128_t number) {
    const unsigned long long nineteen_digits = 10000000000000000000U;
    if (number < nineteen_digits) {
        put(out, "%llu", (unsigned long long)number);
        return;
    }
    put_digits(out, number / nineteen_digits);
    put(out, "%019llu", (unsigned long long)(number % nineteen_digits));
}

/* Both targets are little-endian. */
static void put_integer(writer *out, const void *value, size_t size, bool is_signed) {
    bool is_negative = is_signed && ((const signed char *)value)[size - 1] < 0;
    __uint128_t bits = is_negative ? ~(__uint128_t)0 : 0;
    memcpy(&bits, value, size);
    put(out, "%s", is_negative ? "-" : "");
    put_digits(out, is_negative ? -bits : bits);
}

/* With the digits that the type is sure of, unless it takes more to tell the number from its neighbours. */
static void put_floating(writer *out, const void *value, size_t size) {
    union {
        float narrow;
        double plain;
        long double wide;
    } given;
    memcpy(&given, value, size);
    char brief[32];
    if (size == sizeof(float)) {
        (void)snprintf(brief, sizeof brief, "%.*g", FLT_DIG, given.narrow);
        put(out, "%.*g", strtof(brief, NULL) == given.narrow ? FLT_DIG : FLT_DECIMAL_DIG, given.narrow);
    } else if (size == sizeof(double)) {
        (void)snprintf(brief, sizeof brief, "%.*g", DBL_DIG, given.plain);
        put(out, "%.*g", strtod(brief, NULL) == given.plain ? DBL_DIG : DBL_DECIMAL_DIG, given.plain);
    } else {
        put(out, "%.*Lg", LDBL_DIG, given.wide);
    }
}

static bool is_floating_size(size_t size) {
    return size == sizeof(float) || size == sizeof(double) || size == sizeof(long double);
}

/* Returns false if the type is not one that it can read. */
static bool put_scalar(writer *out, msv_passed_type type, const void *value) {
    switch (type.kind) {
    case MSV_TYPE_BOOL:
        put(out, *(const char *)value ? "true" : "false");
        return true;
    case MSV_TYPE_SIGNED:
    case MSV_TYPE_UNSIGNED:
    case MSV_TYPE_INTEGER:
        if (type.size == 0 || type.size > sizeof(__uint128_t))
            return false;
        put_integer(out, value, type.size, type.kind != MSV_TYPE_UNSIGNED);
        return true;
    case MSV_TYPE_FLOATING:
        if (!is_floating_size(type.size))
            return false;
        put_floating(out, value, type.size);
        return true;
    case MSV_TYPE_STRING:
        put_string(out, msv_load_pointer(value));
        return true;
    case MSV_TYPE_POINTER:
        put_address(out, msv_load_pointer(value));
        return true;
    default:
        return false;
    }
}

static void put_object(writer *out, const void *object);
static void put_fields(writer *out, const msv_description *description, const void *value, bool is_first);

static void put_value(writer *out, msv_passed_type type, const msv_description *description, const void *value) {
    if (description) {
        put(out, "{");
        put_fields(out, description, value, true);
        put(out, "}");
    } else if (!put_scalar(out, type, value)) {
        put(out, "{%zu bytes}", type.size);
    }
}

static void put_element(writer *out, const msv_field *field, const void *element) {
    if (field->role == MSV_ROLE_OWNED && out->depth_left) {
        put_object(out, msv_load_pointer(element));
    } else if (field->role == MSV_ROLE_WEAK && out->depth_left) {
        void *target = msv_weak_load(element);
        put_address(out, target);
        msv_release(target);
    } else {
        put_value(out, field->type, field->nested, element);
    }
}

static void put_array(writer *out, const msv_field *field, const char *elements) {
    if (strcmp(field->type.spelling, "char") == 0) {
        put_quoted(out, elements, field->length);
        return;
    }
    for (size_t i = 0; i < field->length && i < LONGEST_ARRAY; i++) {
        put(out, i ? ", " : "{");
        put_element(out, field, elements + i * field->type.size);
    }
    put(out, field->length > LONGEST_ARRAY ? ", ...}" : "}");
}

static void put_fields(writer *out, const msv_description *description, const void *value, bool is_first) {
    const char *fields = msv_fields_in(description, value);
    for (size_t i = 0; i < description->count; i++) {
        const msv_field *field = &description->fields[i];
        put(out, "%s%s = ", is_first && i == 0 ? "" : ", ", field->name);
        if (field->length)
            put_array(out, field, fields + field->offset);
        else
            put_element(out, field, fields + field->offset);
    }
}

/* Returns false if it has no description. */
static bool put_described(writer *out, const void *object) {
    const msv_description *descriptions[MOST_DESCRIPTIONS];
    size_t count = msv_list_descriptions(msv_isa(object), descriptions, MOST_DESCRIPTIONS);
    if (!count)
        return false;
    put(out, "{");
    out->depth_left--;
    for (size_t i = 0; i < count && i < MOST_DESCRIPTIONS; i++)
        put_fields(out, descriptions[i], object, i == 0);
    out->depth_left++;
    put(out, count > MOST_DESCRIPTIONS ? ", ...}" : "}");
    return true;
}

static void put_object(writer *out, const void *object) {
    if (!object) {
        put(out, "NULL");
    } else if (msv_is_tagged(object)) {
        put(out, "<tag %u, payload %lld>", msv_tag(object), (long long)msv_payload(object));
    } else if (msv_isa(object)->flags & MSV_CLASS_META) {
        put(out, "<class %s>", msv_class_name(object));
    } else {
        put(out, "%s", msv_class_name(msv_class_of(object)));
        if (!put_described(out, object))
            put(out, "(%p)", object);
    }
}

size_t msv_format_value(char *text, size_t capacity, msv_passed_type type, const void *value) {
    writer out = {text, capacity, 0, 0};
    if (value && type.kind != MSV_TYPE_VOID)
        put_value(&out, type, msv_find_description(type), value);
    else
        put(&out, type.kind == MSV_TYPE_VOID ? "void" : "NULL");
    return out.length;
}

size_t msv_format_object(char *text, size_t capacity, const void *object) {
    writer out = {text, capacity, 0, DEEPEST_OBJECT};
    put_object(&out, object);
    return out.length;
}
