"""Generic functions, existentials and reference counts, each beside what C and C++ would use in its place."""

from collections.abc import Sequence
from dataclasses import replace

from driver.comparison import compare
from driver.contenders import Contender, Layout
from driver.session import Session
from driver.workload import WORKLOADS, Entry, Workload

SORTING, SUMMING = 0, 1
SORT = Workload("sort", WORKLOADS / "generics", 1_500_000, (SORTING,))
SUM = Workload("sum", WORKLOADS / "generics", 100_000_000, (SUMMING,))
BOXES = Workload("boxes", WORKLOADS / "boxes", 1_500_000)
COUNTS = [
    Workload("counts-threaded", WORKLOADS / "counts", 1_000_000, (1,)),
    Workload("counts-alone", WORKLOADS / "counts", 2_000_000, (0,)),
]
WORKLOAD_NAMES = [workload.name for workload in (SORT, SUM, BOXES, *COUNTS)]
GENERIC_LAYOUTS = [Layout.SPLIT, Layout.SINGLE, Layout.THIN, Layout.LTO]
ALIGN_LOOPS = "-falign-loops=64"  # or the same short loop takes a third longer in one build than in another


def entries(
    session: Session, workloads: Sequence[Workload], titles: dict[str, str], layouts: Sequence[Layout]
) -> list[Entry]:
    """The usual entries for these contenders, under titles that say what each uses here."""
    found = session.entries(workloads, titles, layouts)
    return [
        replace(entry, contender=entry.contender.with_flags(name, titles[name], ALIGN_LOOPS))
        for entry in found
        for name in [entry.contender.name]
    ]


def variants(models: Sequence[Entry], of: str, name: str, title: str, *flags: str) -> list[Entry]:
    """One contender's entries again, with a macro that selects another way of writing the workload."""

    def vary(contender: Contender) -> Contender:
        return contender.with_flags(f"{contender.name}-{name}", title, f"-DBENCH_{name.upper()}", *flags)

    return [replace(entry, contender=vary(entry.contender)) for entry in models if entry.contender.name == of]


def run(session: Session) -> None:
    missive = {"missive": "Missive", "no-plugin": "Missive without the plugin"}
    titles = {**missive, "clang++": "C++ template, clang", "g++": "C++ template, g++", "tables": "C for the one type"}
    sorts = entries(session, [SORT], titles, GENERIC_LAYOUTS)
    compare(session, "A generic sort", sorts + variants(sorts, "tables", "qsort", "qsort", "-Wno-unused-function"))
    compare(session, "A generic sum", entries(session, [SUM], titles, GENERIC_LAYOUTS))

    titles = {**missive, "clang++": "unique_ptr and virtual calls, clang", "g++": "unique_ptr and virtual calls, g++"}
    boxes = entries(session, [BOXES], titles, [Layout.SINGLE])
    boxes += variants(boxes, "clang++", "variant", "std::variant, clang")
    boxes += variants(boxes, "clang++", "function", "std::function, clang")
    compare(session, "Building, copying, calling and destroying small values", boxes)

    titles = {**missive, "clang++": "std::shared_ptr, clang", "g++": "std::shared_ptr, g++"}
    compare(session, "Reference counts", entries(session, COUNTS, titles, [Layout.SINGLE]))
