// The one box for sentences: type or tap words, get a hint, and undo.
import { add, addButton } from "./page.js";
import { allowedNext, hintFor, readText, tokens, withWord } from "./typing.js";

const LONGEST = 2000; // Letters. Servers refuse a much longer address.

/** It starts with the first of the `examples`, and calls `onRead` with each new reading. */
export function addSentenceBox(parent, settings, grammar, examples, onRead) {
  settings.hold("sentence", examples[0], (text) => (text.length > LONGEST ? undefined : text));
  const label = add(parent, "label", { class: "esn-sentence" }, "Type a sentence, or tap words");
  const plain = { spellcheck: false, autocapitalize: "none", autocomplete: "off" };
  const box = add(label, "textarea", { rows: 2, maxlength: LONGEST, ...plain });
  const tools = add(parent, "p", { class: "esn-buttons" });
  const hint = add(parent, "p", { class: "esn-hint", role: "status" });
  const palette = add(parent, "p", { class: "esn-buttons esn-palette" });
  const earlier = []; // The text before each step. A spell of typing is one step.
  let typing = false;

  function show() {
    const text = box.value;
    const reading = readText(text, grammar);
    hint.textContent = hintFor(text, reading, grammar, typing);
    undo.setAttribute("aria-disabled", !earlier.length);
    const hadFocus = palette.contains(document.activeElement);
    const allowed = allowedNext(reading, grammar);
    for (const [word, button] of keys) button.hidden = !allowed.includes(word);
    // The button that was pressed may be gone, and a keyboard needs a place to go on from.
    if (hadFocus) keys.get(allowed[0]).focus({ preventScroll: true });
    onRead(reading);
  }

  function write(text) {
    [box.value, typing] = [text, false];
    box.scrollTop = box.scrollHeight;
    show();
  }

  function step(text) {
    if (text !== box.value) earlier.push(box.value);
    settings.set({ sentence: text });
    write(text);
  }

  for (const example of examples.length > 1 ? examples : []) {
    addButton(tools, `${example} …`, () => step(example), { class: "esn-example" });
  }
  addButton(tools, "⌫ word", () => {
    step(box.value.slice(0, tokens(box.value).at(-1)?.from ?? 0).trimEnd());
  });
  const undo = addButton(tools, "Undo", () => {
    settings.set({ sentence: earlier.pop() ?? box.value });
    write(settings.values.sentence);
  });
  const keys = new Map();
  for (const word of grammar.words) {
    const press = () => step(withWord(box.value, word, grammar));
    keys.set(word, addButton(palette, word, press));
  }

  box.addEventListener("input", () => {
    if (!typing) earlier.push(settings.values.sentence);
    typing = true;
    settings.set({ sentence: box.value });
    show();
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    // Enter finishes the last word, so a space must part it from whatever is typed next.
    const finished = `${box.value.trimEnd()} `.trimStart().slice(0, LONGEST);
    settings.set({ sentence: finished });
    write(finished);
  });
  box.addEventListener("blur", () => typing && write(box.value));
  // The figure is not in place yet, and the box can't scroll until it is.
  requestAnimationFrame(() => box.scrollTo(0, box.scrollHeight));
  write(settings.values.sentence);
}
