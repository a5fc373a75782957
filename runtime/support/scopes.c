/* Work scopes. Each has a word of its thread's, with the epoch in which it began.
 * Whoever withdraws something then starts a new epoch. A scope of that epoch or a later one has seen the withdrawal. */
#include "support.h"

enum { BEFORE_ANY_WITHDRAWAL = 1 };

static uint64_t epoch = BEFORE_ANY_WITHDRAWAL;
static bool has_lost_a_scope; /* there was no memory for its word, so it may be open for good */
static uint64_t nowhere;
bool msv_scopes_matter;

static uint64_t *make_scope(void) {
    uint64_t *word = msv_make_word(MSV_SCOPES);
    has_lost_a_scope |= !word;
    return word ? word : &nowhere;
}

__attribute__((noinline)) static uint64_t *find_scope_slowly(void) {
    msv_enter();
    uint64_t *word = make_scope();
    msv_leave();
    return word;
}

uint64_t *msv_begin_work(void) {
    uint64_t *scope = msv_find_word(MSV_SCOPES);
    if (UNLIKELY(!scope))
        scope = find_scope_slowly();
    __atomic_store_n(scope, ACQUIRE(epoch), __ATOMIC_RELEASE);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return scope;
}

void msv_end_work(uint64_t *const *scope) {
    if (*scope)
        msv_give_back(*scope);
}

uint64_t *msv_hold_up_unmapping(void) {
    if (!msv_scopes_matter)
        return NULL;
    uint64_t *scope = make_scope();
    PUBLISH(*scope, BEFORE_ANY_WITHDRAWAL);
    return scope;
}

uint64_t msv_start_epoch(void) {
    PUBLISH(epoch, epoch + 1);
    return epoch;
}

uint64_t msv_oldest_scope(void) {
    msv_census scopes;
    if (has_lost_a_scope || !msv_take_census(&scopes, MSV_SCOPES))
        return BEFORE_ANY_WITHDRAWAL;
    uint64_t oldest = scopes.count ? scopes.words[0] : UINT64_MAX;
    msv_free(scopes.words);
    return oldest;
}
