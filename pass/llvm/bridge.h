/* What the C stages need from LLVM that llvm-c lacks. The bridge makes no decisions. */
#ifndef MISSIVE_BRIDGE_H
#define MISSIVE_BRIDGE_H

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* The points in LLVM's pipelines at which the bridge calls the pass, which returns whether it changed anything. */
typedef enum {
    AT_START, /* these three are in a compiler: before the inliner, after it, and at the end */
    AT_EARLY,
    AT_LAST,
    AT_THIN_START, /* the same, in one of ThinLTO's back ends */
    AT_THIN_EARLY,
    AT_THIN_LAST,
    AT_LINK_EARLY, /* in a full-LTO link: before the inliner, and at the end */
    AT_LINK_LAST,
    AT_ONCE /* where a pipeline names the pass */
} pipeline_point;
typedef struct bridge_pipeline bridge_pipeline;
typedef bool bridge_pass(LLVMModuleRef module, bridge_pipeline *pipeline, pipeline_point point);
void bridge_register(void *pass_builder, bridge_pass *pass);

/* Each is given as -missive-NAME=VALUE. */
#define MISSIVE_OPTIONS(X)                                                                                \
    X(WAYS, "ways", "Ways for every plain send, 0 to 8 (default: 2, for the busier sends)")               \
    X(GUARDS, "guards", "1 (default) to inline visible methods behind guards, 0 not to")                  \
    X(LTO, "lto", "1 to leave the lowering to the plugin in the linker, auto to do so under LTO")         \
    X(IMPORT, "import", "An object, archive or shared library whose methods may be inlined; repeatable")  \
    X(EXPORT, "export", "1 (default) to store small methods' bodies for other files to import, 0 not to") \
    X(PROFILE_GENERATE, "profile-generate", "1 to count sends, misses and classes at each site")          \
    X(PROFILE_USE, "profile-use", "A profile to size caches and choose guards by")
#define OPTION_ENUMERATOR(id, name, help) OPTION_##id,
typedef enum { MISSIVE_OPTIONS(OPTION_ENUMERATOR) OPTION_COUNT } option_id;
const char *bridge_option(option_id option, size_t occurrence); /* NULL if it was not given that often */

/* Memory that is freed all at once, and maps from pointer to pointer that are freed with it. */
typedef struct bridge_arena bridge_arena;
typedef struct bridge_map bridge_map;
bridge_arena *bridge_new_arena(void);
void bridge_free_arena(bridge_arena *arena);
void *bridge_allocate(bridge_arena *arena, size_t size); /* zeroed */
bridge_map *bridge_new_map(bridge_arena *arena);
void *bridge_get(const bridge_map *map, const void *key); /* NULL if absent */
void bridge_put(bridge_map *map, const void *key, void *value);

/* Messages. */
bool bridge_wants_remarks(LLVMValueRef at);
void bridge_remark(LLVMValueRef at, bool passed, const char *name, const char *text);
void bridge_diagnose(LLVMModuleRef module, bool is_error, const char *text);

/* Constants. Each gives NULL if the value is not there to be read. */
LLVMValueRef bridge_read_initializer(LLVMValueRef global, uint64_t offset, LLVMTypeRef type);
const char *bridge_string(bridge_arena *arena, LLVMValueRef pointer);
LLVMValueRef bridge_strip_offset(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset);

/* Globals. */
bool bridge_is_interposable(LLVMValueRef global); /* whether another definition may take its place */
void bridge_retain(LLVMValueRef global);          /* from LLVM and from the linker, though nothing uses it */
void bridge_keep_symbols(LLVMModuleRef module, LLVMValueRef *globals, size_t count); /* from LLVM alone, even in LTO */
bool bridge_same_code(LLVMValueRef function, LLVMValueRef other);
bool bridge_same_attributes(LLVMValueRef function, LLVMValueRef other);

/* Effects. A marker reads its arguments and writes memory that nothing else can name, so LLVM neither merges nor
 * hoists it, yet moves ordinary loads past it. */
void bridge_make_marker(LLVMValueRef function);
bool bridge_reads_and_writes(LLVMValueRef call);
bool bridge_has_attribute(LLVMValueRef call, const char *name); /* on the call or its callee */
bool bridge_is_atomic_or_volatile(LLVMValueRef instruction);
bool bridge_must_tail_call(LLVMValueRef call);
bool bridge_same_operation(LLVMValueRef instruction, LLVMValueRef other); /* on whatever operands */

/* Control flow. */
LLVMBasicBlockRef bridge_split_before(LLVMValueRef instruction); /* gives the second half */
LLVMBasicBlockRef bridge_split_normal_edge(LLVMValueRef invoke); /* gives the new block */
LLVMBasicBlockRef bridge_clone_block(LLVMBasicBlockRef block);   /* its phis are left with no entries */
void bridge_remove_incoming(LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor);
void bridge_join_definitions(LLVMValueRef original, LLVMValueRef clone); /* gives each use the one that reaches it */
size_t bridge_reverse_postorder(LLVMValueRef function, LLVMBasicBlockRef *blocks);

/* Analyses, which stay as they were first computed until bridge_forget_analyses or bridge_run_passes. */
bool bridge_dominates(bridge_pipeline *pipeline, LLVMValueRef first, LLVMValueRef second);
bool bridge_is_unwritten(bridge_pipeline *pipeline, LLVMValueRef since, LLVMValueRef load); /* what it reads */
unsigned bridge_loop_depth(bridge_pipeline *pipeline, LLVMBasicBlockRef block);
double bridge_runs_per_call(bridge_pipeline *pipeline, LLVMBasicBlockRef block);
int64_t bridge_entry_count(LLVMValueRef function); /* by LLVM's profile, or -1 */
void bridge_forget_analyses(bridge_pipeline *pipeline, LLVMValueRef function);
void bridge_run_passes(bridge_pipeline *pipeline, LLVMValueRef function, const char *passes);

/* Puts a direct call in front of an indirect one, for when that is its callee. Returns false if their types differ. */
bool bridge_promote_call(LLVMValueRef call, LLVMValueRef callee, unsigned odds); /* to 1 */

/* Inlining. bridge_inline reports each call that it brings in, unless `report` is NULL. */
LLVMValueRef bridge_clone_function(LLVMValueRef function);
bool bridge_are_compatible(bridge_pipeline *pipeline, LLVMValueRef caller, LLVMValueRef callee);
bool bridge_inline(bridge_pipeline *pipeline, LLVMValueRef call, void (*report)(void *data, LLVMValueRef call),
                   void *data);

LLVM_C_EXTERN_C_END

#endif
