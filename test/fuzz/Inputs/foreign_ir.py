"""foreign_ir.py stress|damage SUBJECT.ll ROUNDS OPT...

Gives the pass IR that no Missive program would. SUBJECT.ll is subject.c before the pass, and OPT runs opt with the
plugin. A module that shows a fault is left beside SUBJECT.ll.
  stress  llvm-stress's functions come through unchanged. With sends scattered in them they stay valid, and a second
          run changes nothing.
  damage  With its records, notes and markers damaged, the subject gives valid IR or a diagnostic of Missive's.
"""
import random
import re
import subprocess
import sys
from pathlib import Path

SENDS = ["call i64 @msv_send_size(ptr {}, ptr null)", "call void @msv_send_resize(ptr {}, ptr null, i64 1)",
         "call i64 @msv_send_sealed(ptr {}, ptr null)", "call i64 @msv_send_quick(ptr {}, ptr null)"]
NUMBERS = ["0", "1", "-1", "2", "7", "31", "32", "1000000", "2147483647", "-2147483648", "undef", "poison"]
CONSTANT = re.compile(r"\b(ptr|i16|i32|i64) (?:noundef )?(?:nonnull )?(null|@[\w.]+|-?\d+)(?=[, \])])")
MARKER = "declare ptr @missive.guard(ptr, ptr, i1)\n"
IMPOSTORS = [
    MARKER + "define ptr @a(ptr %p) { %r = call ptr @missive.guard(ptr %p, ptr null, i1 true)\n ret ptr %r }",
    MARKER + "define ptr @a(ptr %p, i1 %n) { %r = call ptr @missive.guard(ptr %p, ptr %p, i1 %n)\n ret ptr %r }",
    MARKER + "define i8 @a() { %r = call i8 @missive.guard()\n ret i8 %r }",
    MARKER + "@a = global ptr @missive.guard",
    "define void @missive.guard() { ret void }",
    "@missive.guard = global i8 0",
    "@missive.site = global i8 1",
    "declare void @msv_Box__elsewhere()",
    "@msv_Box__elsewhere = global i8 0",
    "define void @a(ptr %p) { %s = call ptr @msv_super_site()\n call i64 @msv_send_size(ptr %p, ptr %s)\n ret void }",
    "define void @a(ptr %p) { call void @msv_send_size(ptr %p)\n call i8 @msv_send_resize()\n ret void }",
    'define void @a(ptr %p) { call i64 @msv_send_size(ptr %p, ptr null) "missive-class"="use"\n ret void }',
    'define void @a(ptr %p) { call i64 @msv_send_size(ptr %p, ptr %p) "missive-heat" "missive-fallback"\n ret void }',
    *(f'define void @a(ptr %p) {{ call i64 @msv_send_size(ptr %p, ptr null) "missive-profile"="{note}"\n ret void }}'
      for note in ["", "x", "99999999999999999999 -1 -1", "9 9 9 9 9 9 9 9 9 9"]),
    "define void @a(ptr %p) { ret void\nb:\n %x = getelementptr i8, ptr %x, i64 1\n"
    " call i64 @msv_send_size(ptr %x, ptr %x)\n br label %b }",
    '!missive.options = !{!9000, !9001, !9002}\n!9000 = !{}\n!9001 = !{i32 1}\n!9002 = !{null}',
]


def opt(module, passes):
    command = [*sys.argv[4:], "-S", f"-passes={passes}"]
    return subprocess.run(command, input=module, capture_output=True, text=True, errors="replace", timeout=120)


class Verdict:
    def __init__(self, subject):
        self.subject, self.failed = subject, False

    def require(self, holds, name, module, reason):
        if not holds:
            kept = self.subject.with_suffix(f".{name}.ll")
            kept.write_text(module)
            print(f"{kept}: {reason[:1500]}")
            self.failed = True
        return holds


def with_sends(function, chooser):
    """Puts sends before some of the instructions, on one or another of the function's pointer parameters."""
    receivers, lines = re.findall(r"ptr (%\d+)", re.search(r"define .*", function)[0])[:2], []
    for line in function[function.index("define "):].splitlines():
        if line.startswith("  ") and " phi " not in line and chooser.random() < 0.2:
            send = chooser.choice(SENDS).format(chooser.choice(receivers))
            lines.append(f"  {send}" if " void " in send else f"  %sent{len(lines)} = {send}")
        lines.append(line)
    return "\n".join(lines)


def stress(subject, rounds, verdict):
    for seed in range(rounds):
        function = subprocess.check_output(["llvm-stress", f"-seed={seed}", "-size=150"], text=True)
        unchanged = opt(function, "missive").stdout == opt(function, "verify").stdout != ""
        verdict.require(unchanged, f"unchanged{seed}", function, "a module with no sends was changed")
        module = subject + with_sends(function, random.Random(seed))
        once = opt(module, "missive,verify")
        lowered = once.returncode == 0 and "missive-lowered" in once.stdout
        if verdict.require(lowered, f"sends{seed}", module, once.stderr):
            twice = opt(module, "missive,missive")
            verdict.require(twice.stdout == once.stdout, f"twice{seed}", module, "a second run changed the module")


def damaged(subject, chooser):
    """Replaces some pointers and numbers in records, and in the calls that the pass reads."""
    lines = subject.splitlines()
    symbols = sorted(set(re.findall(r"@[\w.]*(?:msv_|str)[\w.]*", subject)))
    pointers = ["null", "undef", "inttoptr (i64 8 to ptr)", *symbols]
    first_tag = int(re.search(r"@msv_header_tag = .*i32 (\d+)", subject)[1])
    places = [i for i, line in enumerate(lines) if re.match(r"@msv_.*[{\[]|.*call .*@msv_", line)]
    for place in chooser.choices(places, k=chooser.choice([1, 3, 10, 30])):
        line = lines[place]
        values = list(CONSTANT.finditer(line))
        if values:
            value = chooser.choice(values)
            new = chooser.choice(pointers if value[1] == "ptr" else NUMBERS + [str(first_tag + chooser.randrange(12))])
            lines[place] = line[:value.start(2)] + new + line[value.end(2):]
    return "\n".join(lines)


def damage(subject, rounds, verdict):
    modules = {f"impostor{i}": subject + text for i, text in enumerate(IMPOSTORS)}
    modules["lookup_as_relay"] = re.sub(r"ptr @msv_send_resize, ptr", "ptr @msv_lookup, ptr", subject, count=1)
    assert modules["lookup_as_relay"] != subject
    modules |= {f"damaged{seed}": damaged(subject, random.Random(seed)) for seed in range(rounds)}
    for name, module in modules.items():
        done = opt(module, "missive,verify")
        diagnosed = done.returncode == 1 and "error: missive: " in done.stderr
        verdict.require(done.returncode == 0 or diagnosed, name, module, done.stderr)


def main():
    subject = Path(sys.argv[2])
    verdict = Verdict(subject)
    text = re.sub(r"@msv_send_\d+_", "@msv_send_", subject.read_text())
    {"stress": stress, "damage": damage}[sys.argv[1]](text, int(sys.argv[3]), verdict)
    return verdict.failed


if __name__ == "__main__":
    sys.exit(main())
