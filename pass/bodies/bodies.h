/* Bodies: how a method gets from the file that defines it to a file that sends to it.
 *
 *   export.c   cuts each small method out as a unit of IR, in text. Its hash is the method's content. The units go in a
 *              bundle, with the file's classes, in a section that is not loaded.
 *   import.c   reads other files' bundles, and pastes in the units for the selectors that the module sends. It makes
 *              records for them, which last only while guards are chosen.
 *
 * An imported body runs only behind a guard for its content, so a bundle that is out of date costs speed alone. That
 * needs the hash to cover all that the body's behaviour depends on: reach.c and plain.c see to it. */
#ifndef MISSIVE_PASS_BODIES_H
#define MISSIVE_PASS_BODIES_H

#include "model/model.h"

typedef LIST(const char *) text_list;

typedef struct body_options {
    bool exports;
    bool is_thin;            /* the module is being compiled for a ThinLTO link that runs the pass */
    text_list imports;       /* paths */
    const char *link_inputs; /* a file of paths, each ended by a NUL and led by LINK_INPUT or LINK_CANDIDATE */
} body_options;
enum { LINK_INPUT = '+', LINK_CANDIDATE = '?' }; /* the link is sure to have the first kind of file */

void export_bodies(program *, const body_options *);                          /* export.c */
void with_imports(program *, const body_options *, void (*stage)(program *)); /* import.c */
uint64_t digest_of_imports(program *, const body_options *);                  /* it changes when their bundles do */
void send_relays_along(program *);                                            /* relays.c: before a ThinLTO link */
void adopt_relays(program *);                                                 /* and in it */

/* ---- The rest is what their parts share. ---- */

/* reach.c: all that a body or a declaration refers to, in the order in which it first does. */
typedef struct {
    value_list copied;  /* the root, and then the private things that go with it */
    value_list outside; /* the rest, of which some are */
    value_list named;   /* those whose addresses are part of the content */
    size_t instructions;
    bool needs_library; /* code generation may make it call libm or libatomic */
    const char *why_not;
} reach;
reach reach_of_body(program *, LLVMValueRef code);
reach reach_of_declaration(program *, LLVMValueRef record);

/* plain.c */
void make_plain(program *, LLVMValueRef function);
void isolate_alias_tags(program *, LLVMValueRef function, const char *root_name);

/* units.c. A unit is a module whose root has this name. A body's unit declares the selectors that it uses. */
#define UNIT_ROOT "missive.root"
#define UNIT_PREFIX "missive."
#define UNIT_RELAY_PREFIX "missive.relay."
#define UNIT_DECLARATION_PREFIX "missive.declaration."
const char *selector_label(program *, const selector_info *); /* the same in every file */
const char *name_in_label(const char *label);
declaration_info *declaration_named_by(program *, LLVMValueRef relay_or_record);
const char *cut_body(program *, const reach *);
const char *cut_declaration(program *, const declaration_info *); /* NULL if it cannot travel */
uint64_t content_of(program *, const char *selector, const char *unit);
LLVMValueRef add_names(program *, const value_list *addresses); /* NULL if there are none */

/* shorthand.c */
const char *to_shorthand(program *, const char *printed);
LLVMModuleRef parse_unit(program *, const char *shorthand); /* NULL unless it is valid IR */

/* copies.c. `globals` maps each global of the original to what stands for it. */
LLVMValueRef add_function_like(LLVMModuleRef, const char *name, LLVMValueRef original);
LLVMValueRef add_blank_copy(LLVMModuleRef, LLVMValueRef original);
void fill_copies(program *, const value_list *originals, const bridge_map *globals);
void set_direct_callee(program *, LLVMValueRef call, LLVMValueRef callee); /* which passes its values alike */

/* bundles.c: the stored form. It holds texts, each ended by a NUL. */
#define BUNDLE_SECTION ".missive.bodies"
typedef LIST(char) bundle_writer;
void write_text(program *, bundle_writer *, const char *text);
void write_number(program *, bundle_writer *, uint64_t number);
bundle_writer begin_bundle(program *);
byte_span seal_bundle(program *, const bundle_writer *);
bool is_for_shared_library(program *);
void store_in_section(program *, byte_span bundle);
void store_in_bitcode(program *, byte_span bundle); /* which also marks the module as exported */
bool has_bundle(program *);

typedef struct {
    const char *next, *end;
    bool is_damaged;
    uint64_t checksum;
} bundle_reader;
const char *maker_of(program *); /* a bundle is only read where this is what it was for its writer */
bool find_bundle(bridge_arena *, byte_span *rest, bundle_reader *found);
const char *read_text(bundle_reader *);
uint64_t read_number(bundle_reader *);

