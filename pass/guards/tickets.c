/* Tickets: tell the runtime which methods the module's sends test for, and tell lowering.c how to test.
 *     @missive.guarded = { tag, near guard, 2, key, {@msv_declaration_x, content}, {@msv_declaration_y, content} }
 *     @missive.ticket  = { @missive.guarded, content }
 * A method gets a record of its own if it has companions, or if its content is only known at load. The other methods of a
 * selector share one. Nothing here refers to an imported record, and no ticket outlasts the lowering. */
#include "guards.h"

#define TICKET_NAME "missive.ticket"

enum { TICKET_RECORD, TICKET_CONTENT, TICKET_FIELDS };

static LLVMValueRef make_struct(program *p, LLVMValueRef *fields, size_t count) {
    return LLVMConstStructInContext(p->ir.context, fields, count, false);
}

LLVMValueRef add_ticket(program *p) {
    LLVMValueRef blank[] = {[TICKET_RECORD] = LLVMConstNull(p->ir.ptr), [TICKET_CONTENT] = LLVMConstNull(p->ir.i64)};
    LLVMValueRef ticket = add_global(&p->ir, TICKET_NAME, make_struct(p, blank, TICKET_FIELDS), false);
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

static LLVMValueRef make_expected_method(program *p, const method_info *method, LLVMValueRef content) {
    LLVMValueRef fields[] = {method->declaration->record, content,
                             method->names ? method->names : LLVMConstNull(p->ir.ptr)};
    return make_struct(p, fields, LENGTH(fields));
}

static LLVMValueRef add_record(program *p, const guarded_method *guarded, LLVMValueRef content, unsigned near_guard) {
    ir_context *ir = &p->ir;
    value_list fields = {0};
    APPEND(ir->arena, fields, LLVMConstInt(ir->i32, MSV_TAG(MSV_RECORD_GUARD), false));
    APPEND(ir->arena, fields, LLVMConstInt(ir->i16, near_guard, false));
    APPEND(ir->arena, fields, LLVMConstInt(ir->i16, 1 + guarded->companions.count, false));
    APPEND(ir->arena, fields, LLVMConstNull(ir->i64));
    APPEND(ir->arena, fields, make_expected_method(p, guarded->method, content));
    EACH_ITEM (companion, guarded->companions)
        APPEND(ir->arena, fields, make_expected_method(p, *companion, publish_content(p, *companion)));
    return add_global(ir, "missive.guarded", make_struct(p, fields.items, fields.count), false);
}

static void write_selector(guard_stage *stage, const near_choice *choice, value_list *records) {
    program *p = stage->program;
    LLVMValueRef shared = NULL;
    EACH_ITEM (each, facts_of_selector(stage, choice->selector)->guarded) {
        const guarded_method *guarded = *each;
        if (!LLVMGetFirstUse(guarded->ticket))
            continue;
        bool is_merged = guarded->companions.count > 0, can_share = !is_merged && !guarded->method->names;
        LLVMValueRef content = publish_content(p, guarded->method), record = can_share ? shared : NULL;
        if (!record) {
            record = add_record(p, guarded, content, is_merged ? choice->merged : choice->plain);
            APPEND(p->ir.arena, *records, record);
        }
        if (can_share)
            shared = record;
        LLVMValueRef terms[] = {[TICKET_RECORD] = record, [TICKET_CONTENT] = content};
        LLVMSetInitializer(guarded->ticket, make_struct(p, terms, TICKET_FIELDS));
    }
}

void write_tickets(guard_stage *stage) {
    program *p = stage->program;
    value_list records = {0};
    near_choices choices = choose_near_guards(stage);
    EACH_ITEM (choice, choices)
        write_selector(stage, choice, &records);
    if (!records.count)
        return;
    LLVMValueRef list = add_global(&p->ir, "missive.guards", LLVMConstArray(p->ir.ptr, records.items, records.count), false);
    LLVMSetLinkage(list, LLVMInternalLinkage);
    LLVMSetSection(list, MSV_NAME_RECORDS_SECTION);
    bridge_retain(list);
}

static bool is_ticket(LLVMValueRef value) {
    return LLVMIsAGlobalVariable(value) && starts_with(name_of(value), TICKET_NAME);
}

bool read_ticket(program *p, LLVMValueRef ticket, ticket_terms *terms) {
    LLVMValueRef record = is_ticket(ticket) ? bridge_read_initializer(ticket, 0, p->ir.ptr) : NULL;
    size_t names_offset = sizeof(msv_guard_record) + offsetof(msv_expected_method, names);
    LLVMValueRef names = bridge_read_initializer(record, names_offset, p->ir.ptr);
    if (!names)
        return false;
    *terms = (ticket_terms){
        .record = record,
        .content = LLVMIsNull(names) ? bridge_read_initializer(ticket, sizeof(void *), p->ir.i64) : NULL,
        .near_guard = number_at(record, offsetof(msv_guard_record, near_guard), p->ir.i16),
        .is_merged = number_at(record, offsetof(msv_guard_record, count), p->ir.i16) > 1};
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
