// Lists and texts of any length, drawn a part at a time and with all of them within reach.

import { counted, element } from "./dom.js";

const AT_ONCE = 200;
const SHORT_TEXT = 280;

// Fills `list` with the `first` items, and a button for the rest. With `onScroll`, nearing it is enough.
export function growingList(list, items, draw, first, noun, onScroll = false) {
  const button = element("button", { class: "plain", click: () => grow(AT_ONCE, true) });
  const end = element(list.matches("ul") ? "li" : "p", { class: "more" }, button);
  const watcher = onScroll && new IntersectionObserver(near, { rootMargin: "600px" });
  let shown = 0;

  function near(sightings) {
    if (sightings.at(-1).isIntersecting) grow(first);
  }

  function grow(count, clicked = false) {
    // A button for one more item would take as much room as the item.
    const stop = items.length - shown <= count + 1 ? items.length : shown + count;
    const added = items.slice(shown, stop).map((item) => draw(item));
    end.before(...added);
    shown = stop;
    const rest = items.length - shown;
    const next =
      rest > AT_ONCE + 1 ? `${AT_ONCE} more of ${counted(rest, noun)}` : counted(rest, `more ${noun}`);
    button.textContent = `Show ${next}`;
    if (clicked) Object.assign(added[0], { tabIndex: -1 }).focus({ preventScroll: true });
    if (!rest) end.remove();
    if (watcher) watcher.disconnect();
    if (watcher && rest) watcher.observe(end);
  }

  list.append(end);
  grow(first);
  return list;
}

export const searchable = (text) => text.normalize("NFC").toLowerCase();

// A long text is cut short until it is asked for, unless what was searched for lies past the cut.
export function longText(given, sought = "") {
  const text = given.trim();
  const node = element("span", { class: "text", dir: "auto" });
  const draw = (part) => node.replaceChildren(...marked(part, sought));
  if (
    text.length <= SHORT_TEXT * 1.2 ||
    (sought && searchable(text).indexOf(sought) > SHORT_TEXT - sought.length)
  ) {
    draw(text);
  } else {
    draw(`${text.slice(0, SHORT_TEXT).replace(/[\ud800-\udbff]$/, "")}… `);
    node.append(element("button", { class: "plain", click: () => draw(text) }, "Show all"));
  }
  return node;
}

function marked(text, sought) {
  if (!sought) return [text];
  const pattern = new RegExp(
    `(${sought.replace(/[^\p{L}\p{N}]/gu, (mark) => `\\u{${mark.codePointAt(0).toString(16)}}`)})`,
    "iu",
  );
  return alternating(text.normalize("NFC").split(pattern));
}

// Every second piece is marked.
export const alternating = (pieces) =>
  pieces.map((piece, at) => (at % 2 ? element("mark", {}, piece) : piece));
