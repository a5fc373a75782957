// A static link has the code for messages only if the program has a use for it. A warm site goes straight to msv_receive.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -static-libmissive -Wl,--wrap=msv_lookup %s -o %t && llvm-nm %t | not grep msv_take_call
// RUN: %missive_cc -O2 -static-libmissive -Wl,--wrap=msv_lookup -DRECEIVING %s -o %t && %t
// RUN: %missive_cc -O2 -flto -static-libmissive -Wl,--wrap=msv_lookup -DRECEIVING %s -o %t && %t
#include "fixtures.h"
#include "misses.h"

MSV_SELECTOR(long, anything);
EMPTY_CLASS(Proxy, msv_object);

#ifdef RECEIVING
MSV_METHOD(Proxy, bool, msv_receive, const msv_message *message) {
    *(long *)message->result = 7;
    return true;
}
#endif

int main(void) {
    static Proxy proxy = {MSV_STATIC_HEADER(Proxy)};
    void *volatile receiver = &proxy;
    EXPECT(MISSES_IN(1000, EXPECT(MSV_SEND(receiver, anything) == 7)) < 10);
}
