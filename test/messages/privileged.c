// A program that runs with privileges which its caller lacks ignores MISSIVE_TRACE and MISSIVE_PROFILE.
// REQUIRES: set-gid
// UNSUPPORTED: sanitized
// RUN: rm -rf %t && mkdir %t && cd %t && %missive_cc -O2 -fmissive-profile-generate %s -o program
// DEFINE: %{run} = env MISSIVE_TRACE=Vault MISSIVE_PROFILE=chosen ./program
// RUN: %{run} 2>&1 | grep unlock && rm chosen
// RUN: chgrp 65534 program && chmod 2710 program
// RUN: %{run} 2> errors && rm program && not grep unlock errors && test ! -e chosen
#include "fixtures.h"

MSV_SELECTOR(int, unlock, int);
EMPTY_CLASS(Vault, msv_object);
MSV_METHOD(Vault, int, unlock, int code) { return code == 1234; }

int main(void) {
    static Vault vault = {MSV_STATIC_HEADER(Vault)};
    EXPECT(MSV_SEND(&vault, unlock, 1234));
}
