// The reader's test: read a tiny language, choose between its sentences, and meet the models.
import { bringToLife, upTo } from "./figure.js";
import { sum } from "./forecasts.js";
import { add, addButton } from "./page.js";
import { shuffle, uniformNumbers } from "./random_network.js";

const LANGUAGES = 1e6;
const DOUBLE_TAP = 400; // Milliseconds for which a new pair can't be answered.
// No two begin alike, so that they are easy to tell apart.
const SOUNDS = "blick dax fep gorp hoob jick kiv lum moop nel pilk ruv sool tiz vot wug yem zab";

const KINDS =
  "A “new role” puts one of those two nouns where you never met it, and a “wrong” sentence has " +
  "its verb out of place. The book's networks had the same sentences and pairs.";
const READING =
  "With 5 or 6 in the first column you learned the word order, and in the second you accept a " +
  "new role. The third has no right answer: at 0 you prefer the familiar, and at 3 both seem as " +
  "good. A model's tie counts half.";

const anyLanguage = () => Math.floor(Math.random() * LANGUAGES);

/** One of the stored languages, with sounds for its words, and its pairs in a new order. */
function spoken({ languages, words }, number) {
  const { order, training, pairs } = languages[number % languages.length];
  const random = uniformNumbers(number);
  const sounds = shuffle(SOUNDS.split(" "), random);
  const spell = (text) => text.replace(/\w+/g, (word) => sounds[words.indexOf(word)]);
  const asked = pairs.map((pair) => ({ ...pair, sides: shuffle([1, 0], random) }));
  return { order, training, spell, pairs: shuffle(asked, random) };
}

/** A choice is 1 for a pair's first sentence, 0 for its other one, and a half for a tie. */
function drawScores(parent, { kinds, models }, pairs, answers) {
  const table = add(parent, "table");
  const head = add(add(table, "thead"), "tr");
  for (const title of [`Out of ${pairs.length / kinds.length}`, ...kinds]) {
    add(head, "th", { scope: "col" }, title);
  }
  const body = add(table, "tbody");
  const choices = { You: answers, Guessing: pairs.map(() => 0.5) };
  for (const model of models) choices[model] = pairs.map((pair) => pair[model]);
  for (const [who, own] of Object.entries(choices)) {
    const row = add(body, "tr");
    add(row, "th", { scope: "row" }, who);
    for (const kind of kinds) add(row, "td", {}, sum(own.filter((_, n) => pairs[n].kind === kind)));
  }
  return choices;
}

function drawPairs(parent, kinds, { pairs, spell }, choices) {
  const folded = add(parent, "details");
  add(folded, "summary", {}, "Who chose what");
  for (const kind of kinds) {
    add(add(folded, "p"), "strong", {}, kind);
    for (const [n, pair] of pairs.entries()) {
      if (pair.kind !== kind) continue;
      const lines = [1, 0].map((side) => {
        const who = Object.keys(choices).filter((name) => choices[name][n] === side);
        return `“${spell(side ? pair.one : pair.other)}”: ${who.join(", ") || "no one"}`;
      });
      add(folded, "p", { class: "esn-note" }, lines.join("\n"));
    }
  }
}

bringToLife("quiz", (root, data, settings) => {
  settings.hold("language", null, upTo(LANGUAGES));
  settings.values.language ??= anyLanguage();
  // A server would see answers in the address, so the page's entry in the history holds them.
  const kept = settings.onSite && history.state?.language === settings.values.language;
  let answers = kept ? history.state.answers : null; // Null until the test begins.
  const prompt = add(root, "p", { class: "esn-hint", tabindex: -1 });
  const stage = add(root, "div");

  function keep() {
    if (!settings.onSite) return;
    const address = settings.address().search + location.hash;
    history.replaceState({ language: settings.values.language, answers }, "", address);
  }

  function goOn(next) {
    answers = next;
    show();
    prompt.focus({ preventScroll: true });
    if (root.getBoundingClientRect().top < 0) root.scrollIntoView({ behavior: "instant" });
  }

  function read({ training, spell }) {
    prompt.textContent =
      "Read these for a minute or so. Don't learn them by heart, but get a feel for their pattern.";
    const list = add(stage, "ul");
    for (const sentence of training) add(list, "li", {}, spell(sentence));
    addButton(stage, "Hide them, and start", () => goOn([]), { class: "esn-play" });
  }

  function ask({ pairs, spell }) {
    const { one, other, sides } = pairs[answers.length];
    const question = "Which fits the language better? If unsure, guess.";
    prompt.textContent = `Pair ${answers.length + 1} of ${pairs.length}. ${question}`;
    for (const side of sides) {
      const choose = () => goOn([...answers, side]);
      const waiting = { class: "esn-option", disabled: "" };
      const button = addButton(stage, spell(side ? one : other), choose, waiting);
      setTimeout(() => button.removeAttribute("disabled"), DOUBLE_TAP);
    }
    addButton(stage, "Back", () => goOn(answers.length ? answers.slice(0, -1) : null));
  }

  function compare(language) {
    const [subject, object, opener, ...verbs] = data.words.slice(0, 5).map(language.spell);
    prompt.textContent = `You had never met “${subject}” as an object, or “${object}” as a subject.`;
    const verb = `verb (“${verbs[0]}” or “${verbs[1]}”)`;
    const order = [...language.order].map(
      (place) => ({ S: "subject", V: verb, O: "object" })[place],
    );
    const grammar = `A sentence was: ${order.join(", ")}. It could open with “${opener}”.`;
    add(stage, "p", { class: "esn-note" }, `${grammar} ${KINDS}`);
    const choices = drawScores(stage, data, language.pairs, answers);
    const luck = `In any column, guessing gives 5 or 6 about one time in ${data.luck}.`;
    add(stage, "p", { class: "esn-note" }, `${READING}\nOne reader is an anecdote. ${luck}`);
    drawPairs(stage, data.kinds, language, choices);
    addButton(stage, "Another language", () => {
      settings.set({ language: anyLanguage() });
      goOn(null);
    });
  }

  function show() {
    const language = spoken(data, settings.values.language);
    stage.replaceChildren();
    if (!answers) read(language);
    else if (answers.length < language.pairs.length) ask(language);
    else compare(language);
    keep();
  }

  // A jump within the page makes a new entry, and Sphinx empties the entry as the page loads.
  for (const event of ["popstate", "pageshow"]) addEventListener(event, keep);
  show();
});
