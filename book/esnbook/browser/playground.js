// The first page's predictor: read what is typed, and show each model's forecast in a table.
import { bestMarkov, parse, sum, trainedNetwork } from "./forecasts.js";
import { cosine } from "./network.js";
import { add, bringToLife } from "./page.js";

const END = "[end]";
// A sentence's end, or a word. Other punctuation is skipped.
const TOKEN = /(\[end\][.!?]*|[.!?]+)|(?:(?!\[end\])[^\s.!?,;:…"“”'‘’])+/gi;

function tokens(text) {
  return Array.from(text.matchAll(TOKEN), (match) => ({
    word: match[1] ? END : match[0].toLowerCase(),
    from: match.index,
    to: match.index + match[0].length,
  }));
}

/**
 * Read a text as far as the grammar allows. Gives the words of the last `sentence` reached, the
 * `truth` about its next word, whether it has `ended`, and the token that `stopped` the reading.
 */
function readText(text, grammar) {
  let rest = tokens(text);
  for (;;) {
    const unusable = rest.findIndex(({ word }) => word === END || !grammar.words.includes(word));
    const usable = unusable < 0 ? rest : rest.slice(0, unusable);
    const ids = usable.map(({ word }) => grammar.words.indexOf(word));
    const { read, truth } = parse(grammar, ids);
    const sentence = rest.slice(0, read).map(({ word }) => word);
    const ended = rest[read]?.word === END && truth[grammar.words.indexOf(END)] > 0;
    if (!ended) return { sentence, truth, ended, stopped: rest[read] };
    rest = rest.slice(read + 1);
    if (!rest.length) return { sentence, truth, ended };
  }
}

/** Whether a token stands last in the text, and may yet become a longer word. */
function isBeingTyped(token, text, words) {
  const longer = (word) => word !== token.word && word.startsWith(token.word);
  return token.to === text.length && words.some(longer);
}

function quoted(words) {
  const text = words.join(" ");
  if (text.length <= 30) return `“${text}”`;
  return `“…${text.slice(-28).replace(/^\S+ /, " ")}”`;
}

function hintFor({ sentence, ended, stopped }, text, words, allowed, finished) {
  const soFar = quoted(sentence);
  if (ended) return `${soFar} is a whole sentence.`;
  const alike = allowed.filter((word) => stopped && word.startsWith(stopped.word.slice(0, 2)));
  const advice = `Try ${(alike.length ? alike : allowed).slice(0, 3).join(", ")}.`;
  const question = sentence.length
    ? `What can follow ${soFar}?`
    : `A sentence begins with a noun. ${advice}`;
  if (!stopped || (!finished && isBeingTyped(stopped, text, words))) return question;
  if (stopped.word === END) {
    return sentence.length ? `${question} It is not a whole sentence yet.` : question;
  }
  const word = quoted([stopped.word]);
  if (!words.includes(stopped.word)) return `${word} is not in this language. ${advice}`;
  return `${word} can’t ${sentence.length ? `follow ${soFar}` : "come first"}. ${advice}`;
}

/** Put a word where the reading stopped. It replaces a typing error, and no real word. */
function withWord(text, word, stopped, words) {
  if (!stopped) return `${text.trimEnd()} ${word}`.trimStart();
  const before = `${text.slice(0, stopped.from).trimEnd()} ${word}`.trimStart();
  if (word.startsWith(stopped.word) || !words.includes(stopped.word))
    return before + text.slice(stopped.to);
  return before + (stopped.word === END ? "" : " ") + text.slice(stopped.from);
}

const isPlus = ({ label }) => label === "ESN+";

/** The group of words that a forecast expects least for its due, if it lacks a tenth or more. */
function furthestShort(words, groups, truth, forecast) {
  if (!forecast) return null;
  const lack = (word) => truth[words.indexOf(word)] - forecast[words.indexOf(word)];
  const lacks = Object.entries(groups).map(([group, members]) => [group, sum(members.map(lack))]);
  const [group, most] = lacks.sort((a, b) => b[1] - a[1])[0];
  return most >= 0.1 ? group : null;
}

/** A column for each model. A model without a forecast keeps its place, so that nothing moves. */
function drawTable(table, { words, groups }, models, forecasts) {
  table.replaceChildren();
  const head = add(add(table, "thead"), "tr");
  add(head, "th", { scope: "col" }, "Next word");
  models.forEach(({ label }, m) => {
    add(head, "th", { scope: "col", "data-probabilities": JSON.stringify(forecasts[m]) }, label);
  });
  const body = add(table, "tbody");
  const marked = furthestShort(words, groups, forecasts[0], forecasts[models.findIndex(isPlus)]);
  for (const [group, members] of Object.entries(groups)) {
    const row = add(body, "tr", group === marked ? { class: "esn-marked" } : {});
    add(row, "th", { scope: "row" }, group);
    forecasts.forEach((forecast, m) => {
      const percents = forecast ? members.map((word) => 100 * forecast[words.indexOf(word)]) : [];
      const cell = add(row, "td", {}, forecast ? `${Math.round(sum(percents))}%` : "–");
      const bar = add(cell, "div", { class: "esn-bar", style: `color: ${models[m].color}` });
      percents.forEach((percent, n) => {
        const title = `${members[n]}: ${percent.toFixed(1)}%`;
        add(bar, "span", { title, style: `width: ${percent}%` });
      });
    });
  }
  const row = add(body, "tr");
  add(row, "th", { scope: "row" }, "match");
  for (const forecast of forecasts) {
    add(row, "td", {}, forecast ? cosine(forecast, forecasts[0]).toFixed(2) : "–");
  }
}

bringToLife("esn-playground", (root, data) => {
  const { words } = data;
  const learners = [
    { ...data.markov, predict: bestMarkov(data.stream) },
    ...data.networks.map((packed) => ({ ...packed.look, predict: trainedNetwork(packed) })),
  ];
  const models = [{ label: "True grammar", color: "currentColor" }, ...learners];
  const keys = Object.values(data.groups)
    .flat()
    .filter((word) => word !== END);

  root.querySelector("p").remove();
  const label = add(root, "label", {}, "Type the start of a sentence, or tap words");
  const plain = { spellcheck: false, autocapitalize: "none", autocomplete: "off" };
  const input = add(label, "input", { type: "text", value: data.examples[0], ...plain });
  input.addEventListener("input", () => update());
  input.addEventListener("keydown", ({ key }) => key === "Enter" && update(true));
  input.addEventListener("blur", () => update(true));

  function addButton(parent, text, edit) {
    const button = add(parent, "button", { type: "button" }, text);
    button.addEventListener("click", () => {
      if (button.getAttribute("aria-disabled") === "true") return;
      input.value = edit(input.value);
      update();
    });
    return button;
  }
  const examples = add(root, "p", { class: "esn-buttons" }, "Examples:");
  for (const example of data.examples) addButton(examples, `${example} …`, () => example);
  const hint = add(root, "p", { class: "esn-hint", role: "status" });
  const palette = add(root, "p", { class: "esn-buttons" }, "Add a word:");
  const table = add(root, "table");
  const keyButtons = keys.map((word) =>
    addButton(palette, word, (text) => withWord(text, word, readText(text, data).stopped, words)),
  );
  addButton(palette, "⌫ undo", (text) => text.slice(0, tokens(text).at(-1)?.from ?? 0).trimEnd());

  function update(finished = false) {
    const reading = readText(input.value, data);
    const next = reading.ended ? parse(data, []).truth : reading.truth;
    const allowed = keys.filter((word) => next[words.indexOf(word)] > 0);
    hint.textContent = hintFor(reading, input.value, words, allowed, finished);
    // A button that was really disabled would lose the keyboard's focus.
    keyButtons.forEach((button, n) => {
      button.setAttribute("aria-disabled", !allowed.includes(keys[n]));
    });
    const ids = reading.sentence.map((word) => words.indexOf(word));
    const forecasts = learners.map(({ predict }) =>
      ids.length ? predict(ids, reading.truth) : null,
    );
    drawTable(table, data, models, [reading.truth, ...forecasts]);
  }
  update();
});
