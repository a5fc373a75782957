"""large_sources.py SCRATCH DIVISOR MISSIVE-CC...

Compiles and runs programs that are large in one way each, at a size and at a tenth of it. The sizes below are divided
by DIVISOR. The compiler's memory and the program's code must grow in proportion; the times are only printed.
"""
import os
import subprocess
import sys
from pathlib import Path

MOST_GROWTH = 15  # the sends past a function's budget for guards are larger than those within it
PRELUDE = """#include <missive.h>
MSV_SELECTOR(long, number);
typedef struct { msv_object base; long field; } C0;
MSV_DEFINE_STATIC_CLASS(C0, msv_object);
MSV_METHOD(C0, long, number) { return self->field; }
"""


def summing(statements, expected):
    """Runs the statements twice: first with empty caches and then with full ones.

    The total is volatile because LLVM is very slow to reassociate one long chain of additions, sends or no sends.
    """
    return ("__attribute__((noinline)) long sum(void *object) {\n"
            f"volatile long total = 0;\n{statements}return total; }}\n"
            "int main(void) { C0 *object = MSV_NEW(C0, .field = 1);\n"
            f"return sum(object) != {expected} || sum(object) != {expected}; }}\n")


def subclass(number, parent):
    return f"typedef struct {{ C{parent} base; }} C{number};\nMSV_DEFINE_STATIC_CLASS(C{number}, C{parent});\n"


def sends_in_one_function(size):
    return summing("total += MSV_SEND(object, number);\n" * size, size)


def classes(size):
    return "".join(subclass(i, 0) + f"MSV_METHOD(C{i}, long, number) {{ return {i}; }}\n"
                   for i in range(1, size)) + summing(f"total = MSV_SEND(msv_new(MSV_CLASS(C{size - 1})), number);\n"
                                                      "total += MSV_SEND(object, number);\n", size)


def selectors(size):
    """A loop sends more of them than a class has guard entries."""
    methods = "".join(f"MSV_SELECTOR(long, s{i});\n"
                      f"MSV_METHOD(C0, long, s{i}) {{ return {i} * MSV_SEND(self, number); }}\n" for i in range(size))
    sent = range(min(size, 40))
    sends = "".join(f"total += MSV_SEND(object, s{i});\nmsv_retain(object);\n" for i in sent)
    return methods + summing(f"for (volatile int i = 0; i < 2; i++) {{\n{sends}}}\n", 2 * sum(sent))


def depth(size):
    return "".join(subclass(i + 1, i) for i in range(size)) + summing(
        f"total = MSV_SEND(msv_new(MSV_CLASS(C{size})), number) + MSV_SEND(object, number);\n", 1)


def diamonds(size):
    """Each level mixes in both classes of the level below, so the paths double at every one."""
    levels = "".join(subclass(i, 0) + (f"MSV_MIXINS(C{i}, C{i - i % 2 - 2}, C{i - i % 2 - 1});\n" if i >= 4 else "")
                     for i in range(2, 2 * size))
    return levels + summing(f"total = MSV_SEND(msv_new(MSV_CLASS(C{2 * size - 1})), number);\n"
                            "total += MSV_SEND(object, number);\n", 1)


def measure(shape, size, scratch, compiler):
    source, program = scratch / f"{shape.__name__}.c", scratch / shape.__name__
    source.write_text(PRELUDE + shape(size))
    _, status, usage = os.wait4(os.posix_spawn(compiler[0], [*compiler, source, "-o", program], os.environ), 0)
    assert status == 0, f"{source} did not compile"
    subprocess.run([program], check=True)
    code = int(subprocess.check_output(["llvm-size", program], text=True).splitlines()[1].split()[0])
    print(f"{shape.__name__:24}{size:7}: {code:9} bytes of code, compiled in {usage.ru_maxrss // 1024:5} MB and "
          f"{usage.ru_utime + usage.ru_stime:6.2f} s", flush=True)
    return code, usage.ru_maxrss


def main():
    scratch, divisor = Path(sys.argv[1]), int(sys.argv[2])
    scratch.mkdir(exist_ok=True)
    shapes = (sends_in_one_function, 10000), (classes, 5000), (selectors, 2000), (depth, 1000), (diamonds, 400)
    for shape, size in shapes:
        tenth, whole = (measure(shape, size // divisor // share, scratch, sys.argv[3:]) for share in (10, 1))
        assert all(large < MOST_GROWTH * small for small, large in zip(tenth, whole)), "that is out of proportion"


if __name__ == "__main__":
    main()
