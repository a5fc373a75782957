"""Shows that the checks can fail: plants each fault in a copy of the sources, and expects its test to catch it."""
import argparse
import os
import queue
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pass_faults
import runtime_faults
from pass_faults import RANDOM

FAULTS = pass_faults.FAULTS | runtime_faults.FAULTS

ROOT = Path(__file__).resolve().parents[3]
TARGETS = ["missive_driver", "missive", "missive_static"]  # the examples might not survive a fault
MOST_PROGRAMS = 400


def misfits(root, names):
    for name in names:
        file, old, _, test = FAULTS[name]
        count = (root / file).read_text().count(old) if (root / file).exists() else 0
        if count != 1:
            yield f"{name}: {file} has the text to replace {count} times, not once: {old}"
        if not (root / "test" / test).exists():
            yield f"{name}: there is no test {test}"


def quietly(*command):
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


class Copy:
    """The sources and a build of them, which have one fault at a time."""

    def __init__(self, folder, llvm):
        self.source, self.build = folder / "source", folder / "build"
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(ROOT, self.source, ignore=lambda parent, names: [
            name for name in names if name == ".git" or Path(parent, name, "CMakeCache.txt").exists()])
        subprocess.run(["cmake", "-S", self.source, "-B", self.build, f"-DLLVM_DIR={llvm}", "-DMISSIVE_WERROR=OFF"],
                       check=True, stdout=subprocess.DEVNULL)

    def compiles(self):
        return quietly("cmake", "--build", self.build, "--target", *TARGETS).returncode == 0

    def passes(self, test):
        return quietly(self.build / "lit", self.build / "test" / test).returncode == 0

    def random_verdict(self):
        """Only a difference counts, and not a failure of the comparison itself."""
        done = quietly(sys.executable, "-B", ROOT / "test/differential/Inputs/compare.py", self.build,
                       self.build / "random", f"--programs={MOST_PROGRAMS}", "--builds", "O2", "--stop-early")
        summary = done.stdout.rstrip().rpartition("\n")[2]
        if "DIFFER" in summary:
            return f"caught within {summary.split()[0]} random programs"
        return f"NOT COMPARED: {done.stderr}" if done.returncode else f"MISSED by {MOST_PROGRAMS} random programs"

    def verdict(self, test):
        if not self.compiles():
            return "DOES NOT COMPILE"
        if test == RANDOM:
            return self.random_verdict()
        return f"MISSED by {test}" if self.passes(test) else f"caught by {test}"

    def plant(self, name):
        file, old, new, test = FAULTS[name]
        original = (self.source / file).read_text()
        (self.source / file).write_text(original.replace(old, new))
        try:
            return self.verdict(test)
        finally:
            (self.source / file).write_text(original)


def plant_all(names, scratch, llvm, jobs):
    idle = queue.SimpleQueue()

    def on_a_copy(action, argument):
        copy = idle.get()
        try:
            return action(copy, argument)
        finally:
            idle.put(copy)

    with ThreadPoolExecutor(jobs) as pool:
        copies = list(pool.map(lambda job: Copy(scratch / str(job), llvm), range(jobs)))
        if not all(list(pool.map(Copy.compiles, copies))):
            return "the sources do not compile with no fault planted"
        for copy in copies:
            idle.put(copy)
        tests = sorted({FAULTS[name][-1] for name in names})
        for test, passed in zip(tests, pool.map(lambda test: on_a_copy(Copy.passes, test), tests)):
            if not passed:
                return f"{test} fails with no fault planted"
        escaped = []
        for name, verdict in zip(names, pool.map(lambda name: on_a_copy(Copy.plant, name), names)):
            print(f"{name}: {verdict}", flush=True)
            if not verdict.startswith("caught"):
                escaped.append(name)
    return f"not caught: {' '.join(escaped)}" if escaped else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    check = commands.add_parser("check", help="only see that every fault can be planted")
    check.add_argument("root", type=Path, help="the sources")
    run = commands.add_parser("run", help="plant the faults")
    run.add_argument("scratch", type=Path, help="a folder for the copies")
    run.add_argument("llvm", help="CMake's LLVM_DIR")
    run.add_argument("names", nargs="*", help="the faults to plant; by default all")
    run.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many copies work at once")
    options = parser.parse_args()
    if options.command == "check":
        return "\n".join(misfits(options.root, FAULTS)) or None
    names = options.names or list(FAULTS)
    if unknown := [name for name in names if name not in FAULTS]:
        return f"there is no such fault: {' '.join(unknown)}"
    return "\n".join(misfits(ROOT, names)) or plant_all(names, options.scratch.resolve(), options.llvm, options.jobs)


if __name__ == "__main__":
    sys.exit(main())
