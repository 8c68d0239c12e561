"""Cards are compared as a table's rows are, and what the teacher checks on one, a run checks too."""

import pytest

TAUGHT = [("Attic", 2, 80, ""), ("Barn", 6, 150, "Pets welcome"), ("Cabin", 4, 95, "Sold out"), ("Dome", 4, 120, "")]
LATER = [("Elm", 8, 300, ""), ("Fir", 2, 60, "Sold out"), ("Hut", 3, 70, "Pets welcome"), ("Ivy", 6, 105, "")]


def cards(rooms):
    return "<h1>Rooms</h1>" + "".join(
        f"""<div class=card><h3>{name}</h3><p>Sleeps {beds}</p><span class=price>£{price} a night</span>
        {f"<span class=badge>{note}</span>" if note else ""} <button onclick="did('{name}')">Book</button></div>"""
        for name, beds, price, note in rooms
    )


@pytest.mark.parametrize(
    ("lesson", "given", "booked"),
    [
        ("/input guests 5\nBook the cheapest room that sleeps at least that many guests", {"guests": "4"}, "Ivy"),
        ("Book the room where pets are welcome", {}, "Hut"),
        ("/goal Book Barn for me please\nbook it", {"request": "Could you reserve the Hut?"}, "Hut"),
        ("/goal Book Barn\nbook it", {"request": "Book anything but Hut"}, None),
        ("/input room Barn\nMake sure pets are welcome and book it", {"room": "Hut"}, "Hut"),
        ("/input room Barn\nMake sure pets are welcome and book it", {"room": "Ivy"}, None),
        ("/input room Barn\nCheck it's not sold out, then book the room", {"room": "Fir"}, None),
    ],
)
async def test_which_card(chore, lesson, given, booked):
    await chore.teach(cards(TAUGHT), f"{lesson}\n/click '.card:nth-of-type(2) button'")
    assert await chore.replay(cards(LATER), **given) == (("done", [booked]) if booked else ("unsure", []))
