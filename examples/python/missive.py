"""Python's view of any library of Missive classes, with nothing generated.

Numbers, bools and strings are converted. Another pointer is an int, None or an Object, and a struct is bytes.
"""

import ctypes as c
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

VOID, BOOL, SIGNED, UNSIGNED, INTEGER, FLOATING, COMPLEX, STRING, POINTER = range(1, 10)
FLOATS = {4: c.c_float, 8: c.c_double, 16: c.c_longdouble}
Address, Size = c.c_void_p, c.c_size_t


class Type(c.Structure):
    _fields_ = [("kind", c.c_int), ("size", Size), ("spelling", c.c_char_p), ("alignment", Size), ("passing", c.c_uint)]

    def read(self, address: int) -> Any:
        data = c.string_at(address, self.size)
        if self.kind == VOID:
            return None
        if self.kind == FLOATING and self.size in FLOATS:
            return FLOATS[self.size].from_buffer_copy(data).value
        if self.kind not in (BOOL, SIGNED, UNSIGNED, INTEGER, STRING, POINTER):
            return data
        number = int.from_bytes(data, "little", signed=self.kind in (SIGNED, INTEGER))
        if self.kind == STRING:
            return c.string_at(number).decode(errors="surrogateescape") if number else None
        return bool(number) if self.kind == BOOL else (number or None) if self.kind == POINTER else number

    def pack(self, value: Any, strings: dict[str, Any]) -> bytes:
        """The bytes of the C value, which may point into `strings`."""
        if self.kind == VOID:
            return b""
        if self.kind == FLOATING and self.size in FLOATS:
            return bytes(FLOATS[self.size](value))
        if self.kind == STRING and isinstance(value, str):
            text = c.create_string_buffer(value.encode(errors="surrogateescape"))
            return bytes(Address(c.addressof(strings.setdefault(value, text))))
        if self.kind in (STRING, POINTER) and value is None:
            return bytes(self.size)
        if self.kind == POINTER and isinstance(value, Object):
            return bytes(Address(value._address))
        if self.kind in (BOOL, SIGNED, UNSIGNED, INTEGER, POINTER) and isinstance(value, int):
            is_signed = self.kind == SIGNED or (self.kind == INTEGER and value < 0)
            return (bool(value) if self.kind == BOOL else value).to_bytes(self.size, "little", signed=is_signed)
        if self.kind not in (BOOL, STRING) and isinstance(value, bytes) and len(value) == self.size:
            return value
        raise TypeError(f"{value!r} is no {self.spelling.decode()}")


class Message(c.Structure):
    _fields_ = [("receiver", Address), ("selector", Address), ("arguments", c.POINTER(Address)), ("result", Address),
                ("count", Size), ("running", Address), ("running_for", Address)]


class Implementation(c.Structure):
    _fields_ = [("words", Address * 8)]


Handler = c.CFUNCTYPE(None, c.POINTER(Message), Address)
ErrorHandler = c.CFUNCTYPE(None, c.c_char_p)
FUNCTIONS: dict[str, list[Any]] = {  # the result's type, and then the arguments'
    "list_classes": [Size, Address, Size], "list_selectors": [Size, Address, Address, Size],
    "class_name": [c.c_char_p, Address], "selector_name": [c.c_char_p, Address],
    "new": [Address, Address], "retain": [Address, Address], "release": [None, Address],
    "find_selector": [Address, Address, c.c_char_p], "send_message": [c.c_bool, c.POINTER(Message)],
    "argument_count": [Size, Address], "argument_type": [Type, Address, Size], "result_type": [Type, Address],
    "handle": [Implementation, Address, Handler, Address, Address], "set_error_handler": [Address, ErrorHandler],
    "set_method": [c.c_bool, Address, Address, Implementation],
}
callbacks: list[Any] = []  # C may call them at any time
pending = threading.local()  # an exception cannot cross C, so it waits here until the outer call returns


def postpone(error: BaseException) -> None:
    vars(pending).setdefault("error", error)


class Library:
    def __init__(self, path: str) -> None:
        self._library = c.CDLL(path)
        for name, (result, *arguments) in FUNCTIONS.items():
            function = getattr(self._library, f"msv_{name}")
            function.restype, function.argtypes = result, arguments
        callbacks.append(ErrorHandler(lambda reason: postpone(RuntimeError(reason.decode(errors="replace")))))
        self.call("set_error_handler", callbacks[-1])

    def call(self, name: str, *arguments: Any) -> Any:
        result = getattr(self._library, f"msv_{name}")(*arguments)
        if "error" in vars(pending):
            raise vars(pending).pop("error")
        return result

    def listed(self, name: str, *arguments: Any) -> list[Any]:
        items = (Address * self.call(name, *arguments, None, 0))()
        count = self.call(name, *arguments, items, len(items))
        return list(items)[:count]

    def types_of(self, selector: int) -> list[Type]:
        return [self.call("argument_type", selector, index) for index in range(self.call("argument_count", selector))]

    def classes(self) -> dict[str, "Class"]:
        return {self.call("class_name", each).decode(): Class(self, each) for each in self.listed("list_classes")}


class Object:
    """Holds a reference. Its attributes are the methods that it responds to."""

    def __init__(self, library: Library, address: int) -> None:
        self._library, self._address = library, address

    def __del__(self) -> None:
        self._library.call("release", self._address)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        selector = self._library.call("find_selector", self._address, name.encode())
        if not selector:
            raise AttributeError(f"the object does not respond to {name}")
        return partial(self._send, name, selector)

    def _send(self, name: str, selector: int, *values: Any) -> Any:
        types, result_type = self._library.types_of(selector), self._library.call("result_type", selector)
        if len(values) != len(types):
            raise TypeError(f"{name} takes {len(types)} arguments, not {len(values)}")
        strings: dict[str, Any] = {}
        buffers = [c.create_string_buffer(each.pack(value, strings)) for each, value in zip(types, values)]
        arguments = (Address * len(buffers))(*map(c.addressof, buffers))
        result = c.create_string_buffer(result_type.size)
        self._library.call("send_message", Message(self._address, selector, arguments, c.addressof(result)))
        return result_type.read(c.addressof(result))


class Class(Object):
    """Calling it makes a zeroed instance."""

    def __call__(self) -> Object:
        return Object(self._library, self._library.call("new", self._address))

    def methods(self) -> dict[str, int]:
        selectors = self._library.listed("list_selectors", self._address)
        return {self._library.call("selector_name", each).decode(): each for each in selectors}

    def override(self, name: str, function: Callable[..., Any]) -> None:
        """Makes function(self, arguments...) the method, for C's sends too. Each string that it returns is kept."""
        library, selector = self._library, self.methods()[name]
        types, result_type = library.types_of(selector), library.call("result_type", selector)
        strings: dict[str, Any] = {}

        def handle(pointer: Any, _: int) -> None:
            try:
                message = pointer.contents
                values = [each.read(message.arguments[index]) for index, each in enumerate(types)]
                result = function(Object(library, library.call("retain", message.receiver)), *values)
                c.memmove(message.result, result_type.pack(result, strings), result_type.size)
            except BaseException as error:
                postpone(error)

        callbacks.append(Handler(handle))
        library.call("set_method", self._address, selector, library.call("handle", selector, callbacks[-1], None, None))
