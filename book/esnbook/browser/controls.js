// Sliders and buttons. Their settings live in the address, so Back and a shared link restore them.
import { add } from "./page.js";

/** The name of a setting in the address. Those of a page's second figure end in 2. */
function keyOf(root, name) {
  const figures = [...document.querySelectorAll("[data-ready]")];
  const number = figures.indexOf(root.closest("[data-ready]")) + 1;
  return name.replaceAll(" ", "-") + (number > 1 ? number : "");
}

/** The text that the address holds for a setting of the figure around `root`, or null. */
export function recall(root, name) {
  return new URLSearchParams(location.search).get(keyOf(root, name));
}

export function remember(root, name, value) {
  if (root.closest(".jp-OutputArea")) return; // JupyterLab's address is its own.
  const address = new URL(location);
  address.searchParams.set(keyOf(root, name), value);
  history.replaceState(history.state, "", address);
}

/** Each control gets a function to call as it moves, and gives one that tells its position. */
function addSlider(parent, { name, values }, start, onMove) {
  const label = add(parent, "label", { class: "esn-slider" });
  add(label, "span", {}, name);
  // With autocomplete on, Back would put the thumb where it was, and tell no script.
  const range = { type: "range", max: values.length - 1, value: start, autocomplete: "off" };
  const input = add(label, "input", range);
  const readout = add(label, "span", { "aria-hidden": true });
  const showValue = () => {
    readout.textContent = values[input.value];
    input.setAttribute("aria-valuetext", values[input.value]);
  };
  input.addEventListener("input", () => {
    showValue();
    onMove();
  });

  // A finger moves the thumb as it lands. If it then scrolls the page, the thumb goes back.
  let beforeTouch;
  input.addEventListener("pointerdown", () => {
    beforeTouch = input.value;
  });
  input.addEventListener("pointercancel", () => {
    if (input.value === beforeTouch) return;
    input.value = beforeTouch;
    for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  });
  showValue();
  return { element: label, position: () => input.valueAsNumber };
}

function addButtons(parent, { name, values }, start, onMove) {
  const row = add(parent, "div", { class: "esn-choice", role: "group", "aria-label": name });
  add(row, "span", {}, name);
  const box = add(row, "span");
  let chosen = start;
  const buttons = values.map((value, n) => {
    const button = add(box, "button", { type: "button", "aria-pressed": n === start }, value);
    button.addEventListener("click", () => {
      if (n === chosen) return;
      buttons[chosen].setAttribute("aria-pressed", false);
      button.setAttribute("aria-pressed", true);
      chosen = n;
      onMove();
      button.dispatchEvent(new Event("change", { bubbles: true }));
    });
    return button;
  });
  return { element: row, position: () => chosen };
}

/**
 * A control for each `{name, values, start}`, where `start` is an index: a slider, or with
 * `buttons: true` a row of buttons. When a move is over, a "change" event reaches `element`.
 */
export class Controls {
  constructor(parent, settings, onMove) {
    this.settings = settings;
    this.element = add(parent, "div", { class: "esn-controls" });
    this.controls = settings.map((setting) => {
      const { name, values, start, buttons } = setting;
      const recalled = values.map(String).indexOf(recall(parent, name));
      const addControl = buttons ? addButtons : addSlider;
      const control = addControl(this.element, setting, recalled < 0 ? start : recalled, onMove);
      control.element.addEventListener("change", () => {
        remember(parent, name, values[control.position()]);
      });
      return control;
    });
  }

  /** For each control, the index of its value. */
  get positions() {
    return this.controls.map((control) => control.position());
  }

  /** The values of the sliders with these names. A slider that is not asked for would be dead. */
  named(...names) {
    const own = this.settings.map((setting) => setting.name);
    if (own.join() !== names.join()) throw new Error(`The sliders are ${own}, not ${names}.`);
    return this.positions.map((position, n) => this.settings[n].values[position]);
  }
}
