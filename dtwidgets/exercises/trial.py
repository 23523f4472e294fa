"""Calling a student's function, and finding its source."""

import copy
import inspect
import sys
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from types import CodeType, FrameType, ModuleType
from typing import Any

from dtwidgets.exercises.plain import plain
from dtwidgets.exercises.problem import brief

Arguments = tuple[Any, ...]
#: Pieces of code, by file and name. Watching for the code itself sees through every alias and wrapper.
Watched = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Outcome:
    """What one call did: its plain result or its error, and any forbidden function that it used."""

    result: Any = None
    error: str = ""
    borrowed: str = ""


def attempt(function: Callable[..., Any], arguments: Arguments, watched: Watched = frozenset()) -> Outcome:
    """Call the function on its own copy of the arguments."""
    borrowed: list[str] = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and (frame.f_code.co_filename, frame.f_code.co_qualname) in watched:
            borrowed.append(frame.f_code.co_qualname)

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


def watch_list(forbidden: Iterable[Any]) -> Watched:
    return frozenset((code.co_filename, code.co_qualname) for item in forbidden for code in _code_of(item))


def _code_of(item: Any) -> Iterator[CodeType]:
    """The code of a function, or of each function that a class or module defines."""
    if isinstance(item, type | ModuleType):
        home = item.__module__ if isinstance(item, type) else item.__name__
        members = [member for member in vars(item).values() if getattr(member, "__module__", None) == home]
    else:
        members = [item.func if isinstance(item, partial) else item]
    for member in map(inspect.unwrap, members):
        if hasattr(member, "__code__"):
            yield member.__code__


def source_of(function: Callable[..., Any]) -> str:
    """The `def` of a function typed in a notebook, after the imports and helpers that it uses."""
    sources: dict[str, str] = {}

    def gather(name: str, member: Any) -> None:
        home = getattr(member, "__module__", None)
        if isinstance(member, ModuleType):
            sources[name] = f"import {member.__name__} as {name}"
        elif callable(member) and home not in (None, "__main__") and hasattr(member, "__name__"):
            sources[name] = f"from {home} import {member.__name__} as {name}"
        elif inspect.isfunction(member := inspect.unwrap(member)) and member.__name__ == name:
            try:
                sources[name] = textwrap.dedent(inspect.getsource(member))
            except OSError:  # made by exec, or typed at Python's own prompt
                return
            for used in _names_in(member.__code__):
                if used in member.__globals__ and used not in sources:
                    gather(used, member.__globals__[used])

    if getattr(function, "__module__", None) == "__main__":
        gather(getattr(function, "__name__", ""), function)
    return "\n".join(reversed(sources.values()))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
