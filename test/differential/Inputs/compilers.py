"""Turns a batch's sources into a program and its libraries, against Missive or against the model."""
import os
import shlex
import subprocess
from pathlib import Path

import builds
from files import LIBRARIES, LINKED, PARTS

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
    if file in LIBRARIES:
        flags.append("-fPIC")
    return flags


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

    def carry_out(self, plan, program, added, with_libraries):
        """Leaves its commands in a script beside the program."""
        commands, inputs = [], []
        link = [*self.cxx, *plan.link_flags, *added, "-fuse-ld=lld"]
        for file, compilation in plan.files.items():
            if file in LIBRARIES and not with_libraries:
                continue
            compiler = self.gcc if compilation.by_gcc else self.cxx if file.is_cxx else self.cc
            output, shared = f"{program}.{file.stem}.o", f"{program}.{file.stem}.so"
            commands.append([*compiler, *compilation.flags, *added, *needed_by(file), "-c",
                             program.parent / file.name, "-o", output])
            is_linked_library = program.name == "library" and file == PARTS[-1]
            if is_linked_library or file in LIBRARIES:
                commands.append([*link, "-shared", output, "-o", shared])
            if file not in LIBRARIES:
                inputs.append(shared if is_linked_library else output)
        commands.append([*link, *inputs, *self.world, *(["-rdynamic"] if with_libraries else []), "-o", program])
        Path(f"{program}.sh").write_text("".join(shlex.join(map(str, command)) + "\n" for command in commands))
        for command in commands:
            run(command)
        return program
