/* Bundles, as they are stored:
 *     "missive-bodies:"   a checksum of the rest, in 16 hexadecimal digits   two sizes   the texts, compressed by zlib
 * A bundle says where it starts and ends, so a linker may join them as it likes, and they can be found in a bitcode file
 * without parsing it. tools/link/thin.sh reads the checksums too. */
#include "bodies.h"
#include <inttypes.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1, CHECKSUM_DIGITS = 16, ZLIB_BEST_RATIO = 1032 };
static const char magic[] = "missive-bodies:";
static const char metadata_name[] = "missive.bodies";

typedef struct {
    uint32_t packed, whole;
} bundle_sizes;

const char *maker_of(program *p) {
    const char *triple = LLVMGetTarget(p->ir.module);
    return format_text(p->ir.arena, "LLVM %d for %.*s, in format %d.%d", LLVM_VERSION_MAJOR, (int)strcspn(triple, "-"),
                       triple, MSV_ABI_VERSION, FORMAT_VERSION);
}

static void write_bytes(program *p, bundle_writer *writer, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        APPEND(p->ir.arena, *writer, ((const char *)bytes)[i]);
}

void write_text(program *p, bundle_writer *writer, const char *text) { write_bytes(p, writer, text, strlen(text) + 1); }

void write_number(program *p, bundle_writer *writer, uint64_t number) {
    write_text(p, writer, format_text(p->ir.arena, "%" PRIx64, number));
}

bundle_writer begin_bundle(program *p) {
    bundle_writer writer = {0};
    write_text(p, &writer, maker_of(p));
    return writer;
}

static const char *digits_of(bridge_arena *arena, uint64_t checksum) {
    return format_text(arena, "%0*" PRIx64, CHECKSUM_DIGITS, checksum);
}

byte_span seal_bundle(program *p, const bundle_writer *texts) {
    byte_span packed = bridge_compress(p->ir.arena, (byte_span){texts->items, texts->count});
    bundle_sizes sizes = {packed.size, texts->count};
    bundle_writer checked = {0}, sealed = {0};
    char header[sizeof sizes];
    write_bytes(p, &checked, memcpy(header, &sizes, sizeof sizes), sizeof sizes);
    write_bytes(p, &checked, packed.start, packed.size);

    uint64_t checksum = bridge_hash((byte_span){checked.items, checked.count});
    write_bytes(p, &sealed, magic, strlen(magic));
    write_bytes(p, &sealed, digits_of(p->ir.arena, checksum), CHECKSUM_DIGITS);
    write_bytes(p, &sealed, checked.items, checked.count);
    return (byte_span){sealed.items, sealed.count};
}

static bool has_flag(program *p, const char *name) { return LLVMGetModuleFlag(p->ir.module, name, strlen(name)); }

bool is_for_shared_library(program *p) { return has_flag(p, "PIC Level") && !has_flag(p, "PIE Level"); }

/* Only assembly can make a section that is not loaded. Code that cannot go in a shared library gets one that linkers leave
 * out. It has a name of its own, since full LTO may join both kinds in one file. */
void store_in_section(program *p, byte_span bytes) {
    char *escaped = bridge_allocate(p->ir.arena, bytes.size * strlen("\\377") + 1), *end = escaped;
    for (size_t i = 0; i < bytes.size; i++)
        end += sprintf(end, "\\%o", (unsigned char)bytes.start[i]);
    const char *section = is_for_shared_library(p) ? BUNDLE_SECTION ",\"\"" : BUNDLE_SECTION ".unlinked,\"e\"";
    const char *assembly =
        format_text(p->ir.arena, ".pushsection %s,%%progbits\n.ascii \"%s\"\n.popsection", section, escaped);
    LLVMAppendModuleInlineAsm(p->ir.module, assembly, strlen(assembly));
}

/* Bitcode keeps the strings of its metadata byte for byte. */
void store_in_bitcode(program *p, byte_span bytes) {
    add_named_text(&p->ir, metadata_name, bytes);
    p->changed = true;
}

bool has_bundle(program *p) { return LLVMGetNamedMetadataNumOperands(p->ir.module, metadata_name) > 0; }

static bool take(byte_span *rest, void *into, size_t size) {
    if (rest->size < size)
        return false;
    if (into)
        memcpy(into, rest->start, size);
    *rest = (byte_span){rest->start + size, rest->size - size};
    return true;
}

/* It moves past the bundle only if that is whole. */
static bool unseal(bridge_arena *arena, byte_span *rest, bundle_reader *found) {
    char digits[CHECKSUM_DIGITS];
    bundle_sizes sizes;
    byte_span after = *rest;
    if (!take(&after, digits, sizeof digits) || !take(&after, &sizes, sizeof sizes) ||
        !take(&after, NULL, sizes.packed))
        return false;
    byte_span packed = {after.start - sizes.packed, sizes.packed};
    uint64_t checksum = bridge_hash((byte_span){packed.start - sizeof sizes, sizeof sizes + packed.size});
    if (memcmp(digits, digits_of(arena, checksum), sizeof digits) != 0 || sizes.whole / ZLIB_BEST_RATIO > sizes.packed)
        return false;

    char *texts = bridge_allocate(arena, (size_t)sizes.whole + 1); /* so the last one ends in a NUL */
    if (!bridge_decompress(packed, texts, sizes.whole))
        return false;
    *found = (bundle_reader){.next = texts, .end = texts + sizes.whole, .checksum = checksum};
    *rest = after;
    return true;
}

bool find_bundle(bridge_arena *arena, byte_span *rest, bundle_reader *found) {
    const char *start = rest->size ? memmem(rest->start, rest->size, magic, strlen(magic)) : NULL;
    if (!start)
        return false;
    take(rest, NULL, start - rest->start + strlen(magic));
    if (!unseal(arena, rest, found))
        *found = (bundle_reader){.is_damaged = true};
    return true;
}

const char *read_text(bundle_reader *reader) {
    if (reader->next >= reader->end) {
        reader->is_damaged = true;
        return "";
    }
    const char *text = reader->next;
    reader->next += strlen(text) + 1;
    return text;
}

uint64_t read_number(bundle_reader *reader) { return strtoull(read_text(reader), NULL, 16); }
