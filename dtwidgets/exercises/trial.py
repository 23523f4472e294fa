"""Calling a student's function, and finding its source."""

import copy
import inspect
import sys
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import CodeType, FrameType, ModuleType
from typing import Any

from dtwidgets.exercises.plain import plain
from dtwidgets.exercises.problem import brief

Arguments = tuple[Any, ...]


@dataclass(frozen=True)
class Outcome:
    """What one call did: its plain result or its error, and any forbidden function that it used."""

    result: Any = None
    error: str = ""
    borrowed: str = ""


def attempt(function: Callable[..., Any], arguments: Arguments, forbidden: Iterable[Any] = ()) -> Outcome:
    """Call the function on its own copy of the arguments."""
    # Watching for the code itself sees through every alias and wrapper.
    watched = {id(code): code.co_qualname for item in forbidden for code in _code_of(item)}
    borrowed: list[str] = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and id(frame.f_code) in watched:
            borrowed.append(watched[id(frame.f_code)])

    arguments, earlier_profiler = copy.deepcopy(arguments), sys.getprofile()
    result, error = None, ""
    with warnings.catch_warnings(action="ignore"):
        sys.setprofile(watch if watched else earlier_profiler)
        try:
            result = plain(function(*arguments))
        except (Exception, SystemExit) as raised:
            error = brief(f"{type(raised).__name__}: {raised}")
        finally:
            if watched and sys.getprofile() is not watch and not error:
                borrowed.append("sys.setprofile")
            sys.setprofile(earlier_profiler)
    return Outcome(result, error, borrowed[0] if borrowed else "")


def _code_of(item: Any) -> Iterator[CodeType]:
    """The code of a function, or of each function that a class or module defines."""
    if isinstance(item, type | ModuleType):
        home = item.__module__ if isinstance(item, type) else item.__name__
        members = [member for member in vars(item).values() if getattr(member, "__module__", None) == home]
    else:
        members = [item]
    for member in map(inspect.unwrap, members):
        if hasattr(member, "__code__"):
            yield member.__code__


def source_of(function: Callable[..., Any]) -> str:
    """The `def` of a function typed in a notebook, after those of the helpers that it calls."""
    sources: dict[Any, str] = {}

    def gather(member: Any) -> None:
        member = inspect.unwrap(member)
        typed_here = inspect.isfunction(member) and member.__module__ == "__main__"
        if not typed_here or member in sources or member.__name__ == "<lambda>":
            return
        try:
            sources[member] = textwrap.dedent(inspect.getsource(member))
        except OSError:  # made by exec, or typed at Python's own prompt
            return
        for name in _names_in(member.__code__):
            if inspect.isfunction(member.__globals__.get(name)):
                gather(member.__globals__[name])

    gather(function)
    return "\n".join(reversed(sources.values()))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
