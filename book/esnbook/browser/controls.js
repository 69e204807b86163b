// Sliders and rows of buttons, each for one of a figure's settings.
import { oneOf } from "./figure.js";
import { add, addButton } from "./page.js";

const [TAP, SLIDE] = [5, 10]; // A tap travels fewer pixels than the one, and a slide more.
const THUMB = 16; // Pixels.

/**
 * A browser's own slider jumps as soon as a finger lands on it, even if that goes on to scroll.
 * So pointers are kept from it, and it moves only at a tap or a sideways drag on its `track`.
 */
function followPointer(track, input) {
  let press;
  function moveTo({ clientX }) {
    const { left, width } = input.getBoundingClientRect();
    const before = input.value;
    input.value = Math.round((input.max * (clientX - left - THUMB / 2)) / (width - THUMB));
    if (input.value !== before) input.dispatchEvent(new Event("input"));
  }
  const rest = () => input.dispatchEvent(new Event("change"));

  track.addEventListener("pointerdown", (event) => {
    press = { x: event.clientX, y: event.clientY, down: event.button === 0 };
    track.setPointerCapture(event.pointerId);
  });
  track.addEventListener("pointermove", (event) => {
    if (!press?.down) return;
    const [across, along] = [event.clientX - press.x, event.clientY - press.y].map(Math.abs);
    if (event.pointerType === "mouse") press.way = "slides";
    else if (along > Math.max(TAP, across / 2)) press.way ??= "scrolls";
    else if (across > SLIDE) press.way ??= "slides";
    if (press.way === "slides") moveTo(event);
  });
  track.addEventListener("lostpointercapture", () => {
    press.down = false;
    if (press.way === "slides") rest();
  });
  input.addEventListener("keydown", (event) => {
    const pages = { PageUp: -1, PageDown: 1 }[event.key];
    if (!pages) return;
    event.preventDefault();
    scrollBy(0, 0.8 * pages * innerHeight);
  });
  // A touch that only stops a scrolling page makes no click.
  track.addEventListener("click", (event) => {
    input.focus({ preventScroll: true });
    if (!press || press.way) return;
    moveTo(event);
    rest();
  });
}

function addSlider(parent, { name, values }, start, choose, onRest) {
  const row = add(parent, "div", { class: "esn-slider" });
  add(row, "span", { "aria-hidden": true }, name);
  const track = add(row, "span", { class: "esn-track" });
  // With autocomplete on, Back would put the thumb where it was, and tell no script.
  const range = { type: "range", max: values.length - 1, autocomplete: "off", "aria-label": name };
  const input = add(track, "input", { ...range, value: values.indexOf(start) });
  input.dataset.lmSuppressShortcuts = true; // JupyterLab would take the arrow keys for itself.
  const readout = add(row, "span", { "aria-hidden": true });
  const showValue = () => {
    input.defaultValue = input.value; // At Back, WebKit resets the thumb to this.
    readout.textContent = values[input.value];
    input.setAttribute("aria-valuetext", values[input.value]);
  };
  input.addEventListener("input", () => {
    showValue();
    choose(values[input.value]);
  });
  input.addEventListener("change", onRest);
  followPointer(track, input);
  showValue();
}

/** A `label` is a whole phrase. It takes the place of the name, and stands above the buttons. */
function addButtons(parent, { name, label, values }, start, choose, onRest) {
  const row = add(parent, "div", { class: "esn-choice", role: "group", "aria-label": name });
  row.classList.toggle("esn-labelled", Boolean(label));
  add(row, "span", {}, label ?? name);
  const box = add(row, "span", { class: "esn-buttons" });
  for (const value of values) {
    const button = addButton(box, value, press, { "aria-pressed": value === start });
    function press() {
      if (button.getAttribute("aria-pressed") === "true") return;
      for (const other of box.children) other.setAttribute("aria-pressed", other === button);
      choose(value);
      onRest();
    }
  }
}

/**
 * A control for each `{name, values, start}`: a slider, or with `buttons: true` a row of buttons.
 * `onMove` is called at each step of a move, and `onRest` when it is over.
 */
export function addControls(parent, settings, controls, onMove, onRest = () => {}) {
  const box = add(parent, "div", { class: "esn-controls" });
  for (const control of controls) {
    const { name, values, start, buttons } = control;
    settings.hold(name, start, oneOf(values));
    const choose = (value) => {
      settings.set({ [name]: value });
      onMove();
    };
    (buttons ? addButtons : addSlider)(box, control, settings.values[name], choose, onRest);
  }
  return box;
}

/** The values of these controls, by name. One that is not asked for would be dead. */
export function named(settings, controls, ...names) {
  const own = controls.map(({ name }) => name);
  if (own.join() !== names.join()) throw new Error(`The sliders are ${own}, not ${names}.`);
  return names.map((name) => settings.values[name]);
}

/** The view that the controls pick. Views are in the order of nested loops, the last innermost. */
export function chosenView(views, controls, settings) {
  let index = 0;
  for (const { name, values } of controls) {
    index = index * values.length + values.indexOf(settings.values[name]);
  }
  return views[index];
}
