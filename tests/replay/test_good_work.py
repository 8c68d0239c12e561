"""What is only late, or only looks amiss, is not refused."""

import pytest

SEND = "/input code A1\nEnter the code and send\n/type input A1\n/click button"
FORM = "<label>Code <input id=c></label><button id=b {}>Send</button><script>{}</script>"
WIRE = "b.onclick = () => did(c.value)"


@pytest.mark.parametrize(
    "late",
    [
        FORM.format("disabled", f"{WIRE}; setTimeout(() => b.disabled = false, 2600)"),
        FORM.format("hidden", f"{WIRE}; setTimeout(() => b.style = b.hidden = false, 2600)"),
        FORM.format("", f"setTimeout(() => {{ c.value = ''; {WIRE} }}, 700)"),
    ],
)
async def test_a_page_that_wakes_late_is_waited_for(chore, impatient, late):
    await chore.teach(FORM.format("", WIRE), SEND)
    assert await chore.replay(late, code="B") == ("done", ["B"])


async def test_a_taught_dialog_that_comes_late_is_answered(chore, impatient):
    def page(delay):
        return FORM.format("", f"b.onclick = () => setTimeout(() => confirm('Send it?') && did(c.value), {delay})")

    await chore.teach(page(0), SEND + "\n/accept")
    assert await chore.replay(page(2600), code="B") == ("done", ["B"])


async def test_a_pop_up_that_takes_the_keys_is_closed(chore):
    await chore.teach(FORM.format("", WIRE), SEND)
    pop = "c.addEventListener('focus', () => $('dialog').showModal(), {once: true})"
    dialog = "<dialog>News! <form method=dialog><button>Not now</button></form></dialog>"
    assert await chore.replay(dialog + FORM.format("", f"{WIRE}; {pop}"), code="B") == ("done", ["B"])


@pytest.mark.parametrize(
    "turn",
    [
        "event.preventDefault(); this.ariaLabel = 'Unselect row'; this.closest('tr').className = 'on'",
        """event.preventDefault(); const channel = new BroadcastChannel('s');
        channel.onmessage = () => setTimeout(() => { this.checked = true; this.closest('tr').className = 'on' }, 200);
        new BroadcastChannel('s').postMessage(1)""",
    ],
)
async def test_a_row_box_whose_state_is_kept_elsewhere_is_ticked(chore, turn):
    box = f'<input type=checkbox aria-label="Select row" onclick="{turn}">'
    rows = "".join(f"<tr><td>{box}<td>{name}" for name in ("Ash", "Box", "Elm"))
    page = f"<table>{rows}</table><button onclick=\"did($('.on').innerText.trim())\">Submit</button>"
    await chore.teach(page, "/input name Box\nTick the name's row\n/click 'input >> nth=1'\nSubmit\n/click button")
    assert await chore.replay(name="Elm") == ("done", ["Elm"])


async def test_a_box_that_is_drawn_again_unticked_did_not_stay(chore):
    def page(then):
        return f"<ul><li><label><input type=checkbox> Ash</label><li>Elm</ul><script>onchange = () => {then}</script>"

    await chore.teach(page("0"), "Tick Ash\n/click input")
    assert await chore.replay(page("$('ul').innerHTML += ''")) == ("failed", [])


async def test_a_loose_rival_does_not_block_the_taught_control(chore):
    def page(*names):
        return "".join(f'<button class=btn onclick="did(innerText)">{name}</button>' for name in names)

    await chore.teach(page("Export report"), "Export it\n/click button")
    assert await chore.replay(page("Export settings", "Export report", "Print")) == ("done", ["Export report"])
    assert await chore.replay(page("Export settings", "Export log")) == ("unsure", [])
