"""One random program: its selectors, classes, methods and entry points. It depends only on what Program is given."""
import random
from collections import defaultdict
from dataclasses import dataclass, field

from bodies import MEMBERS, Body
from files import CXX, EXACT, LIBRARIES, PARTS, VECTOR
from values import Values

# A program has only some of these, so that one does not crowd out or mask another.
FEATURES = {
    "exceptions": "C++ methods throw, through C that has -fexceptions, to C++ that catches",
    "values": "value types, existentials, generic functions and counted objects",
    "lifetimes": "dealloc and msv_cloned are written, set and wrapped, and objects die between sends",
    "observers": "observers come and go, also while their setter runs",
    "libraries": "libraries with methods and functions are loaded and unloaded",
    "borrowing": "inherited methods are saved and set back, or set on other classes",
    "layouts": "some subclasses add fields; with lifetimes, a class is disposed of before its instance",
    "orders": "the lookup orders of objects and class sides are listed",
}
CONVERTIBLE = [["word", "bool", "tiny"], ["double", "float"], ["link_to"]]
GETTERS = [(kind, None) for kind in [*MEMBERS, "word", "word", "link_to"]]
SETTERS = [("void", kind) for kind in [*MEMBERS, "word"]]
OTHERS = [("word", "word")] * 4 + [("word", "measure")] * 2 + [
    ("pair", "pair"), ("bulk", "bulk"), ("word", "bulk"), ("bulk", None), ("wide", "double"), ("double", "double"),
    ("void", None)]
RISKY = [("word", "risk"), ("bulk", "risk"), ("void", "risk")]
SIGNATURES = GETTERS + SETTERS + OTHERS + RISKY


@dataclass(eq=False)
class Class:
    name: str
    parent: "Class | None"
    final: bool = False
    is_mixin: bool = False
    mixins: list = field(default_factory=list)
    final_selectors: list = field(default_factory=list)


@dataclass(eq=False)
class Selector:
    name: str
    number: int
    result: str
    argument: "str | None"
    has_final_method: bool = False

    def heading(self, name):
        return f"{self.result}, {name}" + (f", {self.argument} argument" if self.argument else "")


