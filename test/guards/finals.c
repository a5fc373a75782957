// Final methods are called directly, and every way of getting in front of one is refused.
// UNSUPPORTED: sanitized
// RUN: %each_build %t %s %S/Inputs/coin.c
// RUN: %missive_cc -O2 -S -emit-llvm %s -o - | FileCheck --check-prefix=IR %s
// RUN: %missive_cc -DOVERRIDE %s %S/Inputs/coin.c -o %t && not --crash %t 2>&1 | FileCheck --check-prefix=OVERRIDE %s
// RUN: %missive_cc -DSUBCLASS %s %S/Inputs/coin.c -o %t && not --crash %t 2>&1 | FileCheck --check-prefix=SUBCLASS %s
#include "Inputs/coin.h"

typedef struct {
    Coin base;
} Penny;
MSV_DECLARE_CLASS(Penny);
MSV_DECLARE_FINAL(Penny);
MSV_DEFINE_FINAL_CLASS(Penny, Coin);
MSV_METHOD(Penny, long, year) { return 1971; }

EMPTY_CLASS(Forgery, msv_object);
MSV_METHOD(Forgery, long, worth) { return 0; }
MSV_FUNCTION(Coin, long, nothing) { return 0; }

#ifdef OVERRIDE
// OVERRIDE: the method worth of Coin is final
MSV_METHOD(Penny, long, worth) { return 0; }
#endif
#ifdef SUBCLASS
// SUBCLASS: Halfpenny cannot inherit from Penny, which is final
EMPTY_CLASS(Halfpenny, Penny);
#endif

// IR-LABEL: define {{.*}} @from_another_file(
// IR-NOT: load
// IR: call i64 @msv_call_Coin__worth(ptr {{.*}}, ptr {{.*}}@msv_record_of_Coin__worth)
// IR-NOT: @msv_send
// IR: ret
__attribute__((noinline)) long from_another_file(Coin *coin) { return MSV_SEND(coin, worth); }

// IR-LABEL: define {{.*}} @inherited(
// IR-NOT: load
// IR: call i64 @msv_call_Coin__worth(
__attribute__((noinline)) long inherited(Penny *penny) { return MSV_SEND(penny, worth); }

// IR-LABEL: define {{.*}} @of_final_class(
// IR-NOT: {{load|call}}
// IR: 1971
// IR-NOT: {{load|call}}
// IR: ret
__attribute__((noinline)) long of_final_class(Penny *penny) { return MSV_SEND(penny, year); }

// IR-LABEL: define {{.*}} @untyped(
// IR: load
__attribute__((noinline)) long untyped(void *anything) { return MSV_SEND(anything, worth); }

NOINLINE Triple measure(Coin *coin) { return MSV_SEND(coin, measures); }

int main(void) {
    Penny *penny = MSV_NEW(Penny, .base.cents = 7);
    msv_class *token = msv_class_create("Token", MSV_CLASS(Coin), 0);
    EXPECT_REFUSED(MSV_SET_METHOD(MSV_CLASS(Coin), worth, nothing), "worth of Coin is final");
    EXPECT_REFUSED(MSV_SET_METHOD(token, worth, nothing), "worth of Coin is final");
    EXPECT_REFUSED(MSV_SET_METHOD(MSV_CLASS(Penny), year, nothing), "year of Penny is final");
    EXPECT_REFUSED(MSV_SET_OWN_METHOD(penny, worth, nothing), "worth of Coin is final");
    EXPECT_REFUSED(MSV_WRAP(MSV_CLASS(Coin), worth, nothing).cls, "worth of Coin is final");
    EXPECT_REFUSED(MSV_REMOVE_METHOD(MSV_CLASS(Coin), worth), "worth of Coin is final");
    EXPECT_REFUSED(msv_add_mixin(token, MSV_CLASS(Forgery)), "worth of Coin is final");
    EXPECT_REFUSED(msv_set_parent(token, MSV_CLASS(Forgery)), "Coin, which has final methods");
    EXPECT_REFUSED(msv_class_create("Halfpenny", MSV_CLASS(Penny), 0), "Penny, which is final");
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Coin), year, nothing));

    EXPECT(from_another_file(&penny->base) == 7 && inherited(penny) == 7 && untyped(penny) == 7);
    EXPECT(of_final_class(penny) == 1971 && measure(&penny->base).c == 7);
    EXPECT(!from_another_file(NULL) && !of_final_class(NULL) && measure(NULL).b == 0);
    msv_release(penny);
}
