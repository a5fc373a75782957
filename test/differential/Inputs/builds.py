"""The ways to build a batch. Each gives every file a compiler and options, and all must behave alike."""
import random
from dataclasses import dataclass, field

from files import LIBRARIES, LINKED, VECTOR

UNIFORM = {
    "plain": ["-O0", "-fno-missive-plugin"],
    "O0": ["-O0"],
    "O2": ["-O2"],
    "lto": ["-O2", "-flto"],
    "profile": ["-O2"],
    "caches": ["-O1", "-fno-missive-guards", "-fmissive-ways=1"],
    "debug": ["-O3", "-g", "-fexceptions", "-fmissive-ways=3"],
    "small": ["-Os"],
    "thin": ["-O2", "-flto=thin"],
    "library": ["-O2", "-fPIC"],
}
NAMES = [*UNIFORM, "mixed", "mixed-lto"]

VECTOR_FLAGS = {"x86_64": ["-mavx2", "-mfma"], "aarch64": ["-march=armv8.2-a+sve"]}
STRICT = ["-ffp-contract=off"]
FUSED = ["-ffp-contract=fast", "-DLOOSE_ARITHMETIC"]
FAST = ["-ffast-math", "-DLOOSE_ARITHMETIC"]


@dataclass
class Compilation:
    flags: list
    by_gcc: bool = False


@dataclass
class Build:
    link_flags: list
    files: dict = field(default_factory=dict)  # a Compilation for each, in the order of linking


def any_compilation(draw):
    flags = [draw.choice(["-O0", "-O1", "-O2", "-O2", "-O3", "-Os"])]
    lowering = draw.choice(["gcc", "none", "plugin", "plugin", "plugin"])
    if lowering == "gcc":
        return Compilation(flags, by_gcc=True)
    flags += draw.choice([[], ["-flto"], ["-flto=thin"]])
    if lowering == "none":
        return Compilation([*flags, "-fno-missive-plugin"])
    return Compilation(flags + draw.choice([[], [], ["-fno-missive-guards"], ["-fmissive-ways=0"]]))


def lto_compilation(draw):
    """With every file in the link's sight, the pass has the most chances to carry one's options into another."""
    return Compilation([draw.choice(["-O1", "-O2", "-O2", "-O3", "-Os"]), "-flto"])


def mixed_build(choose, draw, machine):
    build = Build(["-O2", "-flto"])
    for file in [*draw.sample(LINKED, len(LINKED)), *LIBRARIES]:
        compilation = build.files[file] = choose(draw)
        compilation.flags += draw.choice([STRICT, STRICT, FUSED] if file.has_nans else [STRICT, FUSED, FAST, FAST])
        compilation.flags += draw.choice([[], [], ["-fexceptions"]]) + draw.choice([[], [], ["-g"]])
        if file == VECTOR:
            compilation.flags += VECTOR_FLAGS[machine]
    return build


def plan(name, seed, machine):
    if name in UNIFORM:
        return Build(UNIFORM[name], {file: Compilation(UNIFORM[name]) for file in [*LINKED, *LIBRARIES]})
    return mixed_build(any_compilation if name == "mixed" else lto_compilation, random.Random(seed), machine)
