"""What other threads cost a site: one that redefines an unrelated class, and one that sends from the same site."""

from driver.contenders import Layout
from driver.session import Session
from driver.tables import print_table, time_and_ratio
from driver.workload import WORKLOADS, Workload, class_files

WORKLOAD_NAMES = ["concurrency"]

NO_THREAD, IDLE_THREAD, REDEFINING_THREAD = range(3)
SCENARIOS = {  # the number of sending threads, and what runs behind them
    "Alone": (1, NO_THREAD),
    "Another thread wakes 1,000 times a second": (1, IDLE_THREAD),
    "It also redefines another class each time": (1, REDEFINING_THREAD),
    "Two threads send from the site": (2, NO_THREAD),
}
STEPS_BY_CLASS_COUNT = {1: 50_000_000, 4: 20_000_000, 15: 10_000_000}


def scenario(class_count: int, options: tuple[int, int]) -> Workload:
    steps = STEPS_BY_CLASS_COUNT[class_count]
    items = (*class_files(WORKLOADS / "sites"), WORKLOADS / "sites/new_item.c")
    return Workload("concurrency", WORKLOADS / "concurrency", steps, (class_count, *options), items)


def run(session: Session) -> None:
    grid = {title: [scenario(count, options) for count in STEPS_BY_CLASS_COUNT] for title, options in SCENARIOS.items()}
    entries = session.entries([workload for row in grid.values() for workload in row], ["missive"], [Layout.SPLIT])
    times = {entry.workload: timing.nanoseconds for entry, timing in session.measure(entries).items()}
    if not times:
        return
    print("## Redefinition and threads\n")
    print("Nanoseconds a send on each sending thread, and in brackets the time over the first row's.\n")
    rows = [
        [title, *(time_and_ratio(times[workload], times[alone]) for workload, alone in zip(row, grid["Alone"]))]
        for title, row in grid.items()
    ]
    print_table(["Classes at the site", *map(str, STEPS_BY_CLASS_COUNT)], rows)
