/* Plain bodies. A guard holds for any method with the right content, so even in its own file a body may end up running for
 * another class's method. It must then assume nothing that its hash leaves out.
 * Before:  store double %x, ptr %at, !tbaa !{!Circle, !double, i64 16}, !noalias !7
 * After:   store double %x, ptr %at, !tbaa !{!double, !double, i64 0}
 * Every kind of pointer becomes one type too, since a pointer's type may be named after a class. */
#include "bodies.h"

/* A unit holds all of these but the last, which only steers the optimiser. */
static const char *const plain_metadata[] = {"tbaa", "range",  "nonnull",   "noundef", "align",
                                             "prof", "fpmath", "llvm.loop", NULL};

enum { TAG_ACCESSED_TYPE = 1, TYPE_NAME = 0, TYPE_PARENT = 1 }; /* operands */
enum { SCALAR_DEPTH = 2, MAX_DEPTH = 16 }; /* below the root: char, and then int, pointer and so on */

static unsigned tbaa_kind(program *p) { return LLVMGetMDKindIDInContext(p->ir.context, "tbaa", strlen("tbaa")); }

static LLVMValueRef node_at(LLVMValueRef node, unsigned operand) {
    LLVMValueRef found = operand < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, operand) : NULL;
    return found && LLVMGetValueKind(found) == LLVMMetadataAsValueValueKind ? LLVMIsAMDNode(found) : NULL;
}

static LLVMMetadataRef make_text(program *p, const char *text) {
    return LLVMMDStringInContext2(p->ir.context, text, strlen(text));
}

/* A type is its name and its parent, and a tag is its type twice. */
static LLVMMetadataRef make_triple(program *p, LLVMMetadataRef first, LLVMMetadataRef second) {
    LLVMMetadataRef parts[] = {first, second, LLVMValueAsMetadata(LLVMConstNull(p->ir.i64))};
    return LLVMMDNodeInContext2(p->ir.context, parts, LENGTH(parts));
}

/* NULL if the tag has some other format. A NULL `root_name` keeps the root. */
static LLVMValueRef plain_tag(program *p, LLVMValueRef tag, const char *root_name) {
    const char *names[MAX_DEPTH]; /* from the accessed type up to the root */
    size_t count = 0;
    for (LLVMValueRef type = node_at(tag, TAG_ACCESSED_TYPE); type; type = node_at(type, TYPE_PARENT)) {
        const char *name = text_in_node(&p->ir, type, TYPE_NAME);
        if (!name || count == MAX_DEPTH)
            return NULL;
        names[count++] = name;
    }
    if (count < 2)
        return NULL;
    LLVMMetadataRef root = make_text(p, root_name ? root_name : names[count - 1]);
    LLVMMetadataRef type = LLVMMDNodeInContext2(p->ir.context, &root, 1);
    for (size_t depth = 1; depth <= SCALAR_DEPTH && depth < count; depth++)
        type = make_triple(p, make_text(p, names[count - 1 - depth]), type);
    return LLVMMetadataAsValue(p->ir.context, make_triple(p, type, type));
}

static void rewrite_tags(program *p, LLVMValueRef function, const char *root_name) {
    unsigned kind = tbaa_kind(p);
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef tag = LLVMGetMetadata(instruction, kind);
            if (tag)
                LLVMSetMetadata(instruction, kind, plain_tag(p, tag, root_name));
        }
}

void make_plain(program *p, LLVMValueRef function) {
    value_list scopes = {0};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            bridge_keep_metadata(instruction, plain_metadata);
            if (declares_alias_scope(instruction))
                APPEND(p->ir.arena, scopes, instruction);
        }
    EACH_ITEM (scope, scopes)
        LLVMInstructionEraseFromParent(*scope);
    rewrite_tags(p, function, NULL);
    bridge_forget_analyses(p->pipeline, function);
    p->changed = true;
}

/* Files that are compiled apart may see one object as different types, such as a public struct that only reserves room.
 * LLVM takes tags with different roots to say nothing of each other. */
void isolate_alias_tags(program *p, LLVMValueRef function, const char *root_name) {
    rewrite_tags(p, function, root_name);
}
