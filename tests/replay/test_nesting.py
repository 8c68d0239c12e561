"""Branches inside loops."""

import pytest

INVOICES = [["A1", "Overdue"], ["A2", "Paid"], ["A3", "Overdue"], ["A4", "Paid"]]
LATER = [["B1", "Paid"], ["B2", "Paid"], ["B3", "Overdue"], ["B4", "Open"], ["B5", "Overdue"]]
BOTH = ["Archive B1", "Archive B2", "Remind B3", "Archive B4", "Remind B5"]


def press(*pairs):
    return "\n".join(f"/click 'tr:nth-child({row + 1}) >> text={name}'" for row, name in pairs)


@pytest.mark.parametrize(
    "lesson",
    [
        "For each invoice, if it is overdue click Remind, otherwise click Archive\n"
        + press((1, "Remind"), (2, "Archive"), (3, "Remind"), (4, "Archive")),
        "Go through all the invoices. Remind the overdue ones and archive the rest\n"
        + press((1, "Remind"), (3, "Remind"), (2, "Archive"), (4, "Archive")),
        "Click Remind on every overdue invoice, otherwise click Archive\n" + press((1, "Remind"), (3, "Remind")),
        "for each row click Archive, but if it is overdue click Remind instead\n"
        + press((1, "Remind"), (2, "Archive")),
    ],
)
async def test_one_action_or_another_for_each_record(chore, lesson):
    def page(rows):
        change = "<script>addEventListener('click', e => e.target.closest('tr').cells[1].textContent = 'Done')</script>"
        return chore.table(["Invoice", "Status"], rows, "Remind", "Archive") + change

    await chore.teach(page(INVOICES), lesson)
    status, posts = await chore.replay(page(LATER))
    assert (status, sorted(posts)) == ("done", sorted(BOTH))


async def test_cases_by_an_amount(chore):
    def page(*amounts):
        return chore.table(["Claim", "Amount"], [[f"C{n}", f"${n}"] for n in amounts], "Approve", "Reject")

    lesson = "For every claim, approve it if the amount is under 100, otherwise reject it\n"
    await chore.teach(page(250, 40, 99), lesson + press((1, "Reject"), (2, "Approve"), (3, "Approve")))
    assert await chore.replay(page(10, 100, 700, 85)) == (
        "done",
        ["Approve C10", "Reject C100", "Reject C700", "Approve C85"],
    )


def inbox(**tickets):
    rows = "".join(
        f"<tr><td>{name}<td><button onclick=\"show('{name}', '{level}')\">Open</button>"
        for name, level in tickets.items()
    )
    return f"""<table id=tickets><tr><th>Ticket<th>{rows}</table>
    <div id=one hidden><h2 id=subject></h2><p>Priority: <b id=level></b></p>
    <button onclick="did('escalated', subject.textContent)">Escalate</button>
    <button onclick="did('closed', subject.textContent)">Resolve</button>
    <button onclick="one.hidden = true; tickets.hidden = false">Back</button></div><script>
    const show = (name, how) => {{
        subject.textContent = name; level.textContent = how; one.hidden = false; tickets.hidden = true }}
    </script>"""


ESCALATE = "/click 'text=Escalate'"
BACK = "/click 'text=Back'"
FIRST = (
    f"Open every ticket\n{press((1, 'Open'))}\nIf the priority is urgent, click Escalate\n{ESCALATE}\nGo back\n{BACK}"
)


@pytest.mark.parametrize(
    "lesson",
    [
        FIRST,
        f"{FIRST}\nDo the same for the rest\n{press((2, 'Open'))}\n{BACK}\n{press((3, 'Open'))}\n{ESCALATE}\n{BACK}",
    ],
)
async def test_a_step_of_a_pass_that_has_a_condition(chore, lesson):
    await chore.teach(inbox(Mail="Urgent", Phone="Low", Wifi="Urgent"), lesson)
    page = inbox(Door="Low", Lift="Urgent", Roof="Normal", Tap="Urgent")
    assert await chore.replay(page) == ("done", ["escalated Lift", "escalated Tap"])


async def test_a_described_branch_in_a_pass(chore):
    lesson = FIRST.replace("Go back", "Otherwise click Resolve\nGo back")
    await chore.teach(inbox(Mail="Urgent", Phone="Low"), lesson)
    assert await chore.replay(inbox(Door="Low", Lift="Urgent")) == ("done", ["closed Door", "escalated Lift"])


async def test_a_condition_in_a_pass_that_cannot_be_expressed_stops_the_run_at_once(chore):
    await chore.teach(inbox(Mail="Urgent", Phone="Low"), FIRST.replace("the priority is urgent", "it sounds serious"))
    assert await chore.replay() == ("unsure", [])


async def test_a_condition_on_each_item_of_a_list(chore):
    def page(**stock):
        return f"""<label>Part <input id=part></label> <button id=find>Check</button><p id=answer></p>
        <button id=order onclick="did($('input').value)">Order</button><script>
        const stock = {stock};
        $('#find').onclick = () => answer.textContent = part.value + ': ' + stock[part.value]</script>"""

    lesson = """/input parts 'bolt, nut'
        For each of the parts, type it and check it
        /type input bolt
        /click '#find'
        If it says sold out, click Order
        /click '#order'
        Same for the others
        /type input nut
        /click '#find'"""
    await chore.teach(page(bolt="sold out", nut="in stock"), lesson)
    stock = page(pin="in stock", cog="sold out", rod="sold out")
    assert await chore.replay(stock, parts="pin, cog, rod") == ("done", ["cog", "rod"])


async def test_a_condition_after_a_loop_is_not_in_its_last_pass(chore):
    boxes = "".join(f"<p><label><input type=checkbox id={x}>{x}</label>" for x in ("Ash", "Elm", "Oak"))
    page = boxes + """<button onclick="did(...$$(':checked').map(box => box.id))">Save</button>"""
    lesson = """/goal Select Ash, Oak and save
        Tick each tree that the request lists
        /click '#Ash'
        /click '#Oak'
        If the request says save, click Save
        /click button"""
    await chore.teach(page, lesson)
    assert await chore.replay(request="Select Elm, Oak and save") == ("done", ["Elm Oak"])
