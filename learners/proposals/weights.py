"""The prior of a reading that has no demonstration behind it, in nats for each count of a trait. Higher is likelier.

A backend says how well a form fits the words. These say what the words cannot: that short forms are likelier, that a
coincidence with a run's values is unlikely, and which actions make sense on the page.
"""

from __future__ import annotations

from collections.abc import Mapping

Traits = Mapping[str, float]

PRIOR = {
    # How the target is described
    "length": -0.1,
    "proposed": -1.0,
    "whole caption": 1.3,
    "caption words unsaid": -1.8,
    "reworded": 0.3,
    "inflected": -1.0,
    "slight words only": -1.8,
    "rival word": -2.7,
    "part of a text": -0.8,
    "markup": 0.1,
    "kind": 1.3,
    "kind unsaid": -1.8,
    "target unsaid": -3.0,
    "look": 1.9,
    "side": -0.2,
    "commits": 2.5,
    "submits": 1.5,
    "negated": -3.8,
    "excludes": 1.6,
    "compares": 3.2,
    "measure unsaid": -1.4,
    "value on page": 2.6,
    "first value": 0.2,
    "in the request": 2.7,
    "request word on page": 0.7,
    "routine word on page": -2.4,
    "same record": 0.6,
    "same element": -0.9,
    "placed as said": 1.7,
    "placed loosely": -1.1,
    "in a record": 0.1,
    "in a section": 0.5,
    "after a caption": -0.2,
    "only a place": -3.5,
    "reads by place": -0.5,
    "verb as anchor": -3.0,
    "needless part": -1.0,
    "anchor as target": -1.2,
    "in a later clause": -2.3,
    "in a later fragment": 0.0,
    "in an earlier clause": -0.9,
    "verb as caption": 0.2,
    # Which of several
    "several fit": -2.7,
    "any": -0.2,
    "every": 1.5,
    "position": 1.5,
    # The action
    "verb fits": 1.6,
    "other verb": -1.3,
    "verb elsewhere": 0.9,
    "other verb elsewhere": -1.0,
    "writes unasked": -2.3,
    "reads unasked": -1.6,
    "key": 3.0,
    "dialog": 6.0,
    "no control": -3.9,
    "a button": 0.7,
    "click in a field": -1.5,
    "already so": -2.6,
    "disabled": -2.0,
    "in a dialog": 1.3,
    "reads a control": -2.7,
    "reads its own name": -4.0,
    "follows the last step": 1.0,
    # What is typed or chosen
    "given value": 1.5,
    "value used before": -1.9,
    "next input": 0.3,
    "named like its field": 3.0,
    "literal": -0.1,
    "plain literal": -4.3,
    "no value": -5.1,
    "option": 1.0,
    "value is spoken of": 1.5,
    "suits its field": 3.0,
    "unfit for its field": -4.0,
    "field is filled": -0.9,
    "first empty field": 1.2,
}

# The log-odds that a reading is what was meant, and not merely the best of a bad lot.
TRUST = {
    "base": 4.0,
    "names what is absent": -8.0,
    "mentions what is absent": -3.0,
    "several fit": -6.0,
    "name left out": -1.5,
    "act left out": -3.5,
    "unknown words": -0.5,
    "nothing named": -1.5,
    "unknown word for an unnamed target": -2.5,
    "rival word": -4.5,
    "other verb": -2.0,
    "forbidden": -8.0,
    "negated": -4.0,
    "no control": -1.0,
}


def worth(traits: Traits, weights: Traits = PRIOR) -> float:
    return sum(weights[name] * count for name, count in traits.items())


def merged(*several: Traits) -> dict[str, float]:
    total: dict[str, float] = {}
    for traits in several:
        for name, count in traits.items():
            if count:
                total[name] = total.get(name, 0.0) + count
    return total