/* After its maker and whether it was made for ThinLTO, a bundle lists items. Each is one of these, and then its fields.
 * A class is given as its symbol, led by LOCAL_CLASS if that is static. */
enum {
    ITEM_CLASS = 1,   /* class, flags, parent */
    ITEM_INSTANCES,   /* class */
    ITEM_MIXIN,       /* class, mixin */
    ITEM_BODY,        /* unit */
    ITEM_DECLARATION, /* selector, unit */
    ITEM_METHOD       /* class, selector, flags, the size of self, the body's number or 0, why it stays, final symbol */
};
enum { LOCAL_CLASS = ' ' };
enum { METHOD_WITHOUT_EXCEPTIONS = 1 << 30 }; /* beside its MSV_METHOD_ flags */

/* catalog.c: what a list of files holds. A catalog never changes, and all of a linker's threads share it. */
typedef struct {
    const char *path;
    bridge_map *dynamic_symbols; /* by key_of_text, if it is a shared library */
    bool is_shared_library;
    bool is_in_lto;           /* it is bitcode that this link reads, so its types are the program's */
    bool is_certain;          /* and the link is sure to have it as it is, with every symbol that it names */
    bridge_map *declarations; /* units, by key_of_text of their selectors */
    uint64_t checksum;
} known_bundle;

typedef struct known_class known_class;
typedef LIST(known_class *) known_class_list;
struct known_class {
    const char *symbol;
    const known_bundle *bundle; /* that defines it, or NULL */
    uint32_t flags;
    bool is_static, is_instantiated;
    bool is_ambiguous; /* several bundles define a class with its symbol */
    known_class *parent;
    known_class_list mixins, dependents;
};

typedef struct {
    const known_bundle *bundle;
    const known_class *cls;
    uint32_t flags;
    uint64_t self_size;
    const char *unit, *why_it_stays; /* one is NULL */
    const char *final_symbol;        /* of its code, if other files of a ThinLTO link may call it; or "" */
} known_method;
typedef LIST(known_method) known_method_list;
#define FINAL_RECORD_SUFFIX ".record" /* turns that into the symbol of its record */

typedef struct {
    bridge_map *classes;     /* by key_of_text of their symbols, but for the static ones */
    bridge_map *methods;     /* lists, by key_of_text of their selectors */
    text_list unreadable;    /* messages about files that could not be read at all, */
    text_list disappointing; /* and about those with no bundle or a useless one */
    uint64_t digest;
} catalog;
const catalog *open_catalog(program *, const body_options *);
const void *key_of_text(const char *text);

/* What one module has taken from other files so far. */
typedef struct {
    LLVMValueRef relay, record;
    const char *selector;
    bool is_stand_in; /* so only plain sends are fast by it */
} relay_pair;
typedef LIST(relay_pair) relay_list;
typedef struct {
    program *program;
    value_list brought; /* each is deleted unless something comes to use it */
    bridge_map *relays; /* lists, by key_of_text of their selectors */
    relay_list sent;    /* one for each selector whose methods are wanted */
    bridge_map *is_sent;
} importer;

/* relays.c */
importer begin_importing(program *);
void note_sent(importer *, relay_pair);

/* One that can take the place of `wanted`, or NULLs. Given the unit of a declaration, it may be a stand-in. */
relay_pair find_relay(importer *, const char *selector, LLVMValueRef wanted, const char *unit);

/* stand_ins.c */
void build_stand_in(program *, LLVMValueRef relay, LLVMValueRef declaration);

/* paste.c */
typedef struct {
    LLVMValueRef code, names;
    const char *why_not;
} pasted_body;
LLVMValueRef bring(importer *, LLVMValueRef global);
LLVMValueRef bring_function(importer *, LLVMValueRef original, LLVMValueRef model); /* blank, with the model's types */
bool paste_copies(importer *, const reach *, bridge_map *globals); /* false if it cannot bind what is outside */
pasted_body paste_body(importer *, const known_method *, LLVMValueRef relay);
void sweep_imports(importer *);

/* classes.c */
typedef struct {
    importer *importer;
    const catalog *catalog;
    bridge_map *globals; /* of known classes */
    LIST(const known_class *) wanted, lent;
} class_importer;
typedef struct {
    size_t offset;
    LLVMValueRef value;
} record_field;
LLVMValueRef bring_record(importer *, const record_field *fields, size_t count); /* in rising order */
LLVMTypeRef class_layout(program *);
LLVMValueRef import_class(class_importer *, const known_class *);
void lend_hierarchy(class_importer *);
void finish_hierarchy(class_importer *, program *with_imports);

#endif
