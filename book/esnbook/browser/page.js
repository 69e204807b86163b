// Making elements.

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

export function addButton(parent, text, action, attributes = {}) {
  const button = add(parent, "button", { type: "button", ...attributes }, text);
  button.addEventListener("click", action);
  return button;
}
