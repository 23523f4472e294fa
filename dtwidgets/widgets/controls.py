"""Controls for an HtmlWidget's page. Every `text` is plain and is escaped here."""

import math
from collections.abc import Iterable
from typing import Any

from dtwidgets.engine.node import Node
from dtwidgets.views.markup import escape, tag
from dtwidgets.views.wording import describe_place


def button(text: str, action: str, value: Any = None, enabled: bool = True, **attributes: Any) -> str:
    # A truly disabled button would drop the keyboard's focus.
    attributes = {"data_action": action, "data_value": value, "aria_disabled": None if enabled else "true"} | attributes
    return tag("button", escape(text), type="button", **attributes)


def select(text: str, action: str, options: Iterable[tuple[Any, str]], chosen: Any, **attributes: Any) -> str:
    """`options` are (value, text). The action gets the value as a string."""
    items = (tag("option", escape(name), value=str(value), selected=bool(value == chosen)) for value, name in options)
    menu = tag("select", *items, **({"data_action": action, "aria_label": text} | attributes))
    return tag("label", escape(text), " ", menu)


def checkbox(text: str, action: str, checked: bool, **attributes: Any) -> str:
    box = tag("input", type="checkbox", data_action=action, checked=checked, **attributes)
    return tag("label", box, " ", escape(text))


def field(text: str, action: str, value: Any, size: int = 8, **attributes: Any) -> str:
    box = tag("input", type="text", data_action=action, value=str(value), size=size, **attributes)
    return tag("label", escape(text), " ", box)


def slider(text: str, action: str, value: float, low: float, high: float, shown: str | None = None, **more: Any) -> str:
    attributes = {"aria_label": text, "aria_valuetext": shown, "min": low, "max": high, "value": value} | more
    track = tag("input", type="range", data_action=action, **attributes)
    return tag("label", escape(text), " ", track, " ", tag("b", escape(shown or value), cls="dtw-reading"))


def row(*children: str, **attributes: Any) -> str:
    return tag("div", *children, **({"cls": "dtw-row"} | attributes))


def column(*children: str, **attributes: Any) -> str:
    return tag("div", *children, **({"cls": "dtw-column"} | attributes))


def note(text: str) -> str:
    return tag("p", escape(text), cls="dtw-note")


def status(text: str) -> str:
    """A line that screen readers speak when it changes."""
    return tag("div", escape(text), cls="dtw-status", role="status")


def bar(share: float, colour: str | None = None) -> str:
    style = f"width:{100 * min(max(share, 0), 1):.1f}%" + (f";background:{colour}" if colour else "")
    return tag("span", tag("span", style=style), cls="dtw-bar", aria_hidden="true")


def tabs(titles: dict[str, str], chosen: str, content: str) -> str:
    """Buttons for the action "tab" above the chosen panel."""
    buttons = (button(title, "tab", name, aria_pressed=str(name == chosen).lower()) for name, title in titles.items())
    strip = tag("div", *buttons, cls="dtw-tabs", role="group", aria_label="Panels") if len(titles) > 1 else ""
    return strip + tag("section", content, cls="dtw-panel", aria_label=titles[chosen], tabindex=0, data_key="panel")


def pager(action: str, page: int, size: int, total: int) -> str:
    if total <= size:
        return ""
    shown = f"Rows {page * size + 1:,} to {min(total, (page + 1) * size):,} of {total:,}"
    return row(
        button("‹", action, page - 1, page > 0, aria_label="Previous rows", data_key=f"{action}-back"),
        button("›", action, page + 1, (page + 1) * size < total, aria_label="Next rows", data_key=f"{action}-on"),
        note(shown),
    )


def typed_number(text: Any, what: str) -> float:
    """A number as someone types it into a field."""
    try:
        whole, comma, decimals = str(text).strip().replace("−", "-").partition(",")
        if comma and len(decimals) == 3 and whole.strip("-0"):
            raise ValueError  # 1,500 could be either
        value = float(f"{whole}.{decimals}" if comma else whole)
        if math.isfinite(value):
            return value
    except ValueError:
        pass
    raise ValueError(f"{what} needs a number such as 2.5, with no thousands separator, not “{text}”.")


def stepper(noun: str, action: str, index: int, total: int) -> str:
    """Pick one of several. The action gets its number, counted from 1, for `typed_place`."""
    return row(
        field(noun, action, index + 1, 3, data_key=action),
        note(f"of {total:,}"),
        button("‹", action, index, index > 0, aria_label=f"Previous {noun.lower()}", data_key=f"{action}-back"),
        button("›", action, index + 2, index + 1 < total, aria_label=f"Next {noun.lower()}", data_key=f"{action}-on"),
    )


def typed_place(text: Any, total: int, noun: str) -> int:
    number = typed_number(text, f"The {noun}")
    if number % 1 or not 1 <= number <= total:
        raise ValueError(f"There is no {noun} {text}. They are numbered from 1 to {total:,}.")
    return int(number) - 1


def selection(node: Node) -> str:
    place = describe_place(node)
    return tag("div", tag("small", "Selected: "), tag("b", escape(place)), cls="dtw-place", title=place)
