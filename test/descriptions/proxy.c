// The example's proxy carries messages to another process and back, and both ends refuse what is damaged.
// RUN: %each_build %t %s %S/../../examples/remote/proxy.c %S/../../examples/remote/archive.c
#include "../../examples/remote/proxy.h"
#include "Inputs/sealing.h"
#include "fixtures.h"
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Item {
    msv_object base;
    long price;
    struct Item *next;
} Item;
MSV_DECLARE_CLASS(Item);
MSV_DEFINE_CLASS(Item, msv_object);
MSV_DESCRIBE_CLASS(Item, price, MSV_OWNED(next, Item));

typedef struct {
    char *buyer;
    Item *items;
    float rates[3];
} Order;
MSV_DESCRIBE(Order, MSV_OWNED(buyer), MSV_OWNED(items, Item), rates);

typedef struct {
    int a, b;
} Opaque;

MSV_SELECTOR(long double, mix, signed char, bool, float, unsigned long, long double);
MSV_SELECTOR(const char *, either, const char *, const char *);
MSV_SELECTOR(Order, extend, Order, Item *);
MSV_SELECTOR(int, add, int);
MSV_SELECTOR(Opaque, opaque);
MSV_SELECTOR(void, missing);

typedef struct {
    msv_object base;
    int total;
} Shop;
MSV_DEFINE_STATIC_CLASS(Shop, msv_object);
MSV_METHOD(Shop, long double, mix, signed char a, bool b, float c, unsigned long d, long double e) {
    return e + a + b + c + d;
}
MSV_METHOD(Shop, const char *, either, const char *first, const char *second) { return first ? first : second; }
MSV_METHOD(Shop, Order, extend, Order order, Item *item) {
    MSV_ASSIGN(item->next, order.items);
    return (Order){strdup(order.buyer), msv_retain(item), {order.rates[2]}};
}
MSV_METHOD(Shop, int, add, int amount) { return self->total += amount; }
MSV_METHOD(Shop, Opaque, opaque) { return (Opaque){self->total++, 0}; }

static Proxy *start_shop(void) {
    int requests[2], replies[2];
    EXPECT(pipe(requests) == 0 && pipe(replies) == 0);
    pid_t server = fork();
    close(server ? requests[0] : requests[1]);
    close(server ? replies[1] : replies[0]);
    if (server)
        return MSV_NEW(Proxy, .input = replies[0], .output = requests[1]);
    Shop *shop = MSV_NEW(Shop);
    bool ended_well = serve(shop, requests[0], replies[1]);
    msv_release(shop);
    exit(ended_well ? 0 : 9);
}

static int stop_shop(Proxy *shop) {
    int status;
    close(shop->output);
    EXPECT(wait(&status) > 0 && WIFEXITED(status));
    close(shop->input);
    msv_release(shop);
    return WEXITSTATUS(status);
}

static void carried(Proxy *shop) {
    EXPECT(MSV_SEND(shop, mix, -5, true, 0.5F, 1UL << 40, 0.25L) == (1UL << 40) - 3.25L);
    EXPECT(strcmp(MSV_SEND(shop, either, NULL, "second"), "second") == 0 && !MSV_SEND(shop, either, NULL, NULL));

    static char longer_than_a_pipe[300000];
    memset(longer_than_a_pipe, 'x', sizeof longer_than_a_pipe - 1);
    EXPECT(strcmp(MSV_SEND(shop, either, longer_than_a_pipe, ""), longer_than_a_pipe) == 0);

    MSV_AUTO(Item, item, MSV_NEW(Item, .price = 2));
    Order order = {strdup("Ada"), MSV_NEW(Item, .price = 1), {0, 0, 1.5F}};
    Order longer = MSV_SEND(shop, extend, order, item.object);
    EXPECT(MSV_SEND(shop, add, 0) == 0 && !item.object->next);
    EXPECT(strcmp(longer.buyer, "Ada") == 0 && longer.items->price == 2 && longer.items->next->price == 1 &&
           longer.rates[0] == 1.5F);
    msv_release_fields(MSV_DESCRIPTION(Order), &order);
    msv_release_fields(MSV_DESCRIPTION(Order), &longer);
}

