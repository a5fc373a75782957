"""Turns a batch's sources into a program and its libraries, against Missive or against the model."""
import os
import random
import re
import shlex
import subprocess
from pathlib import Path

import builds
from files import LIBRARIES, LINKED, PARTS, File

HERE = Path(__file__).resolve().parent
COMMON = ["-w", f"-I{HERE / 'world'}"]
WORLD = sorted((HERE / "world").glob("*.c"))
MODEL = sorted((HERE / "model").glob("*.c"))


class Failure(Exception):
    pass


def run(command, timeout=600, **options):
    command = list(map(str, command))
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=timeout, **options)
    except subprocess.TimeoutExpired as expired:
        raise Failure(f"{shlex.join(command)} never finished") from expired
    if done.returncode:
        raise Failure(f"status {done.returncode} from {shlex.join(command)}\n{done.stderr[-3000:]}")
    return done


def needed_by(file):
    flags = [] if file.is_cxx else ["-Werror=implicit-function-declaration"]
    if file.unwinds:
        flags.append("-fexceptions")
    return flags


def with_other_bodies(source: str) -> str:
    """An earlier version of a file, in which about half of the methods have other constants and use other fields."""
    draw = random.Random(source)

    def alter(method: re.Match[str]) -> str:
        if draw.random() < 0.5:
            return method[0]
        body = re.sub(r"(FIELDS\(self\)->\w+)\[([01])\]", lambda field: f"{field[1]}[{1 - int(field[2])}]", method[2])
        return method[1] + re.sub(r"(?<=[+*] )\d+(?=UL|;| -)", lambda number: str(int(number[0]) + 1), body)

    return re.sub(r"^(MSV_(?:FINAL_|CLASS_)?METHOD\(.*\n)((?:(?!MSV_[A-Z_]*(?:METHOD|FUNCTION)\(|static |void ).*\n)*)",
                  alter, source, flags=re.M)


class Compilers:
    def __init__(self, build, work, aarch64_runtime):
        self.cc, self.cxx = [build / "bin/missive-cc", *COMMON], [build / "bin/missive-c++", *COMMON]
        self.gcc = ["gcc", *COMMON, f"-I{build / 'include'}"]
        self.machine = os.uname().machine
        clang = run([self.cc[0], "--print-clang"]).stdout.strip()
        self.model_cc = [clang, *COMMON, f"-I{HERE / 'model'}"]
        flags = []
        if int(run([clang, "-dumpversion"]).stdout.split(".")[0]) > 16:
            flags.append("-fverify-intermediate-code")
        if aarch64_runtime:
            self.machine, self.gcc[0] = "aarch64", "aarch64-linux-gnu-gcc"
            flags += ["--target=aarch64-linux-gnu", f"-L{aarch64_runtime}", f"-Wl,-rpath,{aarch64_runtime}"]
        self.cc += flags
        self.cxx += flags
        self.world = self.compile_support(self.cc, WORLD, work / "world")
        self.model = self.compile_support(self.model_cc, WORLD + MODEL, work / "model")

    @staticmethod
    def compile_support(compiler, sources, folder):
        folder.mkdir(parents=True, exist_ok=True)
        objects = [folder / f"{source.parent.name}-{source.stem}.o" for source in sources]
        for source, output in zip(sources, objects):
            run([*compiler, "-O1", "-g", "-c", source, "-o", output])
        return objects

    def build_model(self, folder, with_libraries):
        program = folder / "model"
        run([*self.model_cc, "-fexceptions", *(folder / file.name for file in LINKED), *self.model, "-lstdc++",
             "-rdynamic", "-fuse-ld=lld", "-o", program])
        for file in LIBRARIES if with_libraries else []:
            run([*self.model_cc, "-fPIC", "-shared", folder / file.name, "-fuse-ld=lld", "-o",
                 f"{program}.{file.stem}.so"])
        return program

    def build(self, name, folder, flag_seed, with_libraries, execute):
        """`execute` runs a program, for the build that needs a profile."""
        plan, added = builds.plan(name, flag_seed, self.machine), []
        if name == "profile":
            counting = self.carry_out(builds.plan("O0", flag_seed, self.machine), folder / "counting",
                                      ["-fmissive-profile-generate"], with_libraries)
            profile = folder / "sends.msvprof"
            execute(counting, env={**os.environ, "MISSIVE_PROFILE": str(profile)})
            added = [f"-fmissive-profile-use={profile}"]
        return self.carry_out(plan, folder / name, added, with_libraries)

    def compile(self, file: File, compilation: builds.Compilation, source: Path, output: str) -> list:
        compiler = self.gcc if compilation.by_gcc else self.cxx if file.is_cxx else self.cc
        return [*compiler, *compilation.flags, *needed_by(file), "-c", source, "-o", output]

    def library_commands(self, file: File, compilation: builds.Compilation, source: Path, link: list,
                         program: Path) -> list[list]:
        output = f"{program}.{file.stem}.o"
        return [[*self.compile(file, compilation, source, output), "-fPIC"],
                [*link, "-shared", output, "-o", f"{program}.{file.stem}.so"]]

    def first_library_commands(self, plan: builds.Build, link: list, program: Path) -> list[list]:
        file, upgrade = PARTS[-1], plan.upgrade or builds.Upgrade()
        source = program.parent / file.name
        if upgrade.had_other_bodies:
            text, source = source.read_text(), program.parent / f"old-{file.name}"
            source.write_text(with_other_bodies(text))
        compilation = builds.Compilation([*plan.files[file].flags, *upgrade.old_flags])
        return self.library_commands(file, compilation, source, link, program)

    def carry_out(self, plan, program, added, with_libraries):
        """Leaves its commands in a script beside the program."""
        link = [*self.cxx, *plan.link_flags, *added, "-fuse-ld=lld"]
        library, shared = PARTS[-1], f"{program}.{PARTS[-1].stem}.so"
        commands = self.first_library_commands(plan, link, program) if plan.has_library else []
        imports = [f"-fmissive-import={shared}"] if plan.upgrade else []
        inputs = []
        for file, chosen in plan.files.items():
            compilation = builds.Compilation([*chosen.flags, *added, *imports], chosen.by_gcc)
            source = program.parent / file.name
            if plan.has_library and file == library:
                inputs.append(shared)
            elif file not in LIBRARIES:
                inputs.append(f"{program}.{file.stem}.o")
                commands.append(self.compile(file, compilation, source, inputs[-1]))
            elif with_libraries:
                commands += self.library_commands(file, compilation, source, link, program)
        commands.append([*link, *inputs, *self.world, *(["-rdynamic"] if with_libraries else []), "-o", program])
        if plan.upgrade and plan.upgrade != builds.Upgrade():
            commands += self.library_commands(library, plan.upgrade.new or plan.files[library],
                                              program.parent / library.name, link, program)
        Path(f"{program}.sh").write_text("".join(shlex.join(map(str, command)) + "\n" for command in commands))
        for command in commands:
            run(command)
        return program
