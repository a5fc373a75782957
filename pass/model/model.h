/* The model that every stage works on: the module as Missive sees it, its sends, and the rules that a rewrite must keep. */
#ifndef MISSIVE_PASS_MODEL_H
#define MISSIVE_PASS_MODEL_H

#include "llvm/llvm.h"
#include <missive/abi.h>
#include <missive/detail/names.h>

typedef struct class_info class_info;
typedef struct declaration_info declaration_info;
typedef struct method_info method_info;
typedef LIST(class_info *) class_list;
typedef LIST(method_info *) method_list;

/* All the module's declarations of one name and signature whose values are passed in the same way. */
typedef struct {
    const char *name;
    uint32_t types[MSV_MAX_ARGUMENTS + 2];
    unsigned number;                  /* its place in program.selectors */
    method_list methods;              /* those in sight, and the functions that the module sets for it */
    method_list bodies;               /* the same, with each group in place of its members */
    bridge_map *by_class;             /* the methods alone */
    bridge_map *resolved, *in_mixins; /* hierarchy.c: what each class does, with its parents and without */
    bridge_map *narrowed;             /* from a class_list to what those classes do */
    method_list *unplaced;            /* those whose place in the hierarchy does not say which classes run them */
    bool has_accessor;                /* among its methods */
} selector_info;

struct declaration_info {
    LLVMValueRef record, relay;
    selector_info *selector;
    int fast_entry;
    const char *spelling;
};

struct class_info {
    LLVMValueRef global;
    const char *name;
    class_info *parent, *meta; /* NULL if out of sight; a metaclass has no meta */
    class_info *top;           /* its furthest ancestor in sight, or itself */
    class_list mixins, dependents;
    bool final, instantiated, is_meta, is_private;
    unsigned mentions;       /* by this module's instructions */
    bool is_forecast;        /* its parent is known only from an import, which may be out of date */
    class_list *family;      /* itself and all that inherit from it */
    const void *visited_for; /* the last search that has met it */
};

struct method_info {
    LLVMValueRef record, code;
    declaration_info *declaration;
    selector_info *selector;
    class_info *owner; /* for a function, its Self */
    bool final, is_function;
    bool may_serve_tags;    /* its class is not known to have fields */
    bool guardable;         /* its body is here, and is the one that will run */
    uint64_t hash;          /* of a body that may be copied to other files, or 0 */
    LLVMValueRef names;     /* the msv_names that go with the hash, or NULL */
    const char *origin;     /* the file that it was imported from, or NULL */
    const char *why_absent; /* of an imported method that has no body */
    bool may_change;        /* its file can be replaced without a rebuild of this one */
    /* Methods with equal bodies form a group, which a guard can test for as if it were one method. */
    method_info *group;  /* or the method itself, if it is like no other */
    method_list members; /* of a group, which is otherwise a copy of the first */
    class_list *running; /* the classes that are known to resolve its selector to it */
};

typedef struct {
    unsigned ways;
    bool ways_given; /* so every send gets them */
    bool guards, lto, at_link, profile_generate;
    const char *profile_use;
} settings;

typedef struct program {
    ir_context ir;
    bridge_pipeline *pipeline;
    settings options;
    bool changed;
    LIST(selector_info *) selectors;
    LIST(declaration_info *) declarations;
    method_list methods;
    bridge_map *by_relay, *by_declaration_record, *by_method_record, *by_code, *by_class_global, *by_class_name;
} program;

/* A call of a relay: result relay([sret,] receiver, site, arguments...). */
typedef enum { SEND_PLAIN, SEND_SUPER, SEND_NEXT, SEND_OPTIONAL, SEND_OTHER } send_kind;
typedef struct {
    LLVMValueRef call, receiver;
    unsigned receiver_index;
    declaration_info *declaration;
    selector_info *selector;
    send_kind kind;
} send;
typedef LIST(send) send_list;

/* Notes on a send's call, which last through inlining and into the linker. */
#define NOTE_LOWERED "missive-lowered"   /* no stage may touch it again */
#define NOTE_KIND "missive-kind"         /* what made its site */
#define NOTE_FALLBACK "missive-fallback" /* it runs only when a guard fails; FALLBACK_RARE if that is not expected */
#define NOTE_HEAT "missive-heat"         /* how often it was forecast to run, before any guard went in */
#define NOTE_CLASS "missive-class"       /* its receiver is a kind of the class with this symbol */
#define NOTE_PROFILE "missive-profile"   /* what a profile says of it */
#define NOTE_ACCESSOR "missive-accessor" /* ACCESSOR_EXPECTED, unless the methods that were in sight had none */
#define FALLBACK_RARE "rare"
#define FALLBACK_CROWDED "crowded" /* its selector has too many methods for any ways */
#define ACCESSOR_EXPECTED "expected"

/* Attributes of an imported method's code. */
#define IMPORT_ORIGIN "missive-origin"
#define IMPORT_STAYS "missive-stays"
#define IMPORT_MAY_CHANGE "missive-may-change"
#define IMPORT_NO_EXCEPTIONS "missive-no-exceptions" /* its file was compiled without them */
#define IMPORT_FINAL "missive-final"                 /* it is final, and this link is sure to have it */

