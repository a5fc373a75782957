"""What a library's users pay for construction, private fields and casts, with its classes in a shared library."""

from driver.comparison import print_operations
from driver.contenders import Layout
from driver.session import Session
from driver.workload import WORKLOADS, Entry, Workload

WORKLOAD_NAMES = ["authoring"]

COLUMNS = {"missive-import": "Missive", "missive": "Not importing", "clang++": "C++", "pimpl": "C++, pimpl",
           "gobject": "GObject"}
PEERS = ["missive-import", "missive", "clang++", "gobject"]
OPERATIONS = {  # in the order of main.c's Operation: the steps, and the contenders that have it
    "Construct and release, one level": (1_000_000, PEERS),
    "The same, three levels, two with private fields": (1_000_000, list(COLUMNS)),
    "The same, one level, from a pool": (2_000_000, ["missive-import", "missive", "clang++"]),
    "Get a private field": (10_000_000, list(COLUMNS)),
    "Multiply two private fields": (10_000_000, list(COLUMNS)),
    "Cast that hits, one level up": (2_000_000, PEERS),
    "Cast that hits, seven levels up": (1_000_000, PEERS),
    "Cast that misses, three levels deep": (1_000_000, PEERS),
    "Cast that misses, nine levels deep": (1_000_000, PEERS),
}


def entries_for(session: Session, workload: Workload, names: list[str]) -> list[Entry]:
    entries = session.entries([workload], [name for name in names if name != "pimpl"], [Layout.SHARED])
    cxx = [entry.contender for entry in entries if entry.contender.name == "clang++" and "pimpl" in names]
    pimpl = [contender.with_flags("pimpl", "C++ with pimpl, clang", "-DBENCH_PIMPL") for contender in cxx]
    return [*entries, *(Entry(workload, contender, Layout.SHARED) for contender in pimpl)]


def run(session: Session) -> None:
    grid = {
        title: entries_for(session, Workload("authoring", WORKLOADS / "authoring", steps, (index,)), names)
        for index, (title, (steps, names)) in enumerate(OPERATIONS.items())
    }
    timings = session.measure([entry for row in grid.values() for entry in row])
    if not timings:
        return
    print("## A library's classes\n")
    print("Nanoseconds each, and in brackets the time over the row's first. Plain C++ has its fields in the header, "
          "so they cannot change; with pimpl, each class's are behind a pointer.\n")
    print_operations(grid, timings, COLUMNS)
