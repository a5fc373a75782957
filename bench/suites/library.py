"""A program's loops of sends to a shared library's small methods: imported, not imported, and after an upgrade."""

from driver.comparison import compare
from driver.contenders import Layout
from driver.session import Session
from driver.workload import WORKLOADS, Workload

from .sites import SITES

LOOPS = [Workload("scene", WORKLOADS / "scene", 8_000), *SITES[:3]]
WORKLOAD_NAMES = [workload.name for workload in LOOPS]
CONTENDERS = ["missive-import", "missive", "missive-upgraded", "clang++", "g++", "objc"]


def run(session: Session) -> None:
    compare(session, "Loops over a library's objects", session.entries(LOOPS, CONTENDERS, [Layout.SHARED]))
