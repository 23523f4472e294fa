// Change the page in place rather than replace it, so that focus, scrolling and a drag all survive.

function morphChildren(old, fresh, isDragging) {
  const wanted = [...fresh.childNodes];
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
  wanted.forEach((node, index) => {
    const present = old.childNodes[index];
    if (!present) old.append(node);
    else if (present.nodeName !== node.nodeName || present.type !== node.type) present.replaceWith(node);
    else if (node.nodeType !== Node.ELEMENT_NODE) present.nodeValue = node.nodeValue;
    else if (node instanceof SVGElement && node.nodeName !== "svg") present.isEqualNode(node) || present.replaceWith(node);
    else morphElement(present, node, isDragging);
  });
}

function morphElement(old, fresh, isDragging) {
  const { value, checked } = fresh;
  const isNewValue = old.getAttribute("value") !== fresh.getAttribute("value");
  for (const { name } of [...old.attributes]) {
    const isSizedHere = name === "style" && old.matches(".dtw-stage, .dtw-canvas > svg");
    if (!fresh.hasAttribute(name) && !isSizedHere) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh, isDragging);

  const isInUse = old.matches(":focus") && (old.type === "range" ? isDragging : old.type === "text" && !isNewValue);
  if (old.type === "checkbox") old.checked = checked;
  else if (old.matches("select, input:not([type=file])") && !isInUse) old.value = value;
}
