/* The System V calling convention for x86-64. */
#include "messages.h"

#ifdef __x86_64__

const msv_convention msv_target_convention = {.integer_registers = 6, .result_address_register = 0};

/* One SSE register takes all of a 16-byte vector, or of a struct whose second half is padding. */
static msv_demand probed_demand(msv_passing passing) {
    bool is_whole = passing.floats == 1 && !passing.integers && passing.start == MSV_STARTS_IN_FLOAT;
    return (msv_demand){.integers = passing.integers,
                        .floats = passing.floats,
                        .piece_size = is_whole ? MSV_VECTOR_SIZE : MSV_WORD_SIZE,
                        .starts_with_float = passing.start == MSV_STARTS_IN_FLOAT,
                        .starts_with_padding = passing.start == MSV_STARTS_NOWHERE,
                        .is_in_memory = passing.start == MSV_STARTS_IN_MEMORY,
                        .stack_alignment = 1U << passing.log_stack_alignment};
}

static msv_demand plain_demand(msv_type_code type) {
    unsigned size = type.parts.size, words = (size + MSV_WORD_SIZE - 1) / MSV_WORD_SIZE;
    msv_demand demand = {.piece_size = MSV_WORD_SIZE, .stack_alignment = msv_alignment_of(type)};
    switch (type.parts.kind) {
    case MSV_KIND_AGGREGATE:
        demand.is_in_memory = size > 0;
        break;
    case MSV_KIND_FLOAT:
        demand.floats = 1;
        demand.piece_size = MSV_VECTOR_SIZE;
        break;
    case MSV_KIND_LONG_DOUBLE:
    case MSV_KIND_COMPLEX:
        demand.is_in_memory = demand.stack_alignment == sizeof(long double);
        demand.x87_results = demand.is_in_memory ? size / sizeof(long double) : 0;
        demand.floats = demand.is_in_memory ? 0 : words;
        break;
    default:
        demand.integers = words;
    }
    return demand;
}

static bool result_is_spelt_with(const msv_selector *selector, const char *words) {
    return memmem(selector->spelling, strcspn(selector->spelling, ","), words, strlen(words)) != NULL;
}

static const char *doubt_about(const msv_selector *selector, int place) {
    msv_type_code type = msv_type_at(selector, place);
    msv_passing passing = selector->signature.passing[place];
    size_t size = type.parts.size;
    if (type.parts.kind == MSV_KIND_OTHER && size > MSV_VECTOR_SIZE)
        return "is wider than 16 bytes, so its registers depend on compiler options";
    bool is_widest_complex = type.parts.kind == MSV_KIND_COMPLEX && size == 2 * sizeof(long double);
    if (place == 0 && is_widest_complex && !result_is_spelt_with(selector, "long double"))
        return "is not spelt as a complex long double, and may be a complex __float128";
    if (type.parts.kind != MSV_KIND_AGGREGATE || passing.start != MSV_STARTS_IN_MEMORY)
        return NULL;
    if (size > MSV_VECTOR_SIZE && size <= MSV_LARGEST_PROBED && size == 1U << passing.log_stack_alignment &&
        selector->nuances.has_wide_vectors)
        return "may be in an AVX register";
    return place == 0 && size == sizeof(long double) ? "may be a long double in a struct, or may be returned in memory"
                                                     : NULL;
}

const char *msv_classify(const msv_selector *selector, int place, msv_demand *demand) {
    msv_type_code type = msv_type_at(selector, place);
    msv_passing passing = selector->signature.passing[place];
    *demand = passing.is_known ? probed_demand(passing) : plain_demand(type);
    demand->is_wide_integer =
        demand->integers == 2 && (type.parts.kind == MSV_KIND_INTEGER || type.parts.kind == MSV_KIND_OTHER);
    return doubt_about(selector, place);
}

