// Functions of two types, and structs that hold them, give the same results compiled once as when they are specialised.
// RUN: %each_build %t %s %S/Inputs/tables.c
// RUN: %gcc -O3 -std=c11 -Wpedantic -Wshadow -Wcast-qual -include %S/Inputs/tables.c %s -o %t && %t
// RUN: %missive_cc -O2 -std=c11 -Wpedantic -Wshadow -Wcast-qual -include %S/Inputs/tables.c %s -o %t && %t
// RUN: %missive_cc -O2 -flto=thin %s %S/Inputs/tables.c -o %t && %t
// RUN: %gcc -O2 -I%S/../Inputs -shared -fPIC %S/Inputs/tables.c -o %t.so && %missive_cc -O2 %s %t.so -o %t && %t
#include "Inputs/tables.h"
#include "fixtures.h"

typedef struct {
    _Alignas(128) long key;
    char padding[300];
} Large;
MSV_VALUE_TYPE(Large);
ORDERED(Large);

typedef struct {
    char key, padding[2];
} Odd;
MSV_VALUE_TYPE(Odd);
ORDERED(Odd);

static int copies, copies_allowed = 100;
static bool count_copy(void *to, const void *from) {
    bool allowed = to != from && copies < copies_allowed;
    copies += allowed;
    return allowed;
}
static void count_destroy(void *value) { copies -= value != NULL; }
typedef struct {
    long key;
} Counted;
MSV_VALUE_TYPE(Counted, .try_copy = count_copy, .destroy = count_destroy);
ORDERED(Counted);

typedef struct {
    msv_object base;
    long key;
} Item;
static int deaths;
MSV_DEFINE_STATIC_CLASS(Item, msv_object);
MSV_METHOD(Item, long, key) { return self->key; }
MSV_METHOD(Item, void, dealloc) { deaths++; }
MSV_CONFORM_CLASS(Item, Keyed);

#define APPLY(T, U, ...) MSV_APPLY2(MSV_FOR(Keyed, T), MSV_FOR(Keyed, U), __VA_ARGS__)

static MSV_GENERIC(Keyed, long, beside_seven, const MSV_T *value) {
    const Odd seven = {.key = 7};
    return MSV_APPLY2(MSV_FOR_T(Keyed), MSV_FOR(Keyed, Odd), alternate, value, &seven, 2);
}

static MSV_GENERIC2(Keyed, Ordered, MSV_ANY(Keyed), box_second, const MSV_U *value) {
    MSV_U_LOCAL(copy);
    MSV_U_LOCAL(moved);
    EXPECT(MSV_U_COPY(copy, value) && MSV_U_TYPE->size != MSV_T_TYPE->size);
    MSV_U_MOVE(moved, copy);
    MSV_ANY(Keyed) boxed = MSV_U_BOX(Keyed, moved);
    MSV_U_DESTROY(moved);
    return boxed;
}

static void functions(void) {
    Small keys[] = {{3}, {1}, {2}}, alike[] = {{4}, {5}, {6}};
    Large values[] = {{.key = 7}, {.key = 8}, {.key = 9}};
    MSV_APPLY2(MSV_FOR(Ordered, Small), MSV_FOR(Keyed, Large), sort_by, keys, values, 3);
    EXPECT(keys[0].key == 1 && values[0].key == 8 && values[1].key == 9 && values[2].key == 7);
    EXPECT(APPLY(Small, Large, alternate, keys, values, 5) == 18181);
    EXPECT(APPLY(Small, Small, alternate, keys, (const Small *)alike, 3) == 141);
    EXPECT(APPLY(Small, Odd, alternate, (&(Small){2}), (&(Odd){3, {0, 0}}), (int)2L) == 32);
    EXPECT(MSV_APPLY(Keyed, Large, beside_seven, values) == 78);

    Item *items[] = {MSV_NEW(Item, .key = 1), MSV_NEW(Item, .key = 2), MSV_NEW(Item, .key = 3)};
    MSV_APPLY2(MSV_FOR(Ordered, Large), MSV_FOR_OBJECTS(Keyed, Item), sort_by, values, items, 3);
    EXPECT(MSV_APPLY2(MSV_FOR_OBJECTS(Keyed, Item), MSV_FOR(Keyed, Large), alternate, items, values, 2) == 73);
    for (int i = 0; i < 3; i++)
        msv_release(items[i]);

    Counted counted = {5};
    MSV_ANY(Keyed) boxed = MSV_APPLY2(MSV_FOR(Keyed, Odd), MSV_FOR(Ordered, Counted), box_second, &counted);
    EXPECT(copies == 1 && MSV_CALL(&boxed, key) == 5);
    MSV_DESTROY(&boxed);
}

