/* Messages as data. A selector's plan says where each of its values travels, as offsets in a frame: an image of the registers
 * and the stack at a call. Each target has a stub that calls a method from a frame, and one that is a method and makes a frame. */
#ifndef MISSIVE_RUNTIME_MESSAGES_H
#define MISSIVE_RUNTIME_MESSAGES_H

#include "../dispatch/dispatch.h"

#pragma GCC visibility push(hidden)

enum { MSV_WORD_SIZE = 8, MSV_VECTOR_SIZE = 16, MSV_MOST_PIECES = 4 };

/* The stubs know these offsets. */
typedef struct {
    _Alignas(MSV_VECTOR_SIZE) unsigned char floats[8][MSV_VECTOR_SIZE], result_floats[MSV_MOST_PIECES][MSV_VECTOR_SIZE];
    uint64_t integers[9];
    uint64_t nowhere; /* takes the pieces that no register does */
    uint64_t result_integers[2];
    uint64_t link[2]; /* the frame pointer and the return address */
    unsigned char stack[];
} msv_frame;
_Static_assert(offsetof(msv_frame, result_floats) == 128 && offsetof(msv_frame, integers) == 192 &&
                   offsetof(msv_frame, result_integers) == 272 && offsetof(msv_frame, stack) == 304,
               "the stubs agree");

typedef enum __attribute__((packed)) {
    MSV_AS_WORD,
    MSV_AS_HALF_WORD,
    MSV_AS_NARROW_SIGNED, /* this and the next are extended to a word */
    MSV_AS_NARROW_UNSIGNED,
    MSV_AS_BLOCK,
    MSV_AS_PIECES,   /* of MSV_LARGEST_PROBED bytes at most; it must be gathered to be read */
    MSV_AS_REFERENCE /* the first offset is of its address, and the second of room for a sender's copy */
} msv_manner;

/* How one value travels. */
typedef struct {
    uint32_t offsets[MSV_MOST_PIECES];
    uint32_t size, alignment;
    uint32_t piece_size;
    msv_manner manner;
    bool is_in_place; /* its first offset will do for its address */
} msv_route;

/* The arguments in one kind of register, in order, for a call that needs no frame. */
enum { MSV_DIRECT_REGISTERS = 4 };
typedef struct {
    uint8_t count;
    uint8_t indices[MSV_DIRECT_REGISTERS];
    bool are_halves[MSV_DIRECT_REGISTERS];
} msv_direct_arguments;

typedef struct msv_plan {
    /* The stubs read these four. */
    uint32_t stack_size, stack_alignment;
    uint8_t x87_results;
    bool has_float_arguments;

    bool has_result;
    bool is_direct; /* each value is a word or half a word, in one of the first few registers */
    bool has_float_result;
    msv_direct_arguments direct_integers, direct_floats;
    uint8_t self_register; /* the method is in the next */
    uint32_t frame_size;
    size_t count;
    const msv_method *detour; /* receiving.c's; it may be read with no lock */
    msv_route result, arguments[];
} msv_plan;
_Static_assert(offsetof(msv_plan, x87_results) == 8 && offsetof(msv_plan, has_float_arguments) == 9, "the stubs agree");

/* What a type asks of the calling convention. */
typedef struct {
    unsigned integers, floats; /* registers, in which it has pieces of equal size */
    unsigned piece_size;
    bool starts_with_float, starts_with_padding;
    bool is_in_memory, is_by_reference; /* for a result, either means that its address is an argument */
    bool is_wide_integer;               /* on x86-64, where compilers differ on one that misses the registers */
    unsigned x87_results;
    unsigned stack_alignment;
} msv_demand;

/* x86_64.c or aarch64.c */
typedef struct {
    unsigned integer_registers;
    unsigned result_address_register;
    bool pairs_registers;  /* a value that is aligned to 16 starts in an even one */
    bool closes_registers; /* once a value has not fitted, no later one of its kind is in a register */
} msv_convention;
extern const msv_convention msv_target_convention;
const char *msv_classify(const msv_selector *selector, int place,
                         msv_demand *demand); /* gives why it cannot, or NULL */
