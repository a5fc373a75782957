"""The files that a batch of programs is spread over. Each may be compiled in its own way."""
from dataclasses import dataclass


@dataclass(frozen=True)
class File:
    stem: str
    is_cxx: bool = False
    unwinds: bool = False  # exceptions pass through it, so it always has -fexceptions
    has_nans: bool = False  # so it never has -ffast-math

    @property
    def name(self):
        return self.stem + (".cpp" if self.is_cxx else ".c")


EXACT = File("part1", has_nans=True)
PARTS = [File("part0", unwinds=True), EXACT, File("part2")]
CXX = File("throwing", is_cxx=True, unwinds=True)
VECTOR = File("vector")  # entered only if has_vector_unit()
LINKED = [*PARTS, CXX, VECTOR]
LIBRARIES = [File("library0"), File("library1")]  # loaded while the program runs
