"""Sets of elements by what they are, what they say and what the markup calls them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from dsl.errors import NoValue
from dsl.forms import Form, Scene, Type, inverse, operator, preference
from dsl.grids import column_names, upper_headings
from dsl.inverse import Sought, known, sources
from dsl.meanings import FUNCTION_WORDS, meaning, meanings
from dsl.page import Indices, Mask, Page, State, derived
from dsl.structure import caption, controls, fields, lift, markup_words, nearby_captions, overlays, targets
from dsl.text import TOKEN, bare, code_words, fold, includes, words

E, TEXT, WORD = Type.ELEMENTS, Type.TEXT, Type.WORD
Arguments = Iterator[tuple[Form | str, ...]]
ROLE_WORDS = {
    "button": "button btn",
    "link": "link hyperlink url",
    "textbox": "box field textbox input text textfield bar",
    "checkbox": "checkbox box tickbox checkboxes boxes",
    "radio": "radio option circle",
    "combobox": "dropdown list menu drop select",
    "listbox": "list listbox",
    "option": "option suggestion item choice",
    "tab": "tab tabs section",
    "heading": "heading title header section",
    "menuitem": "menu item",
    "img": "image picture icon",
    "status": "message notice confirmation",
    "alert": "message notice warning error",
}
_FIGURE = re.compile(r"[^\w\s#]? ?-?\d[\d,. ]*(?: ?[^\d\s-]{1,3})?")
_FIELD_NAME = re.compile(r"((?:tele)?phone|e-?mail|fax|mobile) (?:number|address)")  # captions leave the last word out
STATES = {
    "checked": State.CHECKED,
    "selected": State.SELECTED,
    "expanded": State.EXPANDED,
    "collapsed": State.COLLAPSED,
    "focused": State.FOCUSED,
}


@derived
def _spellings(page: Page) -> dict[str, list[int]]:
    """The page's strings by their bare form, so that matching a text is one look-up."""
    found: dict[str, list[int]] = {}
    shown = np.concatenate([page[column] for column in ("text", "own", "name", "label", "hint")])
    for code in np.flatnonzero(np.bincount(shown))[1:].tolist():
        found.setdefault(bare(page.strings[code]), []).append(code)
    return found


@derived
def _wording(page: Page) -> Mask:
    """Elements whose text stands alone. The highlighted part of a suggestion does not."""
    marked = page.among("tag", "mark") | page.where("classes", re.compile("highlight|match").search)
    stressed = page.among("tag", "b", "strong", "em", "u") & (controls(page) != np.arange(len(page)))
    captioned = page.where("own", lambda own: own.endswith(":"))  # "Milestone: <em>Audit</em>"
    within_text: Mask = ((page["text"] != 0) & ~captioned)[page["parent"]]
    alone: Mask = ~(fields(page) & ~page.among("role", "switch")) & ~((marked | stressed) & within_text)
    return alone


@derived
def _icon_names(page: Page) -> dict[str, list[int]]:
    """Things without any text, by the meanings of the words in their names, ids, classes and files."""
    found: dict[str, list[int]] = {}
    silent = targets(page) & ~fields(page) & ((page.count_within(page["text"] != 0) == 0) | (page["picture"] != 0))
    silent |= targets(page) & page.among("text", "×", "✕", "✖", "Close")
    for i in np.flatnonzero(silent).tolist():
        for word in {*map(meaning, markup_words(page, i)), *meanings(caption(page, i))}:
            found.setdefault(word, []).append(i)
    return found


def _wanted(value: str) -> str:
    if not value.strip():
        raise NoValue("the text to look for is empty")
    return value


def _saying(page: Page, value: str, *columns: str) -> Mask:
    mask = page.nothing()
    for code in _spellings(page).get(bare(_wanted(value)), ()):
        for column in columns:
            mask |= page[column] == code
    return mask


def _passing(page: Page, test: Callable[[str], object]) -> Mask:
    """The things whose text or caption passes a test of its bare form."""
    passed = np.zeros(len(page.strings), bool)
    passed[[code for text, codes in _spellings(page).items() if test(text) for code in codes]] = True
    mask = (passed[page["text"]] & _wording(page)) | passed[page["name"]] | passed[page["label"]]
    mask[[i for i, text in nearby_captions(page).items() if test(bare(text))]] = True
    return lift(page, mask)


