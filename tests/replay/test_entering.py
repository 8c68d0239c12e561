"""Typed values that are worked out from the page or from an input."""

import pytest


def form(shown):
    return f"""{shown}<p><label>Answer <input></label> <button onclick="did($('input').value)">Send</button>"""


SEND = "Send it\n/click button"


async def test_the_missing_term_of_a_sum(chore):
    await chore.teach(form("<p id=check>_ + 2 = 9</p>"), f"Solve the sum and type it\n/type input 7\n{SEND}")
    for shown, answer in (("8 - _ = 3", "5"), ("_ - 4 = -1", "3"), ("6 + _ = 10", "4")):
        assert await chore.replay(form(f"<p id=check>{shown}</p>")) == ("done", [answer])


async def test_a_value_that_the_teacher_worked_out_is_not_typed_again_as_it_is(chore):
    await chore.teach(form("<p>The capital of France</p>"), f"Read the clue and type it\n/type input Paris\n{SEND}")
    assert await chore.replay(form("<p>The capital of Peru</p>")) == ("unsure", [])


async def test_things_are_counted_by_their_name_in_the_markup(chore):
    def stars(count):
        return form('<i class=star style="display: inline-block; padding: 6px; background: gold"></i> ' * count)

    await chore.teach(stars(3), f"Count the stars and enter that\n/type input 3\n{SEND}")
    assert await chore.replay(stars(5)) == ("done", ["5"])


async def test_a_field_is_filled_in_by_whatever_its_label_asks(chore):
    def page(asked, town, pet):
        table = f"<table><tr><td>Town<td>{town}<tr><td>Pet<td>{pet}</table>"
        return form(table).replace("Answer <input>", f"{asked}: <input id=reply>")

    lesson = f"Type the value from the table that goes with the box's label\n/type input Rex\n{SEND}"
    await chore.teach(page("Pet", "York", "Rex"), lesson)
    assert await chore.replay(page("Town", "Bath", "Tom")) == ("done", ["Bath"])


async def test_a_name_with_a_note_in_brackets_goes_before_a_longer_name(chore):
    def page(*names):
        return "<ul>" + "".join(f"<li><button onclick='did(this.textContent)'>{n}</button>" for n in names) + "</ul>"

    await chore.teach(page("Bo Park (sales)", "Cy Roe (IT)"), "/input who 'Bo Park'\nPick them\n/click button")
    assert await chore.replay(page("Mary Ann Lee (IT)", "Ann Lee (HR)"), who="Ann Lee") == ("done", ["Ann Lee (HR)"])


async def test_a_code_is_found_by_the_words_before_it(chore):
    lesson = f"Note the message\n/read '#said' message\nEnter just the tracking number\n/type input ZK48\n{SEND}"
    await chore.teach(form("<p id=said>Label ready. Tracking number ZK48, due at noon.</p>"), lesson)
    assert await chore.replay(form("<p id=said>Two labels ready. Tracking number QD7.</p>")) == ("done", ["QD7"])
    assert await chore.replay(form("<p id=said>No label: the carrier answered E503, try later.</p>")) == ("unsure", [])


async def test_a_date_and_an_amount_from_the_page_in_other_spellings(chore):
    def bill(due, owed):
        rows = (
            f"<tr><th>Issued<td>May 1, 2027<tr><th>Due date<td>{due}<tr><th>Paid<td>£3.00<tr><th>Amount due<td>{owed}"
        )
        fields = "<label>Pay on <input id=d></label><label>Sum <input id=a></label>"
        return f"<table>{rows}</table>{fields}<button onclick='did(d.value, a.value)'>Send</button>"

    lesson = "Put the due date in Pay on\n/type '#d' 23/03/2027\nEnter the amount due\n/type '#a' 1240.50\n"
    await chore.teach(bill("March 23, 2027", "£1,240.50"), lesson + SEND)
    assert await chore.replay(bill("April 3, 2028", "£87.00")) == ("done", ["03/04/2028 87.00"])
    assert await chore.replay(bill("To be agreed", "£87.00")) == ("unsure", [])


