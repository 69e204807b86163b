// biome-ignore-all lint/correctness/noUndeclaredVariables: Sphinx defines Search.

// On a phone the two drawers cover the page, so a tap on one of their links closes them.
document.addEventListener("click", (event) => {
  if (!event.target.closest(".bd-sidebar-primary a, .bd-sidebar-secondary a")) return;
  for (const toggle of document.querySelectorAll("input.sidebar-toggle")) toggle.checked = false;
});

// Paper is white, whatever the theme on the screen.
let themeOnScreen;
addEventListener("beforeprint", () => {
  themeOnScreen ??= document.documentElement.dataset.theme;
  document.documentElement.dataset.theme = "light";
});
addEventListener("afterprint", () => {
  document.documentElement.dataset.theme = themeOnScreen;
  themeOnScreen = undefined;
});

// A search result quotes the page's prose and not its code, and its link lands on the match.
addEventListener("DOMContentLoaded", () => {
  if (typeof Search !== "undefined") {
    const toText = Search.htmlToText;
    Search.htmlToText = (html, anchor) => {
      const page = new DOMParser().parseFromString(html, "text/html");
      for (const code of page.querySelectorAll(".cell_input, .cell summary")) code.remove();
      return toText(page.documentElement.outerHTML, anchor);
    };
  }
});
addEventListener("load", () => {
  const matches = document.querySelectorAll("article span.highlighted");
  const inProse = [...matches].find((match) => !match.closest(".cell_input"));
  if (!location.hash) inProse?.scrollIntoView({ block: "center", behavior: "instant" });
});
