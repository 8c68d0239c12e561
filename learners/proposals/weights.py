"""The prior of a reading that has no demonstration behind it, in nats for each count of a trait. Higher is likelier.

A backend says how well a form fits the words. These say what the words cannot: that short forms are likelier, that a
coincidence with a run's values is unlikely, and which actions make sense on the page.
"""

from __future__ import annotations

from collections.abc import Mapping

Traits = Mapping[str, float]

PRIOR = {
    # How the target is described
    "length": -0.4,
    "proposed": -1.0,
    "whole caption": 1.5,
    "caption words unsaid": -2.0,
    "reworded": -0.5,
    "slight words only": -2.0,
    "rival word": -3.0,
    "part of a text": -1.0,
    "markup": 0.0,
    "kind": 0.5,
    "kind unsaid": -2.0,
    "target unsaid": -3.0,
    "look": 2.0,
    "side": 0.0,
    "submits": 3.0,
    "only one": 1.0,
    "negated": -4.0,
    "excludes": 2.0,
    "compares": 3.0,
    "measure unsaid": -1.5,
    "value on page": 3.0,
    "request word on page": 0.5,
    "routine word on page": -2.0,
    "same record": 1.0,
    "same element": -1.0,
    "placed as said": 2.0,
    "placed loosely": -1.5,
    "in a record": 0.0,
    "in a section": 0.0,
    "after a caption": 0.0,
    "needless part": -0.5,
    "anchor as target": -1.5,
    "in a later clause": -2.5,
    "in an earlier clause": -1.0,
    "verb as caption": 0.0,
    # Which of several
    "several fit": -2.5,
    "any unsaid": -3.5,
    "any": 0.0,
    "every": 1.0,
    "position": 1.5,
    # The action
    "verb fits": 2.0,
    "other verb": -1.5,
    "rare action": -3.0,
    "key": 3.0,
    "dialog": 6.0,
    "no control": -2.5,
    "click in a field": -2.5,
    "already so": -2.5,
    "disabled": -2.0,
    "in a dialog": 1.0,
    "reads a control": -2.0,
    "reads its own name": -4.0,
    "follows the last step": 0.5,
    # What is typed or chosen
    "given value": 2.0,
    "value used before": -2.0,
    "next input": 0.5,
    "named like its field": 2.5,
    "literal": 0.0,
    "plain literal": -4.0,
    "no value": -5.0,
    "option": 1.0,
    "suits its field": 1.0,
    "unfit for its field": -4.0,
    "field is filled": -0.5,
    "first empty field": 1.0,
}

# The log-odds that a reading is what was meant, and not merely the best of a bad lot.
TRUST = {
    "base": 4.0,
    "names what is absent": -8.0,
    "mentions what is absent": -3.0,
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
