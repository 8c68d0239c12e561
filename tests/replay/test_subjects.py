"""A commit is made only on a page that is about the run's record, and only counts if the site took it."""


def bookings(chore, about="this.closest('tr').cells[0].textContent"):
    rows = "".join(
        f"""<tr><td>{name}<td><button onclick="which.textContent = {about}; ask.showModal()">Cancel</button>"""
        for name in ("BK-1", "BK-2", "BK-3")
    )
    return f"""<table><tr><th>Booking<th>{rows}</table><dialog id=ask><p>Cancel <b id=which></b>?</p>
    <button id=yes onclick="did(which.textContent); ask.close()">Yes</button></dialog>"""


async def test_a_dialog_that_is_about_another_record(chore):
    lesson = "/input booking BK-1\nCancel the booking\n/click 'tr:nth-child(2) button'\nConfirm\n/click '#yes'"
    await chore.teach(bookings(chore), lesson)
    assert await chore.replay(booking="BK-3") == ("done", ["BK-3"])
    assert await chore.replay(bookings(chore, "'BK-2'"), booking="BK-3") == ("unsure", [])
    assert "BK-3" in chore.outcome.reason


def patient(born):
    return f"""<h1>Ann Lee</h1><dl><dt>Born<dd>{born}</dl><button onclick="did('in')">Check in</button>"""


async def test_a_record_whose_details_are_not_the_given_ones(chore):
    await chore.teach(patient("1984-06-02"), "/input born 1984-06-02\nSee that it is her, and check in\n/click button")
    assert await chore.replay(patient("1951-02-17"), born="1951-02-17") == ("done", ["in"])
    assert await chore.replay(patient("1951-02-17"), born="1990-04-03") == ("unsure", [])


async def test_a_summary_that_cuts_the_name_short(chore):
    def page(title):
        return f"""<dl><dt>Title<dd>{title}</dl><hr><p>Kept for a year</p>
        <button onclick="did('archived')">Archive</button>"""

    await chore.teach(page("Roof quotes"), "/input note 'Roof quotes'\nArchive it\n/click button")
    assert await chore.replay(page("Minutes of the ann…"), note="Minutes of the annual meeting") == (
        "done",
        ["archived"],
    )


async def test_a_notice_in_place_of_the_request_that_the_lesson_sent(chore):
    def page(deed):
        return f"""<button onclick="{deed}">Move</button><p id=said role=status></p>"""

    await chore.teach(page("did('moved'); this.style.color = 'blue'"), "Move it\n/click button")
    assert await chore.replay(page("said.textContent = 'That column is at its limit.'")) == ("unsure", [])
    assert "at its limit" in chore.outcome.reason


async def test_a_cell_that_has_text_where_the_lesson_had_a_link(chore):
    def row(name, *cells):
        link = """<a href="#{0}" onclick="did('{0}')">CSV</a>""".format
        return f"<tr><th>{name}" + "".join(f"<td>{link(cell) if cell else 'not ready'}" for cell in cells)

    page = f"<table><tr><th>Branch<th>Q1<th>Q2{row('Leeds', 'l1', 'l2')}{row('Hull', 'h1', '')}</table>"
    lesson = "/input branch Leeds\n/input quarter Q1\nGet it from the branch's row, in the quarter's column\n/click a"
    await chore.teach(page, lesson)
    assert await chore.replay(branch="Leeds", quarter="Q2") == ("done", ["l2"])
    assert await chore.replay(branch="Hull", quarter="Q2") == ("unsure", [])
