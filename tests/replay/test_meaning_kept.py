"""A field means what was typed, an input is used whole, and what is read is the kind of thing that was taught."""

import pytest

pytestmark = pytest.mark.usefixtures("impatient")

CLAIM = "/input amount 18.40\nEnter the amount and send\n/type input 18.40\n/click button"


def claim(field="", hint=""):
    return f"""<label>Amount <input id=a {field}></label><small>{hint}</small>
        <button onclick="did(a.value); document.body.innerHTML = 'Your claim is sent.'">Send</button>"""


async def test_an_amount_is_written_as_the_page_shows_it_or_not_at_all(chore):
    await chore.teach(claim(), CLAIM)
    assert await chore.replay(claim(hint="Such as 1,234.50"), amount="1.042,50") == ("done", ["1042.50"])
    assert await chore.replay(claim("placeholder=0,00"), amount="63.90") == ("done", ["63,90"])
    assert await chore.replay(claim("type=number"), amount="42,50") == ("done", ["42.50"])
    assert await chore.replay(amount="42,50") == ("unsure", [])
    assert await chore.replay(claim("placeholder=0,00"), amount="1.250") == ("unsure", [])


async def test_a_value_that_changes_as_its_field_is_left_is_not_sent(chore):
    await chore.teach(claim(), CLAIM)
    assert await chore.replay(claim("onblur=\"value = '€' + (+value).toFixed(2)\""), amount="7.5") == (
        "done",
        ["€7.50"],
    )
    assert await chore.replay(claim('onblur="value = Math.min(value, 500)"'), amount="900.00") == ("unsure", [])
    assert not chore.outcome.acted


async def test_a_button_that_moves_as_the_field_is_left_is_still_pressed(chore):
    await chore.teach(claim(), CLAIM)
    moving = "<p id=p></p>" + claim("onblur=\"p.style.height = '80px'\"")
    assert await chore.replay(moving, amount="7.50") == ("done", ["7.50"])


async def test_a_value_that_saving_changed_is_not_done(chore):
    def page(then):
        return f'<label>Amount <input id=a></label><button onclick="did(a.value).then(() => {then})">Send</button>'

    await chore.teach(page("0"), CLAIM)
    assert await chore.replay(page("a.value = parseInt(a.value)"), amount="7.50") == ("unsure", ["7.50"])


async def test_a_date_is_written_in_the_order_that_its_field_shows(chore):
    lesson = "/input day 03/04/2031\nEnter the day and send\n/type input 03/04/2031\n/click button"
    await chore.teach(claim("placeholder=dd/mm/yyyy"), lesson)
    assert await chore.replay(claim("placeholder=MM/DD/YYYY"), day="05/06/2031") == ("done", ["06/05/2031"])
    assert await chore.replay(day="2031-12-24") == ("done", ["24/12/2031"])
    assert await chore.replay(day="12/24/2031") == ("unsure", [])


async def test_an_input_that_no_step_uses_may_not_differ_from_the_lessons(chore):
    await chore.teach(claim(), "/input currency EUR\n" + CLAIM)
    assert await chore.replay(amount="7.50", currency="EUR") == ("done", ["7.50"])
    assert await chore.replay(amount="7.50", currency="USD") == ("unsure", [])
    assert "No step uses the input “currency”" in chore.outcome.reason


async def test_an_input_that_is_entered_in_pieces_is_entered_whole(chore):
    page = """<label>First name <input id=a></label><label>Last name <input id=b></label>
        <button onclick="did(a.value, b.value)">Save</button>"""
    lesson = """/input name 'Ann Lee'
        Enter the first and the last name, and save
        /type '#a' Ann
        /type '#b' Lee
        /click button"""
    await chore.teach(page, lesson)
    assert await chore.replay(name="Wen Li") == ("done", ["Wen Li"])
    assert await chore.replay(name="Mary Jo Baker") == ("unsure", [])


@pytest.mark.parametrize(
    ("shown", "price"),
    [
        ("<s class=price>£128.00</s> <span class=price>£96.00</span>", "£96.00"),
        ("<span class=price><del>£128.00</del> £96.00</span>", "£96.00"),
        ("<span class=price>EUR 1.250,00</span>", "EUR 1.250,00"),
        ("<span class=price style='text-decoration: line-through'>£128.00</span>", None),
        ("<span class=price>Call us for a price</span>", None),
        ("<span class=price>£10.00 to £20.00</span>", None),
    ],
)
async def test_a_price_is_one_amount_that_is_in_force(chore, shown, price):
    await chore.teach("<h1>Lamp</h1><p><span class=price>£24.00</span></p>", "Note the price\n/read .price price")
    status, _ = await chore.replay(f"<h1>Chair</h1><p>{shown}</p>")
    assert (status, chore.outcome.outputs.get("price")) == ("done" if price else "unsure", price)


async def test_a_text_that_is_cut_short_is_read_from_its_title_or_not_at_all(chore):
    await chore.teach("<p class=remark>Leave at the door</p>", "Note the remark\n/read .remark remark")
    assert await chore.replay("<p class=remark title='Ring twice, then wait'>Ring twice, th…</p>") == ("done", [])
    assert chore.outcome.outputs == {"remark": "Ring twice, then wait"}
    assert await chore.replay("<p class=remark>Ring twice, th...</p>") == ("unsure", [])


async def test_each_row_is_read_once_though_some_are_cut_short(chore):
    def page(second):
        return f"<table><tr><th>Title<th>Year<tr><td>Emma<td>1815<tr>{second}<td>1811<tr><td>Kim<td>1901</table>"

    reads = "".join(f"\n/read 'td:first-child >> nth={k}' titles" for k in range(3))
    await chore.teach(page("<td>Dracula"), "Read every title" + reads)
    assert await chore.replay(page("<td title='Sense and Sensibility'>Sense and…")) == ("done", [])
    assert chore.outcome.outputs == {"titles": ["Emma", "Sense and Sensibility", "Kim"]}
