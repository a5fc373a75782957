#!/usr/bin/env python3
"""check.py LOX GROUP...: runs scripts and compares their output, errors and exit status with what is expected.

Each .lox file here holds scripts that start at a line `// case: NAME`. Comments say what their line does:
    // prints: A | B     these lines of output
    // error: TEXT       a compile error; `error 3:` is one that is reported at line 3
    // fails: TEXT       a run-time error
"""

import itertools
import math
import operator
import re
import resource
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

LOX, *GROUPS = sys.argv[1:]
SCRATCH = tempfile.TemporaryDirectory()
failures = []


def run(*arguments, limits=(), stdout=subprocess.PIPE):
    def set_limits():
        for kind, size in {resource.RLIMIT_STACK: 8 << 20, **dict(limits)}.items():
            resource.setrlimit(kind, (size, size))

    done = subprocess.run([LOX, *arguments], stdout=stdout, stderr=subprocess.PIPE, preexec_fn=set_limits, timeout=120)
    return done.returncode, (done.stdout or b"").decode(), done.stderr.decode()


def run_source(source, name="script.lox", **options):
    path = Path(SCRATCH.name, name)
    path.write_bytes(source.encode())
    return run(path, **options)


def expect(name, result, *allowed):
    if result not in allowed:
        failures.append(name)
        print(f"{name}\n  expected {allowed}\n  but got  {str(result)[:3000]}")


def prints(*lines):
    return 0, "".join(f"{line}\n" for line in lines), ""


def expectation(source):
    status, output, errors = 0, [], ""
    for number, line in enumerate(source.split("\n"), 1):
        for kind, other_line, text in re.findall(r"// (prints|error|fails) ?(\d*): ?(.*?)(?= // |$)", line):
            if kind == "prints":
                output += text.split(" | ")
            elif kind == "error":
                separator = " " if text.startswith("at ") else ": "
                status, errors = 65, f"{errors}[line {other_line or number}] Error{separator}{text}\n"
            else:
                status, errors = 70, f"{text}\n[line {number}]\n"
    assert output or errors, source
    return status, prints(*output)[1], errors


def cases(file):
    _, *parts = re.split(r"^// case: (.*)\n", Path(__file__).with_name(file).read_text(encoding="utf-8"), flags=re.M)
    assert parts, file
    return [(f"{file}: {name}", source.rstrip("\n")) for name, source in zip(parts[::2], parts[1::2])]


def language():
    for file in ("basics", "numbers", "functions", "classes", "compile-errors", "run-errors", "garbage"):
        for name, source in cases(f"{file}.lox"):
            expect(name, run_source(source.replace("ROUNDS", "50")), expectation(source))


def divide(a, b):
    return a / b if b else a * math.copysign(math.inf, b)


OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": divide, "==": operator.eq, "!=": operator.ne,
             "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def edge_numbers():
    """Those on each side of every boundary between the forms of a number, and of a payload's range."""
    sizes = [0.0, 0.1, 3.0, 94906267.0, 5e-324, sys.float_info.max, math.inf]
    for power in (2.0**exponent for exponent in (-64, 0, 52, 53, 59, 63, 64)):
        sizes += [math.nextafter(power, 0), power, math.nextafter(power, math.inf)]
    return [math.nan, *sizes, *(-size for size in sizes)]


def in_lox(number):
    if math.isnan(number):
        return "(0 / 0)"
    return f"({math.copysign(1, number)} / 0)" if math.isinf(number) else f"({Decimal(number):f})"


def arithmetic():
    """Every operator gives what Python's doubles do, for every pair of edge numbers."""
    numbers = edge_numbers()
    script = [f"var n{i} = {in_lox(number)};" for i, number in enumerate(numbers)]
    wanted = []
    for (i, a), (j, b) in itertools.product(enumerate(numbers), repeat=2):
        for sign, operation in OPERATORS.items():
            script.append(f"print n{i} {sign} n{j};")
            wanted.append((f"{a!r} {sign} {b!r}", operation(a, b)))
    status, output, errors = run_source("\n".join(script))
    lines = output.splitlines()
    expect("arithmetic", (status, len(lines), errors), (0, len(wanted), ""))
    for (name, result), line in zip(wanted, lines):
        printed = line == "true" if line in ("true", "false") else float(line)
        expect(name, repr(printed), repr(result))


def memory():
    """A leak of the smallest allocation in each round would pass this limit, as the cycle shows."""
    small = {resource.RLIMIT_DATA: 2 << 20}
    for name, source in cases("garbage.lox"):
        expect(name, run_source(source.replace("ROUNDS", "100000"), limits=small), expectation(source))
    cycle = "class A {} for (var i = 0; i < 100000; i = i + 1) { var a = A(); a.self = a; }"
    expect("cycles are kept", run_source(cycle, limits=small), (70, "", "Out of memory.\n"))
    doubling = 'var s = "s"; while (true) s = s + s;'
    expect("a growing string", run_source(doubling, limits=small), (70, "", "Out of memory.\n"))


