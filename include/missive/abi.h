/* The layouts and entry points that the macros, the pass and the runtime share. Programs use the macros instead.
 * Any change here needs a new MSV_ABI_VERSION. Records have no padding, so that the pass can read them by offset. */
#ifndef MISSIVE_ABI_H
#define MISSIVE_ABI_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(__linux__) || !defined(__LP64__) || !(defined(__x86_64__) || defined(__AARCH64EL__))
#error "Missive supports only 64-bit Linux on x86-64 and little-endian AArch64"
#endif

#ifdef __cplusplus
#define MSV_API extern "C" __attribute__((visibility("default")))
#else
#define MSV_API extern __attribute__((visibility("default")))
#endif

#define MSV_ABI_VERSION 2

enum {
    MSV_MAX_ARGUMENTS = 12,
    MSV_DEFAULT_WAYS = 2,
    MSV_RESERVED_FAST_ENTRIES = 8,
    MSV_USER_FAST_ENTRIES = 16,
    MSV_FAST_ENTRIES = MSV_RESERVED_FAST_ENTRIES + MSV_USER_FAST_ENTRIES,
    MSV_NEAR_GUARDS = 64,
    MSV_LARGEST_PROBED = 64, /* no larger type travels in registers */
    MSV_NO_ENTRY = -1
};

/* Every static record is named msv_... and starts with a tag: two magic bytes, the ABI version and its kind. */
#define MSV_TAG_MAGIC 0x4d53U
#define MSV_TAG(kind) (MSV_TAG_MAGIC << 16 | MSV_ABI_VERSION << 8 | (kind))
#define MSV_TAG_VERSION(tag) ((tag) >> 8 & 0xffU)
#define MSV_TAG_KIND(tag) ((tag) & 0xffU)
enum {
    MSV_RECORD_SELECTOR = 1, /* msv_declaration */
    MSV_RECORD_CLASS,        /* msv_class_record */
    MSV_RECORD_METHOD,       /* msv_method_record */
    MSV_RECORD_FUNCTION,     /* msv_method_record, of no class yet */
    MSV_RECORD_MIXINS,       /* msv_mixins_record */
    MSV_RECORD_FINAL,        /* msv_final_record */
    MSV_RECORD_GUARD,        /* msv_guard_record */
    MSV_RECORD_PRIVATE       /* msv_private_record */
};

typedef struct msv_class msv_class;
typedef struct msv_method msv_method;
typedef struct msv_selector msv_selector;
typedef void (*msv_code)(void);

/* What a send looks for in a class's table: its selector's key, or for a super send one made from the running method.
 * A selector's key is 1 plus a multiple of an entry's size, and those that are interned together are neighbours.
 * No entry has the key 0. */
typedef uintptr_t msv_key;

/* The first member of every object. Only the runtime writes it, so assigning one object over another does not compile:
 * assign the fields, or use msv_clone. */
typedef struct msv_object {
    msv_class *isa;
    uint32_t count; /* references, above the MSV_COUNT_ flags */
#ifndef __cplusplus
    __extension__ const char objects_cannot_be_assigned[0];
#endif
    uint32_t lock;
#ifdef __cplusplus
    msv_object &operator=(const msv_object &) = delete;
#endif
} msv_object;

#define MSV_COUNT_HEAP 1U     /* the last release frees the memory */
#define MSV_COUNT_PREAMBLE 2U /* which starts before the header */
#define MSV_COUNT_WEAK 4U     /* the object has weak references */
#define MSV_COUNT_DYING 8U    /* its dealloc methods have started */
#define MSV_COUNT_ONE 16U
#define MSV_COUNT_LIMIT 0xc0000000U    /* a count that gets here... */
#define MSV_COUNT_IMMORTAL 0xe0000000U /* ...is reset to this, far from both ends, by every retain and release */

/* A tagged value has its top bit set, so one signed test sets both NULL and tagged receivers aside. */
#define MSV_IS_POINTER(receiver) ((intptr_t)(receiver) > 0)

