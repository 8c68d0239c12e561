// Answers the recorder, which runs in a world of its own and can reach this one only through events.
// Also draws marks and hides secrets, both without touching the DOM.

const { CustomEvent } = window;
const { dispatchEvent } = EventTarget.prototype;
const touchedAt = new WeakMap(); // the last change to an element that the pointer's mere presence did not cause
let watching = { mode: "record", requestSelector: null };
let stirs = 0;

const watch = (mode, selectors) => void (watching = { mode, requestSelector: selectors[+(window !== window.top)] });

function noteTouches(records) {
  stirs++;
  if (running?.hovering) return;
  for (const { type, target, addedNodes } of records) {
    for (const node of type === "attributes" ? [target] : addedNodes) touchedAt.set(node, version + 1);
  }
}

on(CHANNEL, (event) => {
  const [element] = event.composedPath();
  const answer = { mode: watching.mode, at: now(), document: documentId, ids: [], touched: 0, stirs: stirs + rootsStarted };
  for (let node = element instanceof Element && element; node; node = parentOf(node)) {
    answer.ids.push(idOf(node));
    answer.touched = Math.max(answer.touched, touchedAt.get(node) ?? 0);
  }
  if (event.detail && watching.mode !== "off") answer.look = look(watching.requestSelector);
  apply(dispatchEvent, window, [new CustomEvent(`${CHANNEL}!`, { detail: asJson(answer) })]);
});

let marks = null;

/** Lay backgrounds over the whole document. */
function mark(layers) {
  marks ??= new CSSStyleSheet();
  document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== marks);
  if (!layers) return;
  const { scrollWidth, scrollHeight } = document.scrollingElement;
  marks.replaceSync(`html::after { all: initial; content: ""; position: absolute; inset: 0 auto auto 0; z-index: 2147483647;
    width: ${scrollWidth}px; height: ${scrollHeight}px; pointer-events: none; background: ${layers} }`);
  document.adoptedStyleSheets.push(marks);
}

let veils = [];

/** Make these elements invisible, and those of the last call visible again. */
function veil(hidden) {
  for (const animation of veils) animation.cancel();
  const unseen = { opacity: 0, clipPath: "inset(100%)" };
  veils = hidden.flatMap((id) => elementOf(id)?.animate([unseen, unseen], { duration: 1e7 }) ?? []);
}
