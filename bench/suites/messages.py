"""Sends as data, and sends to a proxy, against a plain send and against their counterparts in GObject and GNUstep."""

import shlex
from dataclasses import replace

from driver import BenchError
from driver.contenders import Contender, Layout
from driver.session import Session
from driver.tables import figure, print_table, time_and_ratio
from driver.toolchain import probe, run_command
from driver.workload import WORKLOADS, Entry, Workload

WORKLOAD_NAMES = ["messages"]

PLAIN, AS_DATA, TO_PROXY = range(3)  # as in messages.h
METHODS = ["long (long)", "double (double, int, pointer)"]
WAYS = {AS_DATA: "msv_send_message", TO_PROXY: "msv_receive"}
STEPS = {"missive": 5_000_000, "gobject": 300_000, "gnustep": 50_000}
CHECKED_STEPS = 1000


def gnustep_contender(objc: Contender) -> Contender:
    flags = shlex.split(probe("gnustep-config", "--objc-flags") or "")
    wanted = [flag.replace("-I", "-isystem", 1) for flag in flags if flag.startswith(("-D", "-I/", "-fconstant"))]
    libraries = tuple(shlex.split(probe("gnustep-config", "--base-libs") or ""))
    contender = replace(objc.with_flags("gnustep", "GNUstep", "-fobjc-exceptions", *wanted), libraries=libraries)
    return contender.needs("-lgnustep-base" in libraries, "GNUstep's base library")


def chosen_contenders(session: Session) -> dict[str, Contender]:
    """GNUstep runs whenever Objective-C is wanted."""
    contenders = [session.contenders[name] for name in ("missive", "gobject") if session.wants_contender(name)]
    if session.wants_contender("objc") and not session.contenders["objc"].missing:
        contenders.append(gnustep_contender(session.contenders["objc"]))
        if contenders[-1].missing:
            print(f"Skipped: GNUstep needs {contenders[-1].missing}.\n")
    return {contender.name: contender for contender in contenders if not contender.missing}


def entry_for(contender: Contender, way: int, method: int) -> Entry:
    way = AS_DATA if contender.name == "gobject" else way
    return Entry(Workload("messages", WORKLOADS / "messages", STEPS[contender.name], (way, method)), contender,
                 Layout.SPLIT)


def check_agreement(session: Session, entries: list[Entry]) -> None:
    """The timed runs differ in their ways and lengths, so the session does not compare their checksums."""
    commands = [[str(session.builder.program(entry)), *entry.workload.arguments(CHECKED_STEPS)] for entry in entries]
    checksums = {run_command(command).split()[1] for command in commands}
    if len(checksums) > 1:
        raise BenchError(f"the checksums of messages disagree: {', '.join(sorted(checksums))}")


def run(session: Session) -> None:
    if not session.wants_workload("messages") or not session.wants_contender("missive"):
        return
    contenders = chosen_contenders(session)
    missive, *peers = contenders.values()
    by_method = [
        [entry_for(missive, PLAIN, method),
         *dict.fromkeys(entry_for(each, way, method) for way in WAYS for each in contenders.values())]
        for method in range(len(METHODS))
    ]
    timings = session.measure([entry for entries in by_method for entry in entries])
    for entries in by_method:
        check_agreement(session, entries)
    if not timings:
        return

    rows = []
    for method, signature in enumerate(METHODS):
        plain = timings[entry_for(missive, PLAIN, method)].nanoseconds
        for way, title in WAYS.items():
            own = timings[entry_for(missive, way, method)].nanoseconds
            others = [time_and_ratio(timings[entry_for(peer, way, method)].nanoseconds, own) for peer in peers]
            rows.append([f"`{title}`, `{signature}`", figure(plain), time_and_ratio(own, plain), *others])
    print("## Messages as data\n")
    print("Nanoseconds each. In brackets, Missive's time is over a plain send's, and a peer's is over Missive's. "
          "GObject's is a closure through the generic marshaller, and GNUstep's an `NSInvocation`, invoked or "
          "forwarded.\n")
    print_table(["Operation", "Plain send", *(each.title for each in contenders.values())], rows)
