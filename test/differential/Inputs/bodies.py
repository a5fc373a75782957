"""The bodies of generated methods and entry points.

Every expression has at most one operand with side effects, so C's freedom of evaluation order cannot show.
"""
MEMBERS = {"word": "words", "bool": "flags", "tiny": "tinies", "double": "reals", "float": "singles",
           "link_to": "links"}


class Body:
    """Random statements that fold the results of sends into `x`."""

    def __init__(self, program, file, receivers, selector=None, instance=None, may_super=False):
        self.program, self.random, self.file = program, program.random, file
        self.receivers, self.selector, self.instance, self.may_super = receivers, selector, instance, may_super
        self.sendable = program.selectors[:selector.number] if selector else program.selectors
        self.receiver = receivers[0]
        self.counters = self.labels = 0
        self.open_labels = []
        self.may_throw = "argument & 1" if file.unwinds and self.takes("risk") else "0"
        self.keeps_bulk = False

    def takes(self, kind):
        return self.selector and self.selector.argument == kind

    def chance(self, odds):
        return self.random.random() < odds

    def condition(self):
        return f"x >> {self.random.randrange(20, 60)} & 1"

    def pick_receiver(self):
        """Runs of sends to one receiver are what guards are merged for."""
        if self.chance(0.25):
            self.receiver = self.random.choice(self.receivers)
        return self.receiver

    def stir(self, selector=None):
        return f"MAYBE_STIR(x, {self.receiver}, {(selector or self.random.choice(self.program.selectors)).number})"

    def operands(self, selector, may_nest=True):
        if not selector.argument:
            return selector.name
        if selector.argument == "bulk" and self.chance(0.5):
            return f"{selector.name}, {self.named_bulk()}"
        value = "x"
        if may_nest and self.chance(0.15):
            value = f"({self.stir(selector)}, x)"
        elif may_nest and self.sendable and self.chance(0.15):
            value = self.value(self.random.choice(self.sendable))
        if selector.argument == "risk":
            value += f", {self.may_throw}"
        if selector.argument == "measure":
            value += f", {int(self.file.has_nans)}"
        return f"{selector.name}, to_{selector.argument}({value})"

    def named_bulk(self):
        """One that is read again at the end, which shows whether a method has changed more than its own copy."""
        if self.takes("bulk") and self.chance(0.5):
            return "argument"
        self.keeps_bulk = True
        return "kept"

    @staticmethod
    def as_word(selector, call):
        return f"({call}, x)" if selector.result == "void" else f"from_{selector.result}({call})"

    def link(self):
        getters = [each for each in self.sendable if each.result == "link_to"]
        return f"MSV_SEND({self.receiver}, {self.random.choice(getters).name})" if getters else "to_link_to(x)"

    def value(self, selector):
        receiver, kind = self.pick_receiver(), self.random.randrange(30)
        if kind == 0:
            return f"MSV_TRY_SEND({receiver}, {self.operands(selector)})"
        if kind == 1:
            return f"MSV_RESPONDS({receiver}, {selector.name})"
        if kind == 2:
            call = f"MSV_SEND_CACHED({receiver}, &{selector.name}_cache, {self.operands(selector)})"
        elif kind == 3:
            call = f"MSV_SEND({self.link()}, {self.operands(selector, may_nest=False)})"
        elif kind == 4 and self.may_super:
            call = f"MSV_SUPER({self.operands(selector)})"
        else:
            call = f"MSV_SEND({receiver}, {self.operands(selector)})"
        return self.as_word(selector, call)

    def send(self):
        if not self.sendable:
            return f"x = mix(x, {self.random.randrange(1000)});"
        return f"x = mix(x, {self.value(self.random.choice(self.sendable))});"

    def super_send(self):
        return f"x = mix(x, {self.as_word(self.selector, f'MSV_SUPER({self.operands(self.selector)})')});"

    def touch_field(self):
        kind = self.random.choice(list(MEMBERS))
        place = f"FIELDS({self.instance})->{MEMBERS[kind]}[{self.random.randrange(2)}]"
        return f"{place} = to_{kind}(x);" if self.chance(0.5) else f"x = mix(x, from_{kind}({place}));"

    def throw(self):
        return f"if ({self.may_throw} && {self.condition()}) throw x;"

    def attempt(self):
        """It has only simple statements, since no goto may enter it."""
        outside, self.may_throw = self.may_throw, "1"
        risky = [each for each in self.sendable if each.argument == "risk"]
        statements = [self.simple() for _ in range(self.random.randrange(3))]
        if risky:
            statements.append(f"x = mix(x, {self.value(self.random.choice(risky))});")
        self.may_throw = outside
        return "\n".join(["try {", *statements, "} catch (word thrown) { x = mix(x, thrown); }"])

    def leave(self):
        if self.selector and self.selector.result == "void":
            return "{ note(x); return; }"
        return f"return to_{self.selector.result if self.selector else 'word'}(x);"

    def simple(self):
        kind = self.random.randrange(20)
        if kind < 3:
            return self.stir() + ";"
        if kind == 3 and self.instance:
            return self.touch_field()
        if kind == 4 and not self.selector:
            return f"{self.random.choice('ab')} = {self.condition()} ? (void *){self.link()} : instance;"
        if kind == 5:
            return "note(x);"
        if kind == 6:
            return "x += arithmetic_errors(x);"
        if kind == 7 and not self.selector and self.program.routines:
            return f"x = {self.random.choice(self.program.routines)}(x);"
        return self.send()

    def jump(self):
        """A label lands anywhere before or after its goto, inside loops and switches too."""
        self.labels += 1
        label, goto = f"label{self.labels}:;", f"if ({self.condition()} && fuel-- > 0) goto label{self.labels};"
        now, later = (label, goto) if self.chance(0.4) else (goto, label)
        self.open_labels.append(later)
        return now

    def repeated_send(self):
        """Once a method is inlined, its guard holds for the first turn of its loop, and not after a change in it."""
        selector = self.random.choice(self.sendable)
        call = f"MSV_SEND({self.pick_receiver()}, {self.operands(selector, may_nest=False)})"
        return (f"for (int left = 2 + (x >> 33 & 1); left > 0; left--) "
                f"{{ x = mix(x, {self.as_word(selector, call)}); {self.stir(selector)}; }}")

    def compound(self, size):
        kind, half = self.random.randrange(8), size // 2
        if kind < 2:
            return f"if ({self.condition()}) {self.block(size)}"
        if kind < 4:
            return f"if ({self.condition()}) {self.block(half)} else {self.block(size - half)}"
        if kind == 4:
            ending = self.random.choice(["", " break;"])
            return (f"switch (x >> 40 & 7) {{\ncase 0: case 5: {self.block(half)}{ending}\n"
                    f"case 1: case 2: break;\ncase 3: {self.block(size - half)}\n}}")
        self.counters += 1
        counter = f"counters[{self.counters}]"
        escape = f"if ({self.condition()}) {self.random.choice(['break', 'continue'])};" if kind == 5 else ""
        return (f"for ({counter} = 2 + (x >> 33 & 1); {counter} > 0; {counter}--) "
                f"{{ {self.block(half)} {escape} {self.block(size - half)} }}")

    def block(self, size):
        lines = []
        while size > 0:
            used = 1
            if self.open_labels and self.chance(0.3):
                lines.append(self.open_labels.pop())
            if size > 1 and self.chance(0.25):
                used = self.random.randint(1, size - 1)
                lines.append(self.compound(used))
            elif self.file.is_cxx and self.chance(0.4):
                lines.append(self.attempt())
            elif self.selector and self.sendable and self.chance(0.15):
                lines.append(self.repeated_send())
            elif self.chance(0.07):
                lines.append(self.jump())
            elif self.chance(0.03):
                lines.append(f"if ({self.condition()}) {self.leave()}")
            else:
                lines.append(self.simple())
            size -= used
        return "{\n" + "\n".join(lines) + "\n}"

    def finish(self, statements):
        """With -fexceptions, a clean-up turns the sends into invokes."""
        cleanup = "word last __attribute__((cleanup(note_on_leaving))) = x;\n" if self.chance(0.08) else ""
        state = f"int fuel = 2, counters[{self.counters + 1}] = {{0}};\n" if self.counters or self.labels else ""
        ending = list(self.open_labels)
        if self.keeps_bulk:
            state += f"bulk kept = to_bulk({self.random.choice(['x', '7'])});\n"
            ending += ["x += from_bulk(kept);"] if self.chance(0.7) else []
        if self.takes("bulk"):
            ending.append("x += from_bulk(argument);")
        if any("MSV_SUPER" in each for each in statements):
            state += f"if (supers_left-- <= 0) {self.leave()}\n"
        return cleanup + state + "\n".join([*statements, *ending, self.leave()])
