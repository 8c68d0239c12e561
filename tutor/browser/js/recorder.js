// Tells Python of a person's input. This runs in an isolated world, so a page can neither call `tell` nor change what
// is here, and only trusted events count. Notes are merged into actions outside the page.

const EDITING_KEYS = /^(Arrow(Left|Right)|Home|End|Backspace|Delete|Insert|Process|Dead|Unidentified|.)$/u;
const PICKED = /^(date|time|datetime-local|month|week|color|range)$/;
const BUTTONS = "a[href], button, summary, input, [role=button], [role=link], [role=checkbox], [role=switch], [role=tab]";
const DRAG_PIXELS = 8;

let answer = null;
addEventListener(`${CHANNEL}!`, (event) => (answer = event.detail), true);

function ask(element, withLook) {
  answer = null;
  (element.isConnected ? element : window).dispatchEvent(new CustomEvent(CHANNEL, { composed: true, detail: withLook }));
  return JSON.parse(answer) ?? { mode: "off" };
}

function note(kind, element, withLook, details) {
  const about = ask(element, withLook);
  if (about.mode !== "off") globalThis.tell?.(JSON.stringify({ ...about, ...details, kind }));
  return about;
}

function when(types, listener) {
  const trusted = (event) => event.isTrusted && listener(event, event.composedPath()[0]);
  for (const type of types.split(" ")) addEventListener(type, trusted, true);
}

function fieldAt(element) {
  if (element.localName === "textarea") return element;
  if (element.localName === "input") return /^(button|submit|reset|image|checkbox|radio|file)$/.test(element.type) ? null : element;
  while (element !== document.body && element.parentElement?.isContentEditable) element = element.parentElement;
  return element.isContentEditable ? element : null;
}

const contentOf = (field) => (field.value ?? field.innerText.replace(/\u00a0/g, " ").replace(/\n$/, "")).toWellFormed();

let edit = null;

function beginEdit(field, before = contentOf(field)) {
  if (edit?.field === field || field.readOnly) return;
  endEdit();
  edit = { field, keys: "", told: before };
  note("edit", field, true, { text: before });
}

function tellEdit() {
  if (!edit?.fresh) return;
  edit.fresh = false;
  const text = contentOf(edit.field);
  // The keys spell what was meant only if they came in order, from left to right.
  const keys = edit.jumbled ? "" : edit.keys.toWellFormed();
  if (text !== edit.told) note("value", edit.field, false, { text: (edit.told = text), keys });
}

/** A mask rewrites the value after the event, so it is read a moment later. */
function editSoon() {
  if (edit) (edit.fresh = true), setTimeout(tellEdit);
}

function endEdit() {
  tellEdit();
  edit = null;
}

when("beforeinput paste", (event, target) => {
  const field = fieldAt(target);
  if (!field) return;
  beginEdit(field);
  if (edit && event.type === "beforeinput") {
    if (event.inputType === "deleteContentBackward") edit.keys = edit.keys.slice(0, -1);
    else if (/^insert(Text|FromPaste)$/.test(event.inputType)) edit.keys += event.data ?? "";
    else edit.jumbled = true;
  }
  editSoon();
});

// A script can cause a trusted input event in a text field or a checkbox, but not in one that is picked from.
when("input", (event, target) => {
  if (target.localName === "input" && PICKED.test(target.type)) beginEdit(target, ""), editSoon();
});

when("change", (event, target) => {
  if (target.localName === "select") {
    endEdit();
    note("select", target, true, { text: [...target.selectedOptions].map((option) => option.label).join("\n") });
  } else if (target.type === "file" && target.files.length) {
    globalThis.chosenFiles = [...target.files];
    note("upload", target, true, { count: target.files.length });
  }
});

/** A shortcut goes by its key's place, whatever letter of another script the layout has there. */
function keyOf(event) {
  const held = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const foreign = held && /^[^\0-\x7f]$/u.test(event.key ?? "") && /^Key[A-Z]$/.test(event.code);
  return foreign ? (event.shiftKey ? event.code[3] : event.code[3].toLowerCase()) : event.key;
}

function keyName(event) {
  const held = ["Control", "Alt", "Meta"].filter((name) => event.getModifierState(name));
  if (event.shiftKey && (held.length || event.key.length > 1)) held.push("Shift");
  return [...held, event.key === " " ? "Space" : keyOf(event)].join("+");
}

