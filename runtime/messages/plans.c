/* Plans: giving each of a selector's values its place in a frame, and moving values there and back.
 * A plan is made when it is first needed, and lives as long as its selector. */
#include "messages.h"

enum { FLOAT_REGISTERS = 8, HIDDEN_ARGUMENTS = 2, LEAST_STACK_ALIGNMENT = 16 };

/* The registers of the arguments, or of the result, and how many of them have been taken. */
typedef struct {
    uint32_t integer_offset, float_offset;
    unsigned integers, floats;
} bank;

static uint32_t round_up(uint32_t size, uint32_t alignment) { return (size + alignment - 1) & -alignment; }

static uint32_t take_integer(bank *from) { return from->integer_offset + MSV_WORD_SIZE * from->integers++; }
static uint32_t take_float(bank *from) { return from->float_offset + MSV_VECTOR_SIZE * from->floats++; }

static void take_registers(bank *from, msv_demand demand, msv_route *route) {
    route->manner = MSV_AS_PIECES;
    route->piece_size = demand.piece_size;
    for (size_t piece = 0; piece < MSV_MOST_PIECES; piece++)
        route->offsets[piece] = offsetof(msv_frame, nowhere);
    uint32_t *next = route->offsets + demand.starts_with_padding;
    if (demand.starts_with_float) {
        *next++ = take_float(from);
        demand.floats--;
    }
    for (unsigned i = 0; i < demand.integers; i++)
        *next++ = take_integer(from);
    for (unsigned i = 0; i < demand.floats; i++)
        *next++ = take_float(from);
}

static void take_stack(msv_plan *plan, msv_demand demand, msv_route *route) {
    uint32_t alignment = demand.stack_alignment > MSV_WORD_SIZE ? demand.stack_alignment : MSV_WORD_SIZE;
    uint32_t start = round_up(plan->stack_size, alignment);
    plan->stack_size = start + round_up(route->size, MSV_WORD_SIZE);
    if (alignment > plan->stack_alignment)
        plan->stack_alignment = alignment;
    route->offsets[0] = offsetof(msv_frame, stack) + start;
    route->piece_size = route->size;
    bool is_realigned = route->alignment > alignment && route->size <= MSV_LARGEST_PROBED;
    route->manner = is_realigned ? MSV_AS_PIECES : MSV_AS_BLOCK;
}

static bool finds_registers(bank *from, msv_demand demand) {
    const msv_convention *convention = &msv_target_convention;
    if (convention->pairs_registers && demand.integers == 2 && demand.stack_alignment > MSV_WORD_SIZE)
        from->integers = round_up(from->integers, 2);
    bool integers_fit = from->integers + demand.integers <= convention->integer_registers;
    bool floats_fit = from->floats + demand.floats <= FLOAT_REGISTERS;
    if (convention->closes_registers && !integers_fit)
        from->integers = convention->integer_registers;
    if (convention->closes_registers && !floats_fit)
        from->floats = FLOAT_REGISTERS;
    return integers_fit && floats_fit && !demand.is_in_memory;
}

static void place_argument(msv_plan *plan, bank *from, msv_demand demand, msv_route *route) {
    if (demand.is_by_reference) {
        msv_route address = {.size = MSV_WORD_SIZE};
        place_argument(plan, from, (msv_demand){.integers = 1}, &address);
        route->offsets[0] = address.offsets[0];
        route->manner = MSV_AS_REFERENCE;
    } else if (finds_registers(from, demand)) {
        take_registers(from, demand, route);
    } else {
        take_stack(plan, demand, route);
    }
}

static void place_result(msv_plan *plan, msv_demand demand) {
    bank from = {offsetof(msv_frame, result_integers), offsetof(msv_frame, result_floats), 0, 0};
    plan->x87_results = demand.x87_results;
    if (demand.x87_results) {
        take_registers(&from, (msv_demand){.floats = demand.x87_results, .piece_size = MSV_VECTOR_SIZE}, &plan->result);
    } else if (demand.is_in_memory || demand.is_by_reference) {
        size_t address_register = msv_target_convention.result_address_register;
        plan->result.offsets[0] = offsetof(msv_frame, integers) + address_register * MSV_WORD_SIZE;
        plan->result.manner = MSV_AS_REFERENCE;
        plan->self_register = address_register == 0;
    } else {
        take_registers(&from, demand, &plan->result);
    }
}

