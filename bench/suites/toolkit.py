"""A widget toolkit: layout and hit testing."""

from driver.comparison import compare
from driver.session import Session
from driver.workload import WORKLOADS, Workload

WIDGETS = Workload("widgets", WORKLOADS / "widgets", 2_000)
WORKLOAD_NAMES = [WIDGETS.name]


def run(session: Session) -> None:
    compare(session, "A widget toolkit", session.entries([WIDGETS]))
