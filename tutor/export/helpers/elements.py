"""Finding elements. Each gives a locator, so Playwright refuses to act where several fit."""

import re
from uuid import uuid4

from playwright.sync_api import FrameLocator, Locator, Page

from tutor.export.helpers.site import Stopped

Scope = Page | FrameLocator | Locator
Words = str | re.Pattern[str]

FIELDS = "input, select, textarea, [contenteditable], [role=checkbox], [role=radio], [role=switch], [role=combobox]"
TEXT_FIELDS = (
    ":is(textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=file], [type=submit], "
    "[type=button], [type=reset], [type=image])):visible"
)
TOGGLES = "[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch], [role=menuitemcheckbox]"
CONTROL = (
    "self::a[@href] or self::button or self::summary or @role='button' or @role='link' or @role='tab' "
    "or @role='menuitem' or @role='option'"
)


def spelt(text: str) -> str:
    """A pattern for a text that forgives white space and typography, and that Python and the page read alike."""
    if not text.strip():
        raise Stopped("The text to look for is empty.")
    groups = ("'‘’", '"“”', "-–—−")

    def character(one: str) -> str:
        alike = next((group for group in groups if one in group), one)
        escaped = "".join(f"\\x{ord(c):02x}" if c.isascii() and not c.isalnum() else c for c in alike)
        return f"[{escaped}]" if len(alike) > 1 else escaped

    return r"\s+".join("".join(map(character, word)) for word in text.split())


def whole(text: str) -> re.Pattern[str]:
    """Matches this text and no more, but for case and the marks around a caption: "Name" matches "Name: *"."""
    icons = r"\u2190-\u2bff\ue000-\uf8ff\ud83c-\ud83e\udc00-\udfff\ufe0f"
    after = rf"(?:[\s:*.,;!?…›»{icons}]|\((?:required|optional)\))*"
    return re.compile(rf"^(?:[\s*•{icons}]|\+\s)*{spelt(text.rstrip(':* ') or text)}{after}$", re.IGNORECASE)


def containing(text: str) -> re.Pattern[str]:
    """Matches this text where it cuts no word or number in two."""
    letter = r"[0-9A-Za-z_\u00c0-\u1fff]"
    before = rf"(?<!{letter})" + (r"(?<!\w[.,\x2f])(?<!-)" if text[:1].isdigit() else "")
    return re.compile(rf"{before}{spelt(text)}(?!{letter}|[-.,\x2f]\d)", re.IGNORECASE)


def exactly(text: str) -> re.Pattern[str]:
    return re.compile(rf"^\s*{spelt(text)}\s*$")


def stating(text: str) -> re.Pattern[str]:
    """The same as `containing`, but not where it is denied."""
    return re.compile(rf"(?<!not\s)(?<!no\s)(?<!non-)(?<!not\syet\s){containing(text).pattern}", re.IGNORECASE)


def starting(text: str) -> re.Pattern[str]:
    return re.compile(rf"^\s*{spelt(text)}", re.IGNORECASE)


def ending(text: str) -> re.Pattern[str]:
    return re.compile(rf"{spelt(text)}\s*$", re.IGNORECASE)


def css_string(text: str) -> str:
    return '"' + re.sub(r'["\\>\x00-\x1f]', lambda found: f"\\{ord(found[0]):06x} ", text) + '"'


def saying(scope: Scope, words: Words) -> Locator:
    """What shows these words or has them as its name. The wording of a button or link stands for that control."""
    pattern = whole(words) if isinstance(words, str) else words
    found = scope.get_by_text(pattern).or_(scope.get_by_title(pattern)).or_(scope.get_by_alt_text(pattern))
    found = found.or_(scope.get_by_label(pattern).and_(scope.locator(":not(input, select, textarea)")))
    if isinstance(words, str):  # its own text, beside that of a badge or a count
        found = found.or_(scope.locator(f":text-is({css_string(words)})"))
    # The highlighted start of "Ann Leeds" does not say "Ann Lee".
    stressed = f"(self::b or self::strong or self::em or self::u) and ancestor::*[self::li or {CONTROL}]"
    marked = f"(self::mark or contains(@class, 'highlight') or {stressed}) and ../text()[normalize-space()]"
    return control_of(found.locator(f"xpath=self::*[not({marked})]").filter(visible=True))


def control_of(found: Locator) -> Locator:
    return found.locator(f"xpath=ancestor-or-self::*[{CONTROL}][1] | self::*[not(ancestor::*[{CONTROL}])]")


def labelled(scope: Scope, words: Words) -> Locator:
    """The fields with this label or placeholder."""
    pattern = whole(words) if isinstance(words, str) else words
    found = scope.get_by_label(pattern).or_(scope.get_by_placeholder(pattern)).or_(scope.get_by_title(pattern))
    for role in ("textbox", "combobox", "listbox", "checkbox", "radio", "switch"):
        found = found.or_(scope.get_by_role(role, name=pattern))
    # A checkbox or file field is often hidden behind a drawn one.
    return found.and_(scope.locator(f":is({FIELDS}):is(:visible, [type=checkbox], [type=radio], [type=file])"))


def field_beside(captions: Locator, *, before: bool = False) -> Locator:
    """The field of a caption that the markup does not tie to it: the one in it, or else the next or the one before."""
    field = "*[self::input[not(@type='hidden')] or self::select or self::textarea]"
    beside = f"self::*[not(.//{field})]/{'preceding' if before else 'following'}::{field}[1]"
    return captions.locator(f"xpath=.//{field} | {beside}")


