"""A modular synthesiser, to which nothing in Missive has been tuned."""

from driver.comparison import compare
from driver.session import Session
from driver.workload import WORKLOADS, Workload

SYNTH = Workload("synth", WORKLOADS / "synth", 250_000)
WORKLOAD_NAMES = [SYNTH.name]


def run(session: Session) -> None:
    compare(session, "A synthesiser", session.entries([SYNTH]))
