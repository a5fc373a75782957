/* Shorthand: how a unit is written down. Each file's bundle is compressed by itself, and is too short for zlib to learn
 * LLVM's words from. Without this it would be three fifths larger.
 * Printed:  "  %5 = getelementptr inbounds i8, ptr %0, i64 16    ; a comment"
 * Written:  "<0x82>0, i64 16"
 * LLVM prints only ASCII, so each other byte can stand for a phrase. Its parser numbers the results again. A change here
 * needs a new FORMAT_VERSION in bundles.c. */
#include "bodies.h"

enum { FIRST_PHRASE = 0x80 };

static const char *const phrases[] = {
    "define internal ",
    UNIT_ROOT,
    "getelementptr inbounds i8, ptr %",
    "getelementptr inbounds nuw i8, ptr %",
    " nocapture",
    " captures(none)",
    " noundef",
    " readonly",
    " readnone",
    ", align 8",
    ", align 4",
    ", !tbaa !",
    "attributes #",
    "mustprogress ",
    "nofree ",
    "norecurse ",
    "nosync ",
    "nounwind",
    "willreturn ",
    "memory(",
    "argmem: ",
    "inaccessiblemem: ",
    "readwrite",
    "inlinehint noinline ",
    " uwtable ",
    "\"frame-pointer\"=\"",
    "\"min-legal-vector-width\"=\"0\" ",
    "\"no-trapping-math\"=\"true\" \"stack-protector-buffer-size\"=\"8\" \"target-cpu\"=\"",
    "\" \"target-features\"=\"",
    "+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87",
    "\" \"tune-cpu\"=\"generic\" }",
    " = !{!\"omnipotent char\", !",
    " = !{!\"Simple C/C++ TBAA\"}",
    " = !{!\"any pointer\", !",
    " = !{!",
    ", i64 0}\n",
    "double",
    "load ",
    "store ",
    "tail call ",
    "label %",
    "icmp ",
    "select i1 %",
    "0.000000e+00",
    "declare ",
    UNIT_RELAY_PREFIX,
    UNIT_DECLARATION_PREFIX,
    " = external global i8",
    " = private unnamed_addr constant [",
    " = private global { i32, i32, i64, ptr, ptr, ptr, ptr, ",
    "zeroinitializer",
    "{ { i8, i8, i8, i8 } }",
};

/* Skips the indentation, and the number of the result. */
static const char *start_of_line(const char *line) {
    line += strspn(line, " \n");
    const char *after_number = line[0] == '%' ? line + 1 + strspn(line + 1, "0123456789") : line;
    return after_number > line && starts_with(after_number, " = ") ? after_number + strlen(" = ") : line;
}

/* Comments list blocks in an order that varies. A quote inside a string is always escaped as a number. */
static const char *without_extras(program *p, const char *printed) {
    char *text = bridge_allocate(p->ir.arena, strlen(printed) + 1), *end = text;
    bool in_string = false;
    while (*printed) {
        in_string ^= *printed == '"';
        if (*printed == ';' && !in_string) {
            printed += strcspn(printed, "\n");
            while (end > text && end[-1] == ' ')
                end--;
        } else {
            *end++ = *printed;
            printed = *printed == '\n' ? start_of_line(printed + 1) : printed + 1;
        }
    }
    *end = 0;
    return text;
}

const char *to_shorthand(program *p, const char *printed) {
    const char *rest = without_extras(p, printed);
    char *text = bridge_allocate(p->ir.arena, strlen(rest) + 1), *end = text;
    while (*rest) {
        size_t found = 0;
        while (found < LENGTH(phrases) && (*phrases[found] != *rest || !starts_with(rest, phrases[found])))
            found++;
        if (found < LENGTH(phrases)) {
            *end++ = (char)(FIRST_PHRASE + found);
            rest += strlen(phrases[found]);
        } else {
            *end++ = *rest++;
        }
    }
    return text;
}

/* NULL if the byte stands for itself. */
static const char *phrase_for(char byte) {
    size_t index = (size_t)(unsigned char)byte - FIRST_PHRASE;
    return index < LENGTH(phrases) ? phrases[index] : NULL;
}

LLVMModuleRef parse_unit(program *p, const char *shorthand) {
    size_t length = 0;
    for (const char *each = shorthand; *each; each++)
        length += phrase_for(*each) ? strlen(phrase_for(*each)) : 1;
    char *text = bridge_allocate(p->ir.arena, length + 1), *end = text;
    for (const char *each = shorthand; *each; each++) {
        if (phrase_for(*each))
            end = stpcpy(end, phrase_for(*each));
        else
            *end++ = *each;
    }
    return bridge_parse(p->ir.context, text);
}
