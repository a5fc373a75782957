"""pass_work.py SCRATCH PLAIN-CC OPT

Counts the instructions that the pass executes on a source that is large in several ways, at two sizes. Its parts cost
about the same at the small size, so any one that grows with its square swamps the rest at the large one.
"""
import re
import shlex
import subprocess
import sys
from pathlib import Path

from large_sources import PRELUDE, subclass

SCALE, MOST_GROWTH = 10, 15
VALUES = "#include <missive/automatic.h>\n#include <missive/generic.h>\nvoid use(void *);\n"


def nested_locals(size):
    body = "".join(f"MSV_AUTO(C0, held{i}, msv_retain(object)); use(held{i}.object);\n" for i in range(size))
    return f"void hold_all(C0 *object) {{\n{body}}}\n"


def successive_locals(size):
    body = "{ MSV_AUTO(C0, held, msv_retain(object)); use(held.object); }\n" * size
    return f"void hold(C0 *object) {{\n{body}}}\n"


def final_sends(size):
    body = "".join(f"*total = MSV_SEND(objects[{i}], number);\n" for i in range(size))
    return ("typedef struct { msv_object base; } Sealed;\nMSV_DECLARE_CLASS(Sealed);\n"
            f"MSV_DECLARE_FINAL(Sealed, number);\nvoid sum(Sealed **objects, long *total) {{\n{body}}}\n")


def chain(size):
    """The method that is sent has every class of the chain as an heir."""
    classes = "".join(subclass(i + 1, i) for i in range(size))
    return classes + "long send(void *object) { return MSV_SEND(object, number); }\n"


def applied_types(size):
    generic = ("#define Numbered_REQUIRES number\nMSV_PROTOCOL(Numbered);\n"
               "MSV_GENERIC(Numbered, long, ask, MSV_T *value) { return MSV_T_CALL(value, number); }\n")
    return generic + "".join(f"typedef struct {{ long n; }} V{i};\nMSV_VALUE_TYPE(V{i});\n"
                             f"MSV_VALUE_METHOD(V{i}, long, number) {{ return self->n; }}\n"
                             f"MSV_CONFORM(V{i}, Numbered);\n"
                             f"long ask{i}(V{i} *value) {{ return MSV_APPLY(Numbered, V{i}, ask, value); }}\n"
                             for i in range(size))


def instructions(text, scratch, compiler, opt):
    source, raw, module = scratch / "source.c", scratch / "raw.bc", scratch / "module.bc"
    source.write_text(PRELUDE + VALUES + text)
    subprocess.run([*compiler, "-O2", "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", source, "-o", raw],
                   check=True)
    subprocess.run(["opt", "-passes=sroa", raw, "-o", module], check=True)
    counter = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", "--toggle-collect=missive_run"]
    report = subprocess.run([*counter, *opt, "-passes=missive", "-disable-output", "-disable-verify", module],
                            check=True, stderr=subprocess.PIPE, text=True).stderr
    return int(re.search(r"Collected : (\d+)", report)[1])


def main():
    scratch, compiler, opt = Path(sys.argv[1]), shlex.split(sys.argv[2]), shlex.split(sys.argv[3])
    scratch.mkdir(exist_ok=True)
    parts = (nested_locals, 300), (successive_locals, 300), (final_sends, 200), (chain, 300), (applied_types, 20)
    small, large = (instructions("".join(part(size * scale) for part, size in parts), scratch, compiler, opt)
                    for scale in (1, SCALE))
    print(f"{small} instructions, and {large} at {SCALE} times the size")
    assert large < MOST_GROWTH * small, "that is out of proportion"


if __name__ == "__main__":
    main()
