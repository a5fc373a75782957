/* An ordinary library, which knows nothing of Python. */
#include <missive.h>

MSV_SELECTOR(void, deposit, long);
MSV_SELECTOR(long, balance);
MSV_SELECTOR(double, rate);
MSV_SELECTOR(void, add_interest, unsigned char);
MSV_SELECTOR(bool, pay, void *, long);
MSV_SELECTOR(const char *, currency);

typedef struct {
    msv_object base;
    long cents;
} Account;
MSV_DECLARE_CLASS(Account);
MSV_DEFINE_CLASS(Account, msv_object);

MSV_METHOD(Account, void, deposit, long cents) { self->cents += cents; }
MSV_METHOD(Account, long, balance) { return self->cents; }
MSV_METHOD(Account, double, rate) { return 0; }
MSV_METHOD(Account, const char *, currency) { return "€"; }

MSV_METHOD(Account, void, add_interest, unsigned char years) {
    for (int year = 0; year < years; year++)
        MSV_SEND(self, deposit, (long)((double)self->cents * MSV_SEND(self, rate)));
}

MSV_METHOD(Account, bool, pay, void *payee, long cents) {
    if (cents > self->cents)
        return false;
    MSV_SEND(self, deposit, -cents);
    MSV_SEND(payee, deposit, cents);
    return true;
}

typedef struct {
    Account base;
} Savings;
MSV_DECLARE_CLASS(Savings);
MSV_DEFINE_CLASS(Savings, Account);

MSV_METHOD(Savings, double, rate) { return 0.125; }
