/* Making an item of a class that is chosen by its number. */
#include "sites.h"

Item *new_item(long kind, long weight) {
#define NEW_IF_KIND(n)                \
    if (kind == (n)) {                \
        Item##n *item = NEW(Item##n); \
        item->weight = weight;        \
        return (Item *)item;          \
    }
    EACH_KIND(NEW_IF_KIND)
    fail("there are only 16 classes");
}
