"""Missive's helper for gdb. Load it with `source PREFIX/share/missive/missive-gdb.py`.

- `step` at a send goes through the relay, into the method.
- Backtraces name a method by its class and selector.
- An object's header prints as its class and count, and `missive-print` shows an object as the struct of its class.
"""
import re
from typing import Any, Iterable, Iterator

import gdb  # type: ignore
from gdb.FrameDecorator import FrameDecorator  # type: ignore

# From missive/abi.h and missive/object.h.
COUNT_ONE = 16
COUNT_LIMIT = 0xC0000000
CLASS_META = 8
PAYLOAD_BITS = 60

RELAY = re.compile(r"\bmsv_send_(\w+)")
# What a send calls on its way to the method.
SKIPPED = "lookup|super|find_target|super_site|next_site|request_for|key_of|receiver"
METHOD = re.compile(r"\bmsv_(?!function_|send_)(\w+?)__(class__)?(\w+)")
FUNCTION = re.compile(r"\bmsv_function_(\w+)")


def readable_name(symbol: str) -> str:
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


def name_of(cls: Any) -> str:
    return str(cls["name"].string(errors="replace"))


class HeaderPrinter:
    def __init__(self, header: Any) -> None:
        self.header = header

    def to_string(self) -> str:
        isa, count = self.header["isa"], int(self.header["count"])
        try:
            if int(isa["flags"]) & CLASS_META:
                # A created class's isa may be a placeholder, so only the class itself is sure to have the name.
                address = self.header.address
                return f"<class {name_of(isa if address is None else address.cast(isa.type))}>"
            name = name_of(isa)
        except gdb.MemoryError:
            return f"<not an object: isa is {int(isa):#x}>"
        return f"<{name}, {'immortal' if count >= COUNT_LIMIT else f'count {count // COUNT_ONE}'}>"


def printer_for(value: Any) -> HeaderPrinter | None:
    return HeaderPrinter(value) if value.type.strip_typedefs().unqualified().tag == "msv_object" else None


def struct_of(cls: Any) -> Any:
    """The type of the nearest class that was written in source. Others, such as those made at run time, have none."""
    while cls:
        try:
            struct = gdb.lookup_type(name_of(cls))
            if struct.sizeof == int(cls["instance_size"]):
                return struct
        except gdb.error:
            pass
        cls = cls["parent"]
    return gdb.lookup_type("msv_object")


class PrintObject(gdb.Command):  # type: ignore
    """Print a receiver as the struct of its class, whatever the pointer's type.
Usage: missive-print EXPRESSION"""

    def __init__(self) -> None:
        super().__init__("missive-print", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, expression: str, _from_tty: bool) -> None:
        receiver = gdb.parse_and_eval(expression).cast(gdb.lookup_type("msv_object").pointer())
        bits = int(receiver)
        if bits == 0:
            print("NULL")
        elif bits >> 63:
            sign = 1 << (PAYLOAD_BITS - 1)
            print(f"<tag {bits >> PAYLOAD_BITS & 7}, payload {(bits & (sign - 1)) - (bits & sign)}>")
        else:
            try:
                struct = struct_of(receiver["isa"])
            except gdb.MemoryError:
                raise gdb.GdbError(f"{bits:#x} is not the address of an object") from None
            print(receiver.cast(struct.pointer()).dereference())


def leave_relays() -> None:
    while gdb.selected_thread() and RELAY.search(gdb.newest_frame().name() or ""):
        gdb.execute("step")


gdb.frame_filters[FrameFilter.name] = FrameFilter()
gdb.pretty_printers.append(printer_for)
PrintObject()
gdb.execute(f"skip -rfunction ^msv_({SKIPPED})$", to_string=True)
gdb.execute("define hookpost-step\npython leave_relays()\nend")
