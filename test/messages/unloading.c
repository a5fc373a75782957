// A handler goes with the library that its function is in, though its record is the runtime's.
// RUN: %missive_cc -O2 -fPIC -shared -DPLUGIN %s -o %t.so && %missive_cc -O2 %s -o %t && %t %t.so
#include "fixtures.h"
#include <dlfcn.h>

MSV_SELECTOR(long, number);

#ifdef PLUGIN
static void add_one(const msv_message *message, void *unused __attribute__((unused))) {
    msv_pass_on(message);
    ++*(long *)message->result;
}

__attribute__((constructor)) static void wrap(void) {
    msv_wrap(msv_class_named("Thing"), MSV_SELECTOR_OF(number),
             msv_handle(MSV_SELECTOR_OF(number), add_one, NULL, NULL));
}
#else
EMPTY_CLASS(Thing, msv_object);
MSV_METHOD(Thing, long, number) { return 1; }

int main(int count, char **arguments) {
    static Thing thing = {MSV_STATIC_HEADER(Thing)};
    EXPECT(count == 2);
    for (int round = 0; round < 2; round++) {
        void *handle = dlopen(arguments[1], RTLD_NOW);
        EXPECT(handle && MSV_SEND(&thing, number) == 2);
        EXPECT(dlclose(handle) == 0 && MSV_SEND(&thing, number) == 1);

        msv_library *library = msv_library_open(arguments[1], MSV_UNMAP_WHEN_IDLE);
        EXPECT(library && MSV_SEND(&thing, number) == 2);
        msv_library_close(library);
        msv_reclaim();
        EXPECT(MSV_SEND(&thing, number) == 1);
    }
}
#endif
