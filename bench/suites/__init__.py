"""The suites, in the order that they run. Each is a module that fits Suite."""

from typing import Protocol

from driver.session import Session

from . import (applications, audio, authoring, concurrency, library, lox, messages, objects, operations, programs,
               reloading, replaced, sites, toolkit, values, wide)


class Suite(Protocol):
    WORKLOAD_NAMES: list[str]

    def run(self, session: Session) -> None: ...


SUITES: dict[str, Suite] = {
    "programs": programs,
    "applications": applications,
    "toolkit": toolkit,
    "audio": audio,
    "library": library,
    "replaced": replaced,
    "lox": lox,
    "sites": sites,
    "concurrency": concurrency,
    "reloading": reloading,
    "values": values,
    "wide": wide,
    "objects": objects,
    "authoring": authoring,
    "messages": messages,
    "operations": operations,
}
