"""A program's value types and generic functions, and the routines that use them among counted objects.

Every hook and every death leaves a trace, so a copy or a release that is lost, repeated or moved shows.
"""
EXISTENTIALS = ["first", "second"]
OWNERS = ["fixed.object", "changing.object"]


class Values:
    def __init__(self, program):
        self.program, self.random, self.chance = program, program.random, program.chance
        self.types, self.generics, self.routines = [], [], []
        self.locals = 0
        program.header.append("#ifndef __cplusplus")
        for number in range(self.random.randint(2, 3)):
            self.define_type(f"{program.name}_v{number}")
        for number in range(self.random.randint(1, 2)):
            self.define_generic(f"{program.name}_generic{number}")
        self.define_stretch()
        program.header.append("#endif")
        for number in range(self.random.randint(1, 2)):
            self.define_routine(f"{program.name}_routine{number}")

    def number(self):
        return self.random.randrange(1, 1000)

    def condition(self):
        return f"x >> {self.random.randrange(20, 60)} & 1"

    def define_hooks(self, name):
        """Returns them as arguments for MSV_VALUE_TYPE."""
        change = f"note((({name} *)to)->words[0] += {self.number()});"
        hooks = {
            "copy": f"void {name}_copy(void *to, const void *from) {{ {change} }}",
            "try_copy": f"bool {name}_try_copy(void *to, const void *from) {{ {change} return trace >> 40 & 7; }}",
            "destroy": f"void {name}_destroy(void *value) {{ note((({name} *)value)->words[0]); }}",
        }
        chosen = self.random.choice([[], [], ["destroy"], ["copy", "destroy"], ["try_copy", "destroy"]])
        self.program.header += [f"static inline {hooks[hook]}" for hook in chosen]
        return "".join(f", .{hook} = {name}_{hook}" for hook in chosen)

    def define_type(self, name):
        """The sizes lie on both sides of what an existential, and a generic function's local, holds in place."""
        words, alignment = self.random.choice([1, 1, 2, 3, 4, 9]), self.random.choice([8, 8, 8, 8, 32])
        last, header = f"self->words[{words - 1}]", self.program.header
        header.append(f"typedef struct {{ _Alignas({alignment}) word words[{words}]; }} {name};")
        header.append(f"MSV_VALUE_TYPE({name}{self.define_hooks(name)});")
        methods = [f"MSV_VALUE_METHOD({name}, word, reading, word x) {{ return mix(self->words[0] + {last}, x) * "
                   f"{self.number()} + (word)self % {alignment} + arithmetic_errors(x); }}",
                   f"MSV_VALUE_METHOD({name}, void, adjust, bulk by) {{ scribble_on(&by); {last} += from_bulk(by); }}"]
        if self.chance(0.3):
            methods.append(f"MSV_VALUE_METHOD({name}, word, summary, word x) {{ return {last} ^= x; }}")
        if self.chance(0.7):
            header += [*methods, f"MSV_CONFORM({name}, Gauge);"]
        else:
            header.append(f"MSV_DECLARE_CONFORMANCE({name}, Gauge);")
            self.program.code[self.program.c_file()] += [*methods, f"MSV_DEFINE_CONFORMANCE({name}, Gauge);"]
        self.types.append(name)

    def define_function(self, heading, body):
        """Its body is in sight of every file, or of one."""
        if self.chance(0.5):
            self.program.header.append(f"static {heading} {{\n{body}\n}}")
        else:
            self.program.header.append(f"{heading};")
            self.program.code[self.program.c_file()].append(f"{heading} {{\n{body}\n}}")

    def witness_call(self, macro, receiver):
        selector = self.random.choice(["reading", "adjust", "summary"])
        if selector == "adjust":
            return f"{macro}({receiver}, adjust, kept);"
        return f"x = mix(x, {macro}({receiver}, {selector}, x));"

    def generic_statement(self, name):
        item = self.random.choice(["items", "MSV_T_AT(items, count - 1)"])
        kind = self.random.randrange(6)
        if kind == 0:
            call = self.witness_call("MSV_T_CALL", "spare")
            return f"if (MSV_T_COPY(spare, {item})) {{ {call} MSV_T_DESTROY(spare); }}"
        if kind == 1:
            last = "MSV_T_AT(items, count - 1)"
            return f"MSV_T_MOVE(spare, items); MSV_T_MOVE(items, {last}); MSV_T_MOVE({last}, spare);"
        if kind == 2:
            callee = self.random.choice([*self.generics, name])
            return f"if (count > 1) x = MSV_T_APPLY(Gauge, {callee}, MSV_T_AT(items, 1), count - 1, x);"
        if kind == 3:
            return (f"{{ MSV_ANY(Gauge) boxed = MSV_T_BOX(Gauge, {item});\n"
                    f"if (!MSV_IS_EMPTY(&boxed)) {self.witness_call('MSV_CALL', '&boxed')} MSV_DESTROY(&boxed); }}")
        return self.witness_call("MSV_T_CALL", item)

    def define_generic(self, name):
        statements = [self.generic_statement(name) for _ in range(self.random.randint(2, 4))]
        body = ["MSV_T_LOCAL(spare);", "bulk kept = to_bulk(x);", *statements,
                "return x + from_bulk(kept) + MSV_T_TYPE->size;"]
        self.define_function(f"MSV_GENERIC(Gauge, word, {name}, MSV_T *items, long count, word x)", "\n".join(body))
        self.generics.append(name)

    def define_stretch(self):
        """A plain function that changes its own copy of a type's table."""
        self.stretch = f"{self.program.name}_stretch"
        self.define_function(f"__attribute__((noinline)) word {self.stretch}(msv_type type, word x)",
                             "type.size += x & 7;\nreturn size_in(&type);")

    def boxed(self):
        if self.chance(0.25):
            return f"MSV_BOX_OBJECT(Gauge, Mortal, {self.random.choice(OWNERS)})"
        return f"MSV_BOX(Gauge, {self.random.choice(self.types)}, {{x}})"

    def existential_statement(self):
        one, other = self.random.sample(EXISTENTIALS, 2)
        kind, value_type = self.random.randrange(9), self.random.choice(self.types)
        if kind == 0:
            return f"MSV_DESTROY(&{one}); {one} = {self.boxed()};"
        if kind == 1:
            return f"MSV_DESTROY(&{one}); {one} = MSV_COPY(&{other});"
        if kind == 2:
            return f"{{ MSV_ANY(Gauge) moved = {one}; {one} = {other}; {other} = moved; }}"
        if kind == 3:
            return f"if (MSV_AS(&{one}, {value_type})) x += MSV_AS(&{one}, {value_type})->words[0]++;"
        if kind == 4:
            return f"if (!MSV_IS_EMPTY(&{one})) x = MSV_OPEN(&{one}, {self.random.choice(self.generics)}, 1, x);"
        return f"if (!MSV_IS_EMPTY(&{one})) {self.witness_call('MSV_CALL', '&' + one)}"

    def application(self):
        value_type, generic = self.random.choice(self.types), self.random.choice(self.generics)
        kind = self.random.randrange(4)
        if kind == 0:
            return f"x += {self.stretch}(*MSV_TYPE({value_type}), x);"
        if kind == 1:
            return (f"{{ Mortal *items[] = {{{', '.join(OWNERS)}}};\n"
                    f"x = MSV_APPLY_TO_OBJECTS(Gauge, Mortal, {generic}, &items[0], 2, x); }}")
        return (f"{{ {value_type} items[] = {{{{{{x}}}}, {{{{2}}}}, {{{{x >> 9}}}}}};\n"
                f"x = MSV_APPLY(Gauge, {value_type}, {generic}, &items[0], 3, x) + items[0].words[0]; }}")

    def counting_statement(self, depth):
        owner, kind = self.random.choice(OWNERS), self.random.randrange(5)
        if kind == 0:
            return "MSV_ADOPT(changing.object, new_mortal());"
        if kind == 1:
            return "MSV_ASSIGN(changing.object, fixed.object);"
        if kind == 2:
            return f"{{ MSV_AUTO(Mortal, fresh, new_mortal()); MSV_SEND({owner}, set_held, fresh.object); }}"
        self.locals += 1
        local = f"local{self.locals}"
        borrowed = self.random.choice([owner, f"MSV_SEND({owner}, held)"])
        return (f"{{ MSV_AUTO(Mortal, {local}, msv_retain({borrowed}));\n{self.statements(2, depth + 1)}\n"
                f"if ({local}.object) x += {local}.object->identity; }}")

    def statement(self, depth):
        kind = self.random.randrange(10 if depth < 2 else 5)
        if kind < 4:
            return self.existential_statement()
        if kind == 4:
            return self.application()
        if kind < 8:
            return self.counting_statement(depth)
        if kind == 8:
            return f"if ({self.condition()}) {{\n{self.statements(2, depth + 1)}\n}}"
        return f"for (int turns = 1 + ({self.condition()}); turns > 0; turns--) {{\n{self.statements(2, depth + 1)}\n}}"

    def statements(self, most, depth):
        return "\n".join(self.statement(depth) for _ in range(self.random.randint(most // 2, most)))

    def define_routine(self, name):
        lines = [f"word {name}(word x) {{", "bulk kept = to_bulk(x);",
                 "MSV_AUTO(Mortal, fixed, new_mortal());", "MSV_AUTO(Mortal, changing, new_mortal());",
                 *(f"MSV_ANY(Gauge) {each} = {self.boxed()};" for each in EXISTENTIALS),
                 self.statements(8, 0),
                 *(f"MSV_DESTROY(&{each});" for each in EXISTENTIALS), "return x + from_bulk(kept);", "}"]
        self.program.header.append(f"C_LINKAGE word {name}(word x);")
        self.program.code[self.program.c_file()].append("\n".join(lines))
        self.routines.append(name)
