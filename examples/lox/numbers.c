/* Numbers. Lox has only doubles, and each is kept in the first of these forms that holds it exactly:
 *     Integer       tagged        a whole number up to 2^53 in size, but not -0
 *     SmallDouble   tagged        any other from 2^-64 up to 2^64 in size
 *     BoxedDouble   on the heap   the rest, with -0, the infinities and NaN
 * So two tagged numbers are equal only if they are the same word. */
#include "objects.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Object base;
} Number;

typedef struct {
    Number base;
} Integer, SmallDouble;

typedef struct {
    Number base;
    double number;
} BoxedDouble;

MSV_DEFINE_STATIC_CLASS(Number, Object);
MSV_DEFINE_STATIC_CLASS(Integer, Number);
MSV_DEFINE_STATIC_CLASS(SmallDouble, Number);
MSV_DEFINE_STATIC_CLASS(BoxedDouble, Number);

void register_numbers(void) {
    msv_set_tag_class(INTEGER_TAG, MSV_CLASS(Integer));
    msv_set_tag_class(SMALL_DOUBLE_TAG, MSV_CLASS(SmallDouble));
}

/* ---- The forms ---- */

/* A SmallDouble's payload is the double's bits, with the sign moved to the bottom and the exponent's bias taken off.
 * A small exponent then leaves the top four bits spare. */
#define EXPONENT_BIAS ((uint64_t)1023 << 53)

static int64_t pack(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint64_t sign_last = bits << 1 | bits >> 63;
    return (int64_t)(sign_last - EXPONENT_BIAS);
}

static double unpack(int64_t payload) {
    uint64_t sign_last = (uint64_t)payload + EXPONENT_BIAS;
    uint64_t bits = sign_last >> 1 | sign_last << 63;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static bool fits_integer(double number) {
    if (number == 0)
        return !signbit(number);
    return fabs(number) <= LARGEST_INTEGER && number == (double)(int64_t)number;
}

static bool fits_payload(int64_t payload) {
    int64_t limit = (int64_t)1 << (MSV_PAYLOAD_BITS - 1);
    return payload >= -limit && payload < limit;
}

__attribute__((noinline)) static Value box(double number) { return allocated(MSV_NEW(BoxedDouble, .number = number)); }

Value from_double(double number) {
    if (fits_integer(number))
        return msv_tagged(INTEGER_TAG, (int64_t)number);
    if (fits_payload(pack(number)))
        return msv_tagged(SMALL_DOUBLE_TAG, pack(number));
    return box(number);
}

typedef struct {
    bool is_number;
    double number;
} Conversion;
MSV_SELECTOR(Conversion, to_double);

MSV_METHOD(Object, Conversion, to_double) { return (Conversion){.is_number = false}; }
MSV_METHOD(Integer, Conversion, to_double) { return (Conversion){true, (double)msv_payload(self)}; }
MSV_METHOD(SmallDouble, Conversion, to_double) { return (Conversion){true, unpack(msv_payload(self))}; }
MSV_METHOD(BoxedDouble, Conversion, to_double) { return (Conversion){true, self->number}; }

/* ---- What they share ---- */

double take_double(Value value, int line, const char *complaint) {
    if (has_tag(value, SMALL_DOUBLE_TAG)) /* the commonest here, since operators deal with integers themselves */
        return unpack(msv_payload(value));
    Conversion converted = MSV_SEND(value, to_double);
    if (UNLIKELY(!converted.is_number))
        runtime_error(line, "%s", complaint);
    release(value);
    return converted.number;
}

MSV_METHOD(Number, bool, equals, Value value) {
    Conversion other = MSV_SEND(value, to_double);
    return other.is_number && other.number == MSV_SEND(self, to_double).number;
}

/* As Java prints a double, without a final ".0": the fewest digits that read back as the same number, with an
 * exponent outside the range from 0.001 to ten million. */
static void print_finite(double number) {
    bool is_plain = number == 0 || (fabs(number) >= 1e-3 && fabs(number) < 1e7);
    if (is_plain && number == (int)number) {
        printf("%.0f", number);
        return;
    }
    char text[32];
    int decimals = is_plain ? -1 : 0;
    do
        snprintf(text, sizeof text, "%.*e", ++decimals, number);
    while (decimals < DBL_DECIMAL_DIG - 1 && strtod(text, NULL) != number);
    const char *mark = strchr(text, 'e');
    int exponent = (int)strtol(mark + 1, NULL, 10);
    if (is_plain)
        printf("%.*f", decimals - exponent, number);
    else
        printf("%.*sE%d", (int)(mark - text), text, exponent);
}

MSV_METHOD(Number, void, print) {
    double number = MSV_SEND(self, to_double).number;
    if (isnan(number))
        fputs("NaN", stdout);
    else if (isinf(number))
        fputs(number < 0 ? "-Infinity" : "Infinity", stdout);
    else
        print_finite(number);
}
