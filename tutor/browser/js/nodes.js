// What the other files share: element ids, the flattened tree, who listens for what, and a count of changes.
// All but recorder.js are joined into one function, which runs in every frame before the page's own scripts.

// Pages shadow and patch globals, so the real ones are taken now.
const { Map, Set, WeakMap, WeakRef, Promise, Math, Object, URL, Blob, Event, Element, Node, Request, String, Error } = window;
const { setTimeout, clearTimeout, requestAnimationFrame, getComputedStyle, MutationObserver, MessageChannel } = window;
const { stringify } = JSON;
const { now } = Date;
// Prototype.js gives arrays a toJSON that turns them into strings.
const asJson = (value) => stringify(value, [].toJSON && function (key) { return this[key]; });
const { apply, construct } = Reflect;
const { addEventListener } = EventTarget.prototype;

/** Replace a method, unseen by code that tests whether it is native. `around` gets (original, this, arguments). */
function wrap(owner, name, around) {
  if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: around });
}

/** A form's fields hide its own properties of the same name, and a field may well be named "children". */
function getter(owner, name) {
  const { get } = Object.getOwnPropertyDescriptor(owner.prototype, name);
  return (node) => apply(get, node, []);
}
const [tagOf, elementsIn] = [getter(Element, "localName"), getter(Element, "children")];

const ownListeners = [];
function on(types, listener) {
  for (const type of types.split(" ")) ownListeners.push([type, listener]);
}
/** Safe to repeat, as is needed after document.open() has dropped every listener. */
function listen() {
  for (const [type, listener] of ownListeners) {
    apply(addEventListener, type === "load" ? document : window, [type, listener, { capture: true, passive: false }]);
  }
  mutations.observe(document, EVERY_CHANGE);
}

const documentId = 1 + (crypto.getRandomValues(new Uint32Array(1))[0] >>> 5);
const ids = new WeakMap();
const elements = new Map();
const collected = new FinalizationRegistry((id) => elements.delete(id));
let lastId = 0;

function idOf(element) {
  let id = ids.get(element);
  if (!id) {
    ids.set(element, (id = ++lastId));
    elements.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

function elementOf(id) {
  const element = elements.get(id)?.deref();
  return element?.isConnected ? element : null;
}

const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
const tidy = (text) => (text ? text.replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").trim() : "");

function within(outer, node) {
  while (node && node !== outer) node = parentOf(node);
  return !!node;
}

function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

const PRESSES = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
const FAREWELLS = new Set(["pagehide", "unload", "visibilitychange"]);
const pressable = new WeakSet();
const submittable = new WeakSet();
let saysFarewell = false;

wrap(EventTarget.prototype, "addEventListener", (add, target, args) => {
  if (PRESSES.has(args[0]) && (target instanceof Element || target === document)) pressable.add(target);
  else if (args[0] === "submit" && target) submittable.add(target);
  else if (FAREWELLS.has(args[0])) saysFarewell = true;
  return apply(add, target, args);
});

const EVERY_CHANGE = { subtree: true, childList: true, characterData: true, attributes: true };
const rewrittenAt = new WeakMap();
const changeWatchers = new Set();
let version = 0;

function noteChange() {
  version++;
  for (const watcher of changeWatchers) watcher();
}

function noteMutations(records) {
  if (!records.length) return;
  for (const { type, target, addedNodes } of records) {
    if (loaded) for (const node of addedNodes) if (node.localName === "script") noteScript(node);
    const element = type === "characterData" ? target.parentNode : target;
    if (type !== "attributes" && element) rewrittenAt.set(element, version + 1);
  }
  noteTouches(records);
  noteWritings(records);
  noteChange();
}

const mutations = new MutationObserver(noteMutations);
on("input change toggle transitionend animationend load", noteChange);

function currentVersion() {
  noteMutations(mutations.takeRecords());
  return version;
}

/** Resolves to whether this is no longer the document, or the version of it, that was seen. */
function changed(seenDocument, seenVersion, patience) {
  if (seenDocument !== documentId || currentVersion() !== seenVersion) return true;
  return new Promise((resolve) => {
    const end = (answer) => (changeWatchers.delete(watcher), clearTimeout(timer), resolve(answer));
    const watcher = () => end(true);
    const timer = setTimeout(() => end(false), patience);
    changeWatchers.add(watcher);
  });
}

// In a frame that is sandboxed without scripts, no listener, timer or message ever runs, not even one of these.
const scriptless = matchMedia("(scripting: none)")?.matches;

const pause = (ms) => new Promise((resolve) => (scriptless ? resolve() : setTimeout(resolve, ms)));
// A frame that is out of sight gets no animation frames.
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), pause(100)]);

const tasks = new MessageChannel();
const queuedTasks = [];
const { postMessage } = MessagePort.prototype;
tasks.port1.onmessage = () => queuedTasks.shift()();
function afterThisTask(callback) {
  queuedTasks.push(callback);
  apply(postMessage, tasks.port2, [0]);
}
