#ifndef TABLES_H
#define TABLES_H

#include "ordered.h"

#define Entry_FIELDS (char, used), (MSV_T, key), (short[3], marks), (MSV_U, value), (char, last)
MSV_GENERIC_STRUCT(Entry);
#define Couple_FIELDS (MSV_T, first), (char, mark), (MSV_T, second)
MSV_GENERIC_STRUCT(Couple);

// Sorts the keys, and moves each value with its key.
MSV_GENERIC2(Ordered, Keyed, void, sort_by, MSV_T *keys, MSV_U *values, long count);
MSV_GENERIC2(Keyed, Keyed, long, alternate, const MSV_T *a, const MSV_U *b, int digits);

// Stores the size, the alignment and then the offset of each field.
MSV_GENERIC2(Keyed, Keyed, void, measure, const Entry *entry, size_t *figures);
MSV_GENERIC2(Ordered, Keyed, long, value_of_least, const Entry *entries, long count);
MSV_GENERIC2(Keyed, Keyed, bool, copy_entry, Entry *to, const Entry *from);
MSV_GENERIC2(Keyed, Keyed, void, destroy_entry, Entry *entry);
MSV_GENERIC(Ordered, void, order_couples, Couple *couples, long count);

#endif
