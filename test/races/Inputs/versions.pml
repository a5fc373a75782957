/* The switch between two versions of a library and the unloading of the old one, in runtime/loading/switch.c and retired.c,
 * runtime/support/scopes.c and runtime/classes/stand_ins.c, with one step for each shared access.
 *
 * One worker sends two selectors in a scope. The old version's method may make an instance that keeps that version, and leave
 * it for the other worker, which releases it from inside the old version's code. A third thread replaces the library, and
 * then tries three times to unload the old version.
 *
 * A scope is stored with no fence, so others may see an older value until the fence of every thread. Each -D below stands for
 * the loss of one ordering or check, and must make the search fail. */
#define RETIRED 0
#define HOSTS 1
#define OLD 2
#define NEW 3
#define NO_SCOPE 255

byte defined[2] = OLD, slot[2] = OLD;
byte epoch = 1, scope[2] = NO_SCOPE, scope_seen[2] = NO_SCOPE;
byte holds;
bool instance_left, mark, constructed, unmapped, locked;

inline enter() { atomic { !locked -> locked = true } }
inline leave() { locked = false }

inline begin_scope(me) {
    began = epoch;
    scope[me] = began
}

inline find(selector) {
    found = slot[selector];
    if
    :: found == RETIRED -> atomic { !locked -> slot[selector] = defined[selector]; found = slot[selector] }
    :: else
    fi
}

inline run_method() {
    assert(found >= latest && found != HOSTS && (found == OLD || constructed));
    latest = found;
    if
    :: found == OLD && !holds -> holds++; mark = true; instance_left = true
    :: skip
    fi;
    assert(found == NEW || !unmapped)
}

proctype sender() {
    byte began, found, latest;
#ifdef SEND_BEFORE_SCOPE
    find(0);
    begin_scope(0);
#else
    begin_scope(0);
    find(0);
#endif
    run_method();
    find(1);
    run_method();
    scope[0] = NO_SCOPE
}

proctype releaser() {
    byte began;
    begin_scope(1);
    if
    :: instance_left -> holds--; assert(!unmapped)
    :: else
    fi;
    scope[1] = NO_SCOPE
}

inline find_oldest_scope() {
#ifndef NO_FENCE
    scope_seen[0] = scope[0];
    scope_seen[1] = scope[1];
#endif
    oldest = NO_SCOPE;
    for (i : 0 .. 1) {
        atomic {
            if
            :: scope_seen[i] = scope[i]
            :: skip
            fi;
            oldest = (scope_seen[i] < oldest -> scope_seen[i] : oldest)
        }
    }
}

inline start_epoch() { atomic { epoch++; awaited = epoch } }

inline start_waiting() {
    mark = false;
#ifndef LIVE_INSTANCES_UNMARKED
    if
    :: holds -> mark = true
    :: else
    fi;
#endif
    start_epoch()
}

inline switch_versions() {
    for (i : 0 .. 1) {
#ifdef OLD_WITHDRAWN_FIRST
        atomic { defined[i] = HOSTS; slot[i] = RETIRED };
        leave();
        enter();
#endif
        atomic { defined[i] = NEW; slot[i] = RETIRED };
#ifdef SWITCHED_ONE_BY_ONE
        leave();
        enter()
#endif
    }
}

inline check_idle() {
#ifdef INSTANCES_BEFORE_SCOPES
    idle = !holds && !mark;
    find_oldest_scope();
    idle = idle && awaited <= oldest
#else
    find_oldest_scope();
    idle = awaited <= oldest;
    idle = idle && !holds;
#ifndef MARK_IGNORED
    if
    :: atomic { idle && mark -> mark = false };
       start_waiting();
       idle = false
    :: else
    fi
#endif
#endif
}

init {
    byte awaited, oldest, tries, i;
    bool idle;
    atomic { run sender(); run releaser() };
#ifndef LIVE_BEFORE_CONSTRUCTED
    constructed = true;
#endif
    enter();
#ifdef EPOCH_BEFORE_WITHDRAWAL
    start_waiting();
    switch_versions();
#else
    switch_versions();
    start_waiting();
#endif
    leave();
    constructed = true;
    for (tries : 1 .. 3) {
        enter();
        check_idle();
        leave();
        unmapped = unmapped || idle
    }
#ifdef NEVER_UNLOADED
    assert(!unmapped)
#endif
}
