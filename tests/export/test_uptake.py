"""A script, like a replay, stops where the page takes up something else than was entered."""

from tests.replay.conftest import PRELUDE
from tests.replay.test_uptake import ENTER, FILTERED, SUGGESTING, TAGGING, wood


async def test_a_script_stops_at_a_longer_suggestion_or_a_split_tag(export, site):
    for html, bad in (SUGGESTING, "York"), (TAGGING, "Rye; Deal"):
        script = await export(site.page(PRELUDE + html), ENTER)
        script(town="Hull")
        assert "as it was typed" in script.stops(town=bad)
        assert site.posts == ["Hull"]


async def test_a_script_stops_where_hidden_rows_are_selected(export, site):
    script = await export(site.page(PRELUDE + wood("tr:not([hidden])")), FILTERED)
    script(kind="ash")
    assert "counts 6 as selected" in script.stops(kind="elm", url=site.page(PRELUDE + wood("tr")))
    assert site.posts == ["ash 3"]
