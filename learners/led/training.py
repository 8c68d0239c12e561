"""Variational EM on explained demonstrations. No form is ever labelled, and nothing is drawn at random."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from dsl.text import stem, words
from learners.led.inference import Inference
from learners.led.lexicon import Lexicon
from learners.led.space import space_of
from learners.training import Course, examples_in

ROUNDS = 16
_SEEN = 3
_REPORT_EVERY = 250


def penalty_at(round_: int) -> float:
    """What an inconsistent assignment costs in the N'th round: the paper anneals it as N/2."""
    return round_ / 2


def vocabulary(sentences: Iterable[str]) -> list[str]:
    """The words that are in several sentences, commonest first. Digits and secrets can only ever be copied."""
    counts = Counter(word for sentence in sentences for word in dict.fromkeys(words(sentence)) if word.isalpha())
    stems = Counter(stem(word) for word in counts.elements())
    return [word for word, _ in counts.most_common() if stems[stem(word)] >= _SEEN]


def em(lexicon: Lexicon, examples: Sequence[Inference], penalties: Iterable[float]) -> Iterator[float]:
    """One round for each penalty. Gives the objective after each E-step: the bounds, and the parameters' log prior."""
    for penalty in penalties:
        counts, objective = lexicon.no_counts(), lexicon.log_prior()
        for example in examples:
            *_, bound = example.iterate(penalty)
            objective += bound
            example.count(counts)
        lexicon.learn(counts)
        yield objective


def train(course: Course) -> None:
    pairs = examples_in(course.lessons)
    lexicon = Lexicon(vocabulary(said for said, _ in pairs), syntax=course.name == "led-syntax")
    examples = []
    for done, (said, shown) in enumerate(pairs, 1):
        examples.append(Inference(said, space_of(shown, said), shown.scene, lexicon))
        if done % _REPORT_EVERY == 0:
            course.report(f"Inverse semantics: {done} of {len(pairs)} actions")
    start = lexicon.log_prior()
    for round_, objective in enumerate(em(lexicon, examples, map(penalty_at, range(1, ROUNDS + 1))), 1):
        each = (objective - start) / max(1, len(examples))
        course.report(f"EM round {round_} of {ROUNDS}: penalty {penalty_at(round_):.1f}, bound {each:.3f} a sentence")
    lexicon.save(course.path)
