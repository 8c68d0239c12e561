"""From a set of elements to a Playwright locator.

What a form leaves to tutor's reading of a page, such as which frame it is in or what makes a row, is settled here by
the taught page. That only ever narrows a locator, so that on a page of another make the script stops.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dsl.english import english
from dsl.forms import Form, Scene, both, conjuncts
from dsl.inverse import attempt
from dsl.operators.descriptions import texts_of
from dsl.operators.sets import members
from dsl.structure import fields, nearby_captions, outermost
from dsl.text import bare
from tutor.export.examples import PLAIN, Example, frame_of, named_role, precedes_caption, record_of
from tutor.export.helpers.elements import css_string
from tutor.export.source import Inexpressible, literal

_PATTERNS = {"text": "{}", "label": "{}", "includes": "containing({})", "starts": "starting({})", "ends": "ending({})"}
_PATTERNS |= {"exactly": "exactly({})", "stated": "stating({})"}
_REGIONS = ("overlay", "inside", "same", "same_row", "in_rows", "tier", "column", "follows")  # from the widest
_SIDES = ("below", "above", "right_of", "left_of", "near")
_FILTERS = ("holds", "under", "not", *_SIDES)
_ABLE = {"type": "TEXT_FIELDS", "select": '"select:visible"', "tick": "TOGGLES", "untick": "TOGGLES"}
_STATES = {
    "checked": ":checked, [aria-checked=true], [aria-pressed=true]",
    "selected": "[aria-selected=true], [aria-current]:not([aria-current=false])",
    "expanded": "[aria-expanded=true], details[open] > summary",
    "collapsed": "[aria-expanded=false], details:not([open]) > summary",
    "focused": ":focus",
}


@dataclass(frozen=True)
class Locators:
    scenes: Sequence[Scene]  # the taught pages to consult, likeliest first
    value: Callable[[Form | str | int], str]  # the expression for a text, or for rows
    current: str  # the variable that `current()` stands for
    has_request: bool  # whether the request is on the page, as the variable `request`

    def example(self, form: Form) -> Example | None:
        for scene in self.scenes:
            if attempt(scene, form) is not None and len(found := members(scene, form)):
                return Example(scene, int(found[0]))
        return None

    def of(self, form: Form, use: str = "", example: Example | None = None, before: list[str] | None = None) -> str:
        """`use` is the action that the elements are for, "region" if they stand around others, or "exists".

        If there is a list for statements to come `before`, the row to search in gets one of its own.
        """
        example = example or self.example(form)
        root, parts = self._document([part for part in conjuncts(form) if part.op != "all"], example)
        regions = sorted((part for part in parts if part.op in _REGIONS), key=lambda part: _REGIONS.index(part.op))
        filters = sorted((part for part in parts if part.op in _FILTERS), key=lambda part: _FILTERS.index(part.op))
        atoms = [part for part in parts if part not in regions and part not in filters]
        scope = root
        sided = any(part.op in _SIDES for part in filters)
        if (
            not (atoms or sided)
            and regions
            and regions[-1].op != "inside"
            and self._is_whole(regions[-1], use, example)
        ):
            innermost = regions.pop()
            if regions and innermost.op == "column" and regions[-1].op != "tier":
                scope = self._region(regions.pop(), root)
            found = self._region(innermost, scope)
        else:
            if regions and self._can_scope(regions[-1], atoms, example):
                scope = self._region(region := regions.pop(), root)
                if before is not None and region.op in ("same", "same_row", "in_rows"):
                    before.append(f"row = {scope}")
                    scope = "row"
            first, *rest = self._atoms(atoms, use, example)
            found = first.replace("\0", scope) + "".join(f".and_({atom.replace(chr(0), root)})" for atom in rest)
        for region in regions:
            found = self._within(found, region, root)
        for part in filters:
            found = self._filtered(found, part, root, example)
        return f"outermost({found})" if use == "read" and any(atom.op == "word" for atom in atoms) else found

    def _document(self, parts: list[Form], example: Example | None) -> tuple[str, list[Form]]:
        """Where to search, and for what. "Under Billing" may say which frame, since no locator looks across one."""
        if example and (frame := example.frame):
            masks = {part: attempt(example.scene, part) for part in parts if part.op in (*_REGIONS, "under", *_SIDES)}
            if outer := [part for part, mask in masks.items() if mask is not None and mask[frame.element]]:
                found = self.of(both(Form("tag", frame.get("tag")), *outer), example=frame)
                return f"{found}.content_frame", [part for part in parts if part not in outer]
        return frame_of(example), parts

    def _is_whole(self, region: Form, use: str, example: Example | None) -> bool:
        """Whether the row or cell itself is meant, rather than something in it."""
        return use in ("read", "region", "exists") or (not use and (region.op == "column" or example is None))

    def _can_scope(self, region: Form, atoms: Sequence[Form], example: Example | None) -> bool:
        """Whether searching inside a region is enough: it is not, if the region itself may be what is sought."""
        if any(atom.op in ("first", "last", "nth", "current", "next_page") for atom in atoms):
            return False
        if region.op in ("tier", "column", "follows"):
            return False
        mask = attempt(example.scene, region) if example and region.op != "inside" else None
        return not (example and mask is not None and outermost(example.page, mask)[example.element])

    def _within(self, found: str, region: Form, root: str) -> str:
        if region.op in ("column", "tier"):
            return f"in_column({found}, {self.value(region.args[0])}{', upper=True' * (region.op == 'tier')})"
        return f"within({found}, {self._region(region, root)})"

    def _region(self, form: Form, scope: str) -> str:
        match form.op, form.args:
            case "overlay", _:
                return f"overlays({scope})"
            case "column", [heading]:
                return f"column({scope}, {self.value(heading)})"
            case "tier", [heading]:
                return f"column({scope}, {self.value(heading)}, upper=True)"
            case "in_rows", [rows]:
                return self.value(rows)
            case "inside", [Form() as outer]:
                return self.of(outer, "region")
            case "follows", [Form() as anchor]:
                return f"following({self.of(anchor)})"
            case "same", [str(kind), Form() as anchor] if all(map(PLAIN.fullmatch, kind.split("."))):
                if "." in kind:
                    return f"around({self.of(anchor)}, {literal(kind)})"
                return f'{self.of(anchor)}.locator("xpath=ancestor-or-self::{kind}[not(normalize-space(@class))][1]")'
            case "same_row", [Form() as anchor]:
                return record_of(self.of(anchor), self.example(anchor))
        raise Inexpressible(english(form))

    def _filtered(self, found: str, form: Form, root: str, example: Example | None) -> str:
        if form.op != "not":
            other = self.of(form.child())
            if form.op in _SIDES:
                return f"placed({found}, {literal(form.op)}, {other})"
            return f"{'holding' if form.op == 'holds' else 'under'}({found}, {other})"
        # A locator that misses something would here let it through, so nothing may be narrowed by an example.
        excluded = conjuncts(form.child())
        if len(excluded) == 1 and excluded[0].op in _REGIONS:
            return f"outside({found}, {self._region(excluded[0], root)})"
        others = found
        for part in excluded:
            if part.op in _REGIONS:
                others = self._within(others, part, root)
            elif part.op in _FILTERS:
                others = self._filtered(others, part, root, example)
            else:
                atom = self._atom(part, example if part.op in _PATTERNS else None, by_role=False).replace("\0", root)
                others = atom if len(excluded) == 1 else f"{others}.and_({atom})"
        return f"without({found}, {others})"

    def _atoms(self, atoms: Sequence[Form], use: str, example: Example | None) -> list[str]:
        """Locators that each hold of the elements. A NUL, which no literal can hold, stands for where to search."""
        role, worded = named_role(example), [atom for atom in atoms if atom.op == "text"]
        by_role = use != "exists"  # there, a miss would take the other branch instead of stopping
        if by_role and role and worded and example and self._is_name(worded[0], example):
            atoms = [atom for atom in atoms if atom != Form("role", role)]
        written = [self._atom(atom, example, by_role=by_role) for atom in atoms]
        if use in _ABLE and not any(atom.op in ("id", "field") or atom.op in _PATTERNS for atom in atoms):
            able = f"\0.locator({_ABLE[use]})"
            written += [able] * (able not in written and not any(atom.op == "role" for atom in atoms))
        if written:
            return written
        if example is None or not PLAIN.fullmatch(example.get("tag")):
            raise Inexpressible("an element of a kind that was not shown")
        return [f'\0.locator("{example.get("tag")}:visible")']

    def _atom(self, form: Form, example: Example | None, *, by_role: bool) -> str:
        hidden = example and example.get("type") in ("checkbox", "radio", "file")
        visible = "" if hidden else ":visible"
        match form.op, form.args:
            case op, [_] if op in _PATTERNS:
                return self._worded(form, example, by_role)
            case "role", ["textbox"]:
                return "\0.locator(TEXT_FIELDS)"
            case "role", ["checkbox" | "radio" as role]:
                return f'\0.locator("[type={role}], [role={role}]")'
            case "role", ["button"] if example and (example.get("tag") == "summary" or hidden):
                return '\0.locator("[type=file]")' if hidden else '\0.locator("summary:visible")'
            case "role", [str(role)] if PLAIN.fullmatch(role):
                return self._lifted(
                    f"\0.get_by_role({literal(role)})", example, example and example.get("role") == role
                )
            case "tag", [str(tag)] if PLAIN.fullmatch(tag):
                return f"\0.locator({literal(tag + visible)})"
            case "id" | "field" as op, [str(name)]:
                selector = f"[{'id' if op == 'id' else 'name'}={css_string(name)}]"
                selector = f"#{name}" if op == "id" and PLAIN.fullmatch(name) else selector
                return self._lifted(f"\0.locator({literal(selector + visible)})", example, example and example.get(op))
            case "id", [name]:
                return f'control_of(\0.locator("[id=" + css_string({self.value(name)}) + "]{visible}"))'
            case "word", [str(word)]:
                return f"with_word(\0, {literal(word)})"
            case "state", [str(state)] if state in _STATES:
                return f"\0.locator({literal(_STATES[state])})"
            case "current", _:
                return self.current
            case "untried", [Form() as family]:
                return f"untried({self.of(family, example=example)})"
            case "next_page", _:
                return "next_page(\0)"
            case "first" | "last" as op, [Form() as among]:
                return f"{self.of(among, example=example)}.{op}"
            case "nth", [Form() as among, place]:
                known = isinstance(place, str) and place.isdecimal() and int(place) > 0
                index = str(int(str(place)) - 1) if known else f"index_of({self.value(place)})"
                return f"{self.of(among, example=example)}.nth({index})"
        raise Inexpressible(english(form))

    def _lifted(self, found: str, example: Example | None, itself: object) -> str:
        return f"control_of({found})" if example and not itself else found

    def _worded(self, form: Form, example: Example | None, by_role: bool) -> str:
        value = self.value(form.args[0])
        words = _PATTERNS[form.op].format(value)
        if form.op == "label" or (example and fields(example.page)[example.element]):
            if not example or example.element not in nearby_captions(example.page) or self._is_hint(form, example):
                return f"labelled(\0, {words})"
            return f"field_beside({self._saying(words)}{', before=True' * precedes_caption(example)})"
        if by_role and example and form.op == "text":
            if (role := named_role(example)) and self._is_name(form, example):
                return f"\0.get_by_role({literal(role)}, name=whole({value}))"
            if (taught := example.words(form)) and taught not in map(bare, texts_of(example.page, example.element)):
                raise Inexpressible(f"the icon that stands for {english(form)}")
        offers = ":not(button, th, label, select, option, input, [role=button], [role=tab])"
        return self._saying(words) + f".and_(\0.locator({literal(offers)}))" * (form.op == "stated")

    def _saying(self, words: str) -> str:
        return f"outside(saying(\0, {words}), request)" if self.has_request else f"saying(\0, {words})"

    def _is_name(self, form: Form, example: Example) -> bool:
        name = example.get("name") or example.page.text_of(example.element)
        return example.words(form) == bare(name) != ""

    def _is_hint(self, form: Form, example: Example) -> bool:
        return example.words(form) == bare(example.get("hint")) != ""
