"""A written lesson as a whole chore: a desk that answers clicks with no browser, and what doing it rightly comes to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

import numpy as np

from dsl import facts
from dsl.actions import Action
from dsl.forms import Scene
from dsl.page import Page
from learners.curriculum import records
from learners.curriculum.markup import Deed, Test, Written
from learners.curriculum.pages import BACK, NEXT, Markup
from learners.curriculum.records import RANKS, TODAY, Instance
from learners.curriculum.wordings import text_of
from learners.lesson import Cell, Shown

_UIDS = count(1, 10_000)
_POINTING = ("find", "again", "pages")
Work = Counter[tuple[str, str]]  # each button or column that was read, with its record's name or the value


def governed(lesson: Written) -> list[tuple[int, Deed, list[Test]]]:
    """Each deed that is an action, with its cell and its tests."""
    runs = [(k, run) for k, cell in enumerate(lesson.cells) for run in cell]
    real = {id(run.deed): (k, run.deed, list[Test]()) for k, run in runs if run.deed and run.deed.verb not in _POINTING}
    for test in lesson.tests:
        at = next(n for n, (_, run) in enumerate(runs) if run.test is test)
        before, after = ([run.deed for _, run in some if id(run.deed) in real] for some in (runs[at::-1], runs[at:]))
        holder = runs[at][1].deed
        forward = test.place == ">" or (holder is not None and holder.verb == "find")
        before = [deed for deed in before if deed and deed.verb != "back"]
        real[id(next(iter((*after, *before) if forward else (*before, *after))))][2].append(test)
    return list(real.values())


def is_playable(lesson: Written) -> bool:
    """Whether a desk can bear a lesson out: it only opens records, presses their buttons and reads their values."""
    desk, deeds = lesson.desk, [deed for deed in lesson.deeds if deed.verb not in _POINTING]
    known = [
        d.verb in ("open", "back") or d.name in {"click": desk.buttons, "read": desk.columns}.get(d.verb, ())
        for d in deeds
    ]
    verbs = [deed.verb for deed in deeds]
    opens = (
        "open" in verbs
        and verbs.index("open") == 0
        and verbs.count("open") == 1
        and sum("each" in d.flags for d in deeds[1:]) == 0
    )
    plain = all(test.subject and not test.flags & {"until", "check"} for test in lesson.tests)
    ranked = sum(test.kind in RANKS for test in lesson.tests)
    works = {"click", "read"} & {*verbs} and ranked <= (len(deeds) == 1 or opens)
    return bool(
        all(known)
        and plain
        and works
        and (opens or not {"open", "back"} & {*verbs})
        and not any(d.flags & {"any", "repeat"} for d in deeds)
    )


@dataclass
class Desk:
    """One instance of a chore. Every look is a new document, as on a site that sends each page whole."""

    lesson: Written
    instance: Instance
    markup: Markup
    style: int
    subject: int | None  # the record that the inputs name
    view: int | None = None  # the record that is open
    number: int = 0  # of the list's page
    work: Work = field(default_factory=Counter)
    gone: set[int] = field(default_factory=set)
    _page: Page | None = None

    def __post_init__(self) -> None:
        desk, show = self.instance.desk, records.spelling(self.instance.desk, Random(self.style))
        self.rows = [{heading: show(heading, value) for heading, value in row.items()} for row in self.instance.rows]
        self.values = {name: show(desk.inputs[name], value).strip("-—") for name, value in self.instance.inputs.items()}
        self.deeds = governed(self.lesson)
        self.opens = self.deeds[0][1].verb == "open"
        self._size = 4 if any(deed.verb == "pages" for deed in self.lesson.deeds) else 99

    def _listed(self) -> list[int]:
        left = [k for k in range(len(self.rows)) if k not in self.gone]
        return left[self.number * self._size :][: self._size + 1]

    @property
    def page(self) -> Page:
        if self._page is None:
            desk, markup, listed = (
                self.instance.desk,
                replace(self.markup, linked=self.opens or self.markup.linked),
                self._listed(),
            )
            if self.view is None:
                rows = [self.rows[k] for k in listed[: self._size]]
                page = markup.listing(
                    desk.title, rows, () if self.opens else desk.buttons, more=len(listed) > self._size
                )
                page = replace(page, url=f"{page.url}?page={self.number}")
            else:
                page = markup.details(self.rows[self.view], desk.buttons)
            self._page = replace(page, columns={**page.columns, "uid": page["uid"] + next(_UIDS)})
        return self._page

    def _record_of(self, element: int) -> int:
        names = (self.rows[k][next(iter(self.rows[k]))] for k in self._listed())
        around = [self.page.text_of(i) for i in (element, *self.page.ancestors(element))]
        return min(
            zip(names, self._listed(), strict=True),
            key=lambda pair: next((n for n, text in enumerate(around) if pair[0] in text), 99),
        )[1]

    def perform(self, action: Action) -> bool:
        """Gives whether that changed a record."""
        if action.verb in ("goto", "back"):
            self.view, self.number, self._page = None, int((action.text or "").partition("page=")[2] or 0), None
        if action.target is None or action.verb != "click":
            return False
        name, record = (
            self.page.text_of(action.target),
            self._record_of(action.target) if self.view is None and self._listed() else self.view,
        )
        self._page = None
        if name in self.instance.desk.buttons and record is not None:
            self.work[name, next(iter(self.rows[record].values()))] += 1
            self.gone |= {record} if self.style % 3 == 0 and len(self.deeds) == 1 and self._size > 9 else set()
            return True
        self.number = self.number + 1 if name == NEXT else 0 if name == BACK else self.number
        self.view = None if name in (NEXT, BACK) else record
        return False

    def plan(self) -> Iterator[tuple[int, list[tuple[int, Deed]]]]:
        """Each record that is dealt with, and the deeds that are done to it with their cells."""
        everyone = range(len(self.rows)) if self.subject is None else [self.subject]
        passing = [set(self.instance.chosen(tests, everyone)) for _, _, tests in self.deeds]
        for record in everyone:
            done: list[tuple[int, Deed]] = []
            active = cased = inside = taken = True
            for k, (cell, deed, tests) in enumerate(self.deeds):
                holds, first = record in passing[k], self.deeds[0][1]
                if "else" in deed.flags and tests and not cased:
                    done, active = done[: len(done) - holds], holds
                elif "else" in deed.flags:
                    active = inside and holds and not taken
                    taken = taken or active
                else:
                    active = holds and (active if "+" in deed.flags and deed.verb != "back" else inside)
                    cased, taken = bool(tests) or ("+" in deed.flags and cased and k > 0), active
                    inside = active if deed is first and self.opens else inside
                done += [(cell, deed)] * active
            if done:
                yield record, done

    def due(self) -> Work:
        named = ((deed, self.rows[record]) for record, done in self.plan() for _, deed in done)
        return Counter(
            (d.name, row[d.name if d.verb == "read" else next(iter(row))])
            for d, row in named
            if d.verb in ("click", "read")
        )

    def _find(self, record: int, deed: Deed) -> int:
        page, name = self.page, next(iter(self.rows[record].values()))
        root = (
            0
            if self.view is not None
            else next(i for t in facts.lists(page) for i in t.row_elements if name in page.text_of(i))
        )
        text = {"open": name, "back": BACK, "read": self.rows[record].get(deed.name)}.get(deed.verb, deed.name)
        mask = page.among("text", text or "") & page.subtrees(page.only([root]))
        if deed.verb == "read":
            table, row = facts.rows_around(page, root)[0] if root else facts.own_facts(page)
            at = table.position(deed.name)
            return int(mask.argmax()) if at is None else table.cell_elements[row][at]
        return int(np.flatnonzero(mask & page.among("role", "link", "button"))[0])

    def demonstrated(self) -> list[Cell]:
        """The lesson's cells. A loop's first pass is shown beside its words, and the others after the last of those."""
        shown: list[list[Shown]] = [[] for _ in self.lesson.cells]
        values, reached = dict(self.values), 0

        def show(cell: int, action: Action) -> None:
            scene = Scene(self.page, values=dict(values), today=TODAY)
            values.update(action.outputs(self.page))
            sent = self.perform(action)
            shown[cell].append(Shown(scene, action, self.page, sent))

        plan = list(self.plan())
        if not self.opens and self._size > 9:  # a teacher shows one case after another, each beside its words
            plan.sort(key=lambda pair: pair[1][0][0])
        for record, done in plan:
            returns = self.opens and self.subject is None and done[-1][1].verb != "back"
            for cell, deed in [*done, *[(0, Deed("back"))] * returns]:
                reached = max(reached, cell)
                while self.view is None and record not in self._listed()[: self._size]:
                    show(reached, Action("click", int(self.page.among("text", NEXT).argmax())))
                target = self._find(record, deed)
                show(reached, Action("read", target, deed.name) if deed.verb == "read" else Action("click", target))
        return [Cell(k + 1, text_of(runs), tuple(shown[k])) for k, runs in enumerate(self.lesson.cells)]


def desk_for(lesson: Written, markup: Markup, style: int, random: Random, *, taught: bool) -> Desk | None:
    """The one that is `taught` on has something to do for the first deed, and records to pass over if it is a loop."""
    tests, first = lesson.tests, next(iter(lesson.desk.columns))
    loops = any("each" in deed.flags or deed.verb == "again" for deed in lesson.deeds) or any(
        t.kind in RANKS for t in tests
    )
    for _ in range(60):
        instance = records.instance(lesson.desk, tests, random.randint(5, 7) if taught else 10, random)
        used = {name for name in lesson.desk.inputs if any(f"${name}" in (t.subject, t.operand) for t in tests)}
        subject = None if loops else random.randrange(len(instance.rows))
        instance.inputs = {name: value for name, value in instance.inputs.items() if name in used}
        if subject is not None:
            name = next(
                (n for n, heading in lesson.desk.inputs.items() if heading == first and n not in used), "record"
            )
            instance.desk = replace(lesson.desk, inputs={**lesson.desk.inputs, name: first})
            instance.inputs[name] = instance.rows[subject][first]
        desk = Desk(lesson, instance, markup, style, subject)
        plan, distinct = list(desk.plan()), len({row[first] for row in desk.rows}) == len(desk.rows)
        tied = any(
            test.kind in RANKS and len(plan) != (int(test.operand or 1) if test.kind in ("top", "bottom") else 1)
            for test in tests
        )
        blank = any(not text.strip("-—") for name, text in desk.due())
        whole = bool(plan) and len(plan[0][1]) >= len(desk.deeds) - sum(
            "else" in deed.flags for _, deed, _ in desk.deeds
        )
        if (
            distinct
            and not tied
            and not blank
            and (not taught or (whole and any(d.verb in ("click", "read") for _, d in plan[0][1])))
        ):
            return desk
    return None