// The struct is the caller's own, so the compiler's layout is the judge.
#define EXPECT_LAYOUT(T, U)                                         \
    do {                                                            \
        static const struct entry {                                 \
            char used;                                              \
            T key;                                                  \
            short marks[3];                                         \
            U value;                                                \
            char last;                                              \
        } entry = {0};                                              \
        size_t found[6], wanted[] = {sizeof entry,                  \
                                     _Alignof(struct entry),        \
                                     offsetof(struct entry, key),   \
                                     offsetof(struct entry, marks), \
                                     offsetof(struct entry, value), \
                                     offsetof(struct entry, last)}; \
        APPLY(T, U, measure, MSV_AS_STRUCT(Entry, &entry), found);  \
        EXPECT(memcmp(found, wanted, sizeof found) == 0);           \
    } while (0)

static void layouts(void) {
    EXPECT_LAYOUT(Odd, Odd);
    EXPECT_LAYOUT(Odd, Large);
    EXPECT_LAYOUT(Large, Small);
    EXPECT_LAYOUT(Small, Counted);
    EXPECT_LAYOUT(Counted, Odd);

    typedef MSV_STRUCT_OF(Entry, Odd, Large) OddToLarge;
    OddToLarge entries[] = {{.used = 1, .key.key = 5, .value.key = 50},
                            {.used = 1, .key.key = 3, .value.key = 30},
                            {.used = 0, .key.key = 1, .value.key = 10}};
    EXPECT(MSV_APPLY2(MSV_FOR(Ordered, Odd), MSV_FOR(Keyed, Large), value_of_least, MSV_AS_STRUCT(Entry, entries), 3) ==
           30);
    EXPECT(APPLY(Odd, Large, copy_entry, MSV_AS_STRUCT(Entry, entries + 2), MSV_AS_STRUCT(Entry, entries)));
    EXPECT(entries[2].value.key == 50 && entries[2].marks[2] == 1);

    MSV_STRUCT_OF(Couple, Small) couples[] = {{{1}, 0, {2}}, {{4}, 0, {3}}};
    MSV_APPLY(Ordered, Small, order_couples, MSV_AS_STRUCT(Couple, couples), 2);
    EXPECT(couples[0].mark == '=' && couples[1].mark == 'x' && couples[1].first.key == 3 && couples[1].second.key == 4);
}

typedef MSV_STRUCT_OF(Entry, Item *, Counted) Owner;

static bool copy_owner(Owner *to, const Owner *from) {
    return MSV_APPLY2(MSV_FOR_OBJECTS(Keyed, Item), MSV_FOR(Keyed, Counted), copy_entry, MSV_AS_STRUCT(Entry, to),
                      MSV_AS_STRUCT(Entry, from));
}

static void ownership(void) {
    Owner original = {.key = MSV_NEW(Item), .value = {2}}, copy;
    deaths = 0;
    EXPECT(copy_owner(&copy, &original) && copies == 1 && copy.key == original.key);
    MSV_APPLY2(MSV_FOR_OBJECTS(Keyed, Item), MSV_FOR(Keyed, Counted), destroy_entry, MSV_AS_STRUCT(Entry, &copy));
    EXPECT(copies == 0 && deaths == 0);

    copies_allowed = 0;
    EXPECT_REFUSED(copy_owner(&copy, &original), "Counted");
    EXPECT(copies == 0 && deaths == 0);
    msv_release(original.key);
    EXPECT(deaths == 1);
}

int main(void) {
    functions();
    layouts();
    ownership();
}
