"""The contenders, each at its best settings, and the layouts that they are built in."""

import shlex
from dataclasses import dataclass, replace
from enum import Enum, Flag, auto

from .toolchain import Toolchain, probe, version_of

# Fused multiply-adds would make checksums depend on the compiler.
COMMON_FLAGS = ("-O2", "-ffp-contract=off", "-pthread", "-Wall", "-Wextra")
C = ("-std=gnu11", "-x", "c")
CXX = ("-std=gnu++20", "-x", "c++")
OBJECTIVE_C = ("-std=gnu11", "-x", "objective-c")


class Layout(Enum):
    SPLIT = "split"
    SHARED = "shared"
    SINGLE = "single"
    THIN = "thin"
    LTO = "lto"

    @property
    def title(self) -> str:
        return {
            "split": "a file for each class, no LTO",
            "shared": "classes in a shared library",
            "single": "one file",
            "thin": "-flto=thin",
            "lto": "-flto",
        }[self.value]


class Profile(Flag):
    """Whose profile of a training run the build uses."""

    NONE = 0
    LLVM = auto()
    MISSIVE = auto()


class Import(Enum):
    """What the program knows of its library's methods, in the shared layout."""

    NONE = auto()
    CURRENT = auto()
    STALE = auto()  # the library is then rebuilt so that no body is the one that was imported


@dataclass(frozen=True)
class Contender:
    name: str
    title: str
    command: tuple[str, ...]
    language: tuple[str, ...]
    identity: str  # changes whenever the same command could build a different program
    layouts: tuple[Layout, ...] = tuple(Layout)
    libraries: tuple[str, ...] = ()
    shared_libraries: tuple[str, ...] | None = None  # in the shared layout, if they differ
    profile: Profile = Profile.NONE
    profile_merger: str = ""
    imports: Import = Import.NONE
    precompiles: bool = False
    thin_lto: str = "-flto=thin"
    missing: str = ""  # what to install, if the contender cannot be built

    def libraries_in(self, layout: Layout) -> tuple[str, ...]:
        if layout is Layout.SHARED and self.shared_libraries is not None:
            return self.shared_libraries
        return self.libraries

    def with_flags(self, name: str, title: str, *flags: str) -> "Contender":
        return replace(self, name=name, title=title, command=(*self.command, *flags))

    def only(self, *layouts: Layout) -> "Contender":
        return replace(self, layouts=layouts)

    def precompiling(self) -> "Contender":
        title = f"{self.title}, header precompiled"
        return replace(self.only(Layout.SPLIT), name=f"{self.name}-pch", title=title, precompiles=True)

    def needs(self, installed: object, what: str) -> "Contender":
        return self if installed else replace(self, missing=what)

    def trained(self, name: str, title: str, profile: Profile, toolchain: Toolchain) -> "Contender":
        merger = toolchain.llvm_tool("llvm-profdata")
        contender = replace(self.only(Layout.LTO), name=name, title=title, profile=profile, profile_merger=merger)
        if Profile.LLVM not in profile:
            return contender
        links = probe(toolchain.clang, "-fprofile-generate", "-shared", "-x", "c", "/dev/null", "-o", "/dev/null")
        return contender.needs(links is not None and probe(merger, "merge", "--help"), "llvm-profdata and compiler-rt")


def missive_contenders(toolchain: Toolchain, extra_flags: list[str]) -> list[Contender]:
    command = (toolchain.missive_cc, *COMMON_FLAGS, *extra_flags)
    identity = version_of(toolchain.clang) + toolchain.missive_digest
    static = ("-static-libmissive",)
    missive = Contender("missive", "Missive", command, C, identity, libraries=static, shared_libraries=())
    return [
        missive,
        replace(missive.only(Layout.SHARED), name="missive-import", title="Missive, importing", imports=Import.CURRENT),
        replace(missive.only(Layout.SHARED), name="missive-upgraded", title="Missive, every import stale",
                imports=Import.STALE),
        missive.with_flags("no-plugin", "Missive without the plugin", "-fno-missive-plugin"),
        missive.trained("missive-profile", "Missive with its profile", Profile.MISSIVE, toolchain),
        missive.trained("missive-pgo", "Missive with its profile and PGO", Profile.MISSIVE | Profile.LLVM, toolchain),
    ]


def clang_contenders(toolchain: Toolchain) -> list[Contender]:
    identity = version_of(toolchain.clang)
    lld = ("-fuse-ld=lld",)
    cxx_command = (toolchain.clang, "--driver-mode=g++", *COMMON_FLAGS)
    cxx = Contender("clang++", "C++ virtual, clang", cxx_command, CXX, identity, libraries=lld)
    closed = cxx.with_flags("closed", "C++ closed world, clang", "-fwhole-program-vtables", "-fvisibility=hidden")
    c_layouts = (Layout.SPLIT, Layout.SHARED, Layout.LTO)
    c = Contender("c", "C", (toolchain.clang, *COMMON_FLAGS), C, identity, c_layouts, lld)

    gobject_flags = shlex.split(probe("pkg-config", "--cflags", "gobject-2.0") or "")
    gobject_libraries = shlex.split(probe("pkg-config", "--libs", "gobject-2.0") or "")
    gobject = c.with_flags("gobject", "GObject", "-DBENCH_GOBJECT", "-DG_DISABLE_CHECKS", "-fno-plt", *gobject_flags)
    return [
        cxx,
        closed.only(Layout.LTO),
        cxx.trained("clang++-pgo", "C++ virtual with PGO, clang", Profile.LLVM, toolchain),
        closed.trained("closed-pgo", "C++ closed world with PGO, clang", Profile.LLVM, toolchain),
        c.with_flags("tables", "C function tables", "-DBENCH_TABLES"),
        replace(gobject, libraries=(*lld, *gobject_libraries)).needs(gobject_libraries, "GLib's development files"),
    ]


def gcc_contenders(toolchain: Toolchain) -> list[Contender]:
    library_folder = toolchain.prefix / "lib"
    missive = Contender(
        "gcc",
        "Missive under gcc",
        ("gcc", *COMMON_FLAGS, f"-I{toolchain.prefix / 'include'}"),
        C,
        version_of("gcc") + toolchain.missive_digest,
        libraries=(str(library_folder / "libmissive.a"),),
        shared_libraries=(f"-L{library_folder}", "-lmissive", "-Xlinker", f"-rpath={library_folder}"),
    )
    cxx = Contender("g++", "C++ virtual, g++", ("g++", *COMMON_FLAGS), CXX, version_of("g++"))
    # Linked statically wherever Missive's runtime is, so that each lookup is a direct call.
    objc = Contender(
        "objc",
        "Objective-C, GCC",
        ("gcc", *COMMON_FLAGS, "-fno-plt"),
        OBJECTIVE_C,
        version_of("gcc"),
        libraries=("-l:libobjc.a",),
        shared_libraries=("-lobjc",),
    )
    has_objc = probe("gcc", *OBJECTIVE_C, "-fsyntax-only", "-include", "objc/runtime.h", "/dev/null") is not None
    contenders = [
        cxx.needs(probe("g++", "--version"), "g++"),
        missive.needs(probe("gcc", "--version"), "gcc"),
        objc.needs(has_objc, "gobjc"),
    ]
    return [replace(contender, thin_lto="-flto") for contender in contenders]  # gcc has only the one kind


def all_contenders(toolchain: Toolchain, missive_flags: list[str]) -> dict[str, Contender]:
    contenders = missive_contenders(toolchain, missive_flags) + clang_contenders(toolchain) + gcc_contenders(toolchain)
    return {contender.name: contender for contender in contenders}
