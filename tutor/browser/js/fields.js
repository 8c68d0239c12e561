// Filling in fields, and reading them back.

const SET_WHOLE = /^(date|time|datetime-local|month|week|color|range)$/;
const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set;

function readyToType(element, point) {
  const field = element.control ?? element;
  const whole = field.localName === "input" && SET_WHOLE.test(field.type);
  if (!whole && !takesText(field) && !field.isContentEditable) return (guard = null), { problem: "no field" };
  let host = field;
  while (host.isContentEditable && !isEditor(host)) host = host.parentElement;
  running = null;
  host.focus({ preventScroll: true });
  if (field.readOnly) return (guard = null), { problem: "read-only" };
  if (focused() !== host) return (guard = null), { problem: field.isConnected ? "no focus" : "gone" };
  if (field.select) field.select();
  else getSelection().selectAllChildren(field);
  Object.assign(guard, { element: field, host, verdict: "passed" });
  return { ...point, kind: whole ? field.type : isPassword(field) ? "password" : field.localName === "input" ? "line" : "lines" };
}

/** The field that is being typed in. A page may draw it anew after each key. */
function fieldOf({ element }) {
  if (element.isConnected) return element;
  const heir = focused();
  return heir?.localName === element.localName && heir.name === element.name && heir.type === element.type ? heir : null;
}

// Text, and above all a secret, goes nowhere but into the field that was checked.
on("keydown keypress beforeinput", (event) => {
  if (guard?.verb !== "type" || !event.isTrusted) return;
  const [target] = event.composedPath();
  if (target !== guard.host && target !== fieldOf(guard)) cancel(event);
});

function announce(element) {
  running = null;
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** For fields that are picked from rather than typed in. A value that the field would drop leaves it as it was. */
function setWhole(text) {
  const { element } = guard;
  const trial = element.cloneNode();
  trial.value = text;
  if (text && !trial.value) return false;
  apply(setValue, element, [text]);
  announce(element);
  return true;
}

function choose(labels) {
  const select = guard.element;
  if (select.localName !== "select" || (labels.length !== 1 && !select.multiple)) return false;
  const offered = enabledOptions(select);
  const wanted = labels.map((label) => offered.find((option) => tidy(option.label) === label));
  if (wanted.includes(undefined)) return false;
  running = null;
  select.focus({ preventScroll: true });
  if (select.multiple) for (const option of select.options) option.selected = wanted.includes(option);
  else select.selectedIndex = wanted[0].index;
  announce(select);
  return true;
}

function labelOf(id, value) {
  const option = [...(elementOf(id)?.options ?? [])].find((option) => option.value === value);
  return option && tidy(option.label).toWellFormed();
}

function attributeOf(id, name) {
  const isAddress = /^(href|src|action|formaction|poster|cite|data)$/i.test(name);
  const own = elementOf(id);
  const element = name === "href" ? own?.closest("[href]") : own;
  const value = element?.getAttribute(name);
  return ((isAddress && value != null && URL.parse(value, element.baseURI)?.href) || value)?.toWellFormed();
}

function readBack(ended) {
  if (ended.verb === "click") return { checked: ended.element.isConnected ? isChecked(ended.element) : null };
  const field = (ended.verb === "type" || ended.verb === "select") && fieldOf(ended);
  if (!field) return {};
  const value = valueOf(field).toWellFormed();
  // An inline suggestion is selected, and is no part of what was typed.
  const suggested = field.selectionStart > 0 && field.selectionEnd === value.length;
  return { value: suggested ? value.slice(0, field.selectionStart) : value };
}
