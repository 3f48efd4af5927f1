// Elements are made only here, and strings become text nodes, so users' text is never read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}

// Only the same text scores 1, so nothing less may be rounded up to it.
export const twoPlaces = (score) => (score < 1 ? Math.min(score, 0.99) : 1).toFixed(2);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const options = (labels) => labels.map((label, at) => element("option", { value: at }, label));

// A Korean keyboard shows a syllable's first consonant on its own until the vowel is typed.
const HALF_A_SYLLABLE = /[ㄱ-ㅣ]$/;

// Calls `changed` as someone types, and returns a reader of the field. A field is only ever read meanwhile:
// writing to it would break off a composition.
export function watchTyping(field, changed) {
  let composing = false;
  field.addEventListener("input", () => changed());
  field.addEventListener("compositionstart", () => (composing = true));
  field.addEventListener("compositionend", () => {
    composing = false;
    changed();
  });
  return () => {
    if (!composing) return field.value;
    const caret = field.selectionEnd;
    return field.value.slice(0, caret).replace(HALF_A_SYLLABLE, "") + field.value.slice(caret);
  };
}
