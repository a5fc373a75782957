"""Writes a batch of programs as one set of files, since starting a compiler costs more than compiling a program."""
from files import LIBRARIES, LINKED, PARTS
from program import Program

FAST_ENTRIES = 16


def write_batch(folder, seeds, features, apart):
    programs = []
    for place, seed in enumerate(seeds):
        fast_entries = [2 * seed % FAST_ENTRIES, 2 * seed % FAST_ENTRIES + 1] if 2 * place < FAST_ENTRIES else []
        programs.append(Program(seed, fast_entries, features, apart))
    header = ['#include "world.h"', "#ifndef __cplusplus", '#include "values.h"', "#endif"]
    header += [line for program in programs for line in program.header]
    (folder / "programs.h").write_text("\n".join(header) + "\n")
    for file in [*LINKED, *LIBRARIES]:
        lines = ['#include "programs.h"', *(line for program in programs for line in program.code[file])]
        if file == PARTS[0]:
            calls = [f"run_program({program.seed}, {program.name}_describe);" for program in programs]
            lines += ["void run_programs(void) {", *calls, "}"]
        (folder / file.name).write_text("\n".join(lines) + "\n")
    return programs
