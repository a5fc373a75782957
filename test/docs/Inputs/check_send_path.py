"""Fails unless the files that docs/internals.md lists as the path of a send are as short as it says."""
import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
page = (root / "docs/internals.md").read_text()
limit, steps = re.search(r"under ([\d,]+) lines:\n\n(.*?)\n\n", page, re.DOTALL).groups()

lines = 0
for step in steps.splitlines():
    first, *neighbours = re.findall(r"`(.*?)`", step)
    for path in [root / first] + [(root / first).with_name(name) for name in neighbours]:
        lines += len(path.read_text().splitlines())
if lines >= int(limit.replace(",", "")):
    sys.exit(f"the path of a send has {lines} lines, but the manual says that it is under {limit}")