def texts_of(page: Page, i: int) -> list[str]:
    """Everything that a thing says, its parts' texts included."""
    parts = [i, *(j for j in range(i + 1, min(int(page["end"][i]), i + 30)) if controls(page)[j] == i)]
    said = [page.get(column, j) for j in parts for column in ("text", "own", "name", "hint")]
    return list(dict.fromkeys(filter(None, said)))


@operator("role", (WORD,), E, "{0}", cases=ROLE_WORDS, cost=2.0)
def _role(scene: Scene, role: str) -> Mask:
    """The elements with an ARIA role: button, link, textbox, checkbox and so on."""
    return lift(scene.page, scene.page.among("role", role))


@inverse("role")
def _(sought: Sought) -> Arguments:
    page, i = sought.scene.page, sought.element
    parts = [i, *(j for j in list(page.ancestors(i))[:2] if controls(page)[j] == i)]
    yield from ((role,) for j in parts if (role := page.get("role", j)) and role not in ("cell", "gridcell"))


def _tag_in_english(tag: str) -> str:
    named = {"a": "link", "li": "list item", "td": "cell", "tr": "row", "p": "paragraph", "img": "picture"}
    return named.get(tag) or (tag if tag in ("button", "form", "table", "label") else f"<{tag}>")


@operator("tag", (WORD,), E, _tag_in_english, cases={"textarea": "textarea area", "select": "dropdown list"}, cost=3.5)
def _tag(scene: Scene, tag: str) -> Mask:
    """The elements with an HTML tag (the paper's HasTag)."""
    return scene.page.among("tag", tag)


@inverse("tag")
def _(sought: Sought) -> Arguments:
    yield (sought.get("tag"),)


@operator("text", (TEXT,), E, "{0}", "says labelled named called exactly name text word label titled")
def _text(scene: Scene, value: str) -> Mask:
    """The elements whose whole text or accessible name is a value (HasText); failing any, the icons of that name."""
    page = scene.page
    mask = lift(page, _saying(page, value, "text", "own", "name", "hint") & _wording(page))
    if not mask.any() and len(named := meanings(value)) == 1 and not any(map(str.isdigit, value)):
        mask[_icon_names(page).get(named[0], [])] = True
    if not mask.any() and (field := _FIELD_NAME.fullmatch(bare(value))):
        mask = lift(page, _saying(page, field[1], "text") & _wording(page))
    return mask


@inverse("text")
def _(sought: Sought) -> Arguments:
    page, i = sought.scene.page, sought.element
    yield from sought.naming(*texts_of(page, i))
    names = {name for name, icons in _icon_names(page).items() if i in icons} if len(page.text_of(i)) <= 5 else set()
    for word in (*words(sought.scene.request), *sought.scene.values.values()) if names else ():
        if meaning(fold(word)) in names:
            yield from ((source,) for source in sources(sought.scene, word, loose=True))


@preference("text")
def _(scene: Scene, rows: Indices, value: Form | str) -> Indices:
    page, text = scene.page, scene.evaluate(value)
    exact = rows[lift(page, page.among("text", text) | page.among("name", text))[rows]]
    return np.asarray(exact if len(exact) else rows[lift(page, _saying(page, text, "text"))[rows]])


@operator("exactly", (TEXT,), E, "spelt exactly {0}", "exactly", cost=4.0)
def _exactly(scene: Scene, value: str) -> Mask:
    """The elements whose whole text is a value, down to its case and punctuation."""
    return lift(scene.page, scene.page.among("text", _wanted(value)))


@operator("figure", (), E, "amount", "amount number", cost=4.0)
def _figure(scene: Scene) -> Mask:
    """The elements whose whole text is a number, with or without a currency or a unit."""
    return scene.page.where("text", _FIGURE.fullmatch)


@operator("label", (TEXT,), E, "field labelled {0}", "labelled field box next beside named", cost=0.5)
def _label(scene: Scene, value: str) -> Mask:
    """The fields whose label, placeholder or neighbouring caption is a value."""
    page = scene.page
    mask = _saying(page, value, "label", "name", "hint") | (_saying(page, value, "text") & ~page.has(State.EDITABLE))
    mask[[i for i, text in nearby_captions(page).items() if bare(text) == bare(value)]] = True
    return mask & fields(page)