enum {
    MSV_KIND_VOID = 1,
    MSV_KIND_BOOL,
    MSV_KIND_INTEGER,
    MSV_KIND_NARROW_SIGNED, /* callers extend narrow integers, so their sign is part of the calling convention */
    MSV_KIND_POINTER,
    MSV_KIND_FLOAT,
    MSV_KIND_LONG_DOUBLE,
    MSV_KIND_COMPLEX,
    MSV_KIND_AGGREGATE,
    MSV_KIND_OTHER,
    /* These say more of a type, but do not tell one selector from another. */
    MSV_KIND_WIDE_SIGNED, /* an integer */
    MSV_KIND_STRING       /* a pointer to char */
};
enum { MSV_KIND_OF_CHAR = (char)-1 < 0 ? MSV_KIND_NARROW_SIGNED : MSV_KIND_INTEGER };

/* One type in a signature. */
typedef union {
    struct {
        uint32_t kind : 4, size : 24, log_alignment : 4;
    } parts;
    uint32_t code;
} msv_type_code;

/* Only an aggregate's alignment tells it from another type, and void has no size. A declaration need not leave them out. */
static inline msv_type_code msv_essence_of(msv_type_code type) {
    if (type.parts.kind != MSV_KIND_AGGREGATE)
        type.parts.log_alignment = 0;
    if (type.parts.kind == MSV_KIND_VOID)
        type.parts.size = 0;
    if (type.parts.kind == MSV_KIND_WIDE_SIGNED)
        type.parts.kind = MSV_KIND_INTEGER;
    if (type.parts.kind == MSV_KIND_STRING)
        type.parts.kind = MSV_KIND_POINTER;
    return type;
}

/* C cannot ask what is in a struct, but the runtime can see which registers one travels in. A probe takes a value of
 * the type at that place in a signature from the list, and returns its first byte. */
typedef int msv_type_probe(int place, va_list *list);

/* One file's declaration of a selector. Declarations with equal names and types, passed alike, are one msv_selector.
 * A send is a call of the relay: result relay(receiver, msv_site *, arguments...). It finds the method and calls it, so
 * a send that the pass never sees is still correct. */
typedef struct msv_declaration {
    uint32_t tag;
    int32_t fast_entry;           /* or MSV_NO_ENTRY */
    msv_key key;                  /* 0 until the runtime interns it, */
    const msv_selector *selector; /* and likewise NULL */
    msv_code relay;               /* for the pass alone */
    const char *name;
    const char *spelling;
    msv_type_code types[MSV_MAX_ARGUMENTS + 2]; /* the result, the arguments, then zeros */
    msv_type_probe *probe;                      /* NULL if every type is a scalar */
} msv_declaration;

/* A link in one of the runtime's lists or hash tables. */
typedef struct msv_node {
    struct msv_node *next, **back;
    size_t hash;
} msv_node;

enum {
    MSV_METHOD_CLASS_SIDE = 1,
    MSV_METHOD_FINAL = 2,
    MSV_METHOD_WRAPPER = 4,
    MSV_METHOD_ALLOCATED = 8,
    MSV_METHOD_DEFAULT = 16,  /* a protocol's: it gives way to any method that comes later in the lookup order */
    MSV_METHOD_ACCESSOR = 32, /* this and the next are set by the pass, in static records */
    MSV_METHOD_CONSTANT = 64,
    MSV_METHOD_GATED = 128 /* see detail/gate.h; an optional send must get such a method from msv_lookup */
};

/* A method's content is what a guard knows it by. Two methods with one content behave alike, for the same selector.
 * - For a body that may be copied to other files, it is a hash of the body, with MSV_CONTENT_HASHED set. If the body
 *   names functions or variables, the runtime mixes in their addresses when it loads the record.
 * - For any other body that a send tests for, it is the address of the record.
 * - Otherwise it is 0. */
#define MSV_CONTENT_HASHED (1ULL << 63)
typedef struct {
    size_t count; /* of the addresses, which follow */
} msv_names;

