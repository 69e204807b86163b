// What all of the book's scripts need.

/** Call `start(root, data)` for each new element that `scripted` in widgets.py has made. */
export function bringToLife(kind, start) {
  for (const root of document.querySelectorAll(`.${kind}:not([data-ready])`)) {
    root.dataset.ready = "";
    start(root, JSON.parse(root.querySelector("script").textContent));
  }
}

/** Append an HTML or SVG element. Text goes in as text, so that it never becomes markup. */
export function add(parent, tag, attributes = {}, text = "") {
  const element =
    tag === "svg" || parent instanceof SVGElement
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}
