#!/usr/bin/env python3
"""Builds Missive's benchmarks for every contender, runs them and prints Markdown tables. See README.md."""

import argparse
import os
import shlex
import sys
from pathlib import Path

from driver import BENCH, BenchError
from driver.builder import Builder
from driver.chart import draw_chart
from driver.contenders import Layout, all_contenders
from driver.session import Mode, Session
from driver.toolchain import Toolchain
from suites import SUITES


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def names(text: str) -> list[str]:
    return text.split(",")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
    add("--build", type=Path, default=BENCH.parent / "build", metavar="DIR", help="Missive's build or install folder")
    add("--cache", type=Path, default=BENCH.parent / "build-bench", metavar="DIR", help="where built programs are kept")
    add("-w", "--workload", type=names, action="extend", default=[], metavar="A,B", help="only these workloads")
    add("-c", "--contender", type=names, action="extend", default=[], metavar="A,B", help="only these contenders")
    add("-l", "--layout", type=names, action="extend", default=[], metavar="A,B", help="only these layouts")
    add("-r", "--runs", type=positive, default=5, metavar="N", help="timed runs of each program (default: 5)")
    add("-j", "--jobs", type=positive, default=os.cpu_count(), metavar="N", help="builds at once")
    add("--missive-flags", type=shlex.split, default=[], metavar="FLAGS", help="as in --missive-flags=-fmissive-ways=4")
    add("--wide-sites", type=positive, nargs="+", default=[5000], metavar="N", help="sizes of the wide program")
    add("--chart", type=Path, metavar="FILE.svg", help="draw the headline ratios")
    modes = parser.add_mutually_exclusive_group().add_argument
    modes("--build-only", dest="mode", action="store_const", const=Mode.BUILD, help="build, and list the programs")
    modes("--check", dest="mode", action="store_const", const=Mode.CHECK, help="tiny sizes; compare checksums only")
    parser.set_defaults(mode=Mode.TIME)
    return parser.parse_intermixed_args()


def require_known(kind: str, chosen: list[str], known: list[str]) -> None:
    for name in chosen:
        if name not in known:
            raise BenchError(f"no {kind} is called {name!r}; choose from {', '.join(known)}")


def run(arguments: argparse.Namespace) -> None:
    require_known("suite", arguments.suites, list(SUITES))
    suites = [SUITES[name] for name in arguments.suites or SUITES]
    require_known("workload", arguments.workload, [name for suite in suites for name in suite.WORKLOAD_NAMES])
    require_known("layout", arguments.layout, [layout.value for layout in Layout])
    toolchain = Toolchain(arguments.build.resolve())
    contenders = all_contenders(toolchain, arguments.missive_flags)
    require_known("contender", arguments.contender, list(contenders))

    session = Session(
        mode=arguments.mode,
        runs=arguments.runs,
        toolchain=toolchain,
        builder=Builder(arguments.cache.resolve(), arguments.jobs),
        contenders=contenders,
        only_workloads=arguments.workload,
        only_contenders=arguments.contender,
        only_layouts=arguments.layout,
        wide_sites=arguments.wide_sites,
    )
    session.print_preamble()
    for suite in suites:
        if any(session.wants_workload(name) for name in suite.WORKLOAD_NAMES):
            suite.run(session)
    if session.entry_count == 0:
        raise BenchError("nothing was run: no installed contender has the chosen workloads in the chosen layouts")
    if arguments.chart:
        arguments.chart.write_text(draw_chart(session.headlines), encoding="utf-8")


if __name__ == "__main__":
    try:
        run(parse_arguments())
    except (BenchError, OSError) as error:
        sys.exit(f"run.py: {error}")
