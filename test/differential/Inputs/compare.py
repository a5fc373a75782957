"""Builds generated programs against the model and against Missive, and fails if any build's output differs."""
import argparse
import resource
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import builds
from compilers import Compilers, Failure, run
from generate import write_batch
from program import FEATURES

WITHOUT_VECTOR_UNIT = {"x86_64": ["qemu-x86_64", "-cpu", "Nehalem"], "aarch64": ["qemu-aarch64", "-cpu", "cortex-a57"]}
AARCH64_WITH_VECTOR_UNIT = ["qemu-aarch64", "-cpu", "max,pauth=off"]
AARCH64_LIBRARIES = ["-L", "/usr/aarch64-linux-gnu"]


@dataclass
class Outcome:
    programs: int
    failures: list
    changes: int
    sends: int


class Comparison:
    def __init__(self, options):
        self.options, self.work = options, options.work.resolve()
        self.compilers = Compilers(options.build.resolve(), self.work, options.aarch64 and options.aarch64.resolve())

    def processors(self, name):
        """Commands that run a program. Where one file uses the vector unit, it runs with and without one."""
        is_mixed = name in builds.MIXED
        old = WITHOUT_VECTOR_UNIT[self.compilers.machine]
        if self.options.aarch64:
            emulators = [old, AARCH64_WITH_VECTOR_UNIT] if is_mixed else [old]
            return [emulator + AARCH64_LIBRARIES for emulator in emulators]
        natively = []
        return [natively, old] if is_mixed and self.options.old_processor else [natively]

    def output(self, command, *seed):
        return run([*command, self.options.eras, *seed], timeout=60 + self.options.eras).stdout.splitlines()

    def first_difference(self, model, command, seed):
        try:
            found = self.output(command, seed)
        except Failure as failure:
            return str(failure).strip()
        for expected, line in zip_longest(self.output([model], seed), found):
            if line != expected:
                return f"the model has '{expected}', and it has '{line}'"
        return None

    def differences(self, model, expected, command, programs):
        """If the batch fails, its programs are run one by one, so that a crash hides none."""
        try:
            if self.output(command) == expected:
                return []
            whole = "it differs from the model"
        except Failure as failure:
            whole = str(failure)
        if self.options.stop_early:
            return [whole]
        found = []
        for program in programs:
            difference = self.first_difference(model, command, program.seed)
            if difference:
                found.append(f"program {program.seed} ({' '.join(program.features)}): {difference}")
        return found or [f"only as a whole batch: {whole}"]

    def check(self, seeds):
        """The batch's folder is kept if anything fails."""
        folder = self.work / f"from-{seeds[0]}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        programs = write_batch(folder, seeds, self.options.features, self.options.apart)
        with_libraries = any("libraries" in program.features for program in programs)
        model = self.compilers.build_model(folder, with_libraries)
        done = run([model, self.options.eras])
        expected = done.stdout.splitlines()
        outcome = Outcome(len(seeds), [], sum(int(line.split()[2]) for line in expected), int(done.stderr))
        flag_seed = seeds[0] if self.options.flag_seed is None else self.options.flag_seed
        for name in self.options.builds:
            processors, failures = self.processors(name), []
            try:
                program = self.compilers.build(name, folder, flag_seed, with_libraries,
                                               lambda counting, env: run([*processors[0], counting, 1], env=env))
                for processor in processors:
                    failures = failures or self.differences(model, expected, [*processor, program], programs)
            except Failure as failure:
                failures = [str(failure)]
            outcome.failures += [f"{folder / name}: {failure}" for failure in failures]
        if not outcome.failures:
            shutil.rmtree(folder)
        return outcome


def parse_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="features:\n" + "\n".join(f"  {name:12}{meaning}" for name, meaning in FEATURES.items()))
    parser.add_argument("build", type=Path, help="Missive's build folder")
    parser.add_argument("work", type=Path, help="a scratch folder, in which failing programs are kept")
    parser.add_argument("--first", type=int, default=0, help="the first program's seed")
    parser.add_argument("--programs", type=int, default=8)
    parser.add_argument("--batch", type=int, default=16, help="how many programs are compiled together")
    parser.add_argument("--jobs", type=int, default=1, help="how many batches are checked at once")
    parser.add_argument("--stop-early", action="store_true", help="use one job, and end at the first batch that fails")
    parser.add_argument("--eras", type=int, default=6, help="how long each program runs; see world/world.c")
    parser.add_argument("--builds", nargs="+", choices=builds.NAMES, default=builds.NAMES)
    parser.add_argument("--features", nargs="*", choices=FEATURES, help="just these, in place of each seed's choice")
    parser.add_argument("--apart", action="store_true", help="put methods and their senders in different files")
    parser.add_argument("--flag-seed", type=int, help="seeds the mixed builds; by default a batch's first seed")
    parser.add_argument("--old-processor", action="store_true", help="run mixed builds with no vector unit too")
    parser.add_argument("--aarch64", type=Path, metavar="LIB", help="cross-compile, with the libmissive.so in LIB")
    return parser.parse_args()


def main():
    options = parse_options()
    comparison, outcomes = Comparison(options), []
    seeds = range(options.first, options.first + options.programs)
    batches = [seeds[start:start + options.batch] for start in range(0, len(seeds), options.batch)]
    with ThreadPoolExecutor(options.jobs) as pool:
        for outcome in (map if options.stop_early else pool.map)(comparison.check, batches):
            outcomes.append(outcome)
            for failure in outcome.failures:
                print(failure, flush=True)
            if outcome.failures and options.stop_early:
                break
    failed = any(outcome.failures for outcome in outcomes)
    changes, sends = sum(outcome.changes for outcome in outcomes), sum(outcome.sends for outcome in outcomes)
    programs = sum(outcome.programs for outcome in outcomes)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{programs} programs, with {changes} changes and {sends} sends, "
          f"{'DIFFER' if failed else 'agree'} in {' '.join(options.builds)} ({usage.ru_utime + usage.ru_stime:.0f} s)")
    return failed


if __name__ == "__main__":
    sys.exit(main())