/* For a value that is all in one register or stack slot. */
static msv_manner quickest_manner(const msv_route *route, unsigned kind) {
    if (route->size == MSV_WORD_SIZE)
        return MSV_AS_WORD;
    if (route->size == MSV_WORD_SIZE / 2)
        return MSV_AS_HALF_WORD;
    if (kind == MSV_KIND_NARROW_SIGNED)
        return MSV_AS_NARROW_SIGNED;
    return kind == MSV_KIND_BOOL || kind == MSV_KIND_INTEGER ? MSV_AS_NARROW_UNSIGNED : route->manner;
}

static void finish_route(msv_plan *plan, msv_route *route, msv_type_code type) {
    if (route->manner == MSV_AS_REFERENCE) {
        route->offsets[1] = plan->frame_size;
        plan->frame_size += route->size + route->alignment;
        return;
    }
    if (route->size <= MSV_WORD_SIZE && route->size <= route->piece_size)
        route->manner = quickest_manner(route, type.parts.kind);
    route->is_in_place = route->manner != MSV_AS_PIECES;
}

static bool is_whole_or_half(const msv_route *route) {
    return route->manner == MSV_AS_WORD || route->manner == MSV_AS_HALF_WORD;
}

static bool add_direct_argument(msv_plan *plan, size_t index) {
    const msv_route *route = &plan->arguments[index];
    uint32_t offset = route->offsets[0];
    msv_direct_arguments *list = offset < offsetof(msv_frame, integers) ? &plan->direct_floats : &plan->direct_integers;
    if (!is_whole_or_half(route) || offset >= offsetof(msv_frame, nowhere) || list->count == MSV_DIRECT_REGISTERS)
        return false;
    list->indices[list->count] = index;
    list->are_halves[list->count++] = route->manner == MSV_AS_HALF_WORD;
    return true;
}

/* A bool is a common result, and is only cut short. */
static void try_to_make_direct(msv_plan *plan) {
    bool is_direct = !plan->has_result || is_whole_or_half(&plan->result) || plan->result.size == 1;
    for (size_t i = 0; i < plan->count; i++)
        is_direct &= add_direct_argument(plan, i);
    plan->is_direct = is_direct;
    plan->has_float_result = plan->result.offsets[0] == offsetof(msv_frame, result_floats);
}

/* A declaration with no probe says too little of these. */
static bool lacks_probe(msv_type_code type, msv_passing passing) {
    bool is_opaque = type.parts.kind == MSV_KIND_AGGREGATE || type.parts.kind == MSV_KIND_OTHER;
    return is_opaque && !passing.is_known && type.parts.size > 0 && type.parts.size <= MSV_LARGEST_PROBED;
}

/* Some versions of clang use a last register for half of one, or waste it, or do not align it on the stack. */
static bool is_disputed(const msv_plan *plan, const bank *from, msv_demand demand) {
    unsigned left = msv_target_convention.integer_registers - from->integers;
    return demand.is_wide_integer && (left == 1 || (left == 0 && plan->stack_size % LEAST_STACK_ALIGNMENT));
}

static const char *classify(const msv_selector *selector, int place, msv_demand *demand) {
    msv_type_code type = msv_type_at(selector, place);
    if (lacks_probe(type, selector->signature.passing[place]))
        return "was declared with no way to see its registers";
    if (type.parts.kind == MSV_KIND_OTHER && type.parts.size < sizeof(int))
        return "may need its sign extended";
    return msv_classify(selector, place, demand);
}