def with_word(scope: Scope, word: str) -> Locator:
    """What has a word in its classes, its id or its image's name."""
    part = css_string(word)
    likely = scope.locator(", ".join(f"[{name}*={part} i]" for name in ("class", "id", "src", "href", "data-testid")))
    test = """e => ["class", "id", "data-testid", e.localName === "use" ? "href" : "src"].some(name =>
        (e.getAttribute(name) ?? "").split("/").pop().split(/[^A-Za-z0-9]|(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\\d)/)
        .some(word => word.toLowerCase() === value))"""
    return control_of(keep(likely.filter(visible=True), test, value=word))


def keep(found: Locator, test: str, others: Locator | None = None, value: object = None) -> Locator:
    """The elements that pass a JavaScript test now. The test may use `others`, as elements, and `value`."""
    mark = f"data-kept-{uuid4().hex}"
    script = f"(all, [mark, others, value]) => all.filter({test}).forEach(e => e.setAttribute(mark, ''))"
    found.evaluate_all(script, [mark, others.element_handles() if others else [], value])
    return found.locator(f"xpath=self::*[@{mark}]")


def any_alike(found: Locator) -> Locator:
    """The first of some controls that are all the same, as a Save button above and below a form. Else all of them."""
    kinds = "all => new Set(all.map(e => [e.localName, e.innerText, e.value, e.href].join())).size"
    rows = "all => new Set(all.map(e => e.href || e.closest('tr, li, article, form, section, fieldset, dialog'))).size"
    return found.first if found.evaluate_all(kinds) == found.evaluate_all(rows) == 1 else found


def within(found: Locator, regions: Locator) -> Locator:
    return found.and_(regions.locator("xpath=descendant-or-self::*"))


def without(found: Locator, others: Locator) -> Locator:
    return keep(found, "e => !others.includes(e)", others)


def outside(found: Locator, regions: Locator) -> Locator:
    return keep(found, "e => !others.some(region => region.contains(e))", regions)


def holding(found: Locator, inner: Locator) -> Locator:
    return keep(found, "e => others.some(other => other !== e && e.contains(other))", inner)


def outermost(found: Locator) -> Locator:
    return keep(found, "(e, _, all) => !all.some(other => other !== e && other.contains(e))")


def around(found: Locator, kind: str) -> Locator:
    """The nearest element of a kind, such as "tr" or "div.card", that holds each of some others."""
    tag, _, name = kind.partition(".")
    test = f"[contains(concat(' ', @class, ' '), ' {name} ')]" if name else ""
    return found.locator(f"xpath=ancestor-or-self::{tag}{test}[1]")


def following(captions: Locator) -> Locator:
    """What comes straight after a caption, as a definition does after its term."""
    return captions.locator("xpath=ancestor-or-self::*[following-sibling::*][1]/following-sibling::*[1]")


def under(found: Locator, headings: Locator) -> Locator:
    """Those in the section that a heading or legend opens."""
    test = """e => others.some(words => {
        const heading = words.closest("h1, h2, h3, h4, h5, h6, legend, caption, summary, [role=heading]");
        const section = heading?.closest("section, fieldset, table, details, article, dialog, nav, aside, form, body");
        const before = (a, b) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING;
        const level = h => +h.localName[1] || 7;
        return section?.contains(e) && before(heading, e) && !heading.contains(e) && ![
            ...section.querySelectorAll("h1, h2, h3, h4, h5, h6, legend, caption, summary, [role=heading]")
        ].some(next => level(next) <= level(heading) && before(heading, next) && (next === e || before(next, e)));
    })"""
    return keep(found, test, headings)


def overlays(scope: Scope) -> Locator:
    """Dialogs, banners and whatever else lies over the page."""
    test = "e => e.matches('dialog[open], [role$=dialog]') || getComputedStyle(e).position === 'fixed'"
    return keep(scope.locator("body *"), test)


def placed(found: Locator, side: str, anchors: Locator) -> Locator:
    """The nearest of those that lie below, above, right_of, left_of or near an anchor."""
    test = """(e, _, all) => others.some(anchor => {
        const a = anchor.getBoundingClientRect();
        const gap = one => {
            const b = one.getBoundingClientRect();
            const dx = Math.max(0, a.left - b.right, b.left - a.right);
            const dy = Math.max(0, a.top - b.bottom, b.top - a.bottom);
            const over = b.left < a.right && a.left < b.right, level = b.top < a.bottom && a.top < b.bottom;
            const lies = {
                below: over && b.top >= a.bottom - 2, above: over && a.top >= b.bottom - 2,
                right_of: level && b.left >= a.right - 2, left_of: level && a.left >= b.right - 2,
                near: Math.hypot(dx, dy) <= 120,
            };
            return one !== anchor && lies[value] ? Math.hypot(dx, dy) : Infinity;
        };
        return gap(e) < Infinity && all.every(other => gap(e) <= gap(other) + 1);
    })"""
    return keep(found, test, anchors, side)


def next_page(scope: Scope) -> Locator:
    """The control that brings up more of a list: Next, Load more, or the following page number."""
    test = r"""e => {
        const said = (e.getAttribute("aria-label") || e.innerText || e.title).trim();
        if (e.closest(":disabled, [aria-disabled=true], .disabled")) return false;
        if (/^((go to )?(the )?next( page)?\s*[>›»→]?|[>›→]|older( posts)?|(load|show|see|view) more.*)$/i.test(said))
            return true;
        const before = (e.parentElement.children.length > 1 ? e : e.parentElement).previousElementSibling;
        const showing = "[aria-current], [aria-selected=true], .active, .current, :disabled";
        return /^\d+$/.test(e.innerText) && +before?.innerText === e.innerText - 1 && (
            before.matches(showing) || before.querySelector(showing)
            || !(before.matches("a[href], button") || before.querySelector("a[href], button")));
    }"""
    return keep(
        scope.locator("a[href], a[onclick], button, [role=button], [role=link]").filter(visible=True), test
    ).last
