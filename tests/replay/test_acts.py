"""What acts is known by what it did, and what cannot be told is taken to act."""

import pytest

pytestmark = pytest.mark.usefixtures("impatient")

MEMBERS = ("Ann", "Bob", "Cy")


def members(caption):
    rows = "".join(f"<tr><td>{name}<td>Lapsed<td><a href='/{name}'>{caption}</a>" for name in MEMBERS)
    return f"<h1>Members</h1><table><tr><th>Name<th>State<th>{rows}</table>"


async def taught(chore, site, caption, landing):
    for name in MEMBERS:
        site.page(landing.replace("NAME", name), f"/{name}")
    await chore.teach(members(caption), f"/input name Bob\nClick {caption} for the member\n/click 'a >> nth=1'")
    site.requests.clear()


@pytest.mark.parametrize(
    "landing",
    [
        "<p role=status>NAME renewed until 2032</p>",
        "<h1>NAME</h1><p>Runs to 2032</p>",
        members("Renew").replace("Bob<td>Lapsed", "Bob<td>Active"),
    ],
)
async def test_a_dry_run_stops_before_a_link_that_may_act(chore, site, landing):
    await taught(chore, site, "Renew", landing)
    assert await chore.replay(name="Cy", dry_run=True) == ("unsure", [])
    assert ("GET", "/Cy") not in site.requests
    await chore.replay(name="Cy")
    assert chore.outcome.acted


@pytest.mark.parametrize(
    ("caption", "landing"),
    [
        ("History", "<h1>History of NAME</h1>"),
        ("Open", "<h1>NAME</h1><p class=alert>This member has been suspended</p>"),
        ("Renew", "<h1>NAME</h1><label>Months <input></label><button>Go</button>"),
    ],
)
async def test_a_link_to_a_view_or_a_form_changes_nothing(chore, site, caption, landing):
    await taught(chore, site, caption, landing)
    assert await chore.replay(name="Cy", dry_run=True) == ("done", [])
    assert ("GET", "/Cy") in site.requests
    assert not chore.outcome.acted


async def test_a_view_behind_a_doubtful_link_may_have_red_on_it(chore, site):
    await taught(chore, site, "Manage", "<h1>NAME</h1>")
    site.page("<h1>Cy</h1><p style='color: red'>Overdue by three weeks</p>", "/Cy")
    assert await chore.replay(name="Cy") == ("done", [])


async def test_a_choice_that_is_saved_by_a_get_acts(chore):
    page = """<label><input type=checkbox onchange="fetch('/').then(() => o.value = 'Setting saved')">News</label>
        <output id=o></output><form><button>Save</button></form>"""
    await chore.teach(page, "Tick News\n/click input")
    assert await chore.replay(dry_run=True) == ("unsure", [])