static bool fill_plan(msv_plan *plan, const msv_selector *selector) {
    bank from = {offsetof(msv_frame, integers), offsetof(msv_frame, floats), 0, 0};
    for (int place = 0; place <= (int)plan->count; place++) {
        msv_demand demand;
        const char *doubt = classify(selector, place, &demand);
        if (!doubt && is_disputed(plan, &from, demand))
            doubt = "is a 128-bit integer at a place where compilers disagree";
        if (doubt && place == 0)
            return msv_refuse("%s (%s) cannot be a message: its result %s", selector->name, selector->spelling, doubt);
        if (doubt)
            return msv_refuse("%s (%s) cannot be a message: its argument %d %s", selector->name, selector->spelling,
                              place - 1, doubt);
        msv_type_code type = msv_type_at(selector, place);
        msv_route *route = place == 0 ? &plan->result : &plan->arguments[place - 1];
        *route = (msv_route){.size = type.parts.size, .alignment = msv_alignment_of(type)};
        if (place == 0) {
            place_result(plan, demand);
            from.integers = plan->self_register + HIDDEN_ARGUMENTS;
        } else {
            place_argument(plan, &from, demand, route);
        }
    }
    plan->has_float_arguments = from.floats > 0;
    msv_type_code result = msv_type_at(selector, 0);
    plan->has_result = result.parts.kind != MSV_KIND_VOID;
    plan->stack_size = round_up(plan->stack_size, LEAST_STACK_ALIGNMENT);
    plan->frame_size = sizeof(msv_frame) + plan->stack_size;
    finish_route(plan, &plan->result, result);
    for (size_t i = 0; i < plan->count; i++)
        finish_route(plan, &plan->arguments[i], msv_type_at(selector, (int)i + 1));
    try_to_make_direct(plan);
    return true;
}

msv_plan *msv_make_plan(const msv_selector *selector) {
    if (selector->plan)
        return selector->plan;
    size_t count = msv_argument_count(selector);
    msv_plan *plan = msv_malloc(sizeof *plan + count * sizeof(msv_route));
    if (!plan) {
        msv_refuse_memory();
        return NULL;
    }
    *plan = (msv_plan){.stack_alignment = LEAST_STACK_ALIGNMENT, .count = count};
    if (!fill_plan(plan, selector)) {
        msv_free(plan);
        return NULL;
    }
    PUBLISH(((msv_selector *)selector)->plan, plan);
    return plan;
}

/* ---- Moving values ---- */

void *msv_refer_to_copy(msv_frame *frame, const msv_route *route) {
    char *room = msv_in_frame(frame, route->offsets[1]);
    room += -(uintptr_t)room & (route->alignment - 1);
    memcpy(msv_in_frame(frame, route->offsets[0]), &room, sizeof room);
    return room;
}

/* Most pieces have a size that needs no call. */
static inline void copy_piece(void *to, const void *from, size_t left, size_t piece_size) {
    size_t size = left < piece_size ? left : piece_size;
    if (LIKELY(size == MSV_WORD_SIZE))
        memcpy(to, from, MSV_WORD_SIZE);
    else
        memcpy(to, from, size);
}

static int64_t extended(const msv_route *route, const void *value) {
    const unsigned char *bytes = value;
    unsigned bits = route->size == 1 ? bytes[0] : bytes[0] | bytes[1] << 8;
    unsigned sign = route->manner == MSV_AS_NARROW_SIGNED ? 1U << (8 * route->size - 1) : 0;
    return (int64_t)(bits ^ sign) - sign;
}

void msv_put_uncommon(msv_frame *frame, const msv_route *route, const void *value) {
    if (route->manner == MSV_AS_NARROW_SIGNED || route->manner == MSV_AS_NARROW_UNSIGNED) {
        int64_t word = extended(route, value);
        memcpy(msv_in_frame(frame, route->offsets[0]), &word, sizeof word);
    } else if (route->manner == MSV_AS_REFERENCE) {
        memcpy(msv_refer_to_copy(frame, route), value, route->size);
    } else {
        const uint32_t *offset = route->offsets;
        for (size_t done = 0; done < route->size; done += route->piece_size)
            copy_piece(msv_in_frame(frame, *offset++), (const char *)value + done, route->size - done,
                       route->piece_size);
    }
}

void msv_get_uncommon(const msv_frame *frame, const msv_route *route, void *value) {
    if (route->manner == MSV_AS_REFERENCE) {
        memcpy(value, msv_address_in(frame, route), route->size);
        return;
    }
    const uint32_t *offset = route->offsets;
    for (size_t done = 0; done < route->size; done += route->piece_size)
        copy_piece((char *)value + done, msv_in_frame(frame, *offset++), route->size - done, route->piece_size);
}
