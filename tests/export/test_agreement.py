"""On generated values and pages, a script does what a replay does, or stops."""

import random

import pytest

from dsl.forms import Form, Scene
from dsl.inverse import attempt
from dsl.page import Page
from learners.backends import load_backend
from sessions.session import Session
from tutor.export.source import support
from tutor.export.values import Expressions, Variables
from tutor.replay import Given, run

TEXTS = [
    *(
        "Ann Lee",
        "ann lee",
        "Ann Lee.",
        "O’Dell",
        "O'Dell",
        "de la Cruz, Wen",
        "Ｆｕｌｌ",
        "",
        " ",
        "Yes.",
        "yes",
        "no",
    ),
    *("12", "012", "0", "0.5", ".5", "0.50", "-3", "−3", "1,200", "1.200", "12,5", "1 200", "$7.25", "(7.25)", "7%"),
    *("0.1234567", "3 kg", "2 MB", "5 million", "2 h", "A4", "#12", "12-14", "+44 20 7946", "a, b and c", "a; b"),
    *("a, b, and c", "salt & pepper", "'x' and \"y\"", "none", "2024-03-05", "2024-03", "03/04/2024", "13/04/2024"),
    *("5 March 2024", "March 5th, 2024", "04.03.24", "14:05", "2:05 PM", "12 am", "2024-03-05 14:05"),
]
X, Y = Form("input", "x"), Form("input", "y")
FORMS = [
    *(Form(op, X) for op in "upper lower title unspaced digits initials items affirmed escaped".split()),
    *(Form(op, X, k) for op in ("nth_word", "prefix", "suffix", "amount") for k in (1, 2)),
    *(Form(op, X, Y) for op in "join plus minus times equals less".split()),
    *(Form("date", X, order, how) for order in ("", "dmy", "mdy") for how in ("%Y-%m-%d", "%-d %b", "%H:%M", "%A")),
    Form("part", X, "", ","),
    Form("quoted", 1),
    Form("number", 1),
    Form("unless", Form("either", Form("equals", X, Y), Form("less", X, Y))),
]


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_a_value_is_the_same_as_tutors_or_stops_the_script(form):
    code, names = Expressions(Variables(Session(""), frozenset()), []).of(form), {}
    exec("\n".join(support(f"Stopped, {code}")), names)
    compiled, differences, agreed = compile(code, "", "eval"), [], 0
    for x, y in ((x, y) for x in TEXTS for y in (TEXTS if Y in form.walk() else [""])):
        try:
            ours = eval(compiled, names | {"x": x, "y": y, "goal": x})
        except names["Stopped"]:
            continue
        theirs = attempt(Scene(Page.of([]), x, {"x": x, "y": y}), form)
        same = (tuple(ours) if isinstance(ours, list) else ours) == theirs
        agreed += same
        differences += [(x, y, ours, theirs)] * (not same)
    assert not differences[:8]
    assert agreed


# What a site may do once its button is pressed, and whether that is work well done.
ANSWERS = {
    "confirms": ("await send(); gone(); say(done)", True),
    "refuses": ("say(done.replace(' was ', ' could not be '))", False),
    "is silent": ("", False),
    "shows an error too": ("await send(); gone(); say(done); say('The link was lost', 'error')", False),
    "fails behind a confirmation": ("gone(); say(done); await send('?status=500')", False),
    "takes it back": ("await send(); say(done)", False),
    "confirms another": ("await send(); gone(); say(done.replace(who, 'Zed Orr'))", False),
    "asks": ("document.querySelector('dialog').showModal()", False),
}


def desk(draw, names, answer, hint):
    """A list of people, each with an amount to enter and a button, in markup and words that `draw` chooses."""
    verb, done = draw.choice([("Pay", "paid"), ("Refund", "refunded"), ("Bill", "billed")])
    field, button = f"<input aria-label=Amount placeholder={hint}>", f"<button onclick='press(this)'>{verb}</button>"
    shape, row = draw.choice(
        [
            ("<table><tr><th>Name<th>Sum<th>{}</table>", "<tr class=r><td class=n>{}<td>{}<td>{}"),
            ("<ul>{}</ul>", "<li class=r><span class=n>{}</span> {} {}"),
        ]
    )
    notices = draw.choice(["<output id=o></output>", "<div id=o role=status></div>", "<div id=o class=toast></div>"])
    listed = shape.format("".join(row.format(name, field, button) for name in names))
    return f"""{notices}{listed}<dialog>Are you sure? <button>Yes</button></dialog><script>
    const say = (text, style = '') => o.insertAdjacentHTML('beforeend', `<p class="${{style}}">${{text}}</p>`);
    async function press(button) {{
        const r = button.closest('.r'), who = r.querySelector('.n').innerText, done = `${{who}} was {done}.`;
        const body = [who, r.querySelector('input').value];
        const send = (query = '') => fetch('/sent' + query, {{method: 'POST', body}});
        const gone = () => r.remove();
        {answer} }}</script>"""


@pytest.mark.parametrize("seed", range(2))
async def test_a_script_ends_as_a_replay_does(export, site, tab, monkeypatch, seed):
    monkeypatch.setattr("tutor.replay.checks.GRACE", 0.05)
    draw, names = random.Random(seed), ["Ann Lee", "Bo Lind", "Cy Day", "Di Moss"]
    lesson = """/input who 'Bo Lind'
        /input sum 18.40
        Enter the sum in the person's row, and press the button in that row
        /type 'input >> nth=1' 18.40
        /click 'button >> nth=1'"""
    url = site.page(desk(random.Random(seed), names, ANSWERS["confirms"][0], "0.00"))
    script, backend = await export(url, lesson), load_backend(None)
    for kind in ["confirms", *list(ANSWERS)[1 + seed :: 2]]:
        (answer, good), hint = ANSWERS[kind], draw.choice(["0.00", "0,00"])
        site.page(desk(random.Random(seed), draw.sample(names, 4), answer, hint))
        values = {"who": draw.choice(names), "sum": draw.choice(["7.50", "42,50"])}
        outcome = await run(script.session.task, tab, Given(url, values=values), backend)
        replayed, site.posts[:] = list(site.posts), []
        script._names["PATIENCE"] = 20 if good else 1
        (script if good else script.stops)(who=values["who"], **{script.parameter("sum"): values["sum"]})
        assert (kind, outcome.status == "done", site.posts) == (kind, good, replayed)
        site.posts.clear()


async def test_a_script_finds_a_cell_by_two_tiers_and_reads_no_struck_price(export, site):
    def prices(cell):
        head = (
            "<thead><tr><th rowspan=2>Item<th colspan=2>Retail<th colspan=2>Trade<tr><th>Net<th>Gross<th>Net<th>Gross"
        )
        rows = f"<tr><td>Mug<td>£1.00<td>£2.00<td>£3.00<td>£4.00<tr><td>Rug<td>£5.00<td>{cell}<td>£7.00<td>£8.00"
        return site.page(f"<table>{head}<tbody>{rows}</table>")

    lesson = """/input item Mug
        /input list Trade
        /input kind Net
        Read the item's price of that kind under the list
        /read 'td:text-is("£3.00")' price"""
    script = await export(prices("£6.00"), lesson)
    asked = {
        script.parameter(name): value for name, value in {"item": "Rug", "list": "Retail", "kind": "Gross"}.items()
    }
    prices("<s>£9.00</s> £6.50")
    assert script(**asked) == {"price": "£6.50"}
    prices("Ask us")
    assert "not the kind of value" in script.stops(**asked)
