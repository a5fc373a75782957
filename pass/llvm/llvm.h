/* Small conveniences over llvm-c. bridge.h and transfer.h, which C++ reads too, add what llvm-c lacks. */
#ifndef MISSIVE_PASS_LLVM_H
#define MISSIVE_PASS_LLVM_H

#include "bridge.h"
#include "transfer.h"
#include <string.h>

typedef struct {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    bridge_arena *arena;
    LLVMTypeRef ptr, i1, i8, i16, i32, i64;
} ir_context;

#define EACH_GLOBAL(each, module) \
    for (LLVMValueRef each = LLVMGetFirstGlobal(module); each; each = LLVMGetNextGlobal(each))
#define EACH_FUNCTION(each, module) \
    for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each))
#define EACH_BLOCK(each, function) \
    for (LLVMBasicBlockRef each = LLVMGetFirstBasicBlock(function); each; each = LLVMGetNextBasicBlock(each))
#define EACH_INSTRUCTION(each, block) \
    for (LLVMValueRef each = LLVMGetFirstInstruction(block); each; each = LLVMGetNextInstruction(each))
#define EACH_USE(each, value) for (LLVMUseRef each = LLVMGetFirstUse(value); each; each = LLVMGetNextUse(each))

/* Growable lists in an arena. A zeroed one is empty. EACH_ITEM's variable points at the item. */
#define LIST(Item)    \
    struct {          \
        Item *items;  \
        size_t count; \
    }
#define APPEND(arena, list, item)                                                       \
    ((list).items = with_room(arena, (list).items, (list).count, sizeof *(list).items), \
     (list).items[(list).count++] = (item))
#define EACH_ITEM(each, list)                                                                            \
    for (__typeof__(&*(list).items) each = (list).items, each##_end = each ? each + (list).count : NULL; \
         each != each##_end; each++)
#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define NEW(arena, Type) ((Type *)bridge_allocate(arena, sizeof(Type)))
void *with_room(bridge_arena *arena, void *items, size_t count, size_t item_size);

size_t tally(bridge_map *counts, const void *key); /* adds one to its count, and gives that */
size_t tally_of(const bridge_map *counts, const void *key);
bool is_first_visit(bridge_map *visits, const void *key);

typedef LIST(LLVMValueRef) value_list;
typedef LIST(LLVMBasicBlockRef) block_list;
typedef LIST(LLVMAttributeRef) attribute_list;
value_list calls_of(ir_context *, LLVMValueRef function);
value_list optimised_functions(ir_context *, const value_list *instructions); /* each once, unless it is optnone */
block_list reverse_postorder(bridge_arena *, LLVMValueRef function);
bridge_map *find_loop_headers(bridge_arena *, const block_list *reverse_postorder); /* each maps to itself */
value_list calls_in_order(ir_context *, LLVMValueRef function, const char *callee); /* in reverse postorder */

const char *name_of(LLVMValueRef value);
bool starts_with(const char *text, const char *prefix);
const char *format_text(bridge_arena *, const char *format, ...) __attribute__((format(printf, 2, 3)));
const void *intern_text(ir_context *, const char *text, size_t length); /* equal texts give equal keys */
uint32_t hash_text(const char *text);                                   /* the same in every build */
LLVMValueRef function_of(LLVMValueRef instruction);
bool is_call(LLVMValueRef value); /* or invoke */
bool is_call_of(LLVMValueRef value, const char *name);
bool declares_alias_scope(LLVMValueRef value);
unsigned operand_number(LLVMUseRef use);
bool marks_lifetime(LLVMValueRef value);                     /* of a variable: its start or its end */
const char *producer_of(ir_context *, LLVMValueRef pointer); /* the function whose result it is, or "" */
unsigned attribute_kind(const char *name);
bool has_attribute(LLVMValueRef function, const char *name);
LLVMTypeRef copied_type(LLVMValueRef function, unsigned parameter); /* NULL unless it is byval */
bool is_sanitized_function(LLVMValueRef function);
bool wants_small_code(LLVMValueRef function);
void add_function_attribute(ir_context *, LLVMValueRef function, const char *name);
void add_call_attribute(ir_context *, LLVMValueRef call, const char *name);
const char *get_text_attribute(ir_context *, LLVMValueRef function, const char *key); /* NULL if absent */
void remove_text_attribute(LLVMValueRef function, const char *key);
void remove_function_attribute(LLVMValueRef function, const char *name);
void set_callee(LLVMValueRef call, LLVMValueRef callee);
LLVMValueRef declare_function(ir_context *, const char *name, LLVMTypeRef type);
LLVMValueRef add_global(ir_context *, const char *name, LLVMValueRef contents, bool constant); /* private */
LLVMValueRef add_string(ir_context *, const char *text);

void set_name(LLVMValueRef value, const char *name);
bool is_local(LLVMValueRef global); /* to its module */
value_list operands_of_named_metadata(ir_context *, const char *name);
void add_named_text(ir_context *, const char *name, byte_span text);
const char *text_in_node(ir_context *, LLVMValueRef node, unsigned operand); /* NULL if it has none there */

const char *get_note(ir_context *, LLVMValueRef call, const char *key); /* NULL if absent */
void set_note(ir_context *, LLVMValueRef call, const char *key, const char *value);

LLVMValueRef condition_of(LLVMValueRef terminator); /* NULL unless it is a conditional branch */
void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);

/* Gives each phi of `to` an entry for `new_from`: the one that its counterpart in `model` has for `model_from`. */
void copy_incoming(LLVMBasicBlockRef to, LLVMBasicBlockRef new_from, LLVMBasicBlockRef model,
                   LLVMBasicBlockRef model_from);

LLVMBasicBlockRef add_block_after(ir_context *, LLVMBasicBlockRef block, const char *name);

/* Splits the block, and builds at the end of its first half, which is left unterminated. Gives the second half. */
LLVMBasicBlockRef open_gap_before(ir_context *, LLVMValueRef instruction);

/* These build at the builder's position. */
void build_at_end(ir_context *, LLVMBasicBlockRef block);
void build_before(ir_context *, LLVMValueRef instruction);
LLVMValueRef build_offset(ir_context *, LLVMValueRef pointer, size_t offset);
LLVMValueRef build_shared_load(ir_context *, LLVMTypeRef type, LLVMValueRef pointer, size_t offset, const char *name);
LLVMValueRef build_relaxed_load(ir_context *, LLVMTypeRef type, LLVMValueRef pointer, size_t offset, const char *name);
void finish_acquiring(ir_context *);
LLVMValueRef build_equal(ir_context *, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef build_is_pointer(ir_context *, LLVMValueRef receiver); /* and not NULL or a tagged value */
void build_branch(ir_context *, LLVMValueRef condition, LLVMBasicBlockRef yes, LLVMBasicBlockRef no,
                  uint32_t yes_weight, uint32_t no_weight);
void copy_weights(ir_context *, LLVMValueRef to_branch, LLVMValueRef from_branch);
enum { ALMOST_ALWAYS = 2000 };

#endif
