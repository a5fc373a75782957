/* The answers to questions of conformance, in a table that is read with no lock.
 * - An entry counts only in the era in which it was written, and is written at most once in an era. A reader that finds the same
 *   era before and after has therefore read a whole entry.
 * - A full table is outgrown, and stays for the readers that are in it. Once it is as large as it may be, a new era empties it. */
#include "values.h"

enum { FIRST_SIZE = 16, LARGEST_SIZE = 1 << 16 };

typedef struct {
    uint64_t era;
    uintptr_t subject;
    const msv_protocol *protocol;
    const void *answer;
} entry;

typedef struct answer_table {
    struct answer_table *outgrown;
    size_t size;
    entry entries[];
} answer_table;

static answer_table *newest;
static size_t count;
static uint64_t counted_era;

static size_t first_index(uintptr_t subject, const msv_protocol *protocol) {
    return msv_hash_word(subject + msv_hash_address(protocol));
}

bool msv_recall_answer(uintptr_t subject, const msv_protocol *protocol, const void **answer) {
    uint64_t era = ACQUIRE(msv_conformance_era);
    const answer_table *table = ACQUIRE(newest);
    if (UNLIKELY(!table))
        return false;
    for (size_t i = first_index(subject, protocol);; i++) {
        const entry *each = &table->entries[i & (table->size - 1)];
        if (UNLIKELY(ACQUIRE(each->era) != era))
            return false;
        if (ACQUIRE(each->subject) == subject && ACQUIRE(each->protocol) == protocol) {
            *answer = ACQUIRE(each->answer);
            return RELAXED(msv_conformance_era) == era;
        }
    }
}

static void add(answer_table *table, entry added) {
    size_t i = first_index(added.subject, added.protocol);
    while (table->entries[i & (table->size - 1)].era == added.era)
        i++;
    entry *place = &table->entries[i & (table->size - 1)];
    __atomic_store_n(&place->subject, added.subject, __ATOMIC_RELEASE);
    __atomic_store_n(&place->protocol, added.protocol, __ATOMIC_RELEASE);
    __atomic_store_n(&place->answer, added.answer, __ATOMIC_RELEASE);
    __atomic_store_n(&place->era, added.era, __ATOMIC_RELEASE);
}

static bool grow(void) {
    size_t size = newest ? 2 * newest->size : FIRST_SIZE;
    answer_table *larger = size <= LARGEST_SIZE ? msv_calloc(1, sizeof *larger + size * sizeof(entry)) : NULL;
    if (!larger)
        return false;
    larger->outgrown = newest;
    larger->size = size;
    for (size_t i = 0; newest && i < newest->size; i++)
        if (newest->entries[i].era == msv_conformance_era)
            add(larger, newest->entries[i]);
    PUBLISH(newest, larger);
    return true;
}

void msv_remember_answer(uintptr_t subject, const msv_protocol *protocol, const void *answer) {
    if (counted_era != msv_conformance_era) {
        counted_era = msv_conformance_era;
        count = 0;
    }
    if ((!newest || count == newest->size / 2) && !grow()) {
        msv_forget_conformances();
        return;
    }
    add(newest, (entry){msv_conformance_era, subject, protocol, answer});
    count++;
}
