"""layers.py TREE OBJECTS

Checks that each folder of a source tree uses only those before it in the `set(layers ...)` of its CMakeLists.txt, both
in what it includes and in the symbols of its object files, which are in the CMakeFiles folder OBJECTS. The files
beside CMakeLists.txt come after every folder.
"""
import re
import subprocess
import sys
from pathlib import Path

TOP = "."


class Tree:
    def __init__(self, root):
        self.root = root.resolve()
        self.layers = re.search(r"^set\(layers ([^)]+)\)", (root / "CMakeLists.txt").read_text(), re.M)[1].split()
        self.layers.append(TOP)
        self.files = sorted(file for file in self.root.rglob("*") if file.suffix in (".c", ".cpp", ".h"))

    def name(self, file):
        return file.relative_to(self.root)

    def layer(self, file):
        return str(self.name(file).parent)

    def may_use(self, user, used):
        return self.layers.index(self.layer(used)) <= self.layers.index(self.layer(user))


def wrong_includes(tree):
    for file in tree.files:
        for name in re.findall(r'^#include "(.+)"', file.read_text(), re.M):
            beside = (file.parent / name).resolve()
            included = beside if beside.exists() else (tree.root / name).resolve()
            if included in tree.files and not tree.may_use(file, included):
                yield f"{tree.name(file)} includes {tree.name(included)}"


def symbols(object_file, *options):
    listing = subprocess.run(["llvm-nm", "--just-symbol-name", *options, object_file], check=True,
                             stdout=subprocess.PIPE, text=True)
    return listing.stdout.split()


def symbols_used(object_file):
    """Leaves out weak references, which bring nothing into a link."""
    used = symbols(object_file, "--undefined-only", "--no-weak")
    if object_file.name == "roots.c.o":  # it calls neither, and only brings them out of the archive
        used = [name for name in used if name not in ("msv_load", "msv_unload")]
    # clang emits the relay of every selector whose declaration a file uses, though only the pass would read it.
    has_relay = any(name.startswith("msv_send_") for name in symbols(object_file, "--defined-only"))
    return [name for name in used if not (has_relay and name == "msv_lookup")]


def wrong_symbols(tree, folder):
    objects = {}
    for source in tree.files:
        if source.suffix == ".h":
            continue
        found = list(folder.glob(f"*.dir/{tree.name(source)}.o"))
        if found:
            objects[source] = found[0]
        else:
            yield f"{tree.name(source)} has no object file"
    # Weak definitions are C++'s inline functions, of which every user has a copy.
    homes = {name: source for source, object_file in objects.items()
             for name in symbols(object_file, "--defined-only", "--extern-only", "--no-weak")}
    for source, object_file in objects.items():
        for name in symbols_used(object_file):
            if name in homes and not tree.may_use(source, homes[name]):
                yield f"{tree.name(source)} uses {name} of {tree.name(homes[name])}"


def main():
    tree = Tree(Path(sys.argv[1]))
    faults = [f"{tree.name(file)} is in no layer" for file in tree.files if tree.layer(file) not in tree.layers]
    return "\n".join(faults or [*wrong_includes(tree), *wrong_symbols(tree, Path(sys.argv[2]))]) or None


if __name__ == "__main__":
    sys.exit(main())
