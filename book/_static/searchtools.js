// The site's search, in place of Sphinx's. esnbook/build/search.py writes what it looks through.
// biome-ignore-all lint/correctness/noUndeclaredVariables: Sphinx defines Stemmer and stopwords.

const MOST_OF_A_PAGE = 3;
const AROUND = 110; // Letters that are quoted on each side of a match.

window.Search = { setIndex() {} }; // Sphinx's index calls this.

/** Without capitals and accents, and as long as before, so that a match keeps its place. */
const plain = (text) => text.replace(/./g, (letter) => letter.normalize("NFD")[0].toLowerCase());

/** A pattern for the British and the American spelling, as in generalise, neighbour and centre. */
function eitherSpelling(start) {
  return start
    .replace(/^cente?r/, "cente?r")
    .replace(/(?<=\w{3})ou?r/g, "ou?r")
    .replace(/(?<=[iy])s/g, "[sz]");
}

/** A number matches whole, with or without commas and a leading 0. A word matches by its stem. */
function patternOf(term) {
  if (/^[\d.,]+$/.test(term)) {
    const digits = [...term.replaceAll(",", "").replace(/^0\./, ".")].join(",?");
    return `(?<![\\d.]|\\d,)${digits.replace(/^\./, "0?.").replaceAll(".", "\\.")}(?![.,]?\\d)`;
  }
  const word = term.replace(/(?<=[iy])z/g, "s"); // Both spellings then have the same stem.
  const stem = new Stemmer().stemWord(word);
  const start = word.slice(0, word.startsWith(stem) ? stem.length : stem.length - 1);
  return `\\b${eitherSpelling(start.replace("+", "\\+"))}\\w*`;
}

/** The passages that have all terms. Those with the phrase come first, and short ones among them. */
function matches(pages, terms) {
  const phrase = new RegExp(terms.map(patternOf).join("[^\\w]+"));
  const telling = terms.filter((term) => !stopwords.includes(term));
  const each = (telling.length ? telling : terms).map((term) => new RegExp(patternOf(term)));
  const found = Object.entries(pages).flatMap(([page, passages]) =>
    passages.flatMap(([anchor, text]) => {
      const searched = plain(text);
      if (!each.every((term) => term.test(searched))) return [];
      const whole = searched.match(phrase);
      const rank = (whole ? 0 : 2) + (text.length > 3 * (whole?.[0].length ?? 0) + 20 ? 1 : 0);
      const match = whole ?? searched.match(each[0]);
      return { page, title: passages[0][1], anchor, text, match, rank };
    }),
  );
  const shown = {};
  return found
    .sort((a, b) => a.rank - b.rank)
    .filter(({ page }) => {
      shown[page] = (shown[page] ?? 0) + 1;
      return shown[page] <= MOST_OF_A_PAGE;
    });
}

window.search = (pages) => {
  const query = new URLSearchParams(location.search).get("q") ?? "";
  const terms = plain(query).match(/\d*(?:[.,]?\d)+(?!\w)|\w+\+?/g) ?? [];
  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  for (const box of document.querySelectorAll("input[name=q]")) box.value = query;
  if (!query) return;

  const results = document.getElementById("search-results");
  const found = terms.length ? matches(pages, terms) : [];
  add(results, "h2", { textContent: `${found.length ? "Found" : "Nothing found"} for “${query}”` });
  if (!found.length) {
    const advice = "Please check the spelling, use fewer words, or look in the ";
    const hint = add(results, "p", { textContent: advice });
    add(hint, "a", { href: "book/glossary.html", textContent: "glossary" });
    hint.append(".");
  }
  const list = add(results, "ul", { className: "search" });
  for (const { page, title, anchor, text, match } of found) {
    const item = add(list, "li");
    add(item, "a", { href: `${page}.html#${anchor}`, textContent: title });
    const [from, to] = [match.index, match.index + match[0].length];
    const quote = add(item, "p", { className: "context" });
    quote.append(from > AROUND ? "…" : "", text.slice(Math.max(from - AROUND, 0), from));
    add(quote, "mark", { textContent: text.slice(from, to) });
    quote.append(text.slice(to, to + AROUND), to + AROUND < text.length ? "…" : "");
  }
};

addEventListener("DOMContentLoaded", () => {
  document.head.append(Object.assign(document.createElement("script"), { src: "passages.js" }));
});
