// A sender that stalls between the stores of a refill never lets another send run a replaced method.
// The way is laid across two pages, and the stall is the fault on whichever is read-only.
// RUN: %missive_cc -O2 %s -o %t && %t
#include "expect.h"
#include <missive.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

MSV_SELECTOR(int, legs);
typedef struct {
    msv_object base;
} Pet;
MSV_DEFINE_STATIC_CLASS(Pet, msv_object);
MSV_FUNCTION(Pet, int, crawling) { return 4; }
MSV_FUNCTION(Pet, int, upright) { return 2; }

static Pet pet = {MSV_STATIC_HEADER(Pet)};
typedef struct {
    msv_inline_cache cache;
    msv_way way;
} one_way_site;
static one_way_site *site;
static char *pages;
static size_t page_size;
static volatile int legs_during_stall;

/* What the pass emits for a send with one way. */
__attribute__((noinline)) static MSV_CALLS_METHODS int count_legs(void) {
    const volatile msv_way *way = &site->way;
    if (way->isa == MSV_CLASS(Pet) && way->slot->version == way->version)
        return ((msv_signature_legs *)way->slot->method->code)(&pet, way->slot->method);
    return msv_send_legs(&pet, &site->cache.site);
}

static void act_as_another_thread(int signal) {
    (void)signal;
    EXPECT(mprotect(pages, 2 * page_size, PROT_READ | PROT_WRITE) == 0);
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Pet), legs, upright));
    legs_during_stall = count_legs();
}

static void stall_at(char *page) {
    legs_during_stall = 0;
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Pet), legs, crawling));
    *site = (one_way_site){.cache.site = {.kind = MSV_SITE_WAYS, .way_count = 1}};
    EXPECT(mprotect(page, page_size, PROT_READ) == 0);
    int racing = count_legs();
    EXPECT(racing == 4 || racing == 2);
    EXPECT(legs_during_stall == 2);
    EXPECT(count_legs() == 2);
}

int main(void) {
    page_size = sysconf(_SC_PAGESIZE);
    pages = mmap(NULL, 2 * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(pages != MAP_FAILED);
    EXPECT(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = act_as_another_thread}, NULL) == 0);
    const size_t breaks[] = {offsetof(one_way_site, way.slot), offsetof(one_way_site, way.version)};
    for (size_t i = 0; i < sizeof breaks / sizeof breaks[0]; i++) {
        site = (one_way_site *)(pages + page_size - breaks[i]);
        stall_at(pages);
        stall_at(pages + page_size);
    }
}
