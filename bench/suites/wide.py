"""A generated program too large for the instruction cache: its speed, its size and its build time."""

from dataclasses import replace
from pathlib import Path

from driver.comparison import compare
from driver.contenders import Layout
from driver.footprint import executed_bytes, stripped_bytes
from driver.session import Mode, Session
from driver.tables import figure, print_table
from driver.toolchain import probe, run_command
from driver.workload import WORKLOADS, Entry, Workload

from .wide_program import SITES_IN_ROUTINE, TURNS, WideProgram

WORKLOAD_NAMES = ["wide"]

SKEWED, EVEN, PRINT_HEAP = range(3)
CXX = "clang++"
CONTENDERS = ["missive", CXX]
# A build takes minutes, so these run only when they are asked for by name.
OPTIONAL_CONTENDERS = ["no-plugin", "missive-profile", "gcc"]
COMPILED_APART = [Layout.SPLIT, Layout.SHARED]
SITES_TO_CHECK = 200
LARGE = 10_000  # a program with more sites is built only in the layouts that compile its files apart


def run(session: Session) -> None:
    contenders = CONTENDERS + [name for name in OPTIONAL_CONTENDERS if name in session.only_contenders]
    for sites in [SITES_TO_CHECK] if session.mode is Mode.CHECK else session.wide_sites:
        program = WideProgram(sites)
        folder = session.builder.cache / f"wide{sites}"
        program.write(folder)
        workload = Workload("wide", folder, 300_000, (SKEWED,), (WORKLOADS / "wide/main.c",), folder / "classes.h")
        entries = session.entries([workload], contenders, COMPILED_APART if sites > LARGE else list(Layout))
        entries += [replace(entry, contender=entry.contender.precompiling()) for entry in entries
                    if entry.layout is Layout.SPLIT and entry.contender.name in CONTENDERS]
        title = f"{program.site_count:,} sites over {len(program.classes)} classes, {SITES_IN_ROUTINE} sends a step"
        compare(session, title, entries)

        by_layout = {layout: [entry for entry in entries if entry.layout is layout] for layout in Layout}
        for layout, in_layout in by_layout.items():
            if in_layout and layout is not Layout.SINGLE:
                report_build_costs(session, layout, in_layout)
        if session.mode is Mode.TIME and by_layout[Layout.SPLIT]:
            report_memory_in_use(session, program, [e for e in by_layout[Layout.SPLIT] if not e.contender.precompiles])


def report_build_costs(session: Session, layout: Layout, entries: list[Entry]) -> None:
    builder = session.builder
    cxx = next((entry for entry in entries if entry.contender.name == CXX), None)
    seconds = {entry: builder.build_seconds(entry) for entry in entries}
    sizes = {entry: sum(map(stripped_bytes, builder.binaries(entry))) for entry in entries}
    rows = [
        [
            entry.contender.title,
            figure(seconds[entry]),
            f"{seconds[entry] / seconds[cxx]:.2f}" if cxx else "",
            f"{sizes[entry]:,}",
            f"{sizes[entry] / sizes[cxx]:.2f}" if cxx else "",
        ]
        for entry in entries
    ]
    print_table([layout.title, "processor seconds to build", "times C++'s", "stripped bytes", "times C++'s"], rows)


def hot_bytes_per_site(program: WideProgram, executable: Path) -> str:
    if not probe("valgrind", "--version"):
        return "needs valgrind"
    every_turn = [str(program.routine_count * TURNS), str(EVEN)]
    return figure(executed_bytes(executable, every_turn, r"routine\d") / program.site_count)


def report_memory_in_use(session: Session, program: WideProgram, entries: list[Entry]) -> None:
    rows = []
    for entry in entries:
        executable = session.builder.program(entry)
        # C++ keeps nothing about a class on the heap, where its library's start-up pool would be counted instead.
        heap = 0 if entry.contender.name == CXX else int(run_command([executable, "0", str(PRINT_HEAP)]))
        heap_per_class = figure(heap / len(program.classes))
        rows.append([entry.contender.title, hot_bytes_per_site(program, executable), heap_per_class])
    print_table(["Bytes", "hot code a site", "heap a class"], rows)
