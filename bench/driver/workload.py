"""A workload, and one contender's build of it."""

from dataclasses import dataclass
from pathlib import Path

from . import BENCH
from .contenders import Contender, Layout

WORKLOADS = BENCH / "workloads"


def class_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("classes/*.c"))


def is_class_file(source: Path) -> bool:
    return source.parent.name == "classes"


@dataclass(frozen=True)
class Workload:
    name: str
    folder: Path  # every .c file in it and in its classes/ is a source; workloads may share one
    steps: int  # enough for C++ virtual calls to take about 30 ms
    options: tuple[int, ...] = ()
    borrowed: tuple[Path, ...] = ()  # sources in other folders
    header: Path | None = None  # that a contender may precompile

    @property
    def sources(self) -> list[Path]:
        return [*class_files(self.folder), *sorted(self.folder.glob("*.c")), *self.borrowed]

    @property
    def tiny_steps(self) -> int:
        """Enough to check results. A profile is trained on a longer run."""
        return self.steps // 200 + 1

    @property
    def training_steps(self) -> int:
        return self.steps // 10 + 1

    def arguments(self, steps: int) -> list[str]:
        return [str(number) for number in (steps, *self.options)]

    def __str__(self) -> str:
        return " ".join([self.name, *map(str, self.options)])


@dataclass(frozen=True)
class Entry:
    workload: Workload
    contender: Contender
    layout: Layout

    @property
    def program_name(self) -> str:
        """Workloads that share sources share a program too, unless it is trained on one of them."""
        sources = self.workload.name if self.contender.profile else self.workload.folder.name
        return f"{sources}.{self.contender.name}.{self.layout.value}"

    def __str__(self) -> str:
        return f"{self.workload} on {self.contender.name} ({self.layout.value})"
