"""One site that sees 1, 2, 4 or 16 of a program's 16 classes in turn, or 4 or 16 in an unlearnable order."""

from driver.comparison import compare
from driver.session import Session
from driver.workload import WORKLOADS, Workload

IN_TURN, SHUFFLED = 0, 1
SITES = [
    Workload("mono", WORKLOADS / "sites", 15_000_000, (1, IN_TURN)),
    Workload("poly2", WORKLOADS / "sites", 12_000_000, (2, IN_TURN)),
    Workload("poly4", WORKLOADS / "sites", 8_000_000, (4, IN_TURN)),
    Workload("rand4", WORKLOADS / "sites", 3_000_000, (4, SHUFFLED)),
    Workload("mega16", WORKLOADS / "sites", 4_000_000, (16, IN_TURN)),
    Workload("rand16", WORKLOADS / "sites", 2_500_000, (16, SHUFFLED)),
]
WORKLOAD_NAMES = [workload.name for workload in SITES]


def run(session: Session) -> None:
    compare(session, "One site", session.entries(SITES))