/* A method. It is called as result code(self, method, arguments...). */
struct msv_method {
    uint32_t tag; /* of its msv_method_record; 0 if it was made at run time */
    uint32_t flags;
    msv_code code;
    uint64_t content; /* set by the pass */
    /* Set by the runtime. */
    const msv_selector *selector;
    msv_class *owner;
    void *context;
    uint64_t rank;
    msv_node node;
};

/* A method or function that was written in source. */
typedef struct {
    msv_method method;
    msv_declaration *declaration;
    msv_class *self_class;
    size_t self_size; /* of that class's struct as this file saw it, or 0 if it saw none */
    /* Set by the pass. */
    const msv_names *names; /* NULL if there are none, or once they are in the content */
    uint64_t shortcut;      /* the offset of an accessor's field, or the bytes of a constant's value */
} msv_method_record;

/* For a private field, the shortcut is the address of its struct's msv_offset, plus this times one more than its offset in that. */
#define MSV_PRIVATE_SHORTCUT (1ULL << 48)

/* Says which methods a file's sends test for. A merged record is one guard, for its first method and all the rest, its
 * companions. A plain record is a guard for each of its methods, which are of one selector.
 * It is followed by `count` msv_expected_methods, and then by a number for each guard, which the runtime sets. */
typedef uint16_t msv_guard_number;
enum { MSV_NO_GUARD_NUMBER = UINT16_MAX }; /* what each starts as; no class has it */
typedef struct {
    uint32_t tag;
    bool is_merged;
    uint8_t near_guard; /* 1 plus the index of the near guard that those sends try first, or 0 */
    uint16_t count;
    msv_key key; /* set by the runtime: where to probe if another guard has the near one */
} msv_guard_record;
typedef struct {
    msv_declaration *declaration; /* in a plain guard, only the first has one */
    uint64_t content;
    const msv_names *names; /* as in a method's record */
} msv_expected_method;

enum {
    MSV_CLASS_FINAL = 1,
    MSV_CLASS_PRIVATE = 2,
    MSV_CLASS_ALLOCATED = 4,
    MSV_CLASS_META = 8,
    MSV_CLASS_RELOADABLE = 16 /* msv_library_open brought it, and the runtime chooses the isa of its instances */
};

/* What a class does for one key, in the form that sends read. runtime/dispatch/ states the protocol. */
typedef struct {
    msv_key key; /* exactly the key, while `method` is what a full lookup gives now; otherwise see below */
    const msv_method *method;
    uint64_t constant; /* the value of the last method here that only returns one */
    uint64_t accessor; /* the key, below the field's offset for a plain getter or setter, or below 0 for a constant */
} msv_entry;
enum {
    MSV_KEY_UNKNOWN = 2,   /* in place of a key or an accessor; it matches none */
    MSV_KEY_UNHANDLED = 6, /* added to a key: the class has no method for it, and no forwarder */
    MSV_ACCESSOR_SHIFT = 32
};

struct msv_class {
    msv_object base;
    const msv_entry *entries; /* a key's is at the byte offset key & mask */
    uint32_t mask;
    uint32_t instance_alignment;
    const msv_method *const *fast; /* MSV_FAST_ENTRIES of them, each NULL or what a full lookup gives now */
    /* The numbers of some guards that hold, one load away. One is 0 only if no guard that holds has a claim to it. */
    msv_guard_number near_guards[MSV_NEAR_GUARDS];
    struct msv_class_state *state;
    void *object; /* the one object whose own methods this class holds, or NULL */
    msv_class *parent;
    const char *name;
    size_t instance_size;
    uint16_t flags;
    uint8_t storage;            /* MSV_STORAGE_PLAIN while an instance is just a block of malloc's; it starts as 0 */
    uint8_t progress;           /* the runtime's */
    uint16_t replaced_closures; /* how many it has kept with no gate */
    bool mixed_in;              /* set once any class has had this one as a mixin */
    bool trailing_bytes;        /* set once an instance has had any */
};

enum { MSV_STORAGE_PLAIN = 1 };

