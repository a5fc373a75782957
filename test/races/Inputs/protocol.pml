/* The cache protocol of runtime/dispatch/, probe.h and pass/caches/, with one step for each shared access.
 *
 * Two threads send one selector to class A, each through a way, the table, a constant or a guard, while a third replaces
 * A's method.
 * A fourth either fills the same way for class B, or sends A another selector, which makes A's table grow. A may have the
 * address of a dead class, which the way still holds, and whose slot is in the pool.
 *
 * Spin interleaves steps in program order, which the release stores and acquire loads enforce. Each -D below stands for
 * the loss of one of those orderings, or of one check, and must make the search fail. */
#define NONE 0
#define A 1
#define B 2
#define RETIRED 0
#define SENT 1 /* the keys of the site's selector and of another */
#define OTHER 2
#define GUARDED 1  /* A's methods for the site's selector are numbered as they are set, and guards test for the first */
#define FOREIGN 99 /* any other method */

byte slot_isa[4], slot_version[4], slot_method[4];
byte slot_of_a, pooled, slots_made, last_version;
byte way_isa, way_slot, way_version;

/* The first table is entry 0. The second is entries 1 and 2, which are OTHER's and SENT's. */
byte entry_key[3], entry_method[3] = FOREIGN, entry_accessor[3], entry_constant[3] = FOREIGN;
byte entries, mask, near_guard;
#define GROWN 1
#ifdef OUTGROWN_ENTRY_RETIRED
#define ENTRY_TO_RETIRE 0
#else
#define ENTRY_TO_RETIRE (entries + mask)
#endif

byte defined = 1, in_force = 1, stamp; /* in_force is the last method whose change has returned */
bool locked;

inline enter() { atomic { !locked -> locked = true } }
inline leave() { locked = false }

inline take_slot(class) {
    atomic {
        if
        :: pooled != NONE -> slot = pooled; pooled = NONE
        :: else -> slots_made++; slot = slots_made
        fi;
        slot_isa[slot] = class
    }
}

inline publish() {
#if defined(VERSIONS_REPEAT)
    slot_method[slot] = method;
    slot_version[slot] = 1
#elif defined(FILL_VERSION_BEFORE_METHOD)
    atomic { last_version++; slot_version[slot] = last_version };
    slot_method[slot] = method
#else
    slot_method[slot] = method;
    atomic { last_version++; slot_version[slot] = last_version }
#endif
}

inline fill_entry(index, answer) {
#ifdef ENTRY_KEY_BEFORE_METHOD
    entry_key[index] = SENT;
    entry_method[index] = answer;
#else
    entry_method[index] = answer;
    entry_key[index] = SENT;
#endif
#ifdef ACCESSOR_BEFORE_CONSTANT
    entry_accessor[index] = SENT;
    entry_constant[index] = answer
#else
    entry_constant[index] = answer;
    entry_accessor[index] = SENT
#endif
}

/* A lookup function is asked without the lock, so its answer is cached only if the class has not changed meanwhile. */
inline resolve() {
    atomic { enter(); method = defined; seen = stamp; leave() };
    enter();
#ifdef ANSWER_CACHED_AFTER_CHANGE
    seen = stamp;
#endif
    if
    :: seen == stamp ->
        if
        :: slot_of_a == NONE -> take_slot(A); slot_of_a = slot
        :: else -> slot = slot_of_a
        fi;
        if
        :: slot_version[slot] == RETIRED ->
            publish();
#ifdef ENTRY_FILLED_UNLOCKED
            leave();
            enter();
#endif
            fill_entry(entries + mask, method);
            near_guard = method
        :: else
        fi;
        version = slot_version[slot]
    :: else
    fi;
    leave()
}

inline store_way(class) {
#ifdef REFILL_READS_VERSION_AGAIN
    version = slot_version[slot];
#endif
#ifdef REFILL_ISA_BEFORE_VERSION
    way_isa = class;
#endif
    way_version = version;
    way_slot = slot;
    way_isa = class
}

