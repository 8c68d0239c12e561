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
    "caption words unsaid": -1.6,
    "reworded": 0.6,
    "inflected": -0.9,
    "slight words only": -1.7,
    "rival word": -2.6,
    "part of a text": -0.6,
    "markup": 0.0,
    "kind": 1.5,
    "kind unsaid": -1.6,
    "target unsaid": -2.9,
    "look": 1.9,
    "side": -0.3,
    "commits": 2.7,
    "submits": 1.5,
    "negated": -3.6,
    "excludes": 1.5,
    "compares": 3.3,
    "measure unsaid": -1.4,
    "value on page": 2.5,
    "first value": 0.1,
    "in the request": 2.5,
    "request word on page": 0.6,
    "routine word on page": -2.6,
    "same record": 0.4,
    "same element": -0.9,
    "placed as said": 1.5,
    "placed loosely": -2.0,
    "anchor is a field": -2.1,
    "direction left out": -2.0,
    "counted row": 5.0,
    "earlier clause alone": -1.5,
    "object as anchor": -4.0,
    "it is the object": 2.0,
    "in a record": 0.1,
    "in a section": 0.7,
    "after a caption": -0.1,
    "only a place": -3.4,
    "reads by place": -0.8,
    "verb as anchor": -2.9,
    "needless part": -0.9,
    "anchor as target": -1.1,
    "in a later clause": -2.2,
    "in a later fragment": 0.3,
    "in an earlier clause": -1.0,
    "verb as caption": 0.3,
    # Which of several
    "several fit": -2.8,
    "any": -0.3,
    "every": 1.7,
    "position": 1.5,
    # The action
    "verb fits": 1.4,
    "other verb": -1.2,
    "verb elsewhere": 0.9,
    "other verb elsewhere": -1.0,
    "writes unasked": -2.6,
    "reads unasked": -1.8,
    "key": 6.0,
    "dialog": 6.0,
    "no control": -4.4,
    "click on a list": -3.0,
    "a button": 0.7,
    "click in a field": -1.2,
    "already so": -2.7,
    "disabled": -2.0,
    "in a dialog": 1.5,
    "reads a control": -3.0,
    "reads its own name": -4.0,
    "follows the last step": 1.2,
    # What is typed or chosen
    "given value": 1.2,
    "value used before": -1.9,
    "next input": 0.2,
    "named like its field": 3.3,
    "literal": -0.1,
    "plain literal": -4.3,
    "literal words": -3.0,
    "value is a control": -4.0,
    "no value": -5.1,
    "option": 1.0,
    "value is spoken of": 1.5,
    "suits its field": 2.6,
    "unfit for its field": -4.0,
    "field is filled": -1.1,
    "first empty field": 1.2,
}

# The log-odds that a reading is what was meant, and not merely the best of a bad lot.
TRUST = {
    "base": 4.0,
    "names what is absent": -8.0,
    "mentions what is absent": -3.0,
    "several fit": -6.0,
    "plain literal": -0.5,
    "literal words": -0.7,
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