@inverse("label")
def _(sought: Sought) -> Arguments:
    if fields(sought.scene.page)[sought.element]:
        yield from sought.naming(caption(sought.scene.page, sought.element), sought.get("name"), sought.get("hint"))


@preference("label")
def _(scene: Scene, rows: Indices, value: Form | str) -> Indices:
    return np.asarray(rows[[caption(scene.page, i) == scene.evaluate(value) for i in rows.tolist()]])


@operator("includes", (TEXT,), E, "that contains {0}", "contains containing includes mentions has with", cost=3.0)
def _includes(scene: Scene, value: str) -> Mask:
    """The elements whose text has a value in it as whole words (HasTextIncluding)."""
    part = bare(_wanted(value))
    return _passing(scene.page, lambda text: part in text and includes(text, part)) | _text(scene, value)


def _parts(sought: Sought) -> Iterator[tuple[str, str, Iterable[Form | str]]]:
    """The target's texts, each with the parts of it that a value gives or that could be named."""
    scene, said = sought.scene, set(words(sought.words))
    for text in sorted({*texts_of(scene.page, sought.element), caption(scene.page, sought.element)}):
        if len(text) > 300:
            continue
        tokens = list(TOKEN.finditer(text))
        parts = {value for _, value in known(scene) if fold(value) in fold(text)}
        asked = [t for t in tokens if words(t[0]) and includes(scene.request, t[0])]
        parts |= {value for value in scene.used if includes(text, value)}
        parts |= {text[a.start() : b.end()] for a in asked[:12] for b in asked[:12] if a.start() <= b.start()}
        for part in sorted(parts):
            if set(words(part)) - FUNCTION_WORDS or part in dict(known(scene)).values():
                yield text, part, sources(scene, part, loose=True)
        named = [t for t in tokens if fold(t[0]) in said - FUNCTION_WORDS or len(tokens) <= 4]
        runs = {text[a.start() : b.end()] for a in named[:6] for b in named[:6] if a.start() <= b.start()}
        if head := re.match(r"[^\d:]{4,}(?=:|\s\W?\d)", text):
            runs.add(head[0])
        for part in sorted(runs):
            if words(part) and (len(words(part)) == 1 or includes(sought.words, part) or text.startswith(part)):
                yield text, part, [part]


@inverse("includes")
def _(sought: Sought) -> Arguments:
    yield from ((value,) for _, _, values in _parts(sought) for value in values)


@preference("includes")
def _(scene: Scene, rows: Indices, value: Form | str) -> Indices:
    wanted = scene.evaluate(value)
    if len(whole := rows[(_text(scene, wanted) | _text(scene, f"#{wanted}"))[rows]]):
        return np.asarray(whole)
    # "Ann Lee (ann@example.org)" is Ann Lee, and "Mary Ann Lee" is not.
    return np.asarray(rows[_passing(scene.page, lambda text: text.startswith(f"{bare(wanted)} ("))[rows]])


def _affix(name: str, test: Callable[[str, str], bool], cues: str) -> None:
    def run(scene: Scene, value: str) -> Mask:
        part = bare(_wanted(value))
        return _passing(scene.page, lambda text: test(text, part))

    def invert(sought: Sought) -> Arguments:
        for text, part, values in _parts(sought):
            if test(bare(text), bare(part)):
                yield from ((value,) for value in values if isinstance(value, Form) or name == "starts")

    run.__doc__ = f"The elements whose text {name} with a value, even in the middle of a word."
    operator(name, (TEXT,), E, f"that {name} with {{0}}", cues, cost=4.5)(run)
    inverse(name)(invert)


_affix("starts", str.startswith, "starts starting begins beginning prefix letters")
_affix("ends", str.endswith, "ends ending suffix finishes letters")


@operator("mentioned", (), E, "named in the request", "named mentioned listed given requested asked", cost=4.0)
def _mentioned(scene: Scene) -> Mask:
    """The elements whose whole text or label occurs in the request."""
    request = fold(scene.request)
    return _passing(scene.page, lambda text: text in request and text not in FUNCTION_WORDS and includes(request, text))


@inverse("mentioned")
def _(sought: Sought) -> Arguments:
    if includes(sought.scene.request, caption(sought.scene.page, sought.element)):
        yield ()