when("keydown", (event, target) => {
  const key = keyOf(event);
  if (!key || event.isComposing || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|F5|F11|F12)$/.test(key)) return;
  // The browser's own keys for Back, Forward and the address bar. Where they lead is recorded instead.
  if (/^(Browser|F6$)/.test(key) || (event.altKey && /^(Arrow(Left|Right)|d)$/.test(key))) return endEdit();
  const field = fieldAt(target);
  const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const moves = /^(Arrow(Up|Down)|Page(Up|Down))$/.test(key);
  if (field) {
    const lines = field.localName !== "input";
    const edits = command ? /^([acvxyz]|Arrow.*|Home|End|Backspace|Delete)$/i.test(key) : EDITING_KEYS.test(key);
    if (edits || (moves && (lines || PICKED.test(field.type) || field.type === "number"))) {
      beginEdit(field);
      if (edit && /^(Arrow|Page|Home|End)/.test(key)) edit.jumbled = true;
      return editSoon();
    }
    if (lines && key === "Enter" && !command) {
      // It is a new line unless the page takes it as "send", which is known only afterwards.
      tellEdit();
      const about = ask(field, true);
      return setTimeout(() => event.defaultPrevented && ((edit = null), note("key", field, false, { ...about, text: keyName(event) })));
    }
    if (key === "Tab" && PICKED.test(field.type)) return;
  }
  endEdit();
  if (target.localName === "select" && !command) return void note("glance", target, true);
  if (target.type === "radio" && key.startsWith("Arrow")) {
    const { look } = ask(target, true);
    return setTimeout(() => note("activate", target.getRootNode().activeElement, false, { look }));
  }
  const ticks = /^(checkbox|radio)$/.test(target.type);
  const activates = key === " " ? !target.matches("a[href]") : key === "Enter" && !ticks;
  if (!field && !command && activates && target.matches(BUTTONS)) return void note("activate", target, true);
  const scrolls = !field && !command && (moves || /^( |Home|End)$/.test(key)) && target === document.body;
  if (!scrolls && !(command && /^[cfrltw0+=-]$/.test(key))) note("key", target, true, { text: keyName(event) });
});
// Chromium holds timers back after input, so an edit is also told as soon as its key comes up.
when("keyup", () => (tellEdit(), editSoon()));

globalThis.navigation?.addEventListener("navigate", (event) => {
  if (event.navigationType === "traverse" && !event.userInitiated) note("traverse", document.documentElement, false);
});

let press = null;
let picking = false;

when("pointerdown", (event, target) => {
  picking = false;
  if (event.button) return;
  endEdit();
  const onScrollbar = target.clientWidth && target.scrollHeight > target.clientHeight && event.offsetX >= target.clientWidth;
  if (onScrollbar) return;
  const { mode, stirs } = note("press", target, true);
  picking = mode === "pick";
  press = picking ? null : { target, stirs, x: event.clientX, y: event.clientY };
});

when("pointerdown mousedown pointerup mouseup click dblclick", (event) => {
  if (picking) event.preventDefault(), event.stopImmediatePropagation();
});

/** What lies under the pointer, other than what is being carried or a copy of it. */
function dropTarget(event, carried) {
  const under = (carried.getRootNode().elementsFromPoint ? carried.getRootNode() : document).elementsFromPoint(event.clientX, event.clientY);
  const isCarried = (element) => carried.contains(element) || (element.contains(carried) && element.textContent === carried.textContent);
  return under.find((element) => !isCarried(element) && !(carried.textContent && element.textContent === carried.textContent));
}

// Only mouse events count clicks, and a page may have suppressed them.
when("mousedown", (event) => press && (press.count = event.detail));

when("pointerup drop", (event) => {
  if (!press) return;
  const { target, stirs, x, y, count } = press;
  press = null;
  const far = Math.hypot(event.clientX - x, event.clientY - y) > DRAG_PIXELS;
  if (far && event.type === "pointerup" && (fieldAt(target) || (!getSelection().isCollapsed && ask(target).stirs === stirs))) return;
  const onto = far && dropTarget(event, target);
  const slipped = event.type === "pointerup" && ask(target).stirs === stirs;
  if (onto && !(slipped && target.contains(event.composedPath()[0]))) return void (slipped || note("drop", onto));
  note("release", target, false, { count });
  setTimeout(() => ask(target).stirs === stirs && note("unheeded", target), 50);
});
when("dblclick", (event, target) => fieldAt(target) || note("dblclick", target));

// To tell later which hover opened a menu, the page is looked at as the pointer moves, for a tenth of the time at most.
let restUntil = 0;
let lateLook = 0;
when("pointerover", (event, target) => {
  clearTimeout(lateLook);
  const glance = () => {
    const start = performance.now();
    note("over", target, true);
    restUntil = start + (performance.now() - start) * 10;
  };
  if (event.buttons) return;
  if (performance.now() >= restUntil) glance();
  else lateLook = setTimeout(glance, Math.min(restUntil - performance.now(), 150));
});
