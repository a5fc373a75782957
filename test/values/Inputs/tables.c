#include "tables.h"
#include "expect.h"

static MSV_GENERIC(Keyed, void, exchange, MSV_T *a, MSV_T *b) {
    MSV_T_LOCAL(spare);
    MSV_T_MOVE(spare, a);
    MSV_T_MOVE(a, b);
    MSV_T_MOVE(b, spare);
}

MSV_GENERIC2(Ordered, Keyed, void, sort_by, MSV_T *keys, MSV_U *values, long count) {
    for (long i = 1; i < count; i++)
        for (long j = i; j > 0 && MSV_T_CALL(MSV_T_AT(keys, j), less, MSV_T_RECEIVER(MSV_T_AT(keys, j - 1))); j--) {
            MSV_T_APPLY(Keyed, exchange, MSV_T_AT(keys, j), MSV_T_AT(keys, j - 1));
            MSV_U_APPLY(Keyed, exchange, MSV_U_AT(values, j), MSV_U_AT(values, j - 1));
        }
}

MSV_GENERIC2(Keyed, Keyed, long, alternate, const MSV_T *a, const MSV_U *b, int digits) {
    if (!digits)
        return 0;
    return MSV_T_CALL(a, key) + 10 * MSV_APPLY2(MSV_FOR_U(Keyed), MSV_FOR_T(Keyed), alternate, b, a, digits - 1);
}

#define OFFSET(field) (size_t)((const char *)MSV_STRUCT_FIELD(Entry, entry, field) - (const char *)entry)
MSV_GENERIC2(Keyed, Keyed, void, measure, const Entry *entry, size_t *figures) {
    *figures++ = MSV_STRUCT_SIZE(Entry);
    *figures++ = MSV_STRUCT_ALIGNMENT(Entry);
    *figures++ = OFFSET(key);
    *figures++ = OFFSET(marks);
    *figures++ = OFFSET(value);
    *figures = OFFSET(last);
}

MSV_GENERIC2(Ordered, Keyed, long, value_of_least, const Entry *entries, long count) {
    const Entry *least = entries;
    for (long i = 1; i < count; i++) {
        const Entry *each = MSV_STRUCT_AT(Entry, entries, i);
        const void *so_far = MSV_T_RECEIVER(MSV_STRUCT_FIELD(Entry, least, key));
        if (*MSV_STRUCT_FIELD(Entry, each, used) && MSV_T_CALL(MSV_STRUCT_FIELD(Entry, each, key), less, so_far))
            least = each;
    }
    return MSV_U_CALL(MSV_STRUCT_FIELD(Entry, least, value), key);
}

MSV_GENERIC2(Keyed, Keyed, bool, copy_entry, Entry *to, const Entry *from) {
    MSV_STRUCT_LOCAL(Entry, copy);
    EXPECT((uintptr_t)copy % MSV_STRUCT_ALIGNMENT(Entry) == 0);
    if (!MSV_STRUCT_COPY(Entry, copy, from))
        return false;
    (*MSV_STRUCT_FIELD(Entry, copy, marks))[2]++;
    MSV_STRUCT_MOVE(Entry, to, copy);
    return true;
}

MSV_GENERIC2(Keyed, Keyed, void, destroy_entry, Entry *entry) { MSV_STRUCT_DESTROY(Entry, entry); }

MSV_GENERIC(Ordered, void, order_couples, Couple *couples, long count) {
    for (long i = 0; i < count; i++) {
        Couple *couple = MSV_STRUCT_AT(Couple, couples, i);
        MSV_T *first = MSV_STRUCT_FIELD(Couple, couple, first), *second = MSV_STRUCT_FIELD(Couple, couple, second);
        *MSV_STRUCT_FIELD(Couple, couple, mark) = MSV_T_CALL(second, less, MSV_T_RECEIVER(first)) ? 'x' : '=';
        if (*MSV_STRUCT_FIELD(Couple, couple, mark) == 'x')
            MSV_T_APPLY(Keyed, exchange, first, second);
    }
}