/* A class starts with these, and shares them until it has something to put in. */
MSV_API const msv_entry msv_no_entries[1];
MSV_API const msv_method *const msv_no_fast_methods[MSV_FAST_ENTRIES];

/* The class of each receiver that is not a pointer, by its top four bits. NULL, and a tag with no class, have an empty one. */
enum { MSV_TAG_SHIFT = 60 };
MSV_API const msv_class *msv_classes_by_tag[16];

/* What one class does for one selector, in the form that ways hold. */
typedef struct msv_slot {
    const msv_class *isa;
    uint64_t version;
    const msv_method *method;
} msv_slot;

/* A way starts as zeros, and then serves one class for good. */
typedef struct {
    const msv_class *isa;
    const msv_slot *slot;
    uint64_t version;
} msv_way;

/* What a send says beyond its selector. A plain one with no ways passes NULL. */
enum {
    MSV_SITE_WAYS,    /* it is followed by the rest of an inline cache, which may need filling */
    MSV_SITE_DYNAMIC, /* it is in an msv_cache */
    MSV_SITE_SUPER,   /* this and the next are in an msv_request */
    MSV_SITE_NEXT,    /* a super send of the running method's own selector */
    MSV_SITE_OPTIONAL,
    MSV_SITE_GATE /* in an msv_request, whose `running` method could not be pinned */
};
typedef struct {
    uint16_t kind;
    uint16_t way_count;
    uint32_t unhandled; /* set when nobody takes an optional send */
    msv_key key;        /* to probe with, or 0 to go straight to msv_lookup */
} msv_site;

/* The inline cache of one send. Its ways follow. */
typedef struct {
    msv_site site;
    uint64_t accessor; /* what it expects to find in an entry, or 0 if it has met no accessor */
} msv_inline_cache;

typedef struct {
    msv_site site;
    const msv_selector *selector;
} msv_cache;

/* The site of a super send. Like that of an optional one, it lives on the sender's stack for one send. */
typedef struct {
    msv_site site;
    const msv_method *running;
} msv_request;

/* A send in a profiling build. A file's are one array, so that those never reached are reported too. */
typedef struct {
    struct msv_counters *counters; /* the runtime's, once any send in the array has run */
    const char *label;             /* the fields that name it in a profile */
    uint32_t index, array_length;
} msv_counted_send;

typedef struct {
    uint32_t tag;
    uint32_t unused;
    msv_class *cls;
    const char *file;
    size_t parent_size; /* as this file saw it */
} msv_class_record;

typedef struct {
    uint32_t tag;
    uint32_t count;
    msv_class *cls;
    msv_class *const *mixins;
} msv_mixins_record;

/* From the header to a class's private fields. Few fields have this type, so few stores make a method load it again. */
typedef long long msv_offset;
enum { MSV_LARGEST_PRIVATE = 1 << 20, MSV_MOST_PRIVATE_ALIGNMENT = 4096 };
typedef struct {
    uint32_t tag;
    uint32_t alignment;
    msv_class *cls;
    size_t size;
    msv_offset *offset;
} msv_private_record;

/* Tells the pass of a final method in another file. The runtime checks that the linker found the right one. */
typedef struct {
    uint32_t tag;
    uint32_t unused;
    msv_class *cls;
    msv_declaration *declaration;
    msv_method *const *method;
    const char *symbol; /* of code that runs it, whatever its hidden argument */
} msv_final_record;

/* A NULL method means that the send yields zero. */
typedef struct {
    void *receiver;
    const msv_method *method;
} msv_target;

MSV_API msv_target msv_lookup(const void *receiver, msv_site *site, msv_declaration *declaration);

/* The site of a super send, for a front end that has no header. `reserved` is NULL. */
MSV_API msv_site *msv_super(msv_request *request, const msv_method *running, void *reserved);

MSV_API void msv_count_send(const void *receiver, msv_counted_send *send);

/* Every file of a program or library calls these with the bounds of that image's array of record addresses. */
MSV_API void msv_load(unsigned abi_version, const char *file, void *const *begin, void *const *end);
MSV_API void msv_unload(void *const *begin);

#endif
