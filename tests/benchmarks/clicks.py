"""From a click to the repainted page, in real JupyterLab."""

import tempfile
from pathlib import Path

from jupyter_lab import QUIET_BROWSER, Notebook, find_chromium, serve
from playwright.sync_api import sync_playwright

BARE = """import ipywidgets as widgets
label, buttons = widgets.Label(), [widgets.Button(description=name) for name in "ab"]
for button in buttons:
    button.on_click(lambda button: setattr(label, "value", button.description))
widgets.VBox([*buttons, label])"""
SMALL = 'import dtwidgets as dt\ndt.TreeBuilder(dt.load("play_tennis"), "play")'
LARGE = """import dtwidgets as dt
from dtwidgets.datasets.streams import hidden_tree
table = hidden_tree(32_000, nominal=8, numeric=6)
names = [table.select_dtypes(exclude="number").columns[0], table.select_dtypes("number").columns[0]]
dt.TreeBuilder(table.rename(columns=dict(zip(names, "ab"))), "class")"""

# The median time until the page has changed and the next frame has been drawn.
MEASURE = """async (output, names) => {
  const times = [];
  for (let round = 0; round < 60; round++) {
    await new Promise((done) => setTimeout(done, 60 + (round * 7) % 17));
    const name = names[round % names.length];
    const button = [...output.querySelectorAll("button")].find((one) => one.textContent === name);
    const start = performance.now();
    await new Promise((done) => {
      const watcher = new MutationObserver(() => (watcher.disconnect(), done()));
      watcher.observe(output, { childList: true, characterData: true, subtree: true });
      button.click();
    });
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[times.length / 2] / 1000;
}"""


def clicks(report, _):
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(folder), Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_BROWSER)
        lab = Notebook.of_cells(browser.new_page(viewport={"width": 1366, "height": 768}), server, BARE, SMALL, LARGE)
        lab.run_all()
        times = []
        for index, names in enumerate((["a", "b"], ["outlook", "wind"], ["a", "b"])):
            output = lab.cell(index).locator(".jp-OutputArea")
            output.get_by_role("button", name=names[0], exact=True).scroll_into_view_if_needed()
            times.append(output.evaluate(MEASURE, names))
    report("click to repaint, 14 rows", "a bare ipywidgets button", times[1], times[0])
    report("click to repaint, 32,000 rows", "ours on 14 rows", times[2], times[1])
