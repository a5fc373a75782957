"""Running commands, and finding the compilers."""

import hashlib
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from . import BenchError

Command = Sequence[str | Path]


def report_ending(command: Command, status: int, messages: str) -> None:
    if status != 0:
        raise BenchError(f"{shlex.join(map(str, command))} ended with status {status}\n{messages}")
    sys.stderr.write(messages)


def run_command(command: Command, environment: Mapping[str, str] | None = None) -> str:
    """Returns the command's output and passes on its warnings, or raises with its errors."""
    result = subprocess.run(
        command, capture_output=True, text=True, stdin=subprocess.DEVNULL, env={**os.environ, **(environment or {})}
    )
    report_ending(command, result.returncode, result.stderr)
    return result.stdout


def processor_seconds(command: Command) -> float:
    """Runs the command, and returns the time that it and its children used, whatever else is running."""
    with subprocess.Popen(
        command, text=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdout
        messages = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    report_ending(command, process.returncode, messages)
    return float(usage.ru_utime + usage.ru_stime)


@cache
def probe(*command: str) -> str | None:
    """Returns the command's output, or None if it is not installed or fails."""
    try:
        return run_command(command).strip()
    except (BenchError, FileNotFoundError):
        return None


def version_of(compiler: str) -> str:
    return (probe(compiler, "--version") or "not installed").splitlines()[0]


def digest_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(paths):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


class Toolchain:
    """A build or install of Missive, and the clang that it was made for."""

    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix
        self.missive_cc = str(prefix / "bin/missive-cc")
        if not Path(self.missive_cc).is_file():
            raise BenchError(f"{self.missive_cc} does not exist: build Missive, and name its folder with --build")
        self.clang = run_command([self.missive_cc, "--print-clang"]).strip()
        libraries = [*prefix.glob("lib/libmissive*"), *prefix.glob("lib/MissivePass.so")]
        headers = [*prefix.glob("include/missive*.h"), *prefix.glob("include/missive/**/*.h")]
        self.missive_digest = digest_files([Path(self.missive_cc), *libraries, *headers])

    def llvm_tool(self, name: str) -> str:
        """The path of one of LLVM's tools, of the same version as clang."""
        return str(Path(self.clang).resolve().with_name(name))
