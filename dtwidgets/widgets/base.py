"""A widget whose whole face is HTML written in Python."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from dtwidgets.engine.names import unknown
from dtwidgets.views.chart import Chart
from dtwidgets.views.markup import escape, tag

RUN_ME = "Run this cell to use the buttons."


def static(*names: str) -> str:
    return "\n".join((files(__package__) / "static" / name).read_text(encoding="utf-8") for name in names)


class HtmlWidget(anywidget.AnyWidget):
    """A control with `data-action="name"` calls the method `do_name(value)`, and then the page is written anew.

    One message each way for a click keeps it quick, and keeps all state in Python where it can be tested.
    """

    _esm = static("morph.js", "picture.js", "widget.js")
    _css = static("widget.css", "explorers.css", "chooser.css")
    _page = traitlets.Dict().tag(sync=True)

    title = ""  # for screen readers
    error = ""
    _is_acting = False
    _body = ""

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(self._on_message)

    def html(self) -> str:
        raise NotImplementedError

    def picture_svg(self) -> str:
        """What a saved notebook shows in the widget's place."""
        chart = Chart(360, 30, self.title)
        chart.text(8, 19, f"{self.title}. {RUN_ME}")
        return chart.svg()

    def __repr__(self) -> str:
        """The whole state as text, which is what nbval compares."""
        raise NotImplementedError

    def parts(self) -> Sequence[object]:
        """Other objects whose `do_` methods the page may call."""
        return ()

    def after_action(self) -> None:
        """A place to bring public traits up to date."""

    def act(self, action: str, value: Any = None, token: str = "") -> None:
        """Do what a control does. An error is shown in the widget."""
        self.error, self._is_acting = "", True
        try:
            owner = next((part for part in (self, *self.parts()) if hasattr(part, f"do_{action}")), None)
            if owner is None:
                raise unknown("action", action, [])
            getattr(owner, f"do_{action}")(value)
            self.after_action()
        except Exception as error:
            self._report(error)
        finally:
            self._is_acting = False
            self.refresh(token)

    def refresh(self, token: str = "") -> None:
        if self._is_acting:
            return
        try:
            self._body = self.html()
        except Exception as error:
            if not self._body:
                raise
            self._report(error)
        alert = tag("div", escape(self.error), cls="dtw-error", role="alert")
        self._page = {"html": alert + self._body, "title": self.title, "token": token}

    def _report(self, error: Exception) -> None:
        is_advice = isinstance(error, ValueError)
        self.error = str(error) if is_advice else f"Something went wrong ({type(error).__name__}: {error})."

    def _on_message(self, _: object, content: dict[str, Any], buffers: list[memoryview]) -> None:
        value = (content["value"], bytes(buffers[0])) if buffers else content.get("value")
        self.act(content["action"], value, content["token"])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/plain": repr(self), "image/svg+xml": self.picture_svg()}, metadata
