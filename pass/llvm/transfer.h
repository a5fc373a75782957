/* The part of the bridge that moves code between modules and files. It makes no decisions either. */
#ifndef MISSIVE_TRANSFER_H
#define MISSIVE_TRANSFER_H

#include "bridge.h"

LLVM_C_EXTERN_C_BEGIN

/* Bytes. */
typedef struct {
    const char *start;
    size_t size;
} byte_span;
uint64_t bridge_hash(byte_span bytes); /* the start of their BLAKE3 digest */
byte_span bridge_compress(bridge_arena *arena, byte_span bytes);
bool bridge_decompress(byte_span packed, char *into, size_t size); /* false unless it gives exactly that size */

/* Files. A part is a section of an ELF file, or the whole of any other file. Each member of an archive is a file. */
typedef struct {
    const char *member;  /* NULL outside an archive */
    const char *section; /* NULL outside an ELF file */
    bool is_bitcode, is_shared_library;
    byte_span contents; /* they last as long as the visit */
} file_part;
typedef struct {
    void *data;
    void (*part)(void *data, const file_part *part);
    void (*dynamic_symbol)(void *data, byte_span name); /* defined or not */
    void (*damage)(void *data, const char *what);
} file_visitor;
const char *bridge_visit_file(bridge_arena *arena, const char *path,
                              const file_visitor *visitor); /* NULL, or why not */

/* Modules. */
LLVMModuleRef bridge_parse(LLVMContextRef context, const char *text); /* NULL unless it is valid IR */
LLVMValueRef bridge_find_symbol(LLVMModuleRef module, const char *name);
bool bridge_constant_offset(LLVMModuleRef module, LLVMValueRef getelementptr, int64_t *offset); /* if it has one */
bool bridge_knows_processor(LLVMModuleRef module, const char *name);
bool bridge_may_capture(LLVMValueRef call, unsigned argument);

/* Copying within a context. A copy has literal structs in place of named ones, no names and no debug information.
 * `globals` maps each global of the original to what stands for it in the copy. */
LLVMTypeRef bridge_literal_type(LLVMTypeRef type);
void bridge_copy_attributes(LLVMValueRef to_function, LLVMValueRef from_function); /* and the calling convention */
void bridge_copy_body(LLVMValueRef to_function, LLVMValueRef from_function, const bridge_map *globals);
LLVMValueRef bridge_copy_constant(LLVMValueRef constant, const bridge_map *globals);
void bridge_set_call_type(LLVMValueRef call, LLVMTypeRef function_type);
void bridge_keep_metadata(LLVMValueRef instruction,
                          const char *const *kinds); /* ended by NULL; and debug information */
void bridge_drop_contents(LLVMValueRef global);      /* its body or its initializer */

LLVM_C_EXTERN_C_END

#endif
