const PATIENCE_MS = 10000;

function render({ model, el }) {
  const button = document.createElement("button");
  button.className = "jupyter-button mod-primary";
  button.style.cssText = "width:auto;padding:0 14px;border-radius:4px";
  button.textContent = "Download my work";
  const note = document.createElement("span");
  note.setAttribute("role", "status");
  note.style.cssText = "margin-left:10px;color:var(--jp-ui-font-color2,#667)";
  note.textContent = "The file holds your latest answers, saved or not.";
  el.append(button, note);

  // Every view of the widget hears the reply; the ticket says which one asked.
  let ticket, timer;
  button.addEventListener("click", () => {
    ticket = Math.random();
    clearTimeout(timer);
    timer = setTimeout(() => {
      note.textContent = "The kernel is busy or gone. Save the notebook, then use File ▸ Download.";
    }, PATIENCE_MS);
    model.send({ ticket });
  });

  function save(reply, buffers) {
    if (reply.ticket !== ticket) return;
    clearTimeout(timer);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob(buffers, { type: "application/x-ipynb+json" }));
    link.download = reply.name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), PATIENCE_MS);
    note.textContent = `Downloaded ${reply.name}. That is the file to hand in.`;
  }
  model.on("msg:custom", save);
  return () => model.off("msg:custom", save);
}

export default { render };
