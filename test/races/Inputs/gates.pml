/* The retirement of closures, in runtime/classes/gates.c and detail/gate.h, with one step for each shared access.
 *
 * Two threads send one selector, while a third sets closures for it and reclaims, using spent records again. A setting may be
 * refused, and its context is then destroyed by the caller. Contexts are numbered as they are set.
 *
 * A pin is stored with no fence, so others may see an older value until the fence of every thread. Each -D below stands for
 * the loss of one ordering or check, and must make the search fail. */
#define RECORDS 3
#define SETTINGS 4

byte ticket[RECORDS], open[RECORDS], context[RECORDS];
bool retired[RECORDS], freed[RECORDS], destroyed[SETTINGS + 1];
byte entry, in_force; /* the record that sends find, and the last context whose setting has returned */
byte pin[2], pin_seen[2];
bool locked;

inline enter() { atomic { !locked -> locked = true } }
inline leave() { locked = false }

inline pass_gate() {
    atomic { assert(!freed[record]); mine = ticket[record] };
#if defined(TEST_BEFORE_PIN)
    passed = open[record] == mine;
    pin[me] = mine
#elif defined(ANY_TICKET_PASSES)
    pin[me] = mine;
    passed = open[record] != 0
#else
    pin[me] = mine;
    passed = open[record] == mine
#endif
}

/* msv_lookup pins it under the lock, or else the method that has taken its place. */
inline go_round() {
    enter();
    atomic {
#ifndef SPENT_RECORD_ENTERED
        record = (open[record] -> record : entry);
#endif
        pin[me] = ticket[record];
        pin_seen[me] = pin[me];
        leave()
    }
}

proctype sender(byte me) {
    byte least, record, mine, used;
    bool passed;
    atomic { least = in_force; record = entry };
    pass_gate();
    if
    :: passed
    :: else -> go_round()
    fi;
    atomic { used = context[record]; assert(used >= least && !destroyed[used]) };
#ifdef UNPINNED_BEFORE_RETURN
    pin[me] = 0;
#endif
    assert(context[record] == used && !destroyed[used]);
    pin[me] = 0
}

inline take_census() {
#ifndef NO_FENCE
    pin_seen[0] = pin[0];
    pin_seen[1] = pin[1];
#endif
    for (i : 0 .. 1) {
        atomic {
            if
            :: pin_seen[i] = pin[i]
            :: skip
            fi;
            census[i] = pin_seen[i]
        }
    }
}

inline reclaim() {
#ifdef CENSUS_BEFORE_CLOSING
    take_census();
#endif
    for (i : 0 .. RECORDS - 1) { open[i] = (retired[i] -> 0 : open[i]) };
#ifndef CENSUS_BEFORE_CLOSING
    take_census();
#endif
    for (i : 0 .. RECORDS - 1) {
        if
        :: !retired[i]
        :: atomic { retired[i] && (census[0] == ticket[i] || census[1] == ticket[i]) -> open[i] = ticket[i] }
        :: atomic { retired[i] && census[0] != ticket[i] && census[1] != ticket[i] ->
            destroyed[context[i]] = true;
            context[i] = 0;
#ifdef RECORD_FREED
            freed[i] = true;
#endif
            retired[i] = false }
        fi
    }
}

inline set_closure() {
    atomic {
        spare = 0;
        do
        :: spare < RECORDS && context[spare] -> spare++
        :: else -> break
        od
    };
    if
    :: spare == RECORDS
    :: else ->
        atomic { freed[spare] = false; ticket[spare] = number };
#ifdef OPENED_BEFORE_CONTEXT
        open[spare] = number;
#endif
        context[spare] = number;
#ifdef OPENED_BEFORE_ACCEPTED
        open[spare] = number;
#endif
        if
        :: atomic { open[spare] = 0; context[spare] = 0; destroyed[number] = true }
        :: open[spare] = number;
           atomic { retired[entry] = true; entry = spare };
           in_force = number
        fi
    fi
}

init {
    byte number, spare, i, census[2];
    atomic { ticket[0] = 1; open[0] = 1; context[0] = 1; in_force = 1; run sender(0); run sender(1) };
    for (number : 2 .. SETTINGS) {
        enter();
        set_closure();
        leave();
        enter();
        reclaim();
        atomic { census[0] = 0; census[1] = 0; leave() }
    }
}
