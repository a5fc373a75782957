/* The AAPCS64 calling convention. */
#include "messages.h"

#ifdef __aarch64__

const msv_convention msv_target_convention = {
    .integer_registers = 8, .result_address_register = 8, .pairs_registers = true, .closes_registers = true};

static unsigned floats_in(msv_type_code type) {
    if (type.parts.kind == MSV_KIND_COMPLEX)
        return 2;
    return type.parts.kind == MSV_KIND_FLOAT || type.parts.kind == MSV_KIND_LONG_DOUBLE;
}

const char *msv_classify(const msv_selector *selector, int place, msv_demand *demand) {
    msv_type_code type = msv_type_at(selector, place);
    msv_passing passing = selector->signature.passing[place];
    unsigned size = type.parts.size, floats = passing.is_known ? passing.floats : floats_in(type);
    bool is_aligned =
        passing.is_known ? 1 << passing.log_stack_alignment > MSV_WORD_SIZE : msv_alignment_of(type) > MSV_WORD_SIZE;
    *demand = (msv_demand){.piece_size = MSV_WORD_SIZE, .stack_alignment = MSV_WORD_SIZE << is_aligned};
    if (floats) {
        demand->floats = floats;
        demand->piece_size = size / floats;
    } else if (size > 2 * MSV_WORD_SIZE) {
        demand->is_by_reference = true;
    } else {
        demand->integers = (size + MSV_WORD_SIZE - 1) / MSV_WORD_SIZE;
    }
    return NULL;
}

/* The stack is copied from its top down, so that no guard page is skipped. */
__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".globl msv_call_from_frame\n"
        ".hidden msv_call_from_frame\n"
        ".type msv_call_from_frame, %function\n"
        "msv_call_from_frame:\n"
        "    .cfi_startproc\n"
        "    hint 34\n" /* bti c */
        "    stp x29, x30, [sp, -32]!\n"
        "    .cfi_def_cfa_offset 32\n"
        "    .cfi_offset x29, -32\n"
        "    .cfi_offset x30, -24\n"
        "    mov x29, sp\n"
        "    .cfi_def_cfa_register x29\n"
        "    str x0, [x29, 16]\n"
        "    mov x16, x1\n"
        "    ldr w9, [x2]\n"
        "    cbz w9, .Lmsv_load_floats\n"
        "    add x10, x0, x9\n"
        "    add x10, x10, 304\n"
        ".Lmsv_copy_pair:\n"
        "    ldp x11, x12, [x10, -16]!\n"
        "    stp x11, x12, [sp, -16]!\n"
        "    subs x9, x9, 16\n"
        "    b.ne .Lmsv_copy_pair\n"
        ".Lmsv_load_floats:\n"
        "    ldrb w9, [x2, 9]\n"
        "    cbz w9, .Lmsv_load_integers\n"
        "    ldp q0, q1, [x0]\n"
        "    ldp q2, q3, [x0, 32]\n"
        "    ldp q4, q5, [x0, 64]\n"
        "    ldp q6, q7, [x0, 96]\n"
        ".Lmsv_load_integers:\n"
        "    ldr x8, [x0, 256]\n"
        "    ldp x6, x7, [x0, 240]\n"
        "    ldp x4, x5, [x0, 224]\n"
        "    ldp x2, x3, [x0, 208]\n"
        "    ldp x0, x1, [x0, 192]\n"
        "    blr x16\n"
        "    ldr x9, [x29, 16]\n"
        "    stp x0, x1, [x9, 272]\n"
        "    stp q0, q1, [x9, 128]\n"
        "    stp q2, q3, [x9, 160]\n"
        "    mov sp, x29\n"
        "    ldp x29, x30, [sp], 32\n"
        "    .cfi_def_cfa sp, 0\n"
        "    .cfi_restore x29\n"
        "    .cfi_restore x30\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size msv_call_from_frame, . - msv_call_from_frame\n"
        ".popsection");

__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".irp name, msv_gate_to_handler, msv_entry_to_handler\n"
        ".globl \\name\n"
        ".hidden \\name\n"
        ".type \\name, %function\n"
        ".endr\n"
        "msv_gate_to_handler:\n"
        "    .cfi_startproc\n"
        "    hint 34\n"
        "msv_entry_to_handler:\n"
        "    hint 34\n"
        "    stp x29, x30, [sp, -16]!\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset x29, -16\n"
        "    .cfi_offset x30, -8\n"
        "    mov x29, sp\n"
        "    .cfi_def_cfa_register x29\n"
        "    sub sp, sp, 288\n"
        "    stp q0, q1, [sp]\n"
        "    stp q2, q3, [sp, 32]\n"
        "    stp q4, q5, [sp, 64]\n"
        "    stp q6, q7, [sp, 96]\n"
        "    stp x0, x1, [sp, 192]\n"
        "    stp x2, x3, [sp, 208]\n"
        "    stp x4, x5, [sp, 224]\n"
        "    stp x6, x7, [sp, 240]\n"
        "    str x8, [sp, 256]\n"
        "    mov x0, sp\n"
        "    bl msv_take_call\n"
        "    ldp x0, x1, [sp, 272]\n"
        "    ldp q0, q1, [sp, 128]\n"
        "    ldp q2, q3, [sp, 160]\n"
        "    mov sp, x29\n"
        "    ldp x29, x30, [sp], 16\n"
        "    .cfi_def_cfa sp, 0\n"
        "    .cfi_restore x29\n"
        "    .cfi_restore x30\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size msv_entry_to_handler, . - msv_entry_to_handler\n"
        ".popsection");

#pragma GCC visibility push(hidden)
void msv_gate_to_handler(void), msv_entry_to_handler(void);
#pragma GCC visibility pop

msv_entry_points msv_entry_points_for(const msv_plan *plan) {
    (void)plan;
    return (msv_entry_points){msv_entry_to_handler, msv_gate_to_handler};
}

#endif
