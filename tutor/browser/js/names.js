// What an element is, and what the markup calls it.

const ROLES = new Map(
  Object.entries({
    article: "article", aside: "complementary", button: "button", dd: "definition", details: "group",
    dialog: "dialog", dt: "term", fieldset: "group", figure: "figure", footer: "contentinfo", form: "form",
    h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading", header: "banner",
    hr: "separator", img: "img", li: "listitem", main: "main", menu: "list", meter: "meter", nav: "navigation",
    ol: "list", optgroup: "group", option: "option", output: "status", p: "paragraph", progress: "progressbar",
    search: "search", summary: "button", table: "table", tbody: "rowgroup", td: "cell", tfoot: "rowgroup",
    thead: "rowgroup", tr: "row", ul: "list",
  }),
); // prettier-ignore
const INPUT_ROLES = new Map(
  Object.entries({
    button: "button", checkbox: "checkbox", color: "button", file: "button", image: "button", radio: "radio",
    range: "slider", reset: "button", submit: "button",
  }),
); // prettier-ignore
const CONTROL_ROLES = new Set(
  `button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton
  switch tab textbox treeitem`.split(/\s+/),
);
const FIELDS = new Set(["input", "select", "textarea"]);

const isEditor = (element) =>
  element.isContentEditable && (element === document.body || !element.parentElement?.isContentEditable);
const takesText = (element) =>
  element.localName === "input" ? !INPUT_ROLES.has(element.type) : element.localName === "textarea" || isEditor(element);

function implicitRole(element, tag) {
  if (tag === "input") return INPUT_ROLES.get(element.type);
  if (tag === "select") return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (tag === "a" || tag === "area") return element.hasAttribute("href") ? "link" : "";
  if (tag !== "th") return ROLES.get(tag) ?? "";
  const besideCells = element.scope !== "col" && element.parentNode.querySelector(":scope > td");
  return element.scope === "row" || (besideCells && !element.closest("thead")) ? "rowheader" : "columnheader";
}

