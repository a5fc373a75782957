"""What a replaced method costs the sends that had it inlined, beside C++, in which nothing can be replaced."""

from driver import BenchError
from driver.contenders import Layout
from driver.session import Session
from driver.tables import print_table, time_and_ratio
from driver.workload import WORKLOADS, Workload, class_files

from .programs import SIM

WORKLOAD_NAMES = ["replaced"]

SCENARIOS = [  # in the order of the workload's option
    "Nothing replaced",
    "A method that seldom runs",
    "A method that runs in every step",
    "An accessor that runs in every step",
    "That accessor, restored",
]


def run(session: Session) -> None:
    borrowed = tuple(class_files(SIM.folder))
    workloads = [
        Workload("replaced", WORKLOADS / "replaced", SIM.steps, (option,), borrowed) for option in range(len(SCENARIOS))
    ]
    ours = session.entries(workloads, ["missive"], [Layout.LTO])
    peers = session.entries([SIM], ["clang++"], [Layout.LTO]) if ours else []
    timings = session.measure([*ours, *peers])
    if not timings:
        return
    if len({timing.checksum for timing in timings.values()}) > 1:
        raise BenchError("a replaced method changed the checksum of sim")
    titles = [*SCENARIOS, *(peer.contender.title for peer in peers)]
    first = timings[ours[0]].nanoseconds
    print("## After a replacement\n")
    print("Nanoseconds a step of sim with -flto, and in brackets the time over the first row's.\n")
    rows = [[title, time_and_ratio(timings[entry].nanoseconds, first)] for title, entry in zip(titles, ours + peers)]
    print_table(["Replaced", "sim"], rows)
