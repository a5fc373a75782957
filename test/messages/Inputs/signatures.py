"""signatures.py SEED COUNT

Prints a C program with COUNT selectors of random types. signatures.h checks each against the compiler's own calls.
"""
import random
import sys
from dataclasses import dataclass


@dataclass
class Type:
    name: str
    leaves: list[tuple[str, str]]  # the path to each scalar, and its type


INTEGERS = ["_Bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long"]
FLOATS = ["float", "double"]
VECTORS = {"floats2": 2, "floats4": 4, "doubles2": 2, "shorts4": 4}
RARE = ["long double", "wide", "_Complex float", "_Complex double", "_Complex long double", "complex_int", *VECTORS]
ATTRIBUTES = [""] * 12 + ["PACKED", "ALIGNED(16)", "ALIGNED(16)", "ALIGNED(32)", "ALIGNED(128)"]


def scalar(name: str) -> Type:
    if name in VECTORS:
        return Type(name, [(f"[{lane}]", "short") for lane in range(VECTORS[name])])
    return Type(name, [("", name)])


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines = ['#include "signatures.h"']
        self.structs: list[Type] = []

    def any_scalar(self) -> Type:
        group = self.random.choice([INTEGERS, INTEGERS, FLOATS, FLOATS, ["void *"], RARE])
        return scalar(self.random.choice(group))

    def members(self) -> list[Type]:
        count = self.random.choice([0, 1, 1, 2, 2, 2, 3, 3, 4, 5])
        if self.random.random() < 0.3:
            return [scalar(self.random.choice([*FLOATS, *FLOATS, "long double", "floats4", "floats2"]))] * count
        nested = [each for each in self.structs if 0 < len(each.leaves) < 4]
        return [self.random.choice(nested) if nested and self.random.random() < 0.15 else self.any_scalar()
                for _ in range(count)]

    def new_struct(self) -> Type:
        name, members = f"struct{len(self.structs)}", self.members()
        is_union = self.random.random() < 0.1
        fields, leaves = [], []
        for index, member in enumerate(members):
            length = self.random.choice([0] * 12 + [2, 3, 40]) if len(member.leaves) == 1 else 0
            alignment = self.random.choice([""] * 20 + [" ALIGNED(16)"])
            fields.append(f"{member.name} m{index}{f'[{length}]' if length else ''}{alignment};")
            if index == 0 or not is_union:
                paths = [f".m{index}[{item}]" for item in range(length)] or [f".m{index}"]
                leaves += [(path + rest, leaf) for path in paths for rest, leaf in member.leaves]
        attribute = self.random.choice(ATTRIBUTES)
        self.lines.append(f"typedef {'union' if is_union else 'struct'} {attribute} {{ {' '.join(fields)} }} {name};")
        self.structs.append(Type(name, leaves))
        return self.structs[-1]

    def any_type(self) -> Type:
        if self.random.random() < 0.05:
            length = self.random.choice([2, 4, 10])
            return Type(f"longs{length}", [(f".items[{item}]", "long") for item in range(length)])
        return self.new_struct() if self.random.random() < 0.4 else self.any_scalar()

    def literal(self, leaf: str) -> str:
        number = self.random.randrange(-2 ** 62, 2 ** 62)
        if leaf == "wide":
            return f"(wide){number} * {self.random.randrange(2 ** 62)}"
        if "omplex" in leaf:
            return f"({leaf})({number % 1000} + {self.random.randrange(1000)}i)"
        if leaf in FLOATS or leaf == "long double":
            return f"({leaf})({number} / 7.0L)"
        return f"({leaf}){number % 2 if leaf == '_Bool' else number}"

    def add_value(self, name: str, kind: Type) -> str:
        """Defines functions that set a value and test one, and gives their sample."""
        parts = [(f"(*value){path}", self.literal(leaf)) for path, leaf in kind.leaves]
        start = f"{kind.name} *value __attribute__((unused)) = address;"
        stores = " ".join(f"{part} = {literal};" for part, literal in parts)
        tests = "".join(f" && {part} == {literal}" for part, literal in parts)
        self.lines += [f"static void set_{name}(void *address) {{ {start} {stores} }}",
                       f"static bool is_{name}(void *address) {{ {start} return true{tests}; }}"]
        return f"SAMPLE({kind.name}, {name})"

    def add_selector(self, name: str) -> None:
        result = self.any_type() if self.random.random() < 0.9 else None
        arguments = [self.any_type() for _ in range(self.random.choice([0, 1, 2, 3, 5, 8, 12, 12]))]
        samples = [self.add_value(f"{name}_result", result) if result else "{0}"]
        samples += [self.add_value(f"{name}_{index}", each) for index, each in enumerate(arguments)]
        returned = result.name if result else "void"
        parameters = [f"{each.name} a{index}" for index, each in enumerate(arguments)]
        tests = "".join(f"EXPECT(is_{name}_{index}(&a{index})); " for index in range(len(arguments)))
        tests += "".join(f"EXPECT_EXTENDED(a{index}); " for index, each in enumerate(arguments)
                         if each.name in INTEGERS)
        answer = f"{returned} result; set_{name}_result(&result); return result;" if result else ""
        setting = "".join(f"{each}; set_{name}_{index}(&a{index}); " for index, each in enumerate(parameters))
        send = f"MSV_SEND({', '.join(['receiver', name, *(f'a{index}' for index in range(len(arguments)))])})"
        sending = f"{returned} result = {send}; EXPECT(is_{name}_result(&result));" if result else f"{send};"
        self.lines += [
            f"MSV_SELECTOR({', '.join([returned, name, *(each.name for each in arguments)])});",
            f"MSV_METHOD({', '.join(['Typed', returned, name, *parameters])}) {{ arrive(self); {tests}{answer} }}",
            f"static void send_{name}(void *receiver) {{ {setting}{sending} }}",
            f"static const sample samples_{name}[] = {{{', '.join(samples)}}};",
        ]


def main() -> None:
    program = Program(int(sys.argv[1]))
    names = [f"s{number}" for number in range(int(sys.argv[2]))]
    for name in names:
        program.add_selector(name)
    checks = [f"    check(MSV_SELECTOR_OF({name}), send_{name}, samples_{name});" for name in names]
    print(*program.lines, "int main(void) {", *checks, "    return finish();", "}", sep="\n")


if __name__ == "__main__":
    main()
