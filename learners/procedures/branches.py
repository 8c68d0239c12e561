"""Putting the parts of a body under their conditions: how far each condition reaches, and what replaces what."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from dsl import facts, kinship
from dsl.english import describe
from dsl.forms import Form, Scene, both
from dsl.tasks import If, Node, Reading, Stop, Until
from learners.alignment import Move
from learners.conditions import Case
from learners.conditions.drafts import ALWAYS
from learners.decide import errands
from learners.habits import may_commit
from learners.language.clauses import Span
from learners.lesson import Advice
from learners.procedures import described, guards, leaves
from learners.procedures.choices import Alternative, Weighed
from learners.procedures.guards import Meaning
from learners.procedures.parts import Part, Run
from learners.procedures.passes import is_at_hand
from learners.procedures.steps import Learner, anchors_of, set_of, uses

_REACH = 8  # how many parts away from its deed a condition's values may be shown


@dataclass
class _Arm:
    """Parts `start` to `end`, under the tests of `meant`. One with none is what is done otherwise."""

    start: int
    end: int
    meant: Meaning | None = None
    subject: Form | None = None


@dataclass
class Arrangement:
    learner: Learner
    parts: Sequence[Part]
    runs: Sequence[Run]
    in_pass: bool
    _guards: dict[int, _Arm] = field(default_factory=dict)
    _checks: dict[int, list[Node]] = field(default_factory=dict)  # by the part that they come before
    _narrowed: dict[int, Meaning] = field(default_factory=dict)

    def nodes(self) -> tuple[Node, ...]:
        self.parts = [part for k, part in enumerate(self.parts) if not self._is_absorbed(k)]
        for k in range(len(self.parts)):
            self._read(k)
        return (*self._between(0, len(self.parts), frozenset(self.runs)), *self._checks.pop(len(self.parts), ()))

    def _is_absorbed(self, k: int) -> bool:
        """A step may already go either way: an arrow by the value that is wanted, or a choice by the request."""
        part = self.parts[k]
        near = [other for other in self.parts[max(0, k - 2) : k + 2] if other.moves]
        for other in near if not part.moves and part.deed and part.deed.verb not in ("stop", "elsewhere") else ():
            assert part.deed
            steered = any(isinstance(node, Until) and isinstance(node.body[0], If) for node in other.nodes or ())
            same_cell = part.cells[0] in other.cells
            if (
                steered
                and (same_cell or part.deed.repeats or part.deed.verb in ("press", "seek") or part.link == "else")
            ) or (
                (same_cell or part.link == "else")
                and other.nodes is None
                and leaves.goes_by_request(self.learner, other.first)
            ):
                self.learner.used.update(part.deed.tests)
                return True
        if part.moves and part.nodes is None and part.first.tests and leaves.goes_by_request(self.learner, part.first):
            self.learner.used.update(part.first.tests)
        return False

    # What the tests mean

    def _tests(self, k: int) -> list[Span]:
        return [test for deed in self.parts[k].deeds for test in deed.provisos if test not in self.learner.used]

    def _scene(self, run: Run, k: int) -> Scene:
        return run.scene_after([move for part in self.parts[:k] for move in part.moves.get(run, ())])

    def _shown(self, k: int, step: int = 1) -> Move | None:
        parts = self.parts[k:] if step > 0 else self.parts[: k + 1][::-1]
        return next((part.first for part in parts if part.moves), None)

    def _element(self, run: Run, site: int, scene: Scene) -> int:
        """What stands for the record that is being dealt with, where the run is at a part."""
        move = next((part.moves[run][0] for part in self.parts[site:] if run in part.moves), None)
        if move and move.page is scene.page and facts.rows_around(move.page, move.target):
            return move.target
        if run.record >= 0 and (item := kinship.find_item(run.start.page, run.record, scene.page)) is not None:
            return item
        return -1

    def _at(self, site: int, k: int, tests: Sequence[Span], holds: bool | None = None) -> _Arm:
        """The meaning of some tests on part `k`, if they are told just before part `site`."""
        part, cases = self.parts[min(k, len(self.parts) - 1)], []
        earlier = [self.parts[j] for j in self._chain_before(k)] if holds is None else []
        for run in self.runs:
            masked = any(
                run in other.moves and j in self._guards
                for j, other in zip(self._chain_before(k), earlier, strict=False)
            )
            taken = bool(run.moves) if holds else run in part.moves
            outcome = "taken" if taken else "beside" if holds else "passed over" if masked else run.untouched
            scene = self._scene(run, site)
            cases.append(Case(scene, self._element(run, site, scene), outcome))
        first = next((case for case in cases if case.outcome == "taken"), cases[0])
        moves = [
            move
            for other in self.parts[k:]
            if other.deed is part.deed or other.link == "+"
            for move in next(iter(other.moves.values()), ())
        ]
        sought = self._shown(k + 1) if part.moves or site == k else self._shown(site)
        if not part.moves and (before := self._shown(k, -1)) and part.link == "else":
            sought = before
        specials = guards.specials_for(self.learner, first.scene, moves if part.moves else (), sought)
        before = (arm.meant for j in self._chain_before(k) if (arm := self._guards.get(j)))
        told = (meant.readings()[0].form for meant in before if meant and meant.understood)
        topic = next((piece for form in told for piece in form.walk() if piece.op in ("value", "input")), None)
        meant = guards.meaning(self.learner, tests, cases, specials, topic=topic)
        return _Arm(site, k + 1, meant, self._subject(site, first))

    def _subject(self, site: int, case: Case) -> Form | None:
        """How a run finds the record that a condition is about."""
        if case.element < 0 or not case.about.subject:
            return None
        run = next(run for run in self.runs if self._scene(run, site) is case.scene)
        if run.record >= 0 and case.scene.page.holds(
            kinship.find_item(run.start.page, run.record, case.scene.page) or 0, case.element
        ):
            return Form("current")
        move = self._shown(site)
        form = self.learner.best(move.without(move.tests)) if move else None
        return both(*anchors) if (anchors := anchors_of(form)) and not uses(both(*anchors), "first") else set_of(form)

    def _read(self, k: int) -> None:
        part, tests = self.parts[k], self._tests(k)
        checks = [test for test in tests if test.best("mode") == "check" and test.surest("test") > 0.5]
        if checks:
            self._check(k, checks)
        if part.moves:
            self.learner.used.update(test for test in tests if leaves.gives_the_text(self.learner, part.first, test))
        if not (tests := [test for test in self._tests(k) if test not in checks]):
            return
        if part.moves and (given := guards.if_given(part.first, tests)):
            guards.adopt(self.learner, given)
            self._guards[k] = _Arm(k, k + 1, given)
            return
        if part.moves and part.nodes is None and (both_ways := described.either_way(self.learner, part.first, tests)):
            self.parts = [replace(one, nodes=(both_ways,)) if one is part else one for one in self.parts]
            return
        always = part.nodes is None and len(part.moves) == len(self.runs) and not self._has_alternative(k)
        if always and (narrowed := leaves.narrowed(self.learner, part.first, tests)) is not None:
            self._narrowed[k] = narrowed
            guards.adopt(self.learner, narrowed)
            return
        tried = []
        for site in self._sites(k, tests):
            tried.append(arm := self._at(site, k, tests))
            if (
                arm.meant
                and arm.meant.understood
                and (not arm.meant.idle or not any(t.surest("test") > 0.5 for t in tests))
            ):
                break
        arm = min(tried, key=lambda arm: round(arm.meant.doubt + 0.5 * arm.meant.idle, 1) if arm.meant else 1)
        assert arm.meant
        guards.adopt(self.learner, arm.meant)
        if not arm.meant.understood and part.moves and leaves.covers(self.learner, part, arm.meant.unexplained):
            return
        if not arm.meant.idle:
            apart = all(
                test.sentence.cell != (part.deed or test.sentence).cell or not _same_sentence(test, part)
                for test in tests
            )
            start = k if not part.moves else arm.start
            end = max(start, k, self._next_commit(k) if apart and part.moves and part.link != "else" else k) + 1
            while start in self._guards and start < k:
                start += 1
            self._guards[start] = replace(arm, start=start, end=end)

    def _next_commit(self, k: int) -> int:
        """A rule that stands apart from any one step is about the work, and not about filling in a field for it."""
        for j, part in enumerate(self.parts[k : k + _REACH], k):
            if j > k and (part.link in ("anyway", "else") or self._tests(j)):
                break
            if part.moves and _commits(part.first):
                return j
        return k

    def _sites(self, k: int, tests: Sequence[Span]) -> list[int]:
        """Where a condition may be told: at its deed, or where its values were or will be on the page."""
        part = self.parts[k]
        if not part.moves:
            replaced = self._chain_before(k)
            return [replaced[0], k] if replaced else [k, *range(k - 1, max(k - 2, -1), -1)]
        free = list(range(k - 1, max(-1, k - _REACH), -1))
        free = free[
            : next(
                (
                    n
                    for n, j in enumerate(free)
                    if not self._is_plain(j) or any(a.start <= j < a.end for a in self._guards.values())
                ),
                len(free),
            )
        ]
        late = (
            all(test.best("place") == "<" for test in tests)
            and not _commits(part.first)
            and part.deed is not None
            and part.deed.verb == "back"
        )
        # A dialog's answer, or the way back, is not what a reason that is given afterwards is about.
        if (
            free
            and (late or part.first.op in ("accept", "dismiss") or guards.in_overlay(part.first))
            and all(t.best("kind") != "present" for t in tests)
        ):
            return [*free, k]
        later = (
            [j for j in range(k + 1, min(len(self.parts), k + _REACH)) if self._is_plain(j)]
            if not _commits(part.first)
            else []
        )
        return [k, *free, *later]

    def _is_plain(self, k: int) -> bool:
        return len(self.parts[k].moves) == sum(bool(run.moves) for run in self.runs) and self.parts[k].nodes is None

    def _check(self, k: int, tests: Sequence[Span]) -> None:
        """A check stands before its deed if the lesson bears it out there, and after it too if it was said after."""
        said = " and ".join(test.text for test in tests)
        sites = [k, k + 1] if all(test.best("place") == "<" for test in tests) else [k]
        arms = [self._at(site, k, tests, holds=True) for site in sites]
        for site in [*range(k + 1, min(len(self.parts), k + 3) + 1), *range(k - 1, max(-1, k - _REACH), -1)]:
            if not any(arm.meant and arm.meant.understood for arm in arms) and site not in sites:
                arms.append(self._at(site, k, tests, holds=True))
        held = [arm for arm in arms if arm.meant and arm.meant.understood and not arm.meant.idle]
        held = held[:1] + [
            arm for arm in held[1:] if arm.meant and all(uses(one.form, "lacks") for one in arm.meant.readings()[:1])
        ]
        assert arms[0].meant
        guards.adopt(self.learner, (held[0].meant if held else None) or arms[0].meant)
        cells = tuple(dict.fromkeys(test.sentence.cell for test in tests))
        for arm in held:
            assert arm.meant
            refusal = Stop((), f"The lesson says “{said}”, and here that is not so.")
            self._checks.setdefault(arm.start, []).append(
                _branch(cells, arm.meant.readings(arm.subject), (), (refusal,))
            )
        if not held and not arms[0].meant.understood and not leaves.names_the_record(self.parts[k], tests):
            self._checks.setdefault(k, []).extend(arms[0].meant.stops())

    # What replaces what

    def _is_alternative(self, k: int) -> bool:
        part = self.parts[k]
        shown = next((other for other in self.parts[:k][::-1] if other.moves), None)
        if part.moves and shown and part.moves.keys().isdisjoint(shown.moves) and len(self.runs) > 1:
            return True
        if part.deed is None or k == 0 or (part.deed is self.parts[k - 1].deed):
            return False
        if part.moves and shown and not part.moves.keys().isdisjoint(shown.moves):
            # What was done as well is no alternative to that, though it may be one to a case that was only described.
            return part.link == "else" and not self.parts[k - 1].moves
        sure = part.deed.sure_provisos
        tested = any(other.deed and other.deed.sure_provisos for other in self.parts[:k])
        asked = any(test.best("kind") == "asks" for test in sure) and part.link != "+" and self._errand(k) is not None
        return (
            asked or (bool(sure) and part.deed.span.p("link", "else") > (0.1 if tested else 0.4)) or part.link == "else"
        )

    def _has_alternative(self, k: int) -> bool:
        later = (j for j in range(k + 1, len(self.parts)) if self._is_alternative(j))
        return self._is_alternative(k) or any(k in self._chain_before(j) for j in later)

    def _errand(self, k: int) -> int | None:
        """Where the lesson began on its own errand, if a case is for another: to forward is not also to reply."""
        deed = self.parts[k].deed
        wanted = errands(" ".join(test.text for test in deed.sure_provisos)) if deed else frozenset[str]()
        for j, part in enumerate(self.parts[:k]):
            if part.moves and wanted and (errands(part.first.scene.request) - wanted) & errands(part.first.name):
                return j
        return None

    def _chain_before(self, k: int) -> list[int]:
        """The first part of each case that part `k` is an alternative to, from the first of them on."""
        if k >= len(self.parts) or not self._is_alternative(k):
            return []
        start = k - 1
        opens = (
            j
            for j in range(k - 1, -1, -1)
            if self._is_alternative(j) or self._opens_a_case(j) or self.parts[j].link == "anyway"
        )
        case = next(opens, None)
        if case is not None and self.parts[case].link != "anyway" and self._reaches(case, k):
            return [*self._chain_before(case), case]
        if (errand := self._errand(k)) is not None:
            return [errand]
        while start and self.parts[start - 1].moves and self.parts[start].moves and self._belong_together(start, k):
            start -= 1
        return [start]

    def _opens_a_case(self, k: int) -> bool:
        part = self.parts[k]
        repeated = k > 0 and part.deed is self.parts[k - 1].deed and part.moves.keys() == self.parts[k - 1].moves.keys()
        said = (
            part.deed is not None
            and any(t.best("mode") == "if" for t in part.deed.sure_provisos)
            and part.nodes is None
        )
        return not repeated and (
            said
            or (bool(part.moves) and len(part.moves) < sum(bool(run.moves) for run in self.runs))
            or (k == 0 and self.in_pass and part.nodes is None and len(part.moves) < len(self.runs))
        )

    def _reaches(self, case: int, k: int) -> bool:
        """Whether an alternative may be to a case, and not only to a later step that is outside it."""
        kinds = [
            {test.best("kind") == "asks" for test in deed.sure_provisos}
            for deed in (self.parts[case].deed, self.parts[k].deed)
            if deed
        ]
        return self._end(case, case + 1, k) == k or len(kinds) < 2 or not kinds[1] or kinds[0] == kinds[1]

    def _belong_together(self, start: int, k: int) -> bool:
        """An alternative replaces a whole cell, and a step that only opened a menu which it has no need of."""
        move, before = self.parts[start].first, self.parts[start - 1].first
        if (
            before.cells[0] == move.cells[0] != self.parts[k].cells[0]
            or self.parts[start].deed is self.parts[start - 1].deed
        ):
            return True
        opened = move.find(before.page) is None and before.find(move.page) is not None and not _commits(before)
        return opened and described.by_analogy(self.learner, self.parts[k].deeds[0], before) is not None

    def _end(self, start: int, end: int, limit: int) -> int:
        """A case goes on over the parts that say so, that came and went with it, or that it brought within reach."""
        first, arm = self.parts[start], self._guards.get(start)
        told = arm.meant.readings()[:1] if arm and arm.meant and arm.meant.understood else ()
        # What only deals with something that has turned up leads back to where the run would have been.
        arrives = any(not uses(one.form, "value", "input", "asks") and not arm.subject for one in told if arm)
        for k in range(end, limit):
            part, before = self.parts[k], self.parts[k - 1]
            placed = part.first.advice.inside if part.moves else None
            if (
                self._is_alternative(k)
                or placed is False
                or (part.moves and not part.moves.keys() <= first.moves.keys())
            ):
                return k
            if placed or (len(first.moves) < sum(bool(run.moves) for run in self.runs) and part.moves):
                continue
            returns = self.in_pass and part.deed is not None and part.deed.verb == "back"
            said = (
                part.deed is before.deed
                or (part.link == "+" and not returns)
                or (part.deed is None and part.cells[0] == before.cells[0])
            )
            needs = bool(part.moves and first.moves) and not is_at_hand(part.first, first.first)
            needs &= not arrives or (guards.in_overlay(part.first) if part.moves else False)
            if part.moves and part.deed and part.deed is not before.deed and not (needs or returns):
                self._weigh_place(part, part.deed.span.p("link", "+"))
            if part.link == "anyway" or not (said or needs):
                return k
        return limit

    def _weigh_place(self, part: Part, within: float) -> None:
        move, ways = part.first, (("only in that case", within, True), ("either way", 1 - within, False))
        offered = [
            Alternative(name, p, answer=Advice(inside=inside))
            for name, p, inside in sorted(ways, key=lambda way: -way[1])
        ]
        weighed = Weighed(
            move.cells[0], move.position, f"When is this done: {describe(move.action, move.page)}?", offered
        )
        self.learner.weighed += [weighed] * (weighed not in self.learner.weighed)

    # The nodes

    def _between(self, start: int, end: int, runs: frozenset[Run], *, opened: bool = False) -> list[Node]:
        """`opened` says that the first part's own condition has been put already."""
        nodes: list[Node] = []
        k = start
        while k < end:
            inner = opened and k == start
            chain = [] if inner else self._chain(k, end, runs)
            nodes += self._checks.pop(k, ())
            if chain:
                nodes += self._branches(chain, runs, ends=chain[-1].end == len(self.parts))
                k = chain[-1].end
            else:
                nodes += self._leaf(k)
                k += 1
        return nodes

    def _chain(self, k: int, limit: int, runs: frozenset[Run]) -> list[_Arm]:
        part, arm = self.parts[k], self._guards.get(k)
        others = [j for j in range(k + 1, limit) if self._chain_before(j)[:1] == [k]]
        partial = bool(part.moves) and any(run.moves and run not in part.moves for run in runs)
        if not (arm or others or partial):
            return []
        starts, arms = [k, *others], []
        for start, following in zip(starts, [*others, None], strict=True):
            own = self._guards.get(start) or _Arm(start, start + 1)
            arms.append(replace(own, end=following or self._end(start, own.end, limit)))
        return arms

    def _branches(self, chain: Sequence[_Arm], runs: frozenset[Run], ends: bool) -> list[Node]:
        shown = next((self.parts[arm.start] for arm in chain if self.parts[arm.start].moves), None)
        if stops := [stop for arm in chain if arm.meant and not arm.meant.understood for stop in arm.meant.stops()]:
            return [
                *stops,
                *(
                    node
                    for arm in chain
                    for k in range(arm.start, arm.end)
                    if self.parts[k].moves
                    for node in self._leaf(k)
                ),
            ]
        bodies = []
        for arm in chain:
            own = frozenset(self.parts[arm.start].moves) or runs
            replaced = shown if not self.parts[arm.start].moves else None
            last = next((p for a in chain for p in self.parts[a.start : a.end][::-1] if p.moves), None)
            if replaced and last:
                deeds = [deed for part in self.parts[arm.start : arm.end] for deed in part.deeds]
                bodies.append(described.instead(self.learner, deeds, replaced.first, last.first))
            else:
                bodies.append(self._between(arm.start, arm.end, own, opened=True))
        tested = [(arm, body) for arm, body in zip(chain, bodies, strict=True) if arm.meant]
        untested = [(arm, body) for arm, body in zip(chain, bodies, strict=True) if not arm.meant]
        if len(untested) > 1 or not tested:
            return self._unsaid(untested, tested)
        rest: Sequence[Node] = untested[0][1] if untested else ()
        by_request = all(uses(arm.meant.readings()[0].form, "asks") for arm, _ in tested if arm.meant)
        if not untested and len(tested) > 1 and (by_request or (ends and not self.in_pass)):
            # Where the teacher went through the cases, a run that fits none of them is not theirs to skip.
            rest = (Stop((), "None of the cases that were taught applies here."),)
        for arm, body in reversed(tested):
            assert arm.meant
            cells = tuple(dict.fromkeys(cell for part in self.parts[arm.start : arm.end] for cell in part.cells))
            rest = (_branch(cells, arm.meant.readings(arm.subject), tuple(body), tuple(rest)),)
        return list(rest)

    def _unsaid(self, untested: Sequence[tuple[_Arm, Sequence[Node]]], tested: Sequence[object]) -> list[Node]:
        """Cases with no words to say when each is taken."""
        (arm, body), *others = sorted(untested, key=lambda pair: not self.parts[pair[0].start].moves)
        part = self.parts[arm.start]
        if part.moves and len(part.moves) == len(self.runs) and not tested:
            # An alternative that no condition calls for is only another way to the same end.
            return list(body)
        among = guards.target_set(self.learner, part.first) if part.moves else None
        idle = ((run, self._scene(run, arm.start)) for run in self.runs if run not in part.moves)
        absent = (
            replace(scene, current=item) if (item := self._element(run, arm.start, scene)) >= 0 else scene
            for run, scene in idle
        )
        said = any(deed.sure_provisos for deed in part.deeds if deed.link == "else")
        if among and not tested and not said and not any(scene.evaluate(Form("exists", among)) for scene in absent):
            return [
                If(part.cells, Form("exists", among), tuple(body), tuple(node for _, nodes in others for node in nodes))
            ]
        if part.moves and part.first.op in ("accept", "dismiss"):
            return list(body)
        return [Stop(part.cells, "This was done for some records and not for others. Say when it is done."), *body]

    def _leaf(self, k: int) -> list[Node]:
        part = self.parts[k]
        if part.nodes is not None:
            return list(part.nodes)
        if not part.moves:
            steered = any(
                isinstance(node, Until) for other in self.parts[max(0, k - 1) : k + 2] for node in other.nodes or ()
            )
            scene, guarded = (
                self._scene(self.runs[0], k),
                any(arm.start <= k < arm.end for arm in self._guards.values()),
            )
            return (
                [] if steered else described.alone(self.learner, part.deeds[0], scene, self._shown(k), guarded=guarded)
            )
        said = [
            test for deed in part.deeds for test in deed.sure_provisos if k not in self._narrowed and self._is_put(test)
        ]
        before = self.parts[k - 1] if k else None
        search = before.deed if before and not before.moves and before.deed and before.deed.verb == "seek" else None
        found = leaves.leaf(self.learner, part, said, self._narrowed.get(k), search)
        sought = before is not None and any(isinstance(node, Until) for node in before.nodes or ())
        return [node for node in found if not (sought and isinstance(node, Until))]

    def _is_put(self, test: Span) -> bool:
        return (
            any(arm.meant and test in arm.meant.tests for arm in self._guards.values()) or test.best("mode") == "check"
        )


def _branch(
    cells: tuple[int, ...], readings: Sequence[Reading], then: tuple[Node, ...], otherwise: tuple[Node, ...]
) -> If:
    shown = next((one.form for one in readings if one.form != ALWAYS), ALWAYS)
    return If(cells, shown, then, otherwise, tuple(readings) if len(readings) > 1 else ())


def _same_sentence(test: Span, part: Part) -> bool:
    """Whether no full stop stands between a test and its deed."""
    if part.deed is None or not part.deed.span.tokens:
        return False
    low, high = sorted([test.tokens[-1], part.deed.span.tokens[0]])
    return not any(token[0] in ".!?" for token in test.sentence.tokens[low:high])


def _commits(move: Move) -> bool:
    return move.shown.sent or may_commit(move.action, move.page, move.shown.after)
