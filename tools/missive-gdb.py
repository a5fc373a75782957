"""Missive's helper for gdb. Load it with `source PREFIX/share/missive/missive-gdb.py`.

- `step` at a send goes through the relay, into the method.
- Backtraces name a method by its class and selector.
- An object's header prints as its class and count, and `missive-print` shows an object as the struct of its class.
  It needs no debug information for a class that has a description.
"""
import json
import re
import struct
from typing import Any, Iterable, Iterator, NamedTuple

import gdb  # type: ignore
from gdb.FrameDecorator import FrameDecorator  # type: ignore

# From missive/abi.h and missive/object.h.
COUNT_ONE = 16
COUNT_LIMIT = 0xC0000000
CLASS_META = 8
PAYLOAD_BITS = 60
HEADER_SIZE = 16

# From missive/message.h and missive/describe.h.
BOOL, SIGNED, UNSIGNED, FLOATING, STRING, POINTER = 2, 3, 4, 6, 8, 9
ROLE_BORROWED, ROLE_OWNED = 2, 3
FIELD_SIZE = 88
NODE_IN_DESCRIPTION = 88

LONGEST_STRING = 200
DEEPEST_LINE = 100_000  # what is not an object may lead round in a ring

RELAY = re.compile(r"\bmsv_send_(?!message\b)(?:\d+_)?(\w+)")
# What a send calls on its way to the method.
SKIPPED = "lookup|super|find_target|super_site|next_site|request_for|key_of|receiver"
METHOD = re.compile(r"\bmsv_(?!function_|send_)(\w+?)__(class__)?(\w+)")
RENAMING = re.compile(r"_msv_from_\w*")  # MSV_NAME_RENAMING
FUNCTION = re.compile(r"\bmsv_function_(\w+)")


def readable_name(symbol: str) -> str:
    symbol = RENAMING.sub("", symbol)
    if relay := RELAY.search(symbol):
        return f"[send {relay[1]}]"
    if method := METHOD.search(symbol):
        return f"[{method[1]} {'class ' if method[2] else ''}{method[3]}]"
    if function := FUNCTION.search(symbol):
        return function[1]
    return symbol


class ReadableFrame(FrameDecorator):  # type: ignore
    def function(self) -> Any:
        function = super().function()
        return readable_name(function) if isinstance(function, str) else function

    def frame_args(self) -> Any:
        arguments = super().frame_args()
        return arguments and [each for each in arguments if str(each.symbol()) != "msv_running"]


class FrameFilter:
    name = "missive"
    priority = 100
    enabled = True

    def filter(self, frames: Iterable[Any]) -> Iterator[Any]:
        return map(ReadableFrame, frames)


# The runtime's records, read as bytes. Each layout is in the notation of the struct module.


def read(address: int, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, gdb.selected_inferior().read_memory(address, struct.calcsize(layout)))


def text_at(address: int, limit: int = LONGEST_STRING) -> str:
    text = bytearray()
    while len(text) < limit and (byte := read(address + len(text), "B")[0]):
        text.append(byte)
    return text.decode(errors="replace")


class Class(NamedTuple):
    address: int
    parent: int
    name: str
    size: int
    flags: int


class Field(NamedTuple):
    name: int
    offset: int
    length: int
    kind: int
    size: int
    spelling: int
    role: int
    nested: int


class Description(NamedTuple):
    fields: list[Field]
    cls: int
    private_offset: int


def class_at(address: int) -> Class:
    parent, name, size, flags = read(address, "<184xQQQH")
    return Class(address, parent, text_at(name), size, flags)


def line_of(receiver: int) -> list[Class]:
    """The object's class and its ancestors, nearest first."""
    line = [class_at(read(receiver, "<Q")[0])]
    while line[-1].parent and len(line) < DEEPEST_LINE:
        line.append(class_at(line[-1].parent))
    return line


def description_at(address: int) -> Description:
    count, first, cls, private_offset = read(address, "<4xIQ16xQQ")
    fields = [Field(*read(first + i * FIELD_SIZE, "<QQQI4xQQ16xI12xQ")) for i in range(count)]
    return Description(fields, cls, private_offset)


def all_descriptions() -> Iterator[Description]:
    try:
        table = read(int(gdb.parse_and_eval("(unsigned long) &msv_descriptions")), "<Q")[0]
    except gdb.error:
        return  # a static program that has none
    buckets, mask = read(table, "<Q4xI")
    for node in read(buckets, f"<{mask + 1}Q") if mask else [buckets]:
        while node:
            yield description_at(node - NODE_IN_DESCRIPTION)
            node = read(node, "<Q")[0]


# Printing.


def show_header(isa: int, count: int, address: int | None) -> str:
    try:
        cls = class_at(isa)
        if cls.flags & CLASS_META:
            # A created class's isa may be a placeholder, so only the class itself is sure to have the name.
            return f"<class {cls.name if address is None else class_at(address).name}>"
    except gdb.MemoryError:
        return f"<not an object: isa is {isa:#x}>"
    return f"<{cls.name}, {'immortal' if count >= COUNT_LIMIT else f'count {count // COUNT_ONE}'}>"


