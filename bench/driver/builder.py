"""Building programs, and keeping each until something that it depends on changes."""

import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from . import BENCH
from .contenders import Import, Layout, Profile
from .toolchain import Command, digest_files, processor_seconds, run_command
from .workload import WORKLOADS, Entry, Workload, is_class_file

LAYER = BENCH / "layer"
CLASS_LIBRARY = "libclasses.so"

# As a library's author would have it: calls within it are direct, and calls out of it skip the PLT.
LIBRARY_COMPILE_FLAGS = ("-fPIC", "-fno-semantic-interposition")
LIBRARY_LINK_FLAGS = ("-shared", "-Wl,-Bsymbolic-functions", f"-Wl,-soname,{CLASS_LIBRARY}")
UPGRADE_FLAG = "-ffinite-math-only"  # part of every body's content, though these programs' code is the same


class Builder:
    def __init__(self, cache: Path, jobs: int) -> None:
        self.cache = cache
        self.jobs = jobs

    def program(self, entry: Entry) -> Path:
        return self.cache / entry.program_name / "program"

    def binaries(self, entry: Entry) -> list[Path]:
        """The program, and its library of classes if it has one."""
        program = self.program(entry)
        return [program, program.with_name(CLASS_LIBRARY)] if entry.layout is Layout.SHARED else [program]

    def build_seconds(self, entry: Entry) -> float:
        """The processor time that it took to compile and link the kept program."""
        return float(self.program(entry).with_name("seconds").read_text())

    def build(self, entries: Sequence[Entry]) -> None:
        distinct = {entry.program_name: entry for entry in entries}.values()
        stale = [entry for entry in distinct if not self._is_current(entry)]
        if stale:
            print(f"Building {len(stale)} of {len(distinct)} programs", file=sys.stderr)
        with ThreadPoolExecutor(self.jobs) as pool:
            list(pool.map(self._rebuild, stale))

    def _is_current(self, entry: Entry) -> bool:
        stamp = self.program(entry).with_name("key")
        return self.program(entry).exists() and stamp.exists() and stamp.read_text() == dependency_key(entry)

    def _rebuild(self, entry: Entry) -> None:
        program = self.program(entry)
        key = dependency_key(entry)
        shutil.rmtree(program.parent, ignore_errors=True)
        program.parent.mkdir(parents=True)
        seconds = build_program(entry, program, train(entry, program.parent))
        program.with_name("seconds").write_text(str(seconds))
        program.with_name("key").write_text(key)


def dependency_key(entry: Entry) -> str:
    sources = entry.workload.sources
    folders = {WORKLOADS, LAYER, *(source.parent for source in sources)}
    folders |= {source.parent.parent for source in sources if is_class_file(source)}  # for the classes' header
    files = [file for folder in folders for file in folder.glob("*.[ch]")]
    training = entry.workload if entry.contender.profile else None
    return f"{entry.contender}\n{training}\n{digest_files([*files, Path(__file__)])}\n"


def join_sources(workload: Workload, folder: Path) -> Path:
    """Writes the one file of the single layout."""
    whole = folder / "whole.c"
    whole.write_text("".join(f'#include "{source}"\n' for source in workload.sources), encoding="utf-8")
    return whole


def build_binary(entry: Entry, output: Path, sources: Sequence[Path], flags: Command, link_flags: Command) -> float:
    """Compiles each file by itself and links them, as make would. Returns the processor seconds that it took."""
    contender = entry.contender
    layout_flags = {Layout.SHARED: ["-fno-plt"], Layout.THIN: [contender.thin_lto], Layout.LTO: ["-flto"]}
    compiler = [*contender.command, *layout_flags.get(entry.layout, []), *flags]
    with TemporaryDirectory(dir=output.parent) as scratch:
        objects = [Path(scratch, f"{index}-{source.stem}.o") for index, source in enumerate(sources)]
        commands: list[Command] = []
        compile_file = [*compiler, f"-I{BENCH}", "-c"]
        header = entry.workload.header if contender.precompiles else None
        precompiled = Path(scratch, "header.pch")
        if header:
            *dialect, language = contender.language
            header_options = [*dialect, f"{language}-header", "-Wno-pragma-once-outside-header"]
            commands.append([*compile_file, *header_options, header, "-o", precompiled])
        for source, object_file in zip(sources, objects):
            uses_header = header and source.is_relative_to(header.parent)
            include: list[str | Path] = ["-include-pch", precompiled] if uses_header else []
            commands.append([*compile_file, *include, *contender.language, source, "-o", object_file])
        commands.append([*compiler, *objects, *link_flags, *contender.libraries_in(entry.layout), "-o", output])
        return sum(map(processor_seconds, commands))


def build_program(entry: Entry, program: Path, flags: list[str]) -> float:
    """Returns the processor seconds that it took."""
    single = entry.layout is Layout.SINGLE
    sources = [join_sources(entry.workload, program.parent)] if single else entry.workload.sources
    sources.append(LAYER / "harness.c")
    if entry.layout is not Layout.SHARED:
        return build_binary(entry, program, sources, flags, [])

    library = program.with_name(CLASS_LIBRARY)
    classes = [source for source in sources if is_class_file(source)]
    others = [source for source in sources if not is_class_file(source)]
    library_flags = [*flags, *LIBRARY_COMPILE_FLAGS]
    imports = [] if entry.contender.imports is Import.NONE else [f"-fmissive-import={library}"]
    seconds = build_binary(entry, library, classes, library_flags, LIBRARY_LINK_FLAGS)
    seconds += build_binary(entry, program, others, [*flags, *imports], [library, "-Wl,-rpath,$ORIGIN"])
    if entry.contender.imports is Import.STALE:
        build_binary(entry, library, classes, [*library_flags, UPGRADE_FLAG], LIBRARY_LINK_FLAGS)
    return seconds


def run_trainer(entry: Entry, folder: Path, flags: list[str], environment: dict[str, str]) -> None:
    build_program(entry, folder / "trainer", flags)
    run_command([folder / "trainer", *entry.workload.arguments(entry.workload.training_steps)], environment)


def train(entry: Entry, folder: Path) -> list[str]:
    """Returns the flags that use the contender's profiles.

    Each profile has an instrumented build of its own, since LLVM's must see the control flow of the final one.
    """
    use = []
    if Profile.MISSIVE in entry.contender.profile:
        sends = folder / "sends.msvprof"
        run_trainer(entry, folder, ["-fmissive-profile-generate"], {"MISSIVE_PROFILE": str(sends)})
        use.append(f"-fmissive-profile-use={sends}")
    if Profile.LLVM in entry.contender.profile:
        raw, merged = folder / "llvm.profraw", folder / "llvm.profdata"
        run_trainer(entry, folder, [*use, "-fprofile-generate"], {"LLVM_PROFILE_FILE": str(raw)})
        run_command([entry.contender.profile_merger, "merge", raw, "-o", merged])
        use.append(f"-fprofile-use={merged}")
    return use