@operator("one_of", (Type.LIST,), E, "named in {0}", "listed list others", cost=1.0)
def _one_of(scene: Scene, listed: tuple[str, ...]) -> Mask:
    """The elements whose whole text or label is an item of a list."""
    wanted = {bare(item) for item in listed}
    return _passing(scene.page, wanted.__contains__)


@operator("word", (WORD,), E, "“{0}” item", "icon", cost=3.0)
def _word(scene: Scene, word: str) -> Mask:
    """The elements with a word in their classes, id or image name."""
    page = scene.page
    return lift(page, page.only(_coded(page).get(word, [])))


@derived
def _coded(page: Page) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for column in ("icon", "id", "classes"):
        rows = np.flatnonzero(page[column])
        for i, code in zip(rows.tolist(), page[column][rows].tolist(), strict=True):
            for word in code_words(page.strings[code]):
                found.setdefault(word, []).append(i)
    return found


@inverse("word")
def _(sought: Sought) -> Arguments:
    yield from ((word,) for word in markup_words(sought.scene.page, sought.element)[:10])


@operator("id", (TEXT,), E, "with the id {0}", cost=3.5)
def _id(scene: Scene, value: str) -> Mask:
    """The elements with an id, which may be a value: rows are often named after their record."""
    return lift(scene.page, scene.page.among("id", _wanted(value)))


@inverse("id")
def _(sought: Sought) -> Arguments:
    page, i = sought.scene.page, sought.element
    for value in {sought.get("id"), *(page.get("id", j) for j in page.children(i) if controls(page)[j] == i)} - {""}:
        yield (value,)
        if any(map(str.isdigit, value)):
            yield from ((source,) for source in sources(sought.scene, value))


@operator("field", (WORD,), E, "field called “{0}”", cost=3.0)
def _field(scene: Scene, name: str) -> Mask:
    """The form controls with a name attribute."""
    return scene.page.among("field", name)


@inverse("field")
def _(sought: Sought) -> Arguments:
    if name := sought.get("field"):
        yield (name,)


@operator("state", (WORD,), E, "that is {0}", cases={"checked": "ticked on", "expanded": "open"}, cost=5.0)
def _state(scene: Scene, state: str) -> Mask:
    """The elements that are checked, selected, expanded, collapsed or focused."""
    return lift(scene.page, scene.page.has(STATES.get(state, State(0))))


@inverse("state")
def _(sought: Sought) -> Arguments:
    yield from ((name,) for name, state in STATES.items() if sought.scene.page.flagged(sought.element, state))


@operator("overlay", (), E, "in the dialog or notice", "dialog popup modal banner notice cookie window", cost=3.0)
def _overlay(scene: Scene) -> Mask:
    """The elements of a dialog, banner or anything else that lies over the page."""
    return scene.page.subtrees(overlays(scene.page))


@inverse("overlay")
def _(sought: Sought) -> Arguments:
    yield ()


@operator(
    "column",
    (TEXT,),
    E,
    lambda h: f"in column {h[2:-1]}" if h[:2] == "“#" else f"in the {h} column",
    "column under",
    cost=1.0,
)
def _column(scene: Scene, heading: str) -> Mask:
    """The cells under a table's heading, with what is in them."""
    names, of_element = column_names(scene.page)
    wanted = [code for code, name in enumerate(names) if bare(name) == bare(_wanted(heading))]
    if not wanted:
        raise NoValue(f"no table has a column “{heading}”")
    return np.isin(of_element, wanted)


@inverse("column")
def _(sought: Sought) -> Arguments:
    names, of_element = column_names(sought.scene.page)
    if of_element[sought.element] >= 0:
        yield from sought.naming(names[of_element[sought.element]])


@operator("tier", (TEXT,), E, "in the columns under {0}", "under group", cost=1.0)
def _tier(scene: Scene, heading: str) -> Mask:
    """The cells under an upper heading, which stands above their columns' own, with what is in them."""
    wanted = [code for code, above in enumerate(upper_headings(scene.page)) if bare(heading) in map(bare, above)]
    if not wanted:
        raise NoValue(f"no table has columns under “{heading}”")
    return np.isin(column_names(scene.page)[1], wanted)


@inverse("tier")
def _(sought: Sought) -> Arguments:
    page = sought.scene.page
    if (code := int(column_names(page)[1][sought.element])) >= 0:
        yield from sought.naming(*upper_headings(page)[code])
