"""Fine-tunes the tagger on the marked-up wording."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

import dsl.operators  # noqa: F401
from dsl.forms import OPERATORS, Scene
from dsl.text import TOKEN, words
from learners.curriculum import records
from learners.curriculum.markup import VERBS, Desk, Run, Written
from learners.curriculum.pages import MARKUPS
from learners.curriculum.wordings import Recombiner, text_of
from learners.language import mentions
from learners.language.mentions import Names
from learners.language.tagger import Tagger, network
from learners.neural import encoder
from learners.neural.layers import Array, Compute, Initialiser, Weights
from learners.sentences import likeness

_DECLARED = dict.fromkeys(operator.test.heard for operator in OPERATORS.values() if operator.test)
HEADS = {
    "role": ("idle", "deed", "test"),
    "start": ("no", "yes"),
    "verb": tuple(VERBS.split()),
    "quantity": ("one", "each", "any", "repeat"),
    "link": ("new", "+", "else", "anyway"),
    "kind": (*_DECLARED, "present", "asks", "already", "offpage", "worked"),
    "negated": ("no", "yes"),
    "place": ("", "<", ">"),
    "joint": ("and", "or"),
    "mode": ("if", "check", "until"),
    "measure": ("words", "money", "number", "date"),
    "operand": ("no", "yes"),
}
SOURCE = "sentence-transformers/all-MiniLM-L12-v2"
CREDIT = f"Fine-tuned from {SOURCE} (Apache-2.0) on tutor's model-written wording."
_WIDTHS = (12, 18, 26, 38, 56, 96)  # a batch has one of these lengths, so that few are compiled
_PIECES = 900  # in a batch
_PAGES = 4  # for each desk


@dataclass(frozen=True)
class Example:
    tokens: list[str]
    features: NDArray[np.float32]
    labels: NDArray[np.int32]  # [tokens, heads]; -1 where a head does not apply


def _labels(run: Run, token: str, starts: bool, desk: Desk) -> list[int]:
    deed, test = run.deed, run.test
    said: dict[str, str] = {"role": "test" if test else "deed" if deed else "idle"}
    if deed or test:
        said["start"] = "yes" if starts else "no"
    if test:
        named = any(likeness(word, other) >= 0.5 for word in words(token) for other in words(test.operand))
        said |= {"kind": test.kind, "negated": "yes" if test.negated else "no", "place": "" if deed else test.place}
        said |= {"joint": _flag(test.flags, "joint"), "mode": _flag(test.flags, "mode")}
        said |= {"operand": "yes" if named else "no"} if test.kind in ("is", "has", "asks") else {}
        if column := desk.columns.get(desk.inputs.get(test.subject[1:], "") or test.subject):
            said["measure"] = column.kind if column.kind in HEADS["measure"] else "words"
    elif deed:
        said |= {"verb": deed.verb, "quantity": _flag(deed.flags, "quantity"), "link": _flag(deed.flags, "link")}
    return [classes.index(said[name]) if name in said else -1 for name, classes in HEADS.items()]


def _flag(flags: frozenset[str], head: str) -> str:
    return next((name for name in HEADS[head] if name in flags), HEADS[head][0])


def example(runs: Sequence[Run], desk: Desk, names: Names) -> Example:
    ends, tokens = list(accumulate(len(run.text) for run in runs)), list(TOKEN.finditer(text_of(runs)))
    labels, begun = [], set()
    for token in tokens:
        run = runs[int(np.searchsorted(ends, token.start(), "right"))]
        labels.append(_labels(run, token[0], id(run.test or run.deed) not in begun, desk))
        begun.add(id(run.test or run.deed))
    texts = [token[0] for token in tokens]
    return Example(texts, mentions.features(texts, names), np.array(labels, np.int32).reshape(-1, len(HEADS)))


class Examples:
    """Sentences with what they name on some page of their desk."""

    def __init__(self, written: Sequence[Written], seed: int) -> None:
        self._written, self._random, self._recombiner = written, Random(seed), Recombiner(written)
        desks = {id(lesson.desk): lesson.desk for lesson in written}
        self._names = {key: [self._names_on(desk, k) for k in range(_PAGES)] for key, desk in desks.items()}

    def _names_on(self, desk: Desk, number: int) -> Names:
        if not desk.columns:
            return Names()
        markup, show = self._random.choice(MARKUPS), records.spelling(desk, self._random)
        rows = [{h: show(h, v) for h, v in row.items()} for row in records.instance(desk, [], 7, self._random).rows]
        page = markup.listing(desk.title, rows, desk.buttons) if number else markup.details(rows[0], desk.buttons)
        return mentions.names_in([Scene(page, values=dict.fromkeys(desk.inputs, ""))])

    def once(self, *, varied: bool) -> Iterator[Example]:
        for lesson in self._written:
            names = self._random.choice(self._names[id(lesson.desk)])
            fields = (deed.name for deed in lesson.deeds if deed.verb in ("type", "choose", "tick", "untick", "read"))
            names |= Names.of(control=(deed.name for deed in lesson.deeds if deed.verb != "read"), heading=fields)
            names = Names() if varied and self._random.random() < 0.08 else names
            for cell in (self._recombiner.varied(lesson, self._random) if varied else lesson).cells:
                if (found := example(cell, lesson.desk, names)).tokens:
                    yield found


def _batches(examples: Sequence[Example], tagger: Tagger, random: Random) -> list[list[Example]]:
    by_width: dict[int, list[Example]] = {width: [] for width in _WIDTHS}
    for one in random.sample(examples, len(examples)):
        length = len(tagger.spelt(one.tokens)[0])
        by_width.get(next((width for width in _WIDTHS if length <= width), 0), []).append(one)
    sized = ((some, _PIECES // width) for width, some in by_width.items())
    found = [some[k : k + size] for some, size in sized for k in range(0, len(some), size)]
    return random.sample(found, len(found))


def _arrays(batch: Sequence[Example], tagger: Tagger) -> tuple[Array, ...]:
    spelt = [tagger.spelt(one.tokens) for one in batch]
    width = next(width for width in _WIDTHS if all(len(numbers) <= width for numbers, _ in spelt))
    shape = (_PIECES // width, width)
    pieces, present = np.zeros(shape, np.intp), np.zeros(shape, np.float32)
    features = np.zeros((*shape, len(mentions.FEATURES)), np.float32)
    labels = np.full((*shape, len(HEADS)), -1, np.int32)
    present[:, 0] = 1
    for k, (one, (numbers, owners)) in enumerate(zip(batch, spelt, strict=True)):
        pieces[k, : len(numbers)], present[k, : len(numbers)] = numbers, 1
        features[k, 1 : len(numbers) - 1] = one.features[owners[1:-1]]
        labels[k, [owners.index(t) for t in range(len(one.tokens))]] = one.labels
    return tagger.vectors(pieces), features, present, labels


def _loss(compute: Compute, weights: Weights, batch: Any) -> Array:
    *given, labels = batch
    xp, total = compute.xp, 0.0
    for k, (name, scores) in enumerate(network(compute, weights, HEADS, *given).items()):
        wanted = labels[..., k : k + 1]
        nats = -xp.take_along_axis(scores, xp.maximum(wanted, 0), axis=-1)
        # A little of each label is spread over the rest, which keeps the tagger from certainty.
        nats = 0.99 * nats - 0.01 * xp.mean(scores, axis=-1, keepdims=True)
        total += (2.0 if name == "role" else 1.0) * xp.sum(nats * (wanted >= 0))
    return total / _PIECES


def untrained(seed: int) -> Tagger:
    weights, table, pieces = encoder.pretrained(SOURCE)
    start = Initialiser(seed)
    start.table("features", len(mentions.FEATURES), encoder.WIDTH, 0.004)
    start.dense("tags", encoder.WIDTH, sum(map(len, HEADS.values())), 0.1)
    kept = [k for k, piece in enumerate(pieces) if piece.isascii() and not piece.startswith("[unused")]
    kept += [k for k, piece in enumerate(pieces) if piece in "£€≤≥→×"]
    small = encoder.as_bytes({"table": table[kept]})
    numbers = {pieces[k]: number for number, k in enumerate(kept)}
    return Tagger(weights | start.weights, small["table"], small["table.scale"], numbers, HEADS)


def trained(
    tagger: Tagger, written: Sequence[Written], passes: int, rate: float, seed: int, report: Callable[[str], None]
) -> Tagger:
    from learners.neural.training import Learner, Schedule

    examples, random = Examples(written, seed), Random(seed)
    rounds = [_batches(list(examples.once(varied=k != 0)), tagger, random) for k in range(passes)]
    learner = Learner(_loss, tagger.weights, Schedule(sum(map(len, rounds)), seed, rate, decay=0.01, averaged=0.1))
    for k, batches in enumerate(rounds, 1):
        losses = [learner.update(arrays) for arrays in map(partial(_arrays, tagger=tagger), batches)]
        report(f"The tagger, pass {k} of {passes}: {np.mean(losses):.3f} nats a piece")
    return replace(tagger, weights=learner.average)