void msv_call_from_frame(msv_frame *frame, msv_code code, const msv_plan *plan);
typedef struct {
    msv_code body, gate; /* they differ only in their addresses, by which gates.c tells whether to pin */
} msv_entry_points;
msv_entry_points msv_entry_points_for(const msv_plan *plan); /* of the stub that calls msv_take_call */

/* types.c. Place 0 is the result. */
static inline msv_type_code msv_type_at(const msv_selector *selector, int place) {
    return (msv_type_code){.code = selector->signature.types[place]};
}
size_t msv_alignment_of(msv_type_code type);

/* plans.c */
msv_plan *msv_make_plan(const msv_selector *selector); /* locked; or gives the one that it has, or NULL */
void msv_put_uncommon(msv_frame *frame, const msv_route *route, const void *value);
void msv_get_uncommon(const msv_frame *frame, const msv_route *route, void *value);
void *msv_refer_to_copy(msv_frame *frame, const msv_route *route); /* gives the room */

static inline void *msv_in_frame(const msv_frame *frame, uint32_t offset) { return (char *)frame + offset; }

static inline void *msv_address_in(const msv_frame *frame, const msv_route *by_reference) {
    void *address;
    memcpy(&address, msv_in_frame(frame, by_reference->offsets[0]), sizeof address);
    return address;
}

static inline uint64_t msv_load_word(const void *value, bool is_half) {
    uint32_t half;
    uint64_t word;
    if (LIKELY(!is_half)) {
        memcpy(&word, value, sizeof word);
        return word;
    }
    memcpy(&half, value, sizeof half);
    return half;
}

/* A whole word is stored, since a stub's load of more than was stored would stall. */
static inline void msv_put(msv_frame *frame, const msv_route *route, const void *value) {
    if (LIKELY(route->manner == MSV_AS_WORD || route->manner == MSV_AS_HALF_WORD)) {
        uint64_t word = msv_load_word(value, route->manner == MSV_AS_HALF_WORD);
        memcpy(msv_in_frame(frame, route->offsets[0]), &word, sizeof word);
    } else {
        msv_put_uncommon(frame, route, value);
    }
}

static inline void msv_get(const msv_frame *frame, const msv_route *route, void *value) {
    if (LIKELY(route->manner == MSV_AS_WORD))
        memcpy(value, msv_in_frame(frame, route->offsets[0]), MSV_WORD_SIZE);
    else if (LIKELY(route->manner == MSV_AS_HALF_WORD))
        memcpy(value, msv_in_frame(frame, route->offsets[0]), MSV_WORD_SIZE / 2);
    else
        msv_get_uncommon(frame, route, value);
}

/* sending.c. Except for the first, these take a message that has been checked, and whose selector has a plan. */
bool msv_check_message(const msv_message *message); /* reports what is wrong with it */
void msv_call(msv_target target, const msv_message *message);
bool msv_deliver(const msv_message *message, const msv_method *after); /* gives whether anyone took it */
void msv_report_unhandled(const msv_message *message, bool is_super);

static inline const msv_method *msv_receive_method_of(const void *receiver) {
    const msv_method *method = msv_fast_method(msv_dispatch_class(receiver), msv_fast_entry_msv_receive);
    return LIKELY(method) ? method : msv_method_for(receiver, msv_reserved.receive, NULL);
}

MSV_CALLS_METHODS static inline bool msv_offer(const msv_method *receive, const msv_message *message) {
    typedef bool receiving(void *self, const msv_method *method, const msv_message *message);
    msv_announce_acquire(&receive->code);
    return ((receiving *)RELAXED(receive->code))(message->receiver, receive, message);
}

/* handlers.c */
unsigned msv_take_call(msv_frame *frame, const msv_method *method); /* gives the plan's x87_results */
msv_method *msv_make_handling(const msv_selector *selector,
                              msv_handler *handler); /* locked; a record for good, or NULL */

#pragma GCC visibility pop

#endif