class Program:
    def __init__(self, seed, fast_entries, features=None, apart=False):
        """If `apart`, most methods are in the last of the parts, and the entry points in the others."""
        self.random = random.Random(seed)
        self.seed, self.name = seed, f"p{seed}"
        drawn = [feature for feature in FEATURES if self.chance(0.4)]
        self.features = drawn if features is None else features
        self.is_wide = seed % 16 == 5  # its last selector has too many methods to test for one by one
        self.header, self.code, self.set_up = [], defaultdict(list), defaultdict(list)
        self.counts = defaultdict(int)
        self.home, self.scatter = self.random.choice(PARTS), self.random.choice([0, 0, 0.1, 0.7])
        self.apart = apart
        if apart:
            self.home = PARTS[-1]
        self.declare_selectors(list(fast_entries))
        self.declare_classes()
        self.routines = Values(self).routines if "values" in self.features else []
        for selector in self.selectors:
            self.define_methods(selector)
            self.define_offers(selector)
        if "lifetimes" in self.features:
            self.define_lifetimes()
        if "observers" in self.features:
            self.define_observers()
        if "libraries" in self.features:
            for library in LIBRARIES:
                self.define_library(library)
        self.declare_finals()
        self.define_entries()
        for file in PARTS:
            if self.chance(0.3):
                self.define_cold_entry(file)
        self.define_description()

    def chance(self, odds):
        return self.random.random() < odds

    def c_file(self):
        return self.random.choice(PARTS) if self.chance(self.scatter) else self.home

    def file_for(self, selector=None):
        if selector and selector.argument == "measure":
            return EXACT
        cxx_odds = 0.6 if selector and selector.argument == "risk" else 0.15
        return CXX if "exceptions" in self.features and self.chance(cxx_odds) else self.c_file()

    def publish(self, file, code, table, count, item):
        """Adds code, and an item for one of the description's tables. The same again, compiled for the vector unit,
        may take the item's place on a processor that has one."""
        assignment = f"into->{table}[{self.counts[count]}] = {item};"
        self.counts[count] += 1
        for each in [file, VECTOR] if not (file.unwinds or file.has_nans) and self.chance(0.5) else [file]:
            self.code[each].append(code)
            self.set_up[each].append(assignment)

    def choose_signatures(self):
        signatures = [self.random.choice(SIGNATURES[:-len(RISKY)]) for _ in range(self.random.choice([1, 1, 2, 3]))]
        if "observers" in self.features:
            kind = self.random.choice(list(MEMBERS))
            self.observed = len(signatures), len(signatures) + 1
            signatures += [(kind, None), ("void", kind)]
        if "exceptions" in self.features:
            signatures += [self.random.choice(RISKY) for _ in range(self.random.randint(1, 2))]
        return signatures + [self.random.choice(signatures + OTHERS) for _ in range(self.random.randint(1, 2))]

    def declare_selectors(self, fast_entries):
        signatures = self.choose_signatures()
        self.selectors = [Selector(f"{self.name}_s{number}", number, *types) for number, types in enumerate(signatures)]
        for selector in self.selectors:
            types = f"{selector.result}, {selector.name}" + (f", {selector.argument}" if selector.argument else "")
            fast = self.chance(0.25) and fast_entries
            self.header.append(f"MSV_FAST_SELECTOR({fast.pop()}, {types});" if fast else f"MSV_SELECTOR({types});")
            alike = [other for other in self.selectors[:selector.number + 1]
                     if signatures[other.number] == signatures[selector.number]]
            cache = f"MSV_CACHE({selector.name}) {selector.name}_cache;"
            self.header.append(f"extern {cache}")
            self.code[self.home].append(cache)
            self.set_up[self.home].append(f"MSV_CACHE_INIT(&{selector.name}_cache, {selector.name}, "
                                          f"MSV_SELECTOR_OF({self.random.choice(alike).name}));")

    def declare_classes(self):
        root = Class(f"{self.name}_c0", None)
        self.classes = [root]
        for number in range(1, 24 if self.is_wide else self.random.choice([2, 2, 3, 3, 4, 6])):
            cls = Class(f"{self.name}_c{number}", root, is_mixin=self.chance(0.2))
            if not cls.is_mixin:
                cls.parent = self.random.choice([each for each in self.classes if not (each.final or each.is_mixin)])
                cls.final = self.chance(0.08)
            cls.mixins = [each for each in self.classes if each.is_mixin and self.chance(0.6)][:2]
            self.classes.append(cls)
        for cls in self.classes:
            parent = cls.parent.name if cls.parent else "msv_object"
            added = "" if cls.parent else "fields all; "
            if cls.parent and not cls.is_mixin and "layouts" in self.features and self.chance(0.4):
                added = "word unused; "
            self.header.append(f"typedef struct {{ {parent} base; {added}}} {cls.name};")
            self.header.append(f"MSV_DECLARE_CLASS({cls.name});")
            code = self.code[self.file_for()]
            code.append(f"MSV_DEFINE{'_FINAL' if cls.final else ''}_CLASS({cls.name}, {parent});")
            if cls.mixins:
                names = ", ".join(mixin.name for mixin in cls.mixins)
                self.code[self.file_for()].append(f"MSV_MIXINS({cls.name}, {names});")

    def accessor(self, selector):
        """A plain getter or setter, or a near miss whose field has another type."""
        kind = selector.argument or selector.result
        stored = kind if self.chance(0.7) else self.random.choice(next(each for each in CONVERTIBLE if kind in each))
        place = f"FIELDS(self)->{MEMBERS[stored]}[{self.random.randrange(2)}]"
        return f"{place} = argument;" if selector.argument else f"return {place};"

    def method_body(self, file, selector, has_fields=True, uses_record=None):
        """`uses_record` says that it must, or must not, use its hidden argument. A function that does is unguarded."""
        if has_fields and not uses_record and (selector.result, selector.argument) in GETTERS + SETTERS:
            if self.chance(0.6):
                return self.accessor(selector)
        if selector.argument == "bulk" and not uses_record and self.chance(0.4):
            return ("word before = argument.words[0];\nscribble_on(&argument);\n"
                    f"return to_{selector.result}(argument.words[0] * {self.random.randrange(2, 100)} - before);")
        if selector.argument == "measure" and not uses_record and self.chance(0.7):
            return f"return from_measure(argument) + {self.random.randrange(100)};"
        body = Body(self, file, ["self"], selector, "self" if has_fields else None, uses_record is not False)
        start = f"from_{selector.argument}(argument)" if selector.argument else "trace" if self.chance(0.5) else "0"
        statements = [body.block(self.random.choice([0, 0, 1, 2, 2, 3]))]
        if body.may_super and self.chance(0.7 if uses_record else 0.2):
            statements.insert(self.random.randrange(2), body.super_send())
        if selector.argument == "bulk" and self.chance(0.7):
            statements.insert(self.random.randrange(2), "scribble_on(&argument);")
        if selector.argument == "risk" and file.is_cxx:
            statements.insert(self.random.randrange(2), body.throw())
        if selector.result in ("double", "float", "wide"):
            statements.append("x += arithmetic_errors(x);")
        context = " + (word)MSV_CONTEXT" if uses_record else ""
        return f"word x = {start} + {self.random.randrange(1 << 60)}UL{context};\n" + body.finish(statements)

    def write_method(self, file, macro, cls, selector):
        body = self.method_body(file, selector, has_fields=macro != "MSV_CLASS_METHOD")
        self.code[file].append(f"{macro}({cls.name}, {selector.heading(selector.name)}) {{\n{body}\n}}")

    def define_methods(self, selector):
        owners = [cls for cls in self.classes if self.chance(0.8 if not cls.parent else 0.1 if self.is_wide else 0.3)]
        final_owner = self.random.choice([cls for cls in self.classes if not cls.is_mixin])
        is_wide = self.is_wide and selector is self.selectors[-1]
        is_final = not is_wide and self.chance(0.1)
        if is_wide:
            owners = self.classes
        elif is_final:
            final_owner.final_selectors.append(selector)
            owners = [final_owner]
        elif self.chance(0.3):
            owners = owners[:1]
        selector.has_final_method = is_final or any(cls.final for cls in owners)
        for cls in owners:
            self.write_method(self.file_for(selector), "MSV_FINAL_METHOD" if is_final else "MSV_METHOD", cls, selector)
        if self.chance(0.15):
            cls = self.random.choice(self.classes)
            selector.has_final_method |= cls.final
            self.write_method(self.file_for(selector), "MSV_CLASS_METHOD", cls, selector)

    def function(self, file, name, selector, uses_record):
        """Returns its code, and the offer of it."""
        fitting = ["msv_object", self.classes[0].name]
        self_class = self.random.choice(fitting)
        if not uses_record and self.chance(0.3):
            self_class = self.random.choice(self.classes).name
        body = self.method_body(file, selector, self_class != "msv_object", uses_record)
        return (f"MSV_FUNCTION({self_class}, {selector.heading(name)}) {{\n{body}\n}}",
                f"(offer){{{selector.number}, MSV_IMPLEMENTATION({selector.name}, {name}), "
                f"{int(self_class in fitting)}}}")

    def define_offers(self, selector):
        for index, uses_record in enumerate([True, False] if self.chance(0.3) else [True]):
            file = self.file_for(selector)
            code, offer = self.function(file, f"{selector.name}_f{index}", selector, uses_record)
            self.publish(file, code, "offers", "offer_count", offer)

    def define_lifetimes(self):
        for number, cls in enumerate(self.classes):
            has_dealloc = self.chance(0.5)
            if has_dealloc:
                self.code[self.file_for()].append(
                    f"MSV_METHOD({cls.name}, void, dealloc) {{ note_death(self, {100 + number}); }}")
            if self.chance(0.8 if has_dealloc else 0.2):
                self.code[self.file_for()].append(f"MSV_METHOD({cls.name}, void, msv_cloned) {{ note({number}); }}")

    def define_observers(self):
        getter, setter = (self.selectors[number] for number in self.observed)
        root = self.classes[0].name
        for number in range(2):
            name, file = f"{self.name}_observer{number}", self.file_for()
            body = Body(self, file, ["self"], setter, "self")
            statements = body.finish([body.block(self.random.randrange(3)), body.stir(setter) + ";"])
            code = (f"MSV_OBSERVER({root}, {name}, {getter.name}, {setter.name}) {{\n"
                    f"word x = mix(from_{getter.result}(old_value), from_{getter.result}(new_value));\n"
                    f"x = mix(x, trace + (word)MSV_CONTEXT);\n{statements}\n}}\n"
                    f"static msv_token {name}_start(void *object, void *context) {{\n"
                    f"return MSV_OBSERVE(({root} *)object, {name}, context);\n}}")
            self.publish(file, code, "observers", "observer_count", f"{name}_start")

    def define_library(self, library):
        """Loading cannot be refused, so a library has no method that could come to override a final one."""
        open_classes = [cls for cls in self.classes[:6] if not cls.final]
        for selector in self.selectors:
            if selector.argument == "measure":
                continue
            if not selector.has_final_method:
                for cls in open_classes:
                    if self.chance(0.3):
                        self.write_method(library, "MSV_METHOD", cls, selector)
            if self.chance(0.5):
                code, offer = self.function(library, f"{selector.name}_loaded", selector, self.chance(0.7))
                self.code[library].append(code)
                self.set_up[library].append(f"into->offers[into->offer_count++] = {offer};")
        self.write_set_up(library)

    def declare_finals(self):
        self.typed = [cls for cls in self.classes if cls.final_selectors]
        for cls in self.typed:
            listed = [selector.name for selector in cls.final_selectors if self.chance(0.7)]
            self.header.append(f"MSV_DECLARE_FINAL({', '.join([cls.name, *listed])});")

    def define_entries(self):
        files = [self.c_file() for _ in range(self.random.choice([1, 1, 1, 2]))]
        if self.apart:
            files = [self.random.choice(PARTS[:-1]) for _ in files]
        if "exceptions" in self.features:
            files.append(CXX)
        casts = "".join(f"{cls.name} *as_{cls.name} = MSV_CAST({cls.name}, instance);\n" for cls in self.typed)
        receivers = ["a", "a", "b", "instance", *(f"as_{cls.name}" for cls in self.typed)]
        for number, file in enumerate(files):
            name, body = f"{self.name}_entry{number}", Body(self, file, receivers, None, "instance")
            statements = body.block(self.random.randint(4, 12))
            if self.chance(0.75):  # only a send in a loop is guarded for more than two methods
                statements = f"while (turns-- > 0) {statements}"
            opening = [f"x = {routine}(x);" for routine in self.routines if number == 0]
            code = (f"static word {name}(void *a, void *b, void *instance, word x) {{\n"
                    f"int turns = 1 + (x >> 50 & 3);\n{casts}{body.finish([*opening, statements])}\n}}")
            self.publish(file, code, "entries", "entry_count", name)

    def define_cold_entry(self, file):
        """It sends every selector, since the pass lowers a cold send in a way of its own."""
        name = f"{self.name}_cold_{file.stem}"
        body = Body(self, file, ["a", "instance"])
        statements = [f"x = mix(x, {body.value(selector)});" for selector in self.selectors]
        code = (f"__attribute__((cold)) static word {name}(void *a, void *b, void *instance, word x) {{\n"
                f"{body.finish(statements)}\n}}")
        self.publish(file, code, "entries", "entry_count", name)

    def write_set_up(self, file):
        name = f"{self.name}_describe_{file.stem}"
        self.header.append(f"C_LINKAGE description {name};")
        self.code[file].append("\n".join([f"void {name}(program *into) {{", *self.set_up[file], "}"]))
        return name

    def define_description(self):
        lines = [f"into->has.{feature} = true;" for feature in self.features]
        lines += [f"into->{count} = {value};" for count, value in self.counts.items()]
        lines += [f"into->classes[into->class_count++] = MSV_CLASS({cls.name});" for cls in self.classes]
        for selector in self.selectors:
            lines.append(f"into->selectors[into->selector_count++] = MSV_SELECTOR_OF({selector.name});")
            lines.append(f"into->signatures[{selector.number}] = "
                         f"{SIGNATURES.index((selector.result, selector.argument))};")
        lines += [f"{self.write_set_up(file)}(into);" for file in [*PARTS, CXX]]
        lines.append(f"if (has_vector_unit()) {self.write_set_up(VECTOR)}(into);")
        self.code[PARTS[0]].append("\n".join([f"static void {self.name}_describe(program *into) {{", *lines, "}"]))
