"""Generates the wide program: many sites over many classes. workloads/wide/main.c runs it.

Classes come in families of 1 to 16 under one common ancestor. A family has its own accessors and behaviours, and any
class may override those behaviours or the two that all families share. Most sites see one class; a few see many.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path
from random import Random

TURNS = 16  # as in wide.h
RECEIVERS_IN_ROUTINE, SITES_FOR_RECEIVER = 4, 5
SITES_IN_ROUTINE = RECEIVERS_IN_ROUTINE * SITES_FOR_RECEIVER
FIELDS_IN_FAMILY, BEHAVIOURS_IN_FAMILY = 3, 3
SHARED_BEHAVIOURS = ["shared0", "shared1"]
OVERRIDE_CHANCE = 0.4

# Each of these maps a choice to its weight.
FAMILY_SIZES = {1: 3, 2: 2, 4: 3, 8: 2, 16: 1}
CLASSES_AT_SITE = {1: 70, 2: 15, 4: 10, 16: 5}  # capped by the family's size
SITE_KINDS = {"get": 45, "set": 15, "behaviour": 40}


@dataclass(frozen=True)
class Class:
    number: int
    parent: str
    fields: list[str]  # those with accessors
    behaviours: list[str]  # those that it defines

    @property
    def name(self) -> str:
        return f"Class{self.number}"

    @property
    def selectors(self) -> list[str]:
        return [*(f"{verb}_{field}" for field in self.fields for verb in ("get", "set")), *self.behaviours]

    def definition(self) -> list[str]:
        lines = [f"DEFINE_CLASS({self.name}, {self.parent});"]
        for field in self.fields:
            lines.append(f"METHOD({self.name}, uint64_t, get_{field}) {{ return self->{field}; }}")
            lines.append(f"METHOD({self.name}, void, set_{field}, uint64_t value) {{ self->{field} = value; }}")
        for index, behaviour in enumerate(self.behaviours):
            result = f"(value ^ self->state{self.number}++) + {self.number * 8 + index}"
            lines.append(f"METHOD({self.name}, uint64_t, {behaviour}, uint64_t value) {{ return {result}; }}")
        return lines


class WideProgram:
    def __init__(self, sites: int, seed: int = 1) -> None:
        self.random = Random(seed)
        self.routine_count = -(-sites // SITES_IN_ROUTINE)
        self.site_count = self.routine_count * SITES_IN_ROUTINE
        self.classes = [Class(0, "Root", [], SHARED_BEHAVIOURS)]
        self.families: list[list[Class]] = []
        while len(self.classes) < min(max(sites // 16, 20), 800):
            self._add_family()
        self.pools: dict[tuple[int, ...], int] = {}
        self.routines = [self._routine(number) for number in range(self.routine_count)]

    def write(self, folder: Path) -> None:
        """routines.c holds the sites and nothing else. Every file includes the one header of all the selectors."""
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "classes").mkdir(parents=True)
        files = {
            "classes.h": ["#pragma once", '#include "workloads/wide/wide.h"', *self._declarations()],
            "routines.c": ['#include "classes.h"', *self.routines],
            "tables.c": ['#include "classes.h"', *self._tables()],
        }
        for cls in self.classes:
            files[f"classes/class{cls.number}.c"] = ['#include "../classes.h"', *cls.definition()]
        for name, lines in files.items():
            (folder / name).write_text("\n".join(lines) + "\n")

    def _draw(self, weights: dict[int, int]) -> int:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _overrides(self, behaviours: list[str]) -> list[str]:
        return [behaviour for behaviour in behaviours if self.random.random() < OVERRIDE_CHANCE]

    def _add_family(self) -> None:
        first = len(self.classes)
        fields = [f"field{first}_{i}" for i in range(FIELDS_IN_FAMILY)]
        behaviours = [f"act{first}_{i}" for i in range(BEHAVIOURS_IN_FAMILY)]
        family = [Class(first, self.classes[0].name, fields, behaviours + self._overrides(SHARED_BEHAVIOURS))]
        for number in range(first + 1, first + self._draw(FAMILY_SIZES)):
            parent = self.random.choice(family).name
            family.append(Class(number, parent, [], self._overrides(behaviours + SHARED_BEHAVIOURS)))
        self.families.append(family)
        self.classes += family

    def _pool(self, family: list[Class]) -> int:
        members = self.random.sample(family, min(self._draw(CLASSES_AT_SITE), len(family)))
        pool = tuple(members[turn % len(members)].number for turn in range(TURNS))
        return self.pools.setdefault(pool, len(self.pools))

    def _site(self, receiver: str, base: Class) -> str:
        kind = self.random.choices(list(SITE_KINDS), list(SITE_KINDS.values()))[0]
        if kind == "get":
            return f"total += SEND({receiver}, get_{self.random.choice(base.fields)});"
        if kind == "set":
            return f"SEND({receiver}, set_{self.random.choice(base.fields)}, total);"
        behaviour = self.random.choice(base.behaviours[:BEHAVIOURS_IN_FAMILY] + SHARED_BEHAVIOURS)
        return f"total = SEND({receiver}, {behaviour}, total);"

    def _routine(self, number: int) -> str:
        lines = []
        families = self.random.choices(self.families, list(map(len, self.families)), k=RECEIVERS_IN_ROUTINE)
        for receiver, family in zip("abcd", families, strict=True):
            base = family[0]
            lines.append(f"{base.name} *{receiver} = ({base.name} *)pools[{self._pool(family)}][turn];")
            lines += [self._site(receiver, base) for _ in range(SITES_FOR_RECEIVER)]
        body = "".join(f"    {line}\n" for line in [*lines, "return total;"])
        return f"uint64_t routine{number}(uint64_t total, long turn) {{\n{body}}}"

    def _declarations(self) -> list[str]:
        behaviours = dict.fromkeys(behaviour for cls in self.classes for behaviour in cls.behaviours)
        lines = [f"SELECTOR(uint64_t, {behaviour}, uint64_t);" for behaviour in behaviours]
        for cls in self.classes:
            for field in cls.fields:
                lines += [f"SELECTOR(uint64_t, get_{field});", f"SELECTOR(void, set_{field}, uint64_t);"]
            lines += [
                f"CLASS({cls.name}, {cls.parent})",
                f"    uint64_t {', '.join([f'state{cls.number}', *cls.fields])};",
                f"METHODS({', '.join([cls.name, *cls.selectors])})",
            ]
        return lines

    def _tables(self) -> list[str]:
        routines = [f"routine{number}" for number in range(self.routine_count)]
        return [
            f"const int pool_count = {len(self.pools)};",
            f"Root *pools[{len(self.pools)}][TURNS];",
            "const short pool_classes[][TURNS] = {",
            *(f"    {{{', '.join(map(str, pool))}}}," for pool in self.pools),
            "};",
            f"const int class_count = {len(self.classes)};",
            *(f"static Root *new_{cls.name}(void) {{ return (Root *)NEW({cls.name}); }}" for cls in self.classes),
            f"Root *(*const constructors[])(void) = {{{', '.join(f'new_{cls.name}' for cls in self.classes)}}};",
            f"const int routine_count = {self.routine_count};",
            *(f"uint64_t {routine}(uint64_t total, long turn);" for routine in routines),
            f"uint64_t (*const routines[])(uint64_t, long) = {{{', '.join(routines)}}};",
        ]