def names(count):
    return ", ".join(f"a{i}" for i in range(count))


NESTED = {  # scripts that print 1, by their depth
    "brackets": lambda n: f"print {'(' * n}1{')' * n};",
    "negations": lambda n: f"print {'--' * n}1;",
    "blocks": lambda n: f"{'{' * n}print 1;{'}' * n}",
    "ifs": lambda n: f"{'if (true) ' * n}print 1;",
    "elses": lambda n: f"{'if (false) {} else ' * n}print 1;",
    "assignments": lambda n: f"var a; print {'a = ' * n}1;",
    "sums": lambda n: f"print 1{' + 0' * n};",
    "arguments": lambda n: f"fun f(x) {{ return x; }} print {'f(' * n}1{')' * n};",
    "calls": lambda n: f"fun f() {{ return f; }} f{'()' * n}; print 1;",
    "methods": lambda n: f"class A {{ m() {{ return this; }} }} A(){'.m()' * n}; print 1;",
    "fields": lambda n: f"class A {{}} var a = A(); a.a = a; a{'.a' * n}; print 1;",
    "functions": lambda n: f"{{ var x = 1; {'fun f() {' * n}print x;{'} f();' * n} }}",
    "classes": lambda n: f"{'class A { m() {' * n}print 1;{'} } A().m();' * n}",
}


def limits():
    arguments = ", ".join(map(str, range(255)))
    expect("255 arguments", run_source(f"fun f({names(255)}) {{ print a254; }} f({arguments});"), prints(254))
    too_many = "[line 1] Error at 'a255': Can't have more than 255 {}.\n"
    expect("256 parameters", run_source(f"fun f({names(256)}) {{}}"), (65, "", too_many.format("parameters")))
    expect("256 arguments", run_source(f"f({names(256)});"), (65, "", too_many.format("arguments")))
    variables = "".join(f"var a{i} = {i};" for i in range(1000))
    total = names(1000).replace(",", "+")
    expect("1,000 captures", run_source(f"{{ {variables} fun f() {{ print {total}; }} f(); }}"), prints(499500))

    small_stack = {resource.RLIMIT_STACK: 256 << 10}
    overflow = (70, "", "Stack overflow.\n[line 1]\n")
    for name, script in NESTED.items():
        expect(f"500 nested {name}", run_source(script(500)), prints(1))
        status, output, errors = run_source(script(20_000), limits=small_stack)
        errors = re.sub("'.*'", "it", errors)
        too_deep = (65, "", "[line 1] Error at it: Too much nesting.\n")
        expect(f"20,000 nested {name}", (status, output, errors), too_deep, overflow)
    chain = """fun hold(x) { class A { m() { return x; } } return A(); }
        var held; for (var i = 0; i < 10000; i = i + 1) held = hold(held); held = nil; print "freed";"""
    expect("a chain of classes", run_source(chain, limits=small_stack), prints("freed"))
    deep_body = f"fun f() {{ print 0{' + 0' * 2000} == 0 and f(); }} f();"
    expect("a deep tree in a deep call", run_source(deep_body), overflow)


def files():
    source = 'print "two\nlines"; // a comment\nprint "é";\nprint missing;\n'
    result = (70, "two\nlines\né\n", "Undefined variable 'missing'.\n[line 4]\n")
    expect("a clean file", run_source(source), result)
    expect("CRLF and a BOM", run_source("\ufeff" + source.replace("\n", "\r\n"), name="a café.lox"), result)
    expect("an empty file", run_source(""), prints())
    expect("a NUL in a string", run_source('print "a\0b" + "c";'), prints("a\0bc"))
    expect("a NUL outside one", run_source("\0print 1;"), (65, "", "[line 1] Error: Unexpected character.\n"))

    missing = Path(SCRATCH.name, "missing.lox")
    expect("a missing file", run(missing), (66, "", f"lox: cannot read '{missing}': No such file or directory\n"))
    expect("a folder", run(SCRATCH.name), (66, "", f"lox: cannot read '{SCRATCH.name}': Is a directory\n"))
    expect("no arguments", run(), (64, "", "Usage: lox FILE\n"))
    with open("/dev/full", "w") as full:
        result = run_source("print 1;", stdout=full)
    expect("a full disk", result, (74, "", "lox: cannot write the output: No space left on device\n"))


for group in GROUPS:
    {"language": language, "arithmetic": arithmetic, "memory": memory, "limits": limits, "files": files}[group]()
sys.exit(f"{len(failures)} failed" if failures else 0)
