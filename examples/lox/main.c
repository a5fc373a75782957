/* lox FILE: runs a Lox script. README.md describes the interpreter. */
#include "tree.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>

enum { LONGEST_SCRIPT = 256 << 20 };

__attribute__((noreturn)) static void cannot_read(const char *path, const char *reason) {
    fprintf(stderr, "lox: cannot read '%s': %s\n", path, reason);
    exit(EX_NOINPUT);
}

/* Drops a byte-order mark, and reads CRLF as a newline, in string literals too. */
static Token *scan_file(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        cannot_read(path, strerror(errno));
    static char *source;
    size_t length;
    FILE *copy = allocated(open_memstream(&source, &length));
    for (int c = getc(file), next, count = 0; c != EOF; c = next) {
        next = getc(file);
        if (++count > LONGEST_SCRIPT)
            cannot_read(path, "it is longer than 256 MiB");
        if ((c != '\r' || next != '\n') && putc(c, copy) == EOF)
            out_of_memory();
    }
    if (ferror(file))
        cannot_read(path, strerror(errno));
    fclose(file);
    fclose(copy);

    static const char mark[] = "\xef\xbb\xbf";
    size_t skipped = strncmp(allocated(source), mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    return scan(source + skipped, length - skipped);
}

static void run(const Definition *script) {
    name_for("clock", strlen("clock"))->global = new_clock();
    Function *function = new_function(script, NULL, NULL);
    call_function(function, NIL, NEW_NODE(Call, script->name, ), NULL);
    msv_release(function);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: lox FILE\n", stderr);
        return EX_USAGE;
    }
    find_stack_floor();
    register_constants();
    register_numbers();
    Definition *script = parse(scan_file(argv[1]));
    if (!had_compile_error)
        resolve_script(script);
    if (had_compile_error)
        return EX_DATAERR;
    run(script);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("lox: cannot write the output");
        return EX_IOERR;
    }
    return EX_OK;
}
