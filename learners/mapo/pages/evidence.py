"""The record behind a score: at each expression the valid next tokens and the variables, and then the buffer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dsl.actions import Action
from dsl.forms import Form, Scene, Type
from dsl.inverse import attempt
from dsl.text import shorten
from learners.lesson import Shown
from learners.mapo.objectives import CLIP
from learners.mapo.pages.reading import lines, said_words
from learners.mapo.pages.space import space
from learners.neural.layers import Array
from learners.protocol import Backend, Frame, Grid

_SHOWN = 12  # rows of a grid


def expressions(form: Form) -> list[str]:
    """A form as the programmer writes it: one expression a line, whose arguments are the variables of earlier lines."""
    written: list[str] = []
    stack: list[str] = []
    for number, line in enumerate(lines(form), 1):
        given = iter(stack[line.binds :])
        shown = [next(given) if isinstance(arg, Form) else repr(Form("", arg))[1:-1] for arg in line.form.args]
        written.append(f"v{number} = {line.form.op}({', '.join(shown)})")
        stack[line.binds :] = [f"v{number}"]
    return written


def factors(form: Form, paid: Array) -> dict[str, float]:
    """What each expression earned. `paid` is [lines, words]."""
    earned = np.bincount(paid.argmax(axis=0), paid.max(axis=0), len(paid)).tolist()
    return {line: nats for line, nats in zip(expressions(form), earned, strict=True) if nats}


def frames(words: str, form: Form, scene: Scene, paid: Array, backend: Backend) -> list[Frame]:
    intent = attempt(scene, form)
    action = intent.action if intent else None
    priors = space(words, scene, Shown(scene, action) if action else None).priors
    priors.setdefault(form, min(priors.values(), default=0.0))
    scores = backend.score(words, list(priors), scene) + np.array(list(priors.values()))
    logp = dict(zip(priors, (scores - np.logaddexp.reduce(scores)).tolist(), strict=True))
    programs = [(expressions(f), logp[f]) for f in priors]
    own, said, found = expressions(form), said_words(words), []
    values = [_value(line.form, scene) for line in lines(form)]
    for t, line in enumerate(own):
        following = [(program[t], nats) for program, nats in programs if program[:t] == own[:t] and len(program) > t]
        grids = [_next_tokens(following, line), Grid("Nats from each word", own[: t + 1], said, paid[: t + 1])]
        found.append(Frame(line, grids, {f"v{n}": value for n, value in enumerate(values[: t + 1], 1)}))
    return [*found, _buffer({f: nats for f, nats in logp.items() if f == form or _gives(f, action, scene)})]


def _gives(form: Form, action: Action | None, scene: Scene) -> bool:
    intent = attempt(scene, form)
    return action is not None and intent is not None and intent.action == action


def _next_tokens(following: Sequence[tuple[str, float]], taken: str) -> Grid:
    total, shares = np.logaddexp.reduce([nats for _, nats in following]), defaultdict[str, float](float)
    for token, nats in following:
        shares[token] += float(np.exp(nats - total))
    rows = list(dict.fromkeys([*sorted(shares, key=lambda token: -shares[token])[:_SHOWN], taken]))
    return Grid(f"Valid next tokens ({len(shares)})", rows, ["probability"], np.array([[shares[t]] for t in rows]))


def _buffer(logp: dict[Form, float]) -> Frame:
    """The programs that give this action, and what each would weigh in a gradient step."""
    total = float(np.logaddexp.reduce(list(logp.values())))
    best, mass = sorted(logp, key=lambda form: -logp[form])[:_SHOWN], float(np.exp(total))
    values = np.exp([[logp[form], logp[form] - total] for form in best]) * [1, max(mass, CLIP)]
    grid = Grid(f"Buffer ({len(logp)} programs)", [str(form) for form in best], ["probability", "weight"], values)
    return Frame("Memory buffer", [grid], {"inside the buffer": f"{mass:.1%}", "clipped at": f"{CLIP:.0%}"})


def _value(form: Form, scene: Scene) -> str:
    value, kind = attempt(scene, form), form.operator.gives
    if value is None:
        return "no value"
    if kind is Type.ELEMENTS:
        return f"elements: {int(value.sum())}"
    if kind is Type.ROWS:
        return f"rows: {len(value.indices)}"
    return f"“{shorten(value)}”" if kind is Type.TEXT else kind.value
