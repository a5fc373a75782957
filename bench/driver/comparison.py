"""The usual report: workloads against contenders, with one table for each layout."""

from collections.abc import Mapping, Sequence
from statistics import geometric_mean, median

from .chart import Headline
from .contenders import Contender, Layout
from .session import Session, Timing
from .tables import print_table, time_and_ratio
from .workload import Entry


def compare(session: Session, title: str, entries: Sequence[Entry], *, headline: bool = False) -> None:
    """Measures the entries and prints their tables. A headline's geometric means go into the chart."""
    timings = session.measure(entries)
    if not timings:
        return
    print(f"## {title}\n")
    print("Nanoseconds a step, and in brackets the time over the first row's: above 1, the first row is faster.\n")
    for layout in Layout:
        in_layout = {entry: timing for entry, timing in timings.items() if entry.layout is layout}
        if in_layout:
            means = print_layout(layout, in_layout)
            if headline and next(iter(means)).name == "missive":
                peers = {peer.title: mean for peer, mean in means.items() if not peer.name.startswith("missive")}
                session.headlines.append(Headline(f"{title}: {layout.title}", peers))
    print_footnote(timings)


def print_layout(layout: Layout, timings: Mapping[Entry, Timing]) -> dict[Contender, float]:
    """Prints one table, and returns the geometric mean of each contender's ratios."""
    workloads = list(dict.fromkeys(entry.workload for entry in timings))
    times = {
        contender: [timings[Entry(workload, contender, layout)].nanoseconds for workload in workloads]
        for contender in dict.fromkeys(entry.contender for entry in timings)
    }
    baseline = next(iter(times.values()))
    means, rows = {}, []
    for contender, row in times.items():
        means[contender] = geometric_mean(row) / geometric_mean(baseline)
        rows.append([contender.title, *map(time_and_ratio, row, baseline), f"{means[contender]:.2f}"])
    header = [layout.title, *(workload.name for workload in workloads), "geometric mean"]
    if len(workloads) == 1:
        header, rows = header[:-1], [row[:-1] for row in rows]
    print_table(header, rows)
    return means


def print_operations(
    grid: Mapping[str, Sequence[Entry]], timings: Mapping[Entry, Timing], columns: Mapping[str, str]
) -> None:
    """A row for each operation, and a column for each contender's name. Ratios are over the row's first."""
    rows = []
    for title, row in grid.items():
        times = {entry.contender.name: timings[entry].nanoseconds for entry in row}
        first = next(iter(times.values()), 0)
        rows.append([title, *(time_and_ratio(times[name], first) if name in times else "" for name in columns)])
    print_table(["Operation", *columns.values()], rows)


def print_footnote(timings: Mapping[Entry, Timing]) -> None:
    checksums = {entry.workload.name: timing.checksum for entry, timing in timings.items()}
    spreads = [timing.spread for timing in timings.values()]
    print(f"Checksums, equal for all: {', '.join(f'{name} `{checksum}`' for name, checksum in checksums.items())}.")
    print(f"Noise: a median is typically {median(spreads):.1%} above its best run, and at most {max(spreads):.1%}.\n")
