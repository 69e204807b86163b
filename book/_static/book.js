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
