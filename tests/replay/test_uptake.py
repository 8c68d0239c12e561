"""What was entered is what the page took up."""

import pytest

ENTER = "/input town Leeds\nType the town\n/type input Leeds\n/press Enter\nSave\n/click '#save'"
FIELD = """<label>Town <input id=t></label><p id=tags></p><button id=save onclick="did({sent})">Save</button>
<script>t.onkeydown = event => {{ if (event.key == 'Enter') {{ {enter} }} }}</script>"""
SUGGESTING = FIELD.format(
    sent="t.value",
    enter="t.value = ['Leeds', 'York Road', 'Hull', 'Ely (ELY)'].find(one => RegExp(t.value, 'i').test(one))",
)
TAGGING = FIELD.format(
    sent="$$('b').map(tag => tag.firstChild.data).join('|')",
    enter="""tags.innerHTML = t.value.split(';').map(one => `<b>${one.slice(0, 12)}<i>x</i></b>`).join('');
    t.value = ''""",
)


async def test_enter_may_not_take_a_longer_suggestion(chore, impatient):
    await chore.teach(SUGGESTING, ENTER)
    assert await chore.replay(town="hull") == ("done", ["Hull"])
    assert await chore.replay(town="Ely") == ("done", ["Ely (ELY)"])
    assert await chore.replay(town="York") == ("unsure", [])
    assert "“York Road” in the place of “York”" in chore.outcome.reason


async def test_a_tag_is_the_whole_value(chore, impatient):
    await chore.teach(TAGGING, ENTER)
    assert await chore.replay(town="St. Ives") == ("done", ["St. Ives"])
    assert await chore.replay(town="Rye; Deal") == ("unsure", [])
    assert await chore.replay(town="Newcastle upon Tyne") == ("unsure", [])


@pytest.mark.parametrize(("delay", "outcome"), [(2700, ("done", ["Got: tax_return.txt"])), (None, ("unsure", []))])
async def test_a_form_is_not_sent_before_the_page_has_the_file(chore, impatient, tmp_path, delay, outcome):
    def page(delay):
        take = f"setTimeout(() => s.innerText = 'Got: ' + this.files[0].name.replace(' ', '_'), {delay})"
        field = f'<input type=file onchange="{take * (delay is not None)}">'
        return f'<label>File {field}</label><p id=s>None</p><button onclick="did(s.innerText)">Send</button>'

    taught, other = tmp_path / "lease.txt", tmp_path / "tax return.txt"
    taught.touch()
    other.touch()
    await chore.teach(page(0), f"/input file {taught}\nAttach the file\n/upload input {taught}\nSend\n/click button")
    assert await chore.replay(page(delay), file=str(other)) == outcome


FILTERED = "/input kind oak\nFilter by kind\n/type '#f' oak\nTick all\n/click '#all'\nFell them\n/click button"


def wood(chosen):
    trees = "oak 1", "oak 2", "ash 3", "elm 4", "elm 5", "elm 6"
    rows = "".join(f"<tr><td><input type=checkbox><td>{tree}" for tree in trees)
    return f"""<label>Kind <input id=f></label><p id=n></p><button>Fell</button>
    <table><thead><tr><th><input type=checkbox id=all aria-label=All><th>Tree<tbody>{rows}</table><script>
    f.oninput = () => $$('tbody tr').forEach(row => row.hidden = !row.textContent.includes(f.value));
    const ticked = () => $$('tbody tr:has(:checked)');
    $('#all').onchange = () => {{
      $$('tbody {chosen} input').forEach(box => box.checked = true);
      n.innerText = ticked().length + (ticked().length > 1 ? ' trees' : ' tree') + ' of 6 marked';
    }};
    $('button').onclick = () => did(ticked().map(row => row.textContent.trim()))</script>"""


async def test_a_box_for_all_may_not_select_what_a_filter_hides(chore, impatient):
    await chore.teach(wood("tr:not([hidden])"), FILTERED)
    assert await chore.replay(kind="elm") == ("done", ["elm 4,elm 5,elm 6"])
    assert await chore.replay(kind="ash") == ("done", ["ash 3"])
    assert await chore.replay(wood("tr"), kind="elm") == ("unsure", [])
    assert "counts 6 as selected, but shows only 3" in chore.outcome.reason
