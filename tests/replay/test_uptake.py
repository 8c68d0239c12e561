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
    enter="""tags.innerHTML = t.value.split(';').map(one => `<b>${one.slice(0, 12)}<button>×</button></b>`).join('');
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
