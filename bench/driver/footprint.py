"""How large a build is, and how much of its code runs."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from .toolchain import run_command


def stripped_bytes(binary: Path) -> int:
    with TemporaryDirectory() as folder:
        stripped = Path(folder, binary.name)
        run_command(["strip", binary, "-o", stripped])
        return stripped.stat().st_size


def executed_bytes(program: Path, arguments: Sequence[str], function_pattern: str) -> int:
    """The size of the distinct instructions, in the matching functions, that Callgrind sees the timed run execute."""
    with TemporaryDirectory() as folder:
        # Valgrind gives up on debug information that is newer than itself.
        stripped, counts = Path(folder, "program"), Path(folder, "counts")
        run_command(["strip", "--strip-debug", program, "-o", stripped])
        options = ["--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--compress-strings=no"]
        # The timed run is the last call, so zeroing at each call leaves out the warm-up.
        run_command(["valgrind", "-q", "--tool=callgrind", *options, "--zero-before=*workload_run*",
                     f"--callgrind-out-file={counts}", stripped, *arguments])
        addresses = {
            int(address, 16)
            for function in counts.read_text().split("\nfn=") if re.match(function_pattern, function)
            for address in re.findall(r"^(0x\w+) ", function, re.MULTILINE)
        }
    listing = run_command(["objdump", "-d", "--no-show-raw-insn", program])
    starts = [int(address, 16) for address in re.findall(r"^ *(\w+):\t", listing, re.MULTILINE)]
    return sum(following - start for start, following in zip(starts, starts[1:]) if start in addresses)
