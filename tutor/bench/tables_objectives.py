"""MAPO against the other objectives, at one small budget, on tables that are held out of the training file."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from learners.mapo.learner import train
from learners.mapo.runs import Curriculum, Point, Settings
from learners.mapo.tables.episode import TableExample
from learners.mapo.training import table_curriculum

HELD_OUT = 7  # one table in this many


def variants(base: Settings) -> dict[str, Settings]:
    return {
        "MAPO": base,
        "MAPO, no clipping": replace(base, clip=0.0),
        "MML": replace(base, objective="mml"),
        "IML": replace(base, objective="iml"),
        "Augmented REINFORCE": replace(base, objective="augmented"),
        "REINFORCE": replace(base, objective="reinforce"),
    }


def sliced(examples: Sequence[TableExample]) -> Curriculum:
    held_out = set(list(dict.fromkeys(example.table for example in examples))[::HELD_OUT])
    return table_curriculum(
        [e for e in examples if e.table not in held_out], [e for e in examples if e.table in held_out]
    )


def compare(curriculum: Curriculum, base: Settings, folder: Path, say: Callable[[str], None]) -> dict[str, list[Point]]:
    """The runs share one search. The folder keeps it, and their checkpoints."""
    curves = {}
    for name, settings in variants(base).items():
        say(name)
        curves[name] = train(curriculum, settings, folder, say=say).curve
    return curves


def plot(curves: Mapping[str, Sequence[Point]], questions: int, path: Path) -> None:
    # Imported after the learner, which says so if the [train] extra is missing.
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for (name, curve), marker in zip(curves.items(), "osD^vx", strict=True):
        axes.plot([p.step for p in curve], [p.accuracy or 0 for p in curve], marker=marker, markersize=4, label=name)
    axes.set(xlabel="Gradient steps", ylabel=f"Accuracy on {questions:,} held-out questions")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)