/* msv_fill_way */
inline refill(class) {
    seen = way_isa;
    if
    :: seen == class -> store_way(class)
#ifdef WAY_NOT_CLAIMED
    :: seen == NONE -> store_way(class)
#else
    :: atomic { seen == NONE && way_slot == NONE -> way_slot = slot }; store_way(class)
#endif
    :: else
    fi
}

inline miss() {
    slot = slot_of_a;
    version = slot_version[slot];
    if
    :: version == RETIRED -> resolve()
    :: else -> method = slot_method[slot]
    fi;
    if
    :: version != RETIRED -> refill(A)
    :: else
    fi
}

/* Each of these four leaves NONE in `method` unless it hits. */
inline try_way() {
    method = NONE;
#ifdef HIT_WAY_VERSION_BEFORE_ISA
    seen = way_version;
#endif
    if
    :: way_isa == A ->
        slot = way_slot;
#ifndef HIT_WAY_VERSION_BEFORE_ISA
        seen = way_version;
#endif
        if
        :: slot_version[slot] == seen -> method = slot_method[slot]
        :: else
        fi
    :: else
    fi
}

/* Leaves the entry's index in `slot`. */
inline find_entry() {
#ifdef PROBE_TABLE_BEFORE_MASK
    slot = entries;
    seen = mask;
#else
    seen = mask;
    slot = entries;
#endif
    atomic { assert(slot == GROWN || seen == 0); slot = slot + seen; seen = 0 }
}

inline try_entry() {
    method = NONE;
    find_entry();
#ifdef PROBE_METHOD_BEFORE_KEY
    method = entry_method[slot];
    method = (entry_key[slot] == SENT -> method : NONE)
#else
    if
    :: entry_key[slot] == SENT -> method = entry_method[slot]
    :: else
    fi
#endif
}

/* A far guard reads just as try_entry does. */
inline try_guard() {
    method = NONE;
    if
    :: near_guard == GUARDED -> method = GUARDED
    :: else
    fi
}

inline try_constant() {
    method = NONE;
    find_entry();
    if
    :: entry_accessor[slot] == SENT -> method = entry_constant[slot]
    :: else
    fi
}

proctype sender() {
    byte slot, version, method, seen, oldest_allowed;
    oldest_allowed = in_force;
    if
    :: try_way()
    :: try_entry()
    :: try_guard()
    :: try_constant()
    fi;
    if
    :: atomic { method == NONE -> seen = 0 }; miss()
    :: else
    fi;
    assert(oldest_allowed <= method && method <= defined)
}

proctype changer() {
    atomic { enter(); defined++; stamp++ };
#ifndef NEAR_GUARD_KEPT
    near_guard = NONE;
#endif
#ifndef ACCESSOR_KEPT
    entry_accessor[ENTRY_TO_RETIRE] = NONE;
#endif
    entry_key[ENTRY_TO_RETIRE] = NONE;
    slot_version[slot_of_a] = RETIRED;
    atomic { leave(); in_force = defined }
}

inline grow() {
    /* No send can see the new table yet. */
    atomic {
        if
        :: slot_version[slot_of_a] != RETIRED -> fill_entry(GROWN + 1, slot_method[slot_of_a])
        :: else
        fi
    };
#ifdef GROWTH_MASK_BEFORE_TABLE
    mask = 1;
#endif
    entries = GROWN;
    mask = 1
}

proctype neighbour() {
    byte slot, version, method = FOREIGN, seen;
    enter();
    if
    :: true -> take_slot(B); publish(); atomic { version = slot_version[slot]; leave() }; refill(B)
    :: true -> take_slot(A); grow(); publish(); entry_method[GROWN] = FOREIGN; entry_key[GROWN] = OTHER; leave()
    fi
}

init {
    atomic {
        if
        :: true ->
            slots_made = 1; pooled = 1; last_version = 1; slot_method[1] = FOREIGN;
#ifdef POOLED_WITHOUT_RETIRING
            slot_version[1] = 1;
#endif
            way_isa = A; way_slot = 1; way_version = 1
        :: true
        fi;
        run sender(); run sender(); run changer(); run neighbour()
    }
}
