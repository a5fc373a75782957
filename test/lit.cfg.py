# flake8: noqa: F821 (lit supplies `config` and `lit_config`)
import os
import shutil
import subprocess
import sys

sys.path.append(os.path.join(config.source_dir, "test", "Inputs"))
import plain_paths  # noqa: E402

config.source_dir = plain_paths.plain_path(config.source_dir)
config.build_dir = plain_paths.plain_path(config.build_dir)
config.name = "Missive"
config.test_format = plain_paths.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")
config.environment["PATH"] = os.pathsep.join([config.llvm_tools_dir, os.environ["PATH"]])
for name in ("MISSIVE_EFFORT", "MISSIVE_SKIP_NOTHING"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.available_features.add(f"llvm-{config.llvm_version}")
config.available_features.add(os.uname().machine.replace("_", "-") + "-host")


def succeeds(command):
    return subprocess.run(command, shell=True, env=config.environment, capture_output=True).returncode == 0


def installed(*programs):
    return all(shutil.which(program, path=config.environment["PATH"]) for program in programs)


other_clang = "clang-19" if config.llvm_version != 19 else "clang-22"

# What a test may name after REQUIRES.
optional_tools = {
    "aarch64": installed("aarch64-linux-gnu-gcc", "aarch64-linux-gnu-g++", "qemu-aarch64"),
    "ccache": installed("ccache"),
    "clangd": installed("clangd-19"),
    "dpkg": installed("dpkg-deb", "dpkg-shlibdeps", "file"),
    "gdb": installed("gdb"),
    "git": installed("git"),
    "glib": succeeds("pkg-config --exists gobject-2.0"),
    "gobjc": succeeds("gcc -x objective-c -fsyntax-only /dev/null"),
    "lua": installed("lua5.4"),
    "meson": installed("meson", "ninja"),
    "old-processor": installed(f"qemu-{os.uname().machine}", "g++"),
    "other-clang": installed(other_clang),
    "pkg-config": installed("pkg-config"),
    "sanitizers": succeeds('ls "$(clang -print-resource-dir)"/lib/*/libclang_rt.asan*.a'),
    "spin": installed("spin"),
    "valgrind": installed("valgrind"),
}
for feature, present in optional_tools.items():
    if present:
        config.available_features.add(feature)
    elif "MISSIVE_SKIP_NOTHING" in os.environ:
        lit_config.fatal(f"MISSIVE_SKIP_NOTHING is set, but the tests that require {feature} would be skipped")

# No package can supply these, so MISSIVE_SKIP_NOTHING does not ask for them.
honours_set_id = not os.statvfs(config.build_dir).f_flag & os.ST_NOSUID and succeeds("grep 'NoNewPrivs:.0' /proc/self/status")
if os.geteuid() == 0 and honours_set_id:
    config.available_features.add("set-gid")


def built(path):
    return os.path.join(config.build_dir, path)


inputs = os.path.join(config.test_source_root, "Inputs")
checked = f"-Wall -Wextra -Werror -I{inputs}"
missive_cc = f"{built('bin/missive-cc')} {checked}"
plain_cc = f"{missive_cc} -fno-missive-plugin"
gcc = f"gcc {checked} -I{built('include')} -L{built('lib')} -Wl,-rpath,{built('lib')},--no-as-needed -lmissive"
if config.sanitize:
    # missive-cc adds the flags itself. gcc cannot link a runtime that clang has instrumented.
    config.available_features.add("sanitized")
    config.environment["MISSIVE_SANITIZED"] = "1"
    gcc = plain_cc
config.substitutions += [
    ("%missive_cc", f"{missive_cc} -fverify-intermediate-code" if config.llvm_version > 16 else missive_cc),
    ("%plain_cc", plain_cc),
    ("%gcc", gcc),
    ("%llvm_version", str(config.llvm_version)),
    ("%each_build", f"{inputs}/each-build {built('')}"),
    ("%opt", f"opt -load={built('lib/MissivePass.so')} -load-pass-plugin={built('lib/MissivePass.so')}"),
    ("%other_clang", other_clang),
    ("%app", f"{inputs}/app"),
    ("%build", built("")),
    ("%root", config.source_dir),
]
