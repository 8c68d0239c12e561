"""Words that tutor cannot express stop a task until the person settles them."""

from dsl.english import outline
from sessions import store
from tutor.teaching import execute
from tutor.teaching.views import account

EDIT = "click “Edit” in the row with {name} in the “Name” column"
LESSON = ["/input name 'Bo Park'", "Edit the customer with that name, but only if head office has agreed", "/click #bo"]


async def taught(teaching, *lines):
    for line in (*LESSON, *lines):
        await execute(teaching, line)
    return store.load(teaching.path)


async def test_they_are_marked_in_their_sentence(teaching_on):
    async with teaching_on() as teaching:
        session = await taught(teaching)
    assert "has agreed⁇" in account(session)[0]
    assert outline(session.task)[0].startswith("stop: tutor cannot express")


async def test_a_waiver_is_kept(teaching_on):
    async with teaching_on() as teaching:
        session = await taught(teaching, "/waive")
    async with teaching_on(session) as teaching:
        await execute(teaching, "Thanks, that is all")
    assert outline(store.load(teaching.path).task) == [EDIT]


async def test_they_can_be_given_as_a_condition(teaching_on):
    async with teaching_on() as teaching:
        session = await taught(teaching, '/provided is(value("Town"), "York")')
    assert outline(session.task) == [
        "if the row with {name} is one whose Town is “York”:",
        f"  {EDIT}",
    ]
