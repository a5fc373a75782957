/* Tickets: tell the runtime which methods the module's sends test for, and tell lowering.c how to test.
 *     @missive.guarded = { tag, merged, near guard, 2, key, {@msv_declaration_x, content}, {@msv_declaration_y, content}, number }
 *     @missive.ticket  = { @missive.guarded, the method's place in it, whether it may change }
 * A method with companions has a merged record of its own. A selector's other methods share a plain one.
 * Nothing here refers to an imported record, and no ticket outlasts the lowering. */
#include "guards.h"
#include "relays/relays.h"

#define TICKET_NAME "missive.ticket"

typedef struct {
    const msv_guard_record *record;
    uint32_t place, may_change;
} ticket_layout;

static LLVMValueRef make_struct(program *p, LLVMValueRef *fields, size_t count) {
    return LLVMConstStructInContext(p->ir.context, fields, count, false);
}

static LLVMValueRef make_terms(program *p, LLVMValueRef record, size_t place, bool may_change) {
    LLVMValueRef fields[] = {record, LLVMConstInt(p->ir.i32, place, false), LLVMConstInt(p->ir.i32, may_change, false)};
    return make_struct(p, fields, LENGTH(fields));
}

LLVMValueRef add_ticket(program *p) {
    LLVMValueRef ticket = add_global(&p->ir, TICKET_NAME, make_terms(p, LLVMConstNull(p->ir.ptr), 0, false), false);
    LLVMSetExternallyInitialized(ticket, true); /* so LLVM leaves it whole */
    return ticket;
}

/* A body with no hash is known by its record's address, which the record is now told. */
static LLVMValueRef publish_content(program *p, const method_info *method) {
    if (method->hash)
        return LLVMConstInt(p->ir.i64, method->hash, false);
    LLVMValueRef address = LLVMConstPtrToInt(method->record, p->ir.i64);
    write_record(p, method->record, offsetof(msv_method, content), address);
    write_record(p, method->record, offsetof(msv_method_record, declaration), method->declaration->record);
    return address;
}

static LLVMValueRef make_expected_method(program *p, const method_info *method, bool names_selector) {
    LLVMValueRef null = LLVMConstNull(p->ir.ptr);
    LLVMValueRef fields[] = {names_selector ? method->declaration->record : null, publish_content(p, method),
                             method->names ? method->names : null};
    return make_struct(p, fields, LENGTH(fields));
}

static LLVMValueRef add_record(program *p, const method_list *methods, bool is_merged, unsigned near_guard) {
    ir_context *ir = &p->ir;
    value_list fields = {0};
    APPEND(ir->arena, fields, LLVMConstInt(ir->i32, MSV_TAG(MSV_RECORD_GUARD), false));
    APPEND(ir->arena, fields, LLVMConstInt(ir->i8, is_merged, false));
    APPEND(ir->arena, fields, LLVMConstInt(ir->i8, near_guard, false));
    APPEND(ir->arena, fields, LLVMConstInt(ir->i16, methods->count, false));
    APPEND(ir->arena, fields, LLVMConstNull(ir->i64));
    for (size_t i = 0; i < methods->count; i++)
        APPEND(ir->arena, fields, make_expected_method(p, methods->items[i], is_merged || i == 0));
    for (size_t i = 0; i < (is_merged ? 1 : methods->count); i++)
        APPEND(ir->arena, fields, LLVMConstInt(ir->i16, MSV_NO_GUARD_NUMBER, false));
    return add_global(ir, "missive.guarded", make_struct(p, fields.items, fields.count), false);
}

static void write_ticket(program *p, const guarded_method *guarded, LLVMValueRef record, size_t place) {
    LLVMSetInitializer(guarded->ticket, make_terms(p, record, place, guarded->method->may_change));
}

static LLVMValueRef add_merged_record(program *p, const guarded_method *guarded, unsigned near_guard) {
    method_list methods = {0};
    APPEND(p->ir.arena, methods, guarded->method);
    EACH_ITEM (companion, guarded->companions)
        APPEND(p->ir.arena, methods, *companion);
    LLVMValueRef record = add_record(p, &methods, true, near_guard);
    write_ticket(p, guarded, record, 0);
    return record;
}

static void write_selector(guard_stage *stage, const near_choice *choice, value_list *records) {
    program *p = stage->program;
    method_list plain = {0};
    EACH_ITEM (guarded, facts_of_selector(stage, choice->selector)->guarded) {
        if (!LLVMGetFirstUse((*guarded)->ticket))
            continue;
        if ((*guarded)->companions.count)
            APPEND(p->ir.arena, *records, add_merged_record(p, *guarded, choice->merged));
        else
            APPEND(p->ir.arena, plain, (*guarded)->method);
    }
    if (!plain.count)
        return;
    LLVMValueRef record = add_record(p, &plain, false, choice->plain);
    APPEND(p->ir.arena, *records, record);
    for (size_t i = 0; i < plain.count; i++)
        write_ticket(p, mark_guarded(stage, plain.items[i]), record, i);
}

void write_tickets(guard_stage *stage) {
    program *p = stage->program;
    value_list records = {0};
    near_choices choices = choose_near_guards(stage);
    EACH_ITEM (choice, choices)
        write_selector(stage, choice, &records);
    register_records(p, records, "missive.guards");
}

static bool is_ticket(LLVMValueRef value) {
    return LLVMIsAGlobalVariable(value) && starts_with(name_of(value), TICKET_NAME);
}

bool read_ticket(program *p, LLVMValueRef ticket, ticket_terms *terms) {
    if (!is_ticket(ticket))
        return false;
    LLVMValueRef record = bridge_read_initializer(ticket, offsetof(ticket_layout, record), p->ir.ptr);
    size_t place = number_at(ticket, offsetof(ticket_layout, place), p->ir.i32);
    size_t expected = sizeof(msv_guard_record) + place * sizeof(msv_expected_method);
    LLVMValueRef names = bridge_read_initializer(record, expected + offsetof(msv_expected_method, names), p->ir.ptr);
    if (!names)
        return false;
    size_t count = number_at(record, offsetof(msv_guard_record, count), p->ir.i16);
    size_t numbers = sizeof(msv_guard_record) + count * sizeof(msv_expected_method);
    *terms = (ticket_terms){.record = record,
                            .number_offset = numbers + place * sizeof(msv_guard_number),
                            .content_offset = expected + offsetof(msv_expected_method, content),
                            .near_guard = number_at(record, offsetof(msv_guard_record, near_guard), p->ir.i8),
                            .is_merged = number_at(record, offsetof(msv_guard_record, is_merged), p->ir.i8),
                            .may_change = number_at(ticket, offsetof(ticket_layout, may_change), p->ir.i32)};
    if (LLVMIsNull(names))
        terms->content = bridge_read_initializer(record, terms->content_offset, p->ir.i64);
    return terms->near_guard <= MSV_NEAR_GUARDS;
}

/* Where LLVM has not folded a comparison away, any distinct numbers will do. */
void remove_tickets(program *p) {
    value_list tickets = {0};
    EACH_GLOBAL (global, p->ir.module)
        if (is_ticket(global))
            APPEND(p->ir.arena, tickets, global);
    for (size_t i = 0; i < tickets.count; i++) {
        LLVMReplaceAllUsesWith(tickets.items[i], LLVMConstIntToPtr(LLVMConstInt(p->ir.i64, i + 1, false), p->ir.ptr));
        LLVMDeleteGlobal(tickets.items[i]);
    }
}
