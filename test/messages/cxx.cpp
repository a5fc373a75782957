// Exceptions unwind through both stubs and let go of a handler's context, and C++'s empty structs travel as they do in calls.
// RUN: %build/bin/missive-c++ -O2 -Wall -Wextra -Werror -I%S/../Inputs %s -o %t && %t
#include "expect.h"
#include <missive.h>

struct Nothing {};
struct Large {
    long words[40];
};
MSV_SELECTOR(long, fail, Large, Nothing, long);

struct Thing {
    msv_object base;
};
MSV_DEFINE_STATIC_CLASS(Thing, msv_object);
MSV_METHOD(Thing, long, fail, Large large, Nothing, long number) { throw large.words[39] + number; }

struct Proxy {
    msv_object base;
    Thing *target;
};
MSV_DEFINE_STATIC_CLASS(Proxy, msv_object);
MSV_METHOD(Proxy, bool, msv_receive, const msv_message *message) {
    msv_message copy = *message;
    copy.receiver = self->target;
    return msv_send_message(&copy);
}

static void pass_on(const msv_message *message, void *) { msv_pass_on(message); }
static void count(void *counter) { ++*static_cast<int *>(counter); }

int main() {
    Thing thing = {MSV_STATIC_HEADER(Thing)};
    Proxy proxy = {MSV_STATIC_HEADER(Proxy), &thing};
    int destroyed = 0;
    const msv_selector *selector = MSV_SELECTOR_OF(fail);
    msv_token token = msv_wrap(MSV_CLASS(Thing), selector, msv_handle(selector, pass_on, &destroyed, count));
    Large large = {};
    large.words[39] = 100;
    long caught = 0;
    for (long i = 0; i < 3; i++) {
        try {
            MSV_SEND(&proxy, fail, large, Nothing(), i);
        } catch (long thrown) {
            caught += thrown;
        }
    }
    EXPECT(caught == 303);
    msv_unwrap(token);
    msv_reclaim();
    EXPECT(destroyed == 1);
}