/* records.c */
bool read_records(program *);
class_info *class_of_global(program *, LLVMValueRef global);
uint64_t number_at(LLVMValueRef record, size_t offset, LLVMTypeRef type); /* 0 if it cannot be read */
bool is_field(program *, LLVMValueRef record, size_t offset, LLVMTypeRef type);
void write_record(program *, LLVMValueRef record, size_t offset, LLVMValueRef value);

/* groups.c */
void group_equal_methods(program *);
void add_body(program *, method_list *, method_info *); /* unless it is there; a second member makes it their group */

/* hierarchy.c: what the module can see of lookup. The runtime checks whatever is built on it. */
enum { MOST_WEIGHED = 64 }; /* more methods than this are not told apart */
enum { FEW_METHODS = 16 };  /* as many as one send can test for */
bool has_many_methods(const selector_info *);
method_info *resolve(const class_info *, const selector_info *);
method_info *resolve_after(const method_info *running, const selector_info *); /* for a super send */
bool ancestry_is_known(const class_info *);
class_list *family_of(program *, class_info *);
class_list *classes_running(program *, method_info *);
method_list *narrow(program *, const class_list *, selector_info *);
method_info *implied_by(program *, method_info *, selector_info *);

/* attributes.c */
void redirect_call(program *, LLVMValueRef call, LLVMValueRef callee);
void adopt_convention(program *, LLVMValueRef call, LLVMValueRef function); /* for a call that the pass has built */
const void *convention_of(program *, LLVMValueRef function); /* equal for those that pass their values alike */
bool pass_alike(program *, LLVMValueRef function, LLVMValueRef other);         /* whatever their structs are called */
void adopt_struct_names(program *, LLVMValueRef function, LLVMValueRef model); /* for those passed in memory */
bool can_replace_relay(program *, LLVMValueRef relay, LLVMValueRef wanted);
bool knows_no_exceptions(const method_info *);
bool is_passed_in_memory(program *, LLVMValueRef function, unsigned parameter);
void make_relay_opaque(program *, LLVMValueRef relay);
bool is_relay_opaque(program *, LLVMValueRef relay);
bool attributes_allow_inlining(program *, LLVMValueRef call);  /* a direct one */
bool would_lose_exceptions(const send *, const method_info *); /* if the send called it directly */

/* sends.c */
bool read_send(program *, LLVMValueRef instruction, send *);
unsigned receiver_index_of(LLVMValueRef function); /* of a relay or a method */
send_list sends_in(program *, LLVMValueRef function);
bool is_super_send(const send *); /* of either kind */
LLVMValueRef site_of(const send *);
bool passes_no_site(LLVMValueRef call, LLVMValueRef relay);
bool is_never_given_a_site(program *, LLVMValueRef relay);
class_info *static_class(program *, const send *);
void remark(const send *, bool passed, const char *name, const char *format, ...) __attribute__((format(printf, 4, 5)));

/* forks.c. A send opened up: `head` is left unterminated, `original` holds the call alone, and all paths meet at `join`. */
typedef struct {
    const send *send;
    LLVMBasicBlockRef head, original, join;
    LLVMValueRef result; /* a phi, unless the send gives nothing */
} send_fork;
send_fork fork_send(program *, const send *);
LLVMBasicBlockRef fork_block(program *, const send_fork *, const char *name);
LLVMBasicBlockRef fork_zero(program *, const send_fork *);
LLVMValueRef fork_call(program *, const send_fork *, LLVMValueRef code, LLVMValueRef method);
void fork_call_method(program *, const send_fork *, LLVMValueRef method);
void fork_yield(program *, const send_fork *, LLVMValueRef value);

/* heat.c. A send is NEUTRAL if nothing says whether it is in a loop. */
typedef enum { RARE, COLD, NEUTRAL, WARM, HOT } heat; /* in rising order */
bool is_called_often(program *, LLVMValueRef function);
heat heat_of(program *, const send *, bool called_often, size_t sends_in_function);
void note_heat(program *, const send *, heat);
heat noted_heat(program *, const send *);

/* frames.c, which says why stack frames are limited. Sizes are in bytes. */
enum {
    INLINED_FRAME = 256, /* the most that inlined methods, one inside another, add to their sender's frame */
    ROUGH_FRAME = 512,   /* the limit for a function that may still have temporaries which LLVM will remove */
    UNKNOWN_FRAME = 1 << 30
};

/* What the function's own variables take, with `variable_array` for each whose size is not constant. */
uint64_t own_frame(program *, LLVMValueRef function, uint64_t variable_array);

/* Not if its copies of large structs would swell the sender's frame. */
bool can_inline_relay(program *, LLVMValueRef send);

typedef struct {
    program *program;
    uint64_t out_of_sight; /* what to assume of a function that is only declared */
    bridge_map *sizes;
} frame_survey;
frame_survey begin_survey(program *, uint64_t out_of_sight);

/* What inlining the function may add to a frame, if LLVM also inlines all that it calls. */
uint64_t full_frame(frame_survey *, LLVMValueRef function);

/* Forbids inlining the call if that might add more than `room`. */
void limit_frame(frame_survey *, LLVMValueRef call, uint64_t room);

#endif
