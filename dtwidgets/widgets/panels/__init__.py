"""The panels below the builder's picture. Only the one in view is worked out."""

from collections.abc import Sequence

from dtwidgets.engine.names import as_names, unknown
from dtwidgets.widgets.panels.held_out import HeldOutPanel
from dtwidgets.widgets.panels.limits import LimitsPanel
from dtwidgets.widgets.panels.one_row import OneRowPanel
from dtwidgets.widgets.panels.panel import Panel
from dtwidgets.widgets.panels.regions import RegionsPanel
from dtwidgets.widgets.panels.rows import ArithmeticPanel, RowsPanel
from dtwidgets.widgets.panels.texts import PythonPanel, RulesPanel
from dtwidgets.widgets.panels.threshold import ThresholdPanel
from dtwidgets.widgets.workbench import Workbench

PANELS: dict[str, type[Panel]] = {
    "test": HeldOutPanel,
    "threshold": ThresholdPanel,
    "arithmetic": ArithmeticPanel,
    "rows": RowsPanel,
    "regions": RegionsPanel,
    "limits": LimitsPanel,
    "row": OneRowPanel,
    "rules": RulesPanel,
    "python": PythonPanel,
}


def panels_for(bench: Workbench, names: Sequence[str] | None) -> dict[str, Panel]:
    """The named panels; by default, those that are of use on this table."""
    if names is None:
        panels = {name: kind(bench) for name, kind in PANELS.items()}
        return {name: panel for name, panel in panels.items() if not panel.lacks() and panel.is_default()}
    panels = {}
    for name in as_names(names):
        if name not in PANELS:
            raise unknown("panel", name, PANELS)
        panels[name] = PANELS[name](bench)
        if lack := panels[name].lacks():
            raise ValueError(f"The {name!r} panel needs {lack}.")
    return panels