/* The stack is copied from its top down, so that no guard page is skipped. A vector is loaded as it was stored, in halves. */
__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".globl msv_call_from_frame\n"
        ".hidden msv_call_from_frame\n"
        ".type msv_call_from_frame, @function\n"
        "msv_call_from_frame:\n"
        "    .cfi_startproc\n"
        "    push %rbp\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    push %rdi\n"
        "    push %rdx\n"
        "    mov %rsi, %r11\n"
        "    cmpl $0, (%rdx)\n"
        "    jne .Lmsv_copy_stack\n"
        ".Lmsv_load_floats:\n"
        "    cmpb $0, 9(%rdx)\n"
        "    je .Lmsv_load_integers\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movq 16*\\n(%rdi), %xmm\\n\n"
        "    movhps 16*\\n+8(%rdi), %xmm\\n\n"
        "    .endr\n"
        ".Lmsv_load_integers:\n"
        "    mov 232(%rdi), %r9\n"
        "    mov 224(%rdi), %r8\n"
        "    mov 216(%rdi), %rcx\n"
        "    mov 208(%rdi), %rdx\n"
        "    mov 200(%rdi), %rsi\n"
        "    mov 192(%rdi), %rdi\n"
        "    call *%r11\n"
        "    mov -8(%rbp), %rdi\n"
        "    mov -16(%rbp), %rsi\n"
        "    mov %rax, 272(%rdi)\n"
        "    mov %rdx, 280(%rdi)\n"
        "    movaps %xmm0, 128(%rdi)\n"
        "    movaps %xmm1, 144(%rdi)\n"
        "    cmpb $1, 8(%rsi)\n"
        "    jae .Lmsv_pop_x87\n"
        ".Lmsv_called:\n"
        "    .cfi_remember_state\n"
        "    leave\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_restore_state\n"
        ".Lmsv_pop_x87:\n"
        "    fstpt 128(%rdi)\n"
        "    je .Lmsv_called\n"
        "    fstpt 144(%rdi)\n"
        "    jmp .Lmsv_called\n"
        ".Lmsv_copy_stack:\n"
        "    mov (%rdx), %ecx\n"
        "    mov 4(%rdx), %eax\n"
        "    neg %rax\n"
        "    sub %rcx, %rsp\n"
        "    and %rax, %rsp\n"
        ".Lmsv_copy_word:\n"
        "    mov 296(%rdi,%rcx), %rax\n"
        "    mov %rax, -8(%rsp,%rcx)\n"
        "    sub $8, %rcx\n"
        "    jnz .Lmsv_copy_word\n"
        "    jmp .Lmsv_load_floats\n"
        "    .cfi_endproc\n"
        ".size msv_call_from_frame, . - msv_call_from_frame\n"
        ".popsection");

/* The address of a result moves the method from the second register to the third. */
__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".irp name, msv_shifted_gate, msv_shifted_entry, msv_gate_to_handler, msv_entry_to_handler\n"
        ".globl \\name\n"
        ".hidden \\name\n"
        ".type \\name, @function\n"
        ".endr\n"
        "msv_shifted_gate:\n"
        "    .cfi_startproc\n"
        "    endbr64\n"
        "msv_shifted_entry:\n"
        "    endbr64\n"
        "    mov %rdx, %r11\n"
        "    jmp .Lmsv_spill\n"
        "msv_gate_to_handler:\n"
        "    endbr64\n"
        "msv_entry_to_handler:\n"
        "    endbr64\n"
        "    mov %rsi, %r11\n"
        ".Lmsv_spill:\n"
        "    push %rbp\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    sub $288, %rsp\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movaps %xmm\\n, 16*\\n(%rsp)\n"
        "    .endr\n"
        "    mov %rdi, 192(%rsp)\n"
        "    mov %rsi, 200(%rsp)\n"
        "    mov %rdx, 208(%rsp)\n"
        "    mov %rcx, 216(%rsp)\n"
        "    mov %r8, 224(%rsp)\n"
        "    mov %r9, 232(%rsp)\n"
        "    mov %rsp, %rdi\n"
        "    mov %r11, %rsi\n"
        "    call msv_take_call\n"
        "    cmp $1, %eax\n"
        "    mov 272(%rsp), %rax\n"
        "    mov 280(%rsp), %rdx\n"
        "    movq 128(%rsp), %xmm0\n"
        "    movhps 136(%rsp), %xmm0\n"
        "    movq 144(%rsp), %xmm1\n"
        "    jae .Lmsv_push_x87\n"
        ".Lmsv_taken:\n"
        "    .cfi_remember_state\n"
        "    leave\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_restore_state\n"
        ".Lmsv_push_x87:\n"
        "    je .Lmsv_push_real\n"
        "    fldt 144(%rsp)\n"
        ".Lmsv_push_real:\n"
        "    fldt 128(%rsp)\n"
        "    jmp .Lmsv_taken\n"
        "    .cfi_endproc\n"
        ".size msv_entry_to_handler, . - msv_entry_to_handler\n"
        ".popsection");

#pragma GCC visibility push(hidden)
void msv_shifted_gate(void), msv_shifted_entry(void), msv_gate_to_handler(void), msv_entry_to_handler(void);
#pragma GCC visibility pop

msv_entry_points msv_entry_points_for(const msv_plan *plan) {
    return plan->self_register ? (msv_entry_points){msv_shifted_entry, msv_shifted_gate}
                               : (msv_entry_points){msv_entry_to_handler, msv_gate_to_handler};
}

#endif
