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
    MSV_RESERVED_FAST_ENTRIES = 8,
    MSV_USER_FAST_ENTRIES = 16,
    MSV_FAST_ENTRIES = MSV_RESERVED_FAST_ENTRIES + MSV_USER_FAST_ENTRIES,
    MSV_GUARD_ENTRIES = 32,
    MSV_ACCESSOR_ENTRIES = 32,
    MSV_ACCESSOR_INDICES = 256, /* an accessor entry is a multiple of this, its key, plus a field's index */
    MSV_CACHE_WAYS = 2,         /* in a cache that the caller owns */
    MSV_LARGEST_PROBED = 64,    /* no larger type travels in registers */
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
    MSV_RECORD_METHOD,       /* msv_method */
    MSV_RECORD_FUNCTION,     /* msv_method, of no class yet */
    MSV_RECORD_MIXINS,       /* msv_mixins_record */
    MSV_RECORD_FINAL         /* msv_final_record */
};

typedef struct msv_class msv_class;
typedef struct msv_method msv_method;
typedef struct msv_selector msv_selector;
typedef void (*msv_code)(void);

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

#define MSV_COUNT_HEAP 1U  /* the last release frees the memory */
#define MSV_COUNT_WEAK 2U  /* the object has weak references */
#define MSV_COUNT_DYING 4U /* its dealloc methods have started */
#define MSV_COUNT_ONE 8U
#define MSV_COUNT_LIMIT 0xc0000000U    /* a count that gets here... */
#define MSV_COUNT_IMMORTAL 0xe0000000U /* ...is reset to this, far from both ends, by every retain and release */

/* A tagged value has its top bit set, so one signed test sets both NULL and tagged receivers aside. */
#define MSV_IS_POINTER(receiver) ((intptr_t)(receiver) > 0)

/* The code of one type in a signature: its size, above its kind. An aggregate has the logarithm of its alignment too. */
#define MSV_TYPE_KIND_BITS 4
#define MSV_TYPE_ALIGNMENT_SHIFT 28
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
    MSV_KIND_OTHER
};

/* C cannot ask what is in a struct, but the runtime can see which registers one travels in. A probe takes a value of
 * the type at that place in a signature from the list, and returns its first byte. */
typedef int msv_type_probe(int place, va_list *list);

/* One file's declaration of a selector. Declarations with equal names and types, passed alike, are one msv_selector.
 * A send is a call of the relay: result relay(receiver, msv_site *, arguments...). It calls msv_lookup and then the
 * method, so a send that the pass never sees is still correct. */
typedef struct msv_declaration {
    uint32_t tag;
    int32_t fast_entry;           /* or MSV_NO_ENTRY */
    const msv_selector *selector; /* NULL until the runtime interns it */
    msv_code relay;
    const char *name;
    const char *spelling;
    uint32_t types[MSV_MAX_ARGUMENTS + 2]; /* the result, the arguments, then zeros */
    msv_type_probe *probe;                 /* NULL if every type is a scalar */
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
    MSV_METHOD_DEFAULT = 16 /* a protocol's: it gives way to any method that comes later in the lookup order */
};

/* A method. It is called as result code(self, method, arguments...). */
struct msv_method {
    uint32_t tag;
    uint32_t flags;
    msv_code code;
    msv_declaration *declaration;
    msv_class *self_class;
    size_t self_size; /* of that class's struct as this file saw it, or 0 if it saw none */
    /* Set by the pass. */
    uint32_t accessor_offset;            /* of the field that a plain getter or setter touches, or 0 */
    int32_t guard_entry;                 /* where a class's guards may name this method, or MSV_NO_ENTRY */
    const msv_method *const *companions; /* the methods, NULL-terminated, that its guard also vouches for */
    /* Set by the runtime. */
    const msv_selector *selector;
    msv_class *owner;
    const void *position; /* what its super sends are cached under: the owner, or itself if they start elsewhere */
    void *context;
    uint64_t rank;
    msv_node node;
};

enum { MSV_CLASS_FINAL = 1, MSV_CLASS_PRIVATE = 2, MSV_CLASS_ALLOCATED = 4, MSV_CLASS_META = 8 };

/* A class. An entry of any of its three tables is empty, or what a full lookup on this class gives now. */
struct msv_class {
    msv_object base;
    const msv_method *guards[MSV_GUARD_ENTRIES];
    const msv_method *fast[MSV_FAST_ENTRIES];
    uint16_t accessors[MSV_ACCESSOR_ENTRIES];
    struct msv_slot_table *slots;
    struct msv_class_state *state;
    void *object; /* the one object whose own methods this class holds, or NULL */
    msv_class *parent;
    const char *name;
    size_t instance_size;
    uint32_t instance_alignment;
    uint16_t flags;
    bool mixed_in;       /* set once any class has had this one as a mixin */
    bool trailing_bytes; /* set once an instance has had any */
};

/* What one class does for one selector. runtime/slots.c states the protocol. */
typedef struct msv_slot {
    const msv_class *isa;
    uint64_t version;
    const msv_method *method;
    uint64_t accessor_offset;
    const msv_selector *selector;
    const void *after; /* the position that a super send starts from, or NULL */
    struct msv_slot *sibling;
    bool asked; /* a lookup function had a say, so the answer is not a subclass's too */
} msv_slot;

typedef struct {
    const msv_slot *slot; /* never NULL: an empty way holds a slot of no class */
    uint64_t version;
} msv_way;

/* A send's own state. Its ways follow it in memory. A send with none passes NULL. */
enum {
    MSV_SITE_PLAIN,
    MSV_SITE_ORDERED, /* after its ways come the names of the classes that a profile expects in them */
    MSV_SITE_DYNAMIC,
    MSV_SITE_SUPER,
    MSV_SITE_NEXT, /* a super send of the running method's own selector */
    MSV_SITE_OPTIONAL,
    MSV_SITE_COUNTED
};
enum { MSV_NO_ACCESSOR = 1 }; /* in no table, since every key is above 0 */
typedef struct {
    uint16_t kind;
    uint16_t way_count;
    uint16_t accessor_entry; /* where it looks in a class's accessors, or 0 */
    uint16_t accessor;       /* what it expects there, or MSV_NO_ACCESSOR */
} msv_site;

typedef struct {
    msv_site site; /* MSV_SITE_DYNAMIC */
    msv_way ways[MSV_CACHE_WAYS];
    const msv_selector *selector;
} msv_cache;

/* A site in a profiling build. A file's sites are one array, so that those never reached are reported too. */
typedef struct msv_counted_site {
    msv_site site; /* MSV_SITE_COUNTED */
    msv_way ways[MSV_CACHE_WAYS];
    uint64_t *misses;  /* the first of the runtime's counters for it, once any site in the array has run */
    const char *label; /* the fields that name it in a profile */
    uint32_t index, array_length;
} msv_counted_site;

/* Lives on the sender's stack for one send. */
typedef struct {
    msv_site site;             /* MSV_SITE_SUPER, _NEXT or _OPTIONAL, with no ways */
    msv_site *cache;           /* the site to refill, or NULL */
    const msv_method *running; /* the sender of a super send */
    uintptr_t unhandled;       /* set when nobody takes an optional send */
} msv_request;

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
MSV_API msv_site *msv_super(msv_request *request, const msv_method *running, msv_site *cache);

MSV_API void msv_count_send(const void *receiver, msv_counted_site *site);

/* Every file of a program or library calls these with the bounds of that image's array of record addresses. */
MSV_API void msv_load(unsigned abi_version, const char *file, void *const *begin, void *const *end);
MSV_API void msv_unload(void *const *begin);

#endif
