"""check_reference.py: the reference names all that is public, and the manual names nothing that does not exist.

A name is public if a header defines it, other than abi.h and those in detail/. Options come from each tool's
--help and from the pass's table.
"""
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
HEADERS = sorted((ROOT / "include/missive").rglob("*.h"))
NAME = r"(?:msv|MSV)_\w+"
DEFINITIONS = [
    rf"^#define ({NAME})",
    rf"^(?:MSV_API|MSV_INLINE|typedef) [^(;{{]*?\b({NAME})[(;]",
    rf"^}} ({NAME});",
    r"^MSV_SELECTOR_\(\d+, [^,]+, (\w+)",
]


def public_names():
    for header in HEADERS:
        if header.name != "abi.h" and header.parent.name != "detail":
            text = header.read_text()
            for pattern in DEFINITIONS:
                yield from re.findall(pattern, text, re.MULTILINE)


def options():
    for tool in ("missive-cc", "missive-report"):
        text = subprocess.run([tool, "--help"], check=True, capture_output=True, text=True).stdout
        yield from re.findall(r"^  (-[\w-]+)", text, re.MULTILINE)
    for name in re.findall(r'X\(\w+, "([\w-]+)"', (ROOT / "pass/llvm/bridge.h").read_text()):
        yield f"-missive-{name}"


def main():
    reference = (ROOT / "docs/reference.md").read_text()
    wanted = {*public_names(), *options()}
    assert {"MSV_SEND", "msv_release", "msv_weak", "dealloc", "-fmissive-ways", "-missive-guards"} <= wanted
    problems = [f"the reference lacks {name}" for name in sorted(wanted) if not re.search(rf"{name}\b", reference)]

    known = set(re.findall(NAME, "".join(header.read_text() for header in HEADERS)))
    problems += [f"the reference has {name}, which no header does" for name in set(re.findall(NAME, reference)) - known]
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        macros = set(re.findall(r"`(MSV_\w*[A-Z])\b", page.read_text()))
        problems += [f"{page.name} has {name}, which no header does" for name in macros - known]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
