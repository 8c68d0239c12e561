"""The tour: teach one chore, replay it for other inputs, and show a refusal. What it reports comes from the site."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import astuple
from importlib.resources import files

from dsl.errors import TutorError
from sessions.session import Session
from tutor.browser import Tab, launch
from tutor.demo.shop import Shop
from tutor.printing import tell
from tutor.replay import Given, Outcome, run
from tutor.teaching import Teaching
from tutor.teaching.script import follow, parse_lesson

OTHERS = (
    {"customer": "Ida Okafor", "carrier": "Bike courier", "tracking": "BC-118"},
    {"customer": "Tomás Reyes", "carrier": "Heron Freight", "tracking": "HF-90332"},
    {"customer": "Mara Quinnell", "carrier": "Swift Post", "tracking": "SP-20555"},
)
AMBIGUOUS = {"customer": "Jo Bright", "carrier": "Swift Post", "tracking": "SP-20556"}


async def tour(shop: Shop, url: str, *, headless: bool) -> None:
    tell(f"A practice site, the order desk of a plant nursery, is running at {url}")
    async with launch(headless=headless) as browser:
        tab = await browser.tab()
        async with Teaching(Session(url), tab, interactive=False) as teaching:
            await _teach(teaching)
            tell("\n2. Replay it for other inputs. The rows have moved, and one name is nearly another.\n")
            for values in OTHERS:
                await _replay(shop, teaching, tab, values)
            tell("\n3. Ask for something unclear. Two orders are for a Jo Bright.\n")
            await _replay(shop, teaching, tab, AMBIGUOUS, clear=False)


async def _teach(teaching: Teaching) -> None:
    lesson = (files("tutor.demo") / "ship.lesson").read_text("utf-8")
    tell("\n1. Teach it once: ship one order, and say why at each step.\n")
    for warning in await follow(teaching, parse_lesson(lesson)):
        tell(f"   Warning: {warning}")
    tell(f"   Inputs: {_listed(teaching.session.inputs)}")
    for cell in teaching.cells:
        tell(f"\n   “{cell.sentence}”")
        for action in cell.actions:
            tell(f"      shown    {action.action}\n      learned  {action.reading}  ({action.p:.0%})")
    tell("\n   Each is the likeliest of several readings. All are kept, and at replay they vote on the action.")


async def _replay(shop: Shop, teaching: Teaching, tab: Tab, values: Mapping[str, str], *, clear: bool = True) -> None:
    before = {astuple(order) for order in shop.orders.values()}
    outcome = await run(teaching.session.task, tab, Given(teaching.session.url, values=values), teaching.backend)
    changed = [order for order in shop.orders.values() if astuple(order) not in before]
    tell(f"   {_listed(values)}\n      {_ending(outcome)}")
    for order in changed:
        tell(
            f"      the site: order {order.number}, for {order.customer}, is {order.status.lower()} ({order.tracking})"
        )
    if not changed:
        tell("      the site: nothing was changed")
    effects = [{"customer": order.customer, "carrier": order.carrier, "tracking": order.tracking} for order in changed]
    if (outcome.status, effects) != (("done", [values]) if clear else ("unsure", [])):
        raise TutorError("That is not what should have happened, so the demo ends here.")


def _ending(outcome: Outcome) -> str:
    if outcome.status == "done":
        return f"done in {outcome.seconds:.2f} s, and read {_listed(outcome.outputs)}"
    return f"{outcome.status}: {outcome.reason}"


def _listed(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())
