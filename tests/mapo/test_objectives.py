"""On a space of eight programs, every outcome of every draw can be listed, so means and variances are exact."""

from itertools import product

import numpy as np
import pytest

from learners.mapo.objectives import ENUMERATED, weigh

REWARDED = np.array([1, 1, 1, 1, 1, 1, 0, 0], bool)
BUFFER = [0, 1, 2, 3, 4]  # one rewarded program has yet to be found


class Forced:
    """Stands for the generator: it makes a given choice, and keeps that choice's probability."""

    def __init__(self, position):
        self.position, self.p = position, None

    def choice(self, options, p):
        self.p = p[self.position]
        return options[self.position]


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum()


def moments(objective, clip, logits):
    """The mean of the gradient with respect to the logits, and its total variance."""
    p = softmax(logits)
    score = np.eye(len(p)) - p
    inside = sorted(BUFFER, key=lambda k: -p[k])
    rest = len(inside) - ENUMERATED
    chances, gradients = [], []
    for draw, position in product(range(len(p)), range(rest)):
        random = Forced(position)
        weights, outside = weigh(objective, clip, np.log(p[inside]), REWARDED[draw], draw in BUFFER, random)
        gradients.append(outside * score[draw] + sum(weight * score[inside[i]] for i, weight in weights.items()))
        chances.append(p[draw] * (1 / rest if random.p is None else random.p))
    mean = np.average(gradients, axis=0, weights=chances)
    return mean, np.average(((gradients - mean) ** 2).sum(axis=1), weights=chances)


def true_gradient(logits):
    """Of the expected reward, by finite differences."""
    nudges = 1e-6 * np.eye(len(logits))
    return np.array([(softmax(logits + d) - softmax(logits - d)) @ REWARDED / 2e-6 for d in nudges])


@pytest.mark.parametrize("seed", range(10))
def test_unclipped_mapo_is_unbiased_and_steadier_than_reinforce(seed):
    logits = np.random.default_rng(seed).normal(size=len(REWARDED))
    mapo, reinforce = moments("mapo", 0.0, logits), moments("reinforce", 0.0, logits)
    assert mapo[0] == pytest.approx(true_gradient(logits), abs=1e-8)
    assert reinforce[0] == pytest.approx(true_gradient(logits), abs=1e-8)
    assert mapo[1] < reinforce[1]


def test_clipping_strengthens_an_unlikely_buffer_and_leaves_a_likely_one():
    cold, warm = np.array([-6.0] * 6 + [0, 0]), np.zeros(8)
    assert moments("mapo", 0.1, cold)[0][BUFFER].sum() > 10 * true_gradient(cold)[BUFFER].sum()
    assert moments("mapo", 0.1, warm)[0] == pytest.approx(true_gradient(warm), abs=1e-8)


def test_mml_follows_the_policy_within_the_buffer_and_iml_does_not():
    logits = np.arange(8.0) / 3
    p, within = softmax(logits), np.isin(range(8), BUFFER)
    assert moments("mml", 0.1, logits)[0] == pytest.approx(p * within / p[BUFFER].sum() - p)
    assert moments("iml", 0.1, logits)[0] == pytest.approx(within / len(BUFFER) - p)


def test_augmented_reinforce_mixes_in_the_best_known_program():
    logits = np.arange(8.0) / 3
    imitation = np.eye(8)[max(BUFFER)] - softmax(logits)
    assert moments("augmented", 0.1, logits)[0] == pytest.approx(0.1 * imitation + 0.9 * true_gradient(logits))
