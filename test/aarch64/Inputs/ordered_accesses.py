"""ordered_accesses.py COMPILER [OPTIONS and SOURCES...]

Compiles for AArch64, and prints each load-acquire and store-release as `function: instruction place`. The place is
the first argument of the macro or builtin that the line table gives for the instruction. Nothing is optimised, so
every access appears once, in the order of the source.
"""
import re
import subprocess
import sys
from pathlib import Path


def first_argument(file, line, column):
    text = "\n".join(file.read_text().split("\n")[line - 1:])[column - 1:]
    argument, depth = "", 0
    for character in text[text.index("(") + 1:]:
        if depth == 0 and character in ",)":
            break
        depth += (character == "(") - (character == ")")
        argument += character
    return argument.strip().lstrip("&")


def main():
    command = [*sys.argv[1:], "--target=aarch64-linux-gnu", "-O0", "-gline-tables-only", "-S", "-o", "-"]
    files, function, location = {}, None, None
    for line in subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines():
        if found := re.match(r'\s+\.file\s+(\d+) "([^"]*)"(?: "([^"]*)")?', line):
            files[found[1]] = Path(found[2], found[3] or "")
        elif found := re.match(r"\s+\.loc\s+(\d+) (\d+) (\d+)", line):
            location = files[found[1]], int(found[2]), int(found[3])
        elif found := re.match(r"(\w+):", line):
            function = found[1]
        elif found := re.match(r"\s+(ldar|stlr)[bh]?\s", line):
            print(f"{function}: {found[1]} {first_argument(*location)}")


if __name__ == "__main__":
    main()
