"""The object model: its operations beside the peers that have them and their floors, and each kind of warm send."""

from driver.comparison import print_operations
from driver.contenders import Layout
from driver.session import Session
from driver.tables import print_table, time_and_ratio
from driver.workload import WORKLOADS, Entry, Workload

from .operations import TITLES, Setting

WORKLOAD_NAMES = ["objects", "send-kinds"]

COLUMNS = {"missive": "Missive", "tables": "Floor", "clang++": "C++", "gobject": "GObject", "objc": "Objective-C"}
OPERATIONS = {  # in the order of main.c's Operation: the steps, and the contenders that have it
    "New and release": (1_000_000, ["missive", "tables", "clang++", "gobject", "objc"]),
    "Retain and release": (4_000_000, ["missive", "tables", "clang++", "gobject"]),
    "Lock and unlock": (3_000_000, ["missive", "tables", "clang++", "gobject", "objc"]),
    "Observed set": (500_000, ["missive", "gobject"]),
    "Replace a method and send": (200_000, ["missive", "objc"]),
}
SENDS = ["send_plain", "send_own", "send_mixed", "send_answered", "send_cached", "send_tagged"]
TAG_TESTS = ["null_test", "tag_test"]


def compare_with_peers(session: Session) -> None:
    grid = {
        f"{title}, {'two threads' if threaded else 'one thread'}": session.entries(
            [Workload("objects", WORKLOADS / "objects", steps, (index, threaded))], contenders, [Layout.SPLIT]
        )
        for index, (title, (steps, contenders)) in enumerate(OPERATIONS.items())
        for threaded in (0, 1)
    }
    timings = session.measure([entry for row in grid.values() for entry in row])
    if not timings:
        return
    print("## Objects\n")
    print("Nanoseconds each, and in brackets the time over the row's first. The second thread only sleeps. The floor "
          "is a bare `malloc` and `free`, or two bare additions or swaps, atomic if there are two threads.\n")
    print_operations(grid, timings, COLUMNS)


def compare_sends(session: Session) -> None:
    setting = Setting()
    missive = setting.contender(session.contenders["missive"])
    entries = {name: Entry(setting.workload(name), missive, Layout.SPLIT) for name in (*SENDS, *TAG_TESTS)}
    timings = session.measure(list(entries.values()))
    if not timings:
        return
    print("## Kinds of send\n")
    print("Nanoseconds for a warm send that makes its call, and in brackets the time over its table's first row's.\n")
    for group in (SENDS, TAG_TESTS):
        times = {TITLES[name]: timings[entries[name]].nanoseconds for name in group}
        first = next(iter(times.values()))
        print_table(["Call", "Time"], [[title, time_and_ratio(time, first)] for title, time in times.items()])


def run(session: Session) -> None:
    compare_with_peers(session)
    if session.wants_workload("send-kinds") and session.wants_contender("missive"):
        compare_sends(session)