/** What a style sheet writes before or after an element. An icon font's glyphs are no words. */
function generatedText(element, pseudo) {
  const { content, display } = getComputedStyle(element, pseudo);
  if (!content.includes('"') || display === "none") return "";
  const parts = content.replace(/url\("(\\.|[^"\\])*"\)/g, "").match(/"(\\.|[^"\\])*"|\//g) ?? [];
  const spoken = parts.slice(parts.indexOf("/") + 1).map((part) => part.slice(1, -1)); // what follows a slash is said instead
  const text = spoken.join("").replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1").replace(/\p{Co}/gu, "");
  return display === "inline" && !parts.includes("/") ? text : ` ${text} `;
}

/**
 * The words in a node as they would be read out, less those of any field and of `except`. This follows Chrome's own
 * computation, which takes milliseconds an element. A `referred` node is named by aria-labelledby, and may be hidden.
 */
function spokenText(node, except, referred = null) {
  if (node.nodeType === 3) return node.data;
  if (node.nodeType !== 1 || node === except || /^(script|style|select|textarea|input|desc)$/.test(node.localName)) return "";
  if (node.localName === "br") return " ";
  const given = (!referred && labelledBy(node)) || tidy(ariaOf(node, "label")) || node.getAttribute("alt");
  if (given) return ` ${given} `;
  const unseen = referred && !referred.checkVisibility({ visibilityProperty: true });
  let text = generatedText(node, "::before");
  for (const child of childrenOf(node)) {
    const style = child.nodeType === 1 && child.localName !== "title" ? getComputedStyle(child) : null;
    if (style && !unseen && (style.display === "none" || style.visibility !== "visible" || child.ariaHidden === "true")) continue;
    const said = spokenText(child, except, referred);
    text += !style || style.display === "inline" || child.localName === "slot" ? said : ` ${said} `;
  }
  text += generatedText(node, "::after");
  return text.trim() || !node.matches("[title]:is(img, svg, [role])") ? text : ` ${node.getAttribute("title")} `;
}

function childrenOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  return assigned.length ? assigned : element.childNodes;
}

function labelledBy(element) {
  if (!element.hasAttribute("aria-labelledby")) return "";
  const names = element.getAttribute("aria-labelledby").split(/\s+/);
  const sources = names.map((id) => element.getRootNode().getElementById(id)).filter(Boolean);
  return tidy(sources.map((source) => spokenText(source, FIELDS.has(element.localName) ? element : null, source)).join(" "));
}

/** Each field's labels. Asking a field for its own searches the whole document every time. */
function labelsIn(root, found) {
  for (const label of root.querySelectorAll("label")) {
    const field = label.control ?? editorFor(label, root);
    if (field) found.set(field, [...(found.get(field) ?? []), label]);
  }
  return found;
}

/** The browser ties no label to a code or rich-text editor, so a form points its label at the box around one. */
function editorFor(label, root) {
  const box = label.htmlFor ? root.getElementById(label.htmlFor) : null;
  const editors = box ? [box, ...box.querySelectorAll("[contenteditable]")].filter(isEditor) : [];
  return editors.length === 1 ? editors[0] : null;
}

function nameFromContent(element, tag) {
  if (tag === "img" || tag === "area") return element.alt;
  if (tag === "svg") return element.querySelector(":scope > title")?.textContent;
  if (tag === "input") return element.type === "image" ? element.alt : "";
  if (tag === "fieldset") return element.querySelector(":scope > legend")?.textContent;
  if (tag === "table") return element.caption?.textContent;
  if (tag === "optgroup") return element.label;
  return "";
}

function valueOf(element) {
  if (element.localName === "select") return [...element.selectedOptions].map((option) => tidy(option.label)).join("\n");
  if (!FIELDS.has(element.localName)) return element.innerText.replace(/\u00a0/g, " ").replace(/\n$/, "");
  if (element.type === "file") return [...element.files].map((file) => file.name).join("\n");
  return element.type === "checkbox" || element.type === "radio" ? "" : element.value;
}

// A "show password" button turns the field into plain text, but its value is a password still.
const passwords = new WeakSet();
function isPassword(element) {
  if (element.type === "password" || /-password/.test(element.autocomplete ?? "")) passwords.add(element);
  return passwords.has(element);
}

const enabledOptions = (select) => [...select.options].filter((option) => !option.matches(":disabled") && !option.hidden);

function isDisabled(element) {
  for (let node = element; node; node = parentOf(node)) {
    if (node.inert || ariaOf(node, "disabled") === "true") return true;
    if (node.localName !== "fieldset" && node.matches(":disabled")) return true;
  }
  return getComputedStyle(element).cursor === "not-allowed";
}

const isMixed = (element) => !!(element.control ?? element).indeterminate || ariaOf(element, "checked") === "mixed";

/** A script that cancels a click and then sets the state leaves `checked` behind, while the box's name does turn. */
const offersUndoing = (field) => /^(un|de)-?(select|check|tick)\b/i.test(field.getAttribute("aria-label") ?? "");

function isChecked(element) {
  const field = element.control ?? element;
  if (isMixed(element)) return null;
  if (field.type === "checkbox" || field.type === "radio") return field.checked || offersUndoing(field);
  const state = ariaOf(element, "checked") ?? ariaOf(element, "pressed");
  return state === null ? null : state === "true";
}

// A custom element may give its role, name and state through its internals, which no attribute shows.
const internals = new WeakMap();
wrap(HTMLElement.prototype, "attachInternals", (attach, element, args) => {
  internals.set(element, apply(attach, element, args));
  return internals.get(element);
});
const INTERNAL = ["label", "checked", "pressed", "selected", "expanded", "disabled", "invalid", "busy", "current"];

const ariaOf = (element, name) =>
  element.getAttribute(`aria-${name}`) ?? internals.get(element)?.[`aria${name[0].toUpperCase()}${name.slice(1)}`] ?? null;

const refusedByBrowser = new WeakSet();
on("invalid", (event) => refusedByBrowser.add(event.target));
