// What every figure shares: settings that the page's address holds, a caption, and a link.
import { add } from "./page.js";

const BETWEEN_WRITES = 400; // Milliseconds. Safari refuses quicker changes of the address.

/** These turn the address's text into a value, or into undefined if the figure can't take it. */
export const oneOf = (values) => (text) => values.find((value) => String(value) === text);
export const upTo = (most) => (text) => (/^\d+$/.test(text) && text <= most ? +text : undefined);

/** All that a reader has set in one figure. In a notebook the address is not ours to use. */
class Settings {
  constructor(root, onSite) {
    const number = document.querySelectorAll("[data-ready]").length;
    Object.assign(this, { root, onSite, values: {}, starts: {}, written: -BETWEEN_WRITES });
    this.key = (name) => name.replaceAll(" ", "-") + (number > 1 ? number : "");
    if (!onSite) return;

    root.id = `figure-${number}`;
    this.footer = add(root, "p", { class: "esn-share" });
    this.link = add(this.footer, "a", {}, "Copy a link to this figure");
    this.notice = add(this.footer, "span", { "aria-live": "polite" });
    this.link.addEventListener("click", (event) => this.copyLink(event));
    addEventListener("click", ({ target }) => this.timer && target.closest("a") && this.write());
    // Back within the page must not cost a trained network, so the address gives way.
    addEventListener("popstate", () => this.address().search === location.search || this.write());
  }

  /** Declare a setting. It begins at `start`, unless the address has a text that `read` takes. */
  hold(name, start, read) {
    const text = this.onSite ? new URLSearchParams(location.search).get(this.key(name)) : null;
    const value = text === null ? start : read(text);
    this.starts[name] = start;
    this.values[name] = value ?? start;
    if (value !== undefined) return;
    const refusal = `The link’s “${name}” is not possible here, so it was reset.`;
    this.root.prepend(add(this.root, "p", { class: "esn-hint", role: "alert" }, refusal));
    this.set({});
  }

  set(changes) {
    Object.assign(this.values, changes);
    if (!this.onSite) return;
    [this.link.href, this.notice.textContent] = [this.address(), ""];
    this.timer ??= setTimeout(
      () => this.write(),
      this.written + BETWEEN_WRITES - performance.now(),
    );
  }

  address() {
    const address = new URL(`#${this.root.id}`, location);
    for (const [name, value] of Object.entries(this.values)) {
      if (value === this.starts[name]) address.searchParams.delete(this.key(name));
      else address.searchParams.set(this.key(name), value);
    }
    address.searchParams.sort();
    return address;
  }

  write() {
    clearTimeout(this.timer);
    [this.timer, this.written] = [undefined, performance.now()];
    history.replaceState(history.state, "", this.address());
  }

  async copyLink(event) {
    event.preventDefault();
    this.write();
    try {
      await navigator.clipboard.writeText(location.href);
      this.notice.textContent = "Copied.";
    } catch {
      this.notice.textContent = "Copy it from the address bar.";
    }
  }
}

/** Call `start(root, data, settings)` for each new element that `scripted` has made. */
export function bringToLife(kind, start) {
  for (const root of document.querySelectorAll(`.esn-${kind}:not([data-ready])`)) {
    root.dataset.ready = "";
    root.querySelector(".esn-waiting").remove();
    const caption = root.querySelector(".esn-caption");
    const settings = new Settings(root, "site" in root.dataset);
    start(root, JSON.parse(root.querySelector("script").textContent), settings);
    root.append(caption, settings.footer ?? "");
    settings.link?.setAttribute("href", settings.address());
  }
}
