#include "fixtures.h"

#define USE_STACK(bytes)        \
    char buffer[bytes];         \
    char *volatile at = buffer; \
    at[0] = 1

void fill_elsewhere(void);

MSV_SELECTOR(void, finally);
typedef struct {
    msv_object base;
} Vault;
MSV_DECLARE_CLASS(Vault);
MSV_DECLARE_FINAL(Vault, finally);
