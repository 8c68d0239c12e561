"""A figure is read once it is at rest."""

import pytest

PAGE = "<h1>Shop</h1><p>Orders <span id=s><b>{}</b></span></p><p>Other <i id=o></i></p><script>{}</script>"
LESSON = "Note the orders\n/read b orders"
NOW = "Math.round(640 * Math.min(1, performance.now() / 2200))"


@pytest.mark.parametrize(
    "count",
    [
        f"(function step() {{ if (($('b').innerText = {NOW}) < 640) requestAnimationFrame(step) }})()",
        f"setInterval(() => s.innerHTML = `<b>${{{NOW}}}</b>`, 100)",
        "$('b').innerText = 640; setInterval(() => o.innerText = performance.now(), 20)",
    ],
)
async def test_a_figure_is_read_once_it_has_stopped_counting(chore, count):
    await chore.teach(PAGE.format(12, ""), LESSON)
    assert await chore.replay(PAGE.format(0, count)) == ("done", [])
    assert chore.outcome.outputs == {"orders": "640"}


async def test_a_figure_that_never_rests_stops_the_run(chore, monkeypatch):
    monkeypatch.setattr("tutor.replay.resting.PATIENCE", 0.3)
    await chore.teach(PAGE.format(12, ""), LESSON)
    assert await chore.replay(PAGE.format(0, "setInterval(() => $('b').innerText++, 20)")) == ("unsure", [])
