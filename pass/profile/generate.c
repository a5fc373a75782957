/* Profiling builds: count every send.
 * Before:  call double @msv_send_area(ptr %self, ptr null)
 * After:   call void @msv_count_send(ptr %self, ptr @missive.counted[i])
 *          call double @msv_send_area(ptr %self, ptr null)
 * This runs before any inlining, as the stage that uses a profile does, so both see the same sends. Only plain and
 * super sends are counted: a stored profile numbers those. */
#include "../../msvprof/format.h"
#include "profile.h"
#include <llvm-c/DebugInfo.h>

const char *source_file(program *p) {
    size_t length;
    const char *path = LLVMGetSourceFileName(p->ir.module, &length);
    path = format_text(p->ir.arena, "%.*s", (int)length, path);
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

send_list profiled_sends(program *p, LLVMValueRef function, uint32_t *shape) {
    send_list all = sends_in(p, function), profiled = {0};
    *shape = 0;
    EACH_ITEM (s, all)
        if (s->kind == SEND_PLAIN || s->kind == SEND_SUPER) {
            APPEND(p->ir.arena, profiled, *s);
            *shape = *shape * 31 + hash_text(s->selector->name);
        }
    return profiled;
}

static const char *field(program *p, const char *text) {
    char *escaped = bridge_allocate(p->ir.arena, (strlen(text) + 1) * sizeof(msvprof_letter)), *end = escaped;
    for (; *text; text++) {
        msvprof_letter letter = msvprof_escape(*text);
        end = stpcpy(end, letter.text);
    }
    return escaped;
}

static const char *file_of(program *p, LLVMValueRef call) {
    unsigned length = 0, folder_length = 0;
    const char *file = LLVMInstructionGetDebugLoc(call) ? LLVMGetDebugLocFilename(call, &length) : NULL;
    if (!length)
        return source_file(p);
    file = format_text(p->ir.arena, "%.*s", (int)length, file);
    const char *folder = LLVMGetDebugLocDirectory(call, &folder_length);
    if (file[0] == '/' || !folder_length)
        return file;
    return format_text(p->ir.arena, "%.*s/%s", (int)folder_length, folder, file);
}

/* The fields of its site's line, from MODULE to FAST. */
static const char *label_of(program *p, const send *s, uint32_t shape, size_t place) {
    return format_text(p->ir.arena, "%s\t%s\t%u\t%zu\t%s\t%u\t%s\t%s\t%d", field(p, source_file(p)),
                       field(p, name_of(function_of(s->call))), shape, place, field(p, file_of(p, s->call)),
                       LLVMGetDebugLocLine(s->call), field(p, s->selector->name), field(p, s->declaration->spelling),
                       s->declaration->fast_entry + 1);
}

static void count_send(program *p, const send *s, LLVMValueRef site) {
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(p->ir.context), (LLVMTypeRef[]){p->ir.ptr, p->ir.ptr}, 2, false);
    build_before(&p->ir, s->call);
    LLVMBuildCall2(p->ir.builder, type, declare_function(&p->ir, MSV_NAME_COUNT_SEND, type),
                   (LLVMValueRef[]){s->receiver, site}, 2, "");
}

void count_sends(program *p) {
    send_list sends = {0};
    LIST(const char *) labels = {0};
    EACH_FUNCTION (function, p->ir.module) {
        uint32_t shape;
        send_list found = profiled_sends(p, function, &shape);
        EACH_ITEM (s, found) {
            APPEND(p->ir.arena, sends, *s);
            APPEND(p->ir.arena, labels, label_of(p, s, shape, s - found.items));
        }
    }
    if (!sends.count)
        return;

    value_list sites = {0};
    for (size_t i = 0; i < sends.count; i++) {
        value_list fields = {0};
        APPEND(p->ir.arena, fields, LLVMConstNull(p->ir.ptr));
        APPEND(p->ir.arena, fields, add_string(&p->ir, labels.items[i]));
        APPEND(p->ir.arena, fields, LLVMConstInt(p->ir.i32, i, false));
        APPEND(p->ir.arena, fields, LLVMConstInt(p->ir.i32, sends.count, false));
        APPEND(p->ir.arena, sites, LLVMConstStructInContext(p->ir.context, fields.items, fields.count, false));
    }
    LLVMValueRef array = add_global(&p->ir, "missive.counted",
                                    LLVMConstArray(LLVMTypeOf(sites.items[0]), sites.items, sites.count), false);
    for (size_t i = 0; i < sends.count; i++)
        count_send(p, &sends.items[i], build_offset(&p->ir, array, i * sizeof(msv_counted_send)));
}