def show_reference(receiver: int) -> str:
    if receiver == 0:
        return "NULL"
    if receiver >> 63:
        sign = 1 << (PAYLOAD_BITS - 1)
        return f"<tag {receiver >> PAYLOAD_BITS & 7}, payload {(receiver & (sign - 1)) - (receiver & sign)}>"
    isa, count = read(receiver, "<QI")
    return show_header(isa, count, receiver)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def show_pointer(field: Field, pointer: int) -> str:
    if pointer == 0:
        return "NULL"
    try:
        if field.kind == STRING:
            return quoted(text_at(pointer))
        if field.role in (ROLE_BORROWED, ROLE_OWNED):
            return f"{pointer:#x} {show_reference(pointer)}"
    except gdb.MemoryError:
        pass
    return f"{pointer:#x}"


def show_element(field: Field, address: int) -> str:
    if field.nested:
        return "{" + ", ".join(show_fields(description_at(field.nested), address)) + "}"
    data = read(address, f"{field.size}s")[0]
    number = int.from_bytes(data, "little", signed=field.kind == SIGNED)
    if field.kind == BOOL:
        return "true" if number else "false"
    if field.kind in (SIGNED, UNSIGNED):
        return str(number)
    if field.kind == FLOATING:
        return str(gdb.Value(data, gdb.lookup_type(text_at(field.spelling))))
    return show_pointer(field, number) if field.kind in (STRING, POINTER) else f"{{{field.size} bytes}}"


def show_field(field: Field, address: int) -> str:
    if not field.length:
        return show_element(field, address)
    if text_at(field.spelling) == "char":
        return quoted(text_at(address, field.length))
    shown = min(field.length, gdb.parameter("print elements") or field.length)
    elements = ", ".join(show_element(field, address + i * field.size) for i in range(shown))
    return "{" + elements + ("...}" if shown < field.length else "}")


def show_fields(description: Description, address: int) -> list[str]:
    if description.private_offset:
        address += read(description.private_offset, "<q")[0]
    return [f"{text_at(field.name)} = {show_field(field, address + field.offset)}" for field in description.fields]


def struct_of(line: list[Class]) -> Any:
    """The type of the nearest class that gdb knows. Others, such as those made at run time, have none."""
    for cls in line:
        try:
            found = gdb.lookup_type(cls.name)
            if found.sizeof == cls.size:
                return found
        except gdb.error:
            pass
    return None


def show_object(receiver: int) -> str:
    """By its struct, as far as the debug information has that, and then by the descriptions of what is left."""
    line = line_of(receiver)
    known = struct_of(line)
    known_size = known.sizeof if known else HEADER_SIZE
    descriptions = sorted(all_descriptions(), key=lambda each: bool(each.private_offset))
    described = [field
                 for cls in reversed(line)
                 for each in descriptions if each.cls == cls.address and (each.private_offset or cls.size > known_size)
                 for field in show_fields(each, receiver)]
    start = str(gdb.Value(receiver).cast(known.pointer()).dereference()) if known else show_reference(receiver)
    return f"{start} {{{', '.join(described)}}}" if described else start


class HeaderPrinter:
    def __init__(self, header: Any) -> None:
        self.header = header

    def to_string(self) -> str:
        address = None if self.header.address is None else int(self.header.address)
        return show_header(int(self.header["isa"]), int(self.header["count"]), address)


def printer_for(value: Any) -> HeaderPrinter | None:
    return HeaderPrinter(value) if value.type.strip_typedefs().unqualified().tag == "msv_object" else None


class PrintObject(gdb.Command):  # type: ignore
    """Print a receiver with the fields of its class, whatever the pointer's type.
Usage: missive-print EXPRESSION"""

    def __init__(self) -> None:
        super().__init__("missive-print", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, expression: str, _from_tty: bool) -> None:
        receiver = int(gdb.parse_and_eval(expression).cast(gdb.lookup_type("void").pointer()))
        try:
            is_instance = 0 < receiver < 1 << 63 and not line_of(receiver)[0].flags & CLASS_META
            print(show_object(receiver) if is_instance else show_reference(receiver))
        except gdb.MemoryError:
            raise gdb.GdbError(f"{receiver:#x} is not the address of an object") from None


def leave_relays() -> None:
    while gdb.selected_thread() and RELAY.search(gdb.newest_frame().name() or ""):
        gdb.execute("step")


gdb.frame_filters[FrameFilter.name] = FrameFilter()
gdb.pretty_printers.append(printer_for)
PrintObject()
gdb.execute(f"skip -rfunction ^msv_({SKIPPED})$", to_string=True)
gdb.execute("define hookpost-step\npython leave_relays()\nend")
