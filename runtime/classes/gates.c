/* Gates: how a replaced closure's context is destroyed while other threads send, with no help from them.
 * - A sender may stop for any time between reading a record and entering it, and leaves no trace. So a record is freed only with
 *   its class or library. What can go sooner is a gated record's context: the record is then spent, and is kept as a spare.
 * - Each use of a record has a new ticket. A call stores the ticket in a pin, and then tests that the gate is open for it.
 * - To reclaim, close the gates, take a census of the pins, and open again those that have one, all under the lock.
 * - A sender that comes late to a spent record asks what has taken its place (msv_reach_instead). A spare is used again only
 *   for the same function in the same place, so a sender that comes later still runs a newer method for its send.
 * - A wrapper's place is among the others, and only one that has been outside it can lead a sender to it. Those are all gated,
 *   and it is not spent while any of them is pinned.
 * - Where nothing can take a method's place, the runtime pins it for the sender, and hands the pin over at the gate.
 * - A forwarded send or an answer outlasts the pin of the closure that gave it, so that closure may have to lose its gate. */
#include "classes.h"

enum { FEWEST_WORTH_A_CENSUS = 32, WORDS_WORTH_A_RETIREMENT = 64, MOST_UNFINISHED_CALLS = 1 << 14 };

static msv_gate *gate_of(const msv_method *method) { return &msv_extras_of(method)->gate; }

void msv_open_gate(const msv_method *method) {
    if (msv_is_gated(method))
        PUBLISH(gate_of(method)->open, gate_of(method)->ticket);
}

/* ---- Pinning ---- */

/* Its context then stays until its class or library goes. */
static void remove_gate(const msv_method *gated) {
    msv_method *method = (msv_method *)gated;
    PUBLISH(method->code, gate_of(method)->body);
    if (!method->rank)
        msv_rank(method, 0); /* takes it off the reclaimable list */
}

void msv_keep_context(const msv_method *pinned) {
    if (!msv_needs_pin(pinned) || !msv_destructor_of(pinned))
        return;
    msv_enter();
    remove_gate(pinned);
    msv_leave();
}

void msv_drop_handed_pin(void) {
    if (RELAXED(*msv_next_pin) & MSV_HANDED_OVER)
        msv_give_back(msv_next_pin);
}

/* A call that is left by longjmp keeps its pin, and so the context. Past a point, more such pins would only waste memory. */
static uint64_t *make_pin(uint64_t ticket) {
    uint64_t *pin = msv_find_word(MSV_PINS);
    if (!pin && msv_count_own_words(MSV_PINS, ticket) < MOST_UNFINISHED_CALLS)
        pin = msv_make_word(MSV_PINS);
    if (pin)
        __atomic_store_n(pin, ticket, __ATOMIC_RELEASE);
    return pin;
}

bool msv_pin_locked(const msv_method *method, uint64_t **pin) {
    *pin = NULL;
    msv_drop_handed_pin();
    if (!msv_needs_pin(method))
        return true;
    if (!gate_of(method)->open)
        return false;
    *pin = make_pin(gate_of(method)->ticket);
    if (!*pin)
        remove_gate(method);
    return true;
}

/* A pin that was handed over may be all that keeps the method, so it goes only once there is another. */
bool msv_pin(const msv_method *method, uint64_t **pin) {
    *pin = NULL;
    if (!msv_needs_pin(method))
        return true;
    *pin = msv_find_word(MSV_PINS);
    if (LIKELY(*pin && msv_try_pin(*pin, gate_of(method)))) {
        msv_drop_handed_pin();
        return true;
    }
    msv_unpin(pin);
    msv_enter();
    bool is_open = msv_pin_locked(method, pin);
    msv_leave();
    return is_open;
}

bool msv_pin_for_sender(const msv_method *method) {
    uint64_t *pin;
    bool is_open = msv_pin(method, &pin);
    if (pin)
        msv_hand_over(pin);
    return is_open;
}

void msv_pin_answer(const msv_method *answer) {
    uint64_t *pin;
    msv_open_gate(answer);
    msv_pin_locked(answer, &pin);
    if (pin)
        msv_hand_over(pin);
}

/* ---- Reclaiming ---- */

size_t msv_retired_closures;
static size_t next_census = FEWEST_WORTH_A_CENSUS;

static bool is_cached_answer(const msv_gating *gating) {
    return gating->version && gating->slot->version == gating->version;
}

static bool close_gate(msv_method *method) {
    if (!msv_is_gated(method))
        return false;
    msv_gating *gating = msv_gating_of(method);
    if (gating->is_spent) {
        if (gating->slot->isa != gating->asked)
            msv_forget_question(method); /* that class has gone, and with it any late sender */
        return false;
    }
    if (is_cached_answer(gating))
        return false;
    PUBLISH(gate_of(method)->open, 0);
    return true;
}

static bool is_closing(const msv_method *method) {
    return msv_is_gated(method) && !gate_of(method)->open && !msv_gating_of(method)->is_spent;
}

static bool is_pinned(const msv_method *method, const msv_census *pins) {
    return msv_census_has(pins, gate_of(method)->ticket, msv_gating_of(method)->last_ticket);
}

static bool may_be_set_again(const msv_method *method) {
    return msv_shared_context_of(method) && msv_shared_context_of(method)->sharers == 1;
}

void msv_reclaim_closures(msv_reclaiming how) {
    bool any_closed = false;
    size_t left = 0;
    EACH_NODE (node, msv_reclaimable) {
        any_closed |= close_gate(&ITEM_OF(node, msv_allocated_method)->method);
        left++;
    }
    msv_census pins = {0};
    bool knows_pins = any_closed && msv_take_census(&pins, MSV_PINS);
    EACH_NODE (node, msv_reclaimable) {
        msv_method *method = &ITEM_OF(node, msv_allocated_method)->method;
        if (!is_closing(method))
            continue;
        bool is_wanted = !knows_pins || is_pinned(method, &pins) || (how == MSV_UNASKED && may_be_set_again(method));
        if (!is_wanted && msv_spend(method))
            left--;
        else
            msv_open_gate(method);
    }
    msv_free(pins.words);
    msv_retired_closures = 0;
    next_census = FEWEST_WORTH_A_CENSUS + left / 2 + pins.searched / WORDS_WORTH_A_RETIREMENT;
}

/* The wait grows with what the last census went through in vain, so each retirement pays a constant share. */
void msv_reclaim_if_due(void) {
    if (UNLIKELY(msv_retired_closures >= next_census))
        msv_reclaim_closures(MSV_UNASKED);
}
