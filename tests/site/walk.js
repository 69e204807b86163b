// The half of test_walk.py that runs in the page.
(() => {
  const all = (root, selector) =>
    [...root.querySelectorAll(selector)].filter((element) => element.getClientRects().length);
  const figure = (n) => document.querySelectorAll(".esn-chart")[n];
  const box = (element) => element.getBoundingClientRect();
  const name = (element) => element.ariaLabel ?? element.textContent.slice(0, 30);
  const TARGETS = ".esn-track, button, [role=button], textarea, select, .esn-share a";
  const MARKS = ".esn-plots svg :is(path, polyline, rect)[style]";

  /** How far apart two boxes are. Under 0 they overlap. */
  const gap = (a, b) =>
    Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
  const pairs = (items) => items.flatMap((a, n) => items.slice(n + 1).map((b) => [a, b]));
  const beyond = (inner, outer) =>
    inner.left < outer.left - 1.5 ||
    inner.right > outer.right + 1.5 ||
    inner.top < outer.top - 1.5 ||
    inner.bottom > outer.bottom + 1.5;

  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  function luminance(colour, opacity) {
    const page = getComputedStyle(document.body).backgroundColor;
    for (const [style, alpha] of [
      [page, 1],
      [colour, opacity],
    ]) {
      Object.assign(canvas, { fillStyle: style, globalAlpha: alpha }).fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => (v / 255) ** 2.2);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  }
  function paintOf(element) {
    const { fill, stroke, opacity } = getComputedStyle(element);
    return { colour: fill === "none" ? stroke : fill, opacity: Number(opacity), fill };
  }
  function contrast(element) {
    const { colour, opacity } = paintOf(element);
    const ratio = luminance(colour, opacity) / luminance(colour, 0);
    return Math.max(ratio, 1 / ratio);
  }

  function* targetFaults(root) {
    const targets = all(root, TARGETS);
    for (const target of targets) {
      if (Math.min(box(target).width, box(target).height) < 43.5) yield `small: ${name(target)}`;
    }
    for (const [a, b] of pairs(all(root, "button, select, textarea"))) {
      if (gap(box(a), box(b)) < 5.5) yield `too close: ${name(a)}, ${name(b)}`;
    }
  }

  function* layoutFaults(root) {
    for (const element of all(root, "button, em, td, th, span, p, svg")) {
      if (beyond(box(element), box(root))) yield `out of its box: ${name(element)}`;
      const cut = element.clientWidth && element.scrollWidth > element.clientWidth + 1;
      if (cut && element.tagName !== "svg") yield `out of its box: ${name(element)}`;
    }
    for (const svg of all(root, ".esn-plots svg")) {
      const texts = all(svg, "text").filter((text) => text.textContent);
      for (const text of texts) {
        if (/rotate\((?!-90\))/.test(text.getAttribute("transform"))) yield `slanted: ${name(text)}`;
        if (beyond(box(text), box(svg))) yield `out of its box: ${name(text)}`;
      }
      // A line of text is taller than its letters, and the title of an upright axis is left out.
      for (const [a, b] of pairs(texts.filter((text) => !text.hasAttribute("transform")))) {
        if (gap(box(a), box(b)) < -0.4 * box(a).height) yield `overlap: ${name(a)}, ${name(b)}`;
      }
    }
  }

  /** In a panel of rows, each mark must lie where the axis puts the value that it stands for. */
  function* placeFaults(svg) {
    const middle = (element) => (box(element).left + box(element).right) / 2;
    const ticks = all(svg, "text.esn-subtitle").filter((t) => /^-?[\d.]+$/.test(t.textContent));
    const [first, last] = [ticks[0], ticks.at(-1)];
    const scale = (middle(last) - middle(first)) / (last.textContent - first.textContent);
    const axis = box(svg.querySelector(".esn-stripe"));
    const written = all(svg, ".esn-value").map((text) => Number(text.textContent));
    for (const mark of all(svg, ":has(> title)")) {
      const value = Number(mark.textContent);
      if (mark.tagName === "rect" && value < 0.002) continue; // A bar of no length.
      const at = mark.tagName === "rect" ? box(mark).right : middle(mark);
      const due = middle(first) + scale * (value - first.textContent);
      if (Math.abs(at - due) > 2 || at < axis.left - 2 || at > axis.right + 2) {
        yield `off its place: ${value}`;
      }
      const stroke = box(mark).height > 4 * box(mark).width && mark.tagName === "path";
      if (!stroke && !written.some((w) => Math.abs(w - value) < 0.0051)) yield `unwritten: ${value}`;
    }
  }

  function* pictureFaults(root) {
    const words = [...all(root, ".esn-caption, .esn-note, .esn-key")].map((p) => p.textContent).join(" ");
    const keys = { band: /band/i.test(words), shade: /shad/i.test(words), previous: /Faint marks/.test(words) };
    for (const [kind, key] of Object.entries(keys)) {
      const drawn = all(root, `.esn-${kind}:not([points=""])`);
      if (drawn.length && !key) yield `no key: ${kind}`;
      if (drawn.some((area) => contrast(area) < 1.2)) yield `faint: ${kind}`;
    }
    const marks = all(root, `${MARKS}:not(.esn-band, .esn-previous, [d=""])`);
    if (marks.some((mark) => contrast(mark) < 2)) yield "faint: a mark";
    for (const mark of all(root, MARKS)) {
      const drawn = box(mark).width + box(mark).height > 0;
      if (drawn && beyond(box(mark), box(mark.closest("svg")))) yield "off its place: a mark";
    }
    for (const svg of all(root, ".esn-rows svg")) yield* placeFaults(svg);

    const legend = all(root, ".esn-means path").map(paintOf);
    const [listed, used] = [legend, marks.map(paintOf)].map((some) => some.map((p) => p.colour));
    if (legend.length && used.some((colour) => !listed.includes(colour))) yield "no key: a colour";
    if (listed.some((colour) => !used.includes(colour))) yield "not drawn: a model of the legend";
    const grey = ({ colour }) => {
      Object.assign(canvas, { fillStyle: colour, globalAlpha: 1 }).fillRect(0, 0, 1, 1);
      const rgb = canvas.getImageData(0, 0, 1, 1).data.slice(0, 3);
      return Math.max(...rgb) - Math.min(...rgb) < 20;
    };
    const bars = marks.filter((mark) => mark.tagName === "rect").map(paintOf);
    const greys = bars.filter((paint) => paint.fill !== "none" && grey(paint));
    if (new Set(greys.map(({ colour }) => colour)).size > 1) yield "two greys";
  }

  const controls = (n) => all(figure(n), TARGETS).filter((control) => control.tagName !== "A");

  window.walk = {
    count: () => document.querySelectorAll(".esn-chart").length,
    isTheTest: (n) => figure(n).matches(".esn-quiz"),
    faults: (n, phone) => [
      ...(phone ? targetFaults(figure(n)) : []),
      ...layoutFaults(figure(n)),
      ...pictureFaults(figure(n)),
    ],

    /** The numbers that are drawn, and where the controls stand. */
    drawing: (n) => [
      ...all(figure(n), ".esn-plots svg").map((svg) => svg.ariaLabel),
      ...all(figure(n), "td, .esn-ponds, .esn-tree, [aria-pressed=true]").map(name),
      ...all(figure(n), ".esn-ponds span, .esn-tree em").map(name),
    ],
    values: (n) => all(figure(n), "input, textarea, select").map((control) => control.value),
    link: (n) => figure(n).querySelector(".esn-share a").href,
    busy: (n) => figure(n).ariaBusy === "true",
    inView: (n) => box(figure(n)).top < innerHeight / 2 && box(figure(n)).bottom > innerHeight / 2,

    /** Each control's kind and label, and a number that it shares with those of its group. */
    controls: (n) =>
      controls(n).map((control) => {
        const kind = control.matches(".esn-track") ? "slider" : control.localName;
        const group = [...figure(n).querySelectorAll("*")].indexOf(control.parentElement);
        const chosen = control.getAttribute("aria-pressed");
        const input = control.querySelector("input");
        const low = input && input.value < input.max / 4;
        return { kind, label: name(input ?? control), group, chosen, low };
      }),

    /** Bring a control into view, and give its box. Nothing may cover it. */
    reach(n, index) {
      const control = controls(n)[index];
      const sticky = control.closest(".esn-bar-on-top");
      (sticky ? figure(n) : control).scrollIntoView({
        block: sticky ? "start" : "center",
        behavior: "instant",
      });
      const { x, y, width, height } = box(control);
      const covered = !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      return { x, y, width, height, covered };
    },

    /** Like one of the Contents. WebKit's Back skips a jump that was not made by hand. */
    addLinkToASection() {
      const link = Object.assign(document.createElement("a"), { href: "#exercises" });
      link.style.cssText = "position: fixed; inset: 0; z-index: 9999";
      link.onclick = () => setTimeout(() => link.remove());
      document.body.append(link);
      document.documentElement.style.scrollBehavior = "auto";
    },

    /** No driver can work the list that drops down. */
    chooseLast(n, index) {
      const select = controls(n)[index];
      select.selectedIndex = select.length - 1;
      select.dispatchEvent(new Event("change"));
    },
  };
})();
