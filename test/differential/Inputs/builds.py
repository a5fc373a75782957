"""The ways to build a batch. Each gives every file a compiler and options, and all must behave alike."""
import random
from dataclasses import dataclass, field

from files import LIBRARIES, LINKED, VECTOR


@dataclass
class Compilation:
    flags: list
    by_gcc: bool = False


@dataclass
class Upgrade:
    had_other_bodies: bool = False
    old_flags: list[str] = field(default_factory=list)
    new: "Compilation | None" = None  # unless it is built as before


@dataclass
class Build:
    link_flags: list
    files: dict = field(default_factory=dict)  # a Compilation for each, in the order of linking
    has_library: bool = False  # the last part is a shared library
    upgrade: "Upgrade | None" = None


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
MIXED = ["mixed", "mixed-lto", "mixed-thin", "mixed-import"]

# In these the last part is a shared library that the other files import from. It is then built again, as it should be.
# Each gives what was different the first time, and how it is built the second.
UPGRADES = {
    "import": Upgrade(),
    "new-bodies": Upgrade(had_other_bodies=True),
    "new-offsets": Upgrade(old_flags=["-DOTHER_OFFSETS"]),
    "new-flags": Upgrade(new=Compilation(["-Os", "-g", "-fexceptions", "-fstack-protector-all"])),
    "new-compiler": Upgrade(new=Compilation(["-O2"], by_gcc=True)),
}
NAMES = [*UNIFORM, *MIXED, *UPGRADES]

VECTOR_FLAGS = {"x86_64": ["-mavx2", "-mfma"], "aarch64": ["-march=armv8.2-a+sve"]}
STRICT = ["-ffp-contract=off"]
FUSED = ["-ffp-contract=fast", "-DLOOSE_ARITHMETIC"]
FAST = ["-ffast-math", "-DLOOSE_ARITHMETIC"]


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


def thin_compilation(draw: random.Random) -> Compilation:
    return Compilation([draw.choice(["-O1", "-O2", "-O2", "-O3", "-Os"]), "-flto=thin"])


def importing_compilation(draw: random.Random) -> Compilation:
    return Compilation([draw.choice(["-O1", "-O2", "-O2", "-O3"]), *draw.choice([[], [], ["-flto"], ["-flto=thin"]])])


def plan(name, seed, machine):
    if name in MIXED:
        choose = {"mixed": any_compilation, "mixed-lto": lto_compilation, "mixed-thin": thin_compilation,
                  "mixed-import": importing_compilation}[name]
        build = mixed_build(choose, random.Random(seed), machine)
        build.upgrade = Upgrade(had_other_bodies=True) if name == "mixed-import" else None
    else:
        flags = UNIFORM.get(name, ["-O2"])
        build = Build(flags, {file: Compilation(flags) for file in [*LINKED, *LIBRARIES]}, upgrade=UPGRADES.get(name))
    build.has_library = name == "library" or build.upgrade is not None
    return build
