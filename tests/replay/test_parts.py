"""A value that is only part of its target's text."""

import pytest

LESSON = "/input plan 'Spring move'\nOpen Spring move\n/click '#k0'"


def links(pattern, *names):
    link = f'<p><button id=k{{0}} onclick="did({{0}})">{pattern}</button>'
    return "".join(link.format(k, name, 20 + k) for k, name in enumerate(names))


@pytest.mark.parametrize("pattern", ["Milestone: <em>{1}</em>", "#{2}: task: {1} (assigned)"])
async def test_the_start_of_a_longer_name_is_not_that_name(chore, pattern):
    await chore.teach(links(pattern, "Spring move", "Audit"), LESSON)
    page = links(pattern, "Audit", "Fire drill")
    assert await chore.replay(page, plan="Fire drill") == ("done", ["1"])
    assert await chore.replay(page, plan="Fire") == ("unsure", [])


async def test_a_name_after_a_caption_is_matched_whole(chore):
    pattern = "Milestone: <em>{1}</em>"
    await chore.teach(links(pattern, "Spring move", "Spring move 2"), LESSON)
    assert await chore.replay(links(pattern, "Audit prep", "Audit"), plan="Audit") == ("done", ["1"])


async def test_a_number_after_a_hash_goes_before_other_mentions_of_it(chore):
    await chore.teach(links("#{1}", "23", "24"), "/input ticket 23\nOpen the ticket\n/click '#k0'")
    assert await chore.replay(links("{1}", "Page 1 of 2", "#1", "#11"), ticket="1") == ("done", ["1"])
