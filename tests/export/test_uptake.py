"""A script, like a replay, stops where the page takes up something else than was entered."""

from tests.replay.conftest import PRELUDE
from tests.replay.test_uptake import ENTER, SUGGESTING, TAGGING


async def test_a_script_stops_at_a_longer_suggestion_or_a_split_tag(export, site):
    for html, bad in (SUGGESTING, "York"), (TAGGING, "Rye; Deal"):
        script = await export(site.page(PRELUDE + html), ENTER)
        script(town="Hull")
        assert "as it was typed" in script.stops(town=bad)
        assert site.posts == ["Hull"]
