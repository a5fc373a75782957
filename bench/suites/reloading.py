"""What reloading costs a server's workers, and what safe reclaiming costs a sender."""

import os
from collections import defaultdict
from pathlib import Path
from statistics import median

from driver import BenchError
from driver.session import Mode, Session
from driver.tables import figure, print_table, time_and_ratio
from driver.toolchain import run_command
from driver.workload import WORKLOADS

WORKLOAD_NAMES = ["reloading", "reclaiming"]

SOURCES = WORKLOADS / "reloading"
RELOADS_A_SECOND = 100
MILLISECONDS, TINY_MILLISECONDS = 500, 30
STEPS, TINY_STEPS = 10_000_000, 1_000
MODES = {"scopes": "Work scopes", "default": "No flags"}


def build(session: Session, name: str, *flags: str) -> Path:
    output = session.builder.cache / "reloading" / name
    output.parent.mkdir(parents=True, exist_ok=True)
    source = SOURCES / f"{output.stem}.c"
    run_command([session.toolchain.missive_cc, "-O2", "-pthread", *flags, source, "-o", output])
    session.entry_count += 1
    return output


def serve(command: list[str], mode: str, milliseconds: int, rate: int) -> list[float]:
    """Returns the requests a second, and the microseconds of the longest request, a slow one and a reload."""
    requests, reloads, *times = map(float, run_command([*command, str(milliseconds), str(rate), mode]).split())
    if not requests or reloads != milliseconds * rate // 1000:
        raise BenchError(f"the server made {reloads:.0f} reloads, at {requests:.0f} requests a second")
    return [requests, *(time / 1000 for time in times)]


def measure_server(session: Session, command: list[str], mode: str) -> list[str]:
    runs: dict[int, list[list[float]]] = defaultdict(list)
    for _ in range(session.runs):
        for rate in (0, RELOADS_A_SECOND):
            runs[rate].append(serve(command, mode, MILLISECONDS, rate))
    still, reloading = ([*zip(*runs[rate])] for rate in (0, RELOADS_A_SECOND))
    return [
        f"{median(reloading[0]) / median(still[0]):.3f}",
        f"{figure(max(reloading[1]))} ({figure(max(still[1]))})",
        f"{figure(median(reloading[2]))} ({figure(median(still[2]))})",
        figure(median(reloading[3])),
    ]


def run_server(session: Session) -> None:
    programs = [str(build(session, "server", "-rdynamic")), str(build(session, "plugin.so", "-fPIC", "-shared"))]
    if session.mode is Mode.BUILD:
        print(*programs, 1, MILLISECONDS, RELOADS_A_SECOND, "scopes")
        return
    if session.mode is Mode.CHECK:
        for mode in MODES:
            serve([*programs, "2"], mode, TINY_MILLISECONDS, RELOADS_A_SECOND)
        print("reloading: served while reloading", flush=True)
        return
    cores = min(len(os.sched_getaffinity(0)), 64)
    rows = [
        [f"{title}, {workers} of {cores} cores busy", *measure_server(session, [*programs, str(workers)], mode)]
        for mode, title in MODES.items() for workers in sorted({max(1, cores - 1), cores})
    ]
    print("## Reloading under load\n")
    print(f"Workers' throughput with {RELOADS_A_SECOND} reloads a second, over that with none.\n"
          "Times are in microseconds, and in brackets with no reloads. A request is 200 sends.\n")
    print_table(["Workers", "Throughput", "Longest request", "99.99th percentile", "A reload"], rows)


def run_costs(session: Session) -> None:
    program = build(session, "costs")
    if session.mode is Mode.BUILD:
        print(program, STEPS)
        return
    samples: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for _ in range(session.runs if session.mode is Mode.TIME else 1):
        for line in run_command([program, str(STEPS if session.mode is Mode.TIME else TINY_STEPS)]).splitlines():
            alone, together, name = line.split(maxsplit=2)
            samples[name].append((float(alone), float(together)))
    if session.mode is Mode.CHECK:
        print(f"reclaiming: operations: {len(samples)}", flush=True)
        return
    times = {name: [median(column) for column in zip(*runs)] for name, runs in samples.items()}
    print("## The cost of safe reclaiming\n")
    print("Nanoseconds on each thread, and in brackets the time over one thread's.\n")
    rows = [[name, figure(alone), time_and_ratio(together, alone)] for name, (alone, together) in times.items()]
    print_table(["Operation", "One thread", "Two threads"], rows)


def run(session: Session) -> None:
    if not session.wants_contender("missive"):
        return
    if session.wants_workload("reloading"):
        run_server(session)
    if session.wants_workload("reclaiming"):
        run_costs(session)