static void not_carried(Proxy *shop) {
    EXPECT(MSV_RESPONDS(shop, extend) && !MSV_RESPONDS(shop, missing) && !MSV_RESPONDS(shop, opaque));
    EXPECT(!MSV_TRY_SEND(shop, missing) && strstr(shop->problem, "no such method"));
    EXPECT(!MSV_TRY_SEND(shop, opaque) && strstr(shop->problem, "a type has no description"));

    msv_passed_type wide = {.kind = MSV_TYPE_SIGNED, .size = sizeof(long)};
    long amount = 1, result;
    msv_message other_types = {.receiver = shop,
                               .selector = msv_make_selector("add", wide, &wide, 1),
                               .arguments = (void *[]){&amount},
                               .result = &result};
    EXPECT(!MSV_SEND(shop, msv_receive, &other_types) && strstr(shop->problem, "other types"));
    EXPECT(!MSV_SEND(shop, msv_receive, &(msv_message){.receiver = shop, .selector = MSV_SELECTOR_OF(dealloc)}));
    EXPECT(MSV_SEND(shop, add, 0) == 0);
}

// The bytes that a proxy writes for a send that adds 7.
static size_t record_request(unsigned char *bytes, size_t room) {
    int ends[2];
    EXPECT(pipe(ends) == 0);
    MSV_AUTO(Proxy, recorder, MSV_NEW(Proxy, .input = -1, .output = ends[1]));
    EXPECT(!MSV_TRY_SEND(recorder.object, add, 7) && strstr(recorder.object->problem, "has gone"));
    ssize_t size = read(ends[0], bytes, room);
    close(ends[0]);
    close(ends[1]);
    return size;
}

static bool is_obeyed(Proxy *shop, const unsigned char *request, size_t size) {
    unsigned char reply[200];
    EXPECT(write(shop->output, request, size) == (ssize_t)size);
    Archive archive = archive_open(reply, read(shop->input, reply, sizeof reply));
    const char *refusal = NULL;
    archive_string(&archive, &refusal);
    EXPECT(!archive.problem);
    archive_close(&archive);
    return !refusal;
}

static void damaged_requests(void) {
    unsigned char sound[200], request[200];
    size_t size = record_request(sound, sizeof sound);
    Proxy *shop = start_shop();
    EXPECT(is_obeyed(shop, sound, size));
    for (size_t bit = 8 * (size_t)ARCHIVE_HEADER_SIZE; bit < 8 * size; bit++) {
        memcpy(request, sound, size);
        request[bit / 8] ^= 1 << bit % 8;
        EXPECT(!is_obeyed(shop, request, size));
    }
    for (size_t cut = ARCHIVE_HEADER_SIZE; cut < size; cut++) {
        memcpy(request, sound, cut);
        seal(request, cut);
        EXPECT(!is_obeyed(shop, request, cut));
    }
    EXPECT(MSV_SEND(shop, add, 0) == 7);

    sound[1] ^= 1;
    EXPECT(!is_obeyed(shop, sound, size));
    EXPECT(stop_shop(shop) == 9);
}

static void damaged_reply(void) {
    int requests[2], replies[2];
    unsigned char reply[40] = {0};
    seal(reply, sizeof reply);
    reply[30] ^= 1;
    EXPECT(pipe(requests) == 0 && pipe(replies) == 0 && write(replies[1], reply, sizeof reply) == sizeof reply);
    MSV_AUTO(Proxy, proxy, MSV_NEW(Proxy, .input = replies[0], .output = requests[1]));
    EXPECT(MSV_SEND_OR(-1, proxy.object, add, 1) == -1 && strstr(proxy.object->problem, "damaged"));
}

int main(void) {
    EXPECT(signal(SIGPIPE, SIG_IGN) != SIG_ERR);
    Proxy *shop = start_shop();
    carried(shop);
    not_carried(shop);
    EXPECT(stop_shop(shop) == 0);
    damaged_requests();
    damaged_reply();
}
