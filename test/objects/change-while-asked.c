// An answer that a change overtakes serves the send that asked for it, and is not cached.
// RUN: %missive_cc -O2 %s -o %t && %t
#include "expect.h"
#include <missive.h>

MSV_SELECTOR(int, edition);
typedef struct {
    msv_object base;
} Book;
MSV_DEFINE_STATIC_CLASS(Book, msv_object);

MSV_FUNCTION(Book, int, first) { return 1; }
MSV_FUNCTION(Book, int, second) { return 2; }

MSV_METHOD(Book, msv_answer, msv_find, const msv_selector *selector) {
    EXPECT(selector == MSV_SELECTOR_OF(edition) && MSV_SET_METHOD(MSV_CLASS(Book), edition, second));
    return (msv_answer){MSV_IMPLEMENTATION(edition, first), true};
}

int main(void) {
    Book *book = MSV_NEW(Book);
    EXPECT(MSV_SEND(book, edition) == 1);
    EXPECT(MSV_SEND(book, edition) == 2);
    msv_release(book);
}