@pytest.mark.parametrize(
    ("sentence", "given", "typed", "later", "wanted"),
    [
        ("Enter their initials", "Wen Li", "WL", "Ada King", "AK"),
        ("Enter the name, surname first", "Wen Li", "Li, Wen", "Ada King", "King, Ada"),
        ("Make up their email", "Wen Li", "wen.li@example.org", "Ada King", "ada.king@example.org"),
        ("Enter the domain", "wen@foo.org", "foo.org", "ada@bar.com", "bar.com"),
        ("Enter one more than the value", "3", "4", "7", "8"),
        ("Enter double the value", "3", "6", "7", "14"),
        ("Enter the value with 10% off", "200", "180", "70", "63"),
        ("Enter the date a week later", "2027-03-08", "15/03/2027", "2027-04-28", "05/05/2027"),
        ("Enter the phone, digits only", "(555) 014-2277", "5550142277", "(020) 794-6000", "0207946000"),
        ("Enter the value in Fahrenheit", "100", "212", "20", None),
    ],
)
async def test_a_value_that_is_made_from_an_input(chore, sentence, given, typed, later, wanted):
    await chore.teach(form(""), f"/input value '{given}'\n{sentence}\n/type input '{typed}'\n{SEND}")
    assert await chore.replay(value=later) == (("done", [wanted]) if wanted else ("unsure", []))


def orders(chore, *rows):
    return form(chore.table(["Order", "Customer", "Total"], rows))


async def test_a_note_that_quotes_the_record(chore):
    lesson = f"/input order 1002\nwrite a note\n/type input 'Order 1002 for Bo Park is late'\n{SEND}"
    await chore.teach(orders(chore, ["1001", "Ann Lee", "$1"], ["1002", "Bo Park", "$8"]), lesson)
    page = orders(chore, ["2004", "Di Fox", "$6"], ["2005", "Ed Wu", "$2"], ["2006", "Flo Ray", "$3"])
    assert await chore.replay(page, order="2004") == ("done", ["Order 2004 for Di Fox is late"])


async def test_the_largest_order_is_not_the_one_with_the_highest_number(chore):
    lesson = f"Enter the name of the customer with the largest order\n/type input 'Bo Park'\n{SEND}"
    await chore.teach(orders(chore, ["1001", "Ann Lee", "$1"], ["1002", "Bo Park", "$8"]), lesson)
    assert await chore.replay(orders(chore, ["2004", "Di Fox", "$6"], ["2005", "Ed Wu", "$2"])) == ("done", ["Di Fox"])


def parts(*rows, user="Ann Lee"):
    body = "".join(f"<tr><td>{name}<td>{need}<td><input aria-label=Order id={name}>" for name, need in rows)
    filled = "did(...$$('input').filter(one => one.value).map(one => one.id + '=' + one.value))"
    return f"""<p>Signed in as <b>{user}</b><table><tr><th>Part<th>Needed<th>Order{body}</table>
    <label>Note <input id=note></label> <button onclick="{filled}">Send</button>"""


@pytest.mark.parametrize(
    ("lesson", "given", "sent"),
    [
        ("/input part Bolt\nOrder what is needed of the part\n/type '#Bolt' 12", {"part": "Rod"}, "Rod=2"),
        ("For every part, copy Needed into Order\n/type '#Bolt' 12\n/type '#Nut' 3", {}, "Pin=6 Rod=2 Cap=4"),
        ("Put my name in the note\n/type '#note' 'Ann Lee'", {}, "note=Bo Park"),
    ],
)
async def test_a_value_from_the_page_that_the_words_only_point_to(chore, lesson, given, sent):
    await chore.teach(parts(("Bolt", 12), ("Nut", 3)), f"{lesson}\n{SEND}")
    assert await chore.replay(parts(("Pin", 6), ("Rod", 2), ("Cap", 4), user="Bo Park"), **given) == ("done", [sent])


@pytest.mark.parametrize(("typed", "wanted"), [("York", "St Ives"), ("YO1 7HH", "TR26 1AB")])
async def test_either_side_of_a_comma(chore, typed, wanted):
    await chore.teach(form(""), f"/input place 'York, YO1 7HH'\nEnter that part\n/type input '{typed}'\n{SEND}")
    assert await chore.replay(place="St Ives, TR26 1AB") == ("done", [wanted])
