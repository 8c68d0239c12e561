"""However a password comes up, it is in nothing that teaching writes or tells."""

import base64
import json
import zlib
from urllib.parse import quote

import pytest

from dsl.errors import TutorError
from sessions import store
from sessions.session import Session
from tutor.teaching import execute, for_history

PASSWORD = "opal&Zx 41"
LOGIN = """<p id=ask>Log in as ann with the password "opal&amp;Zx 41"</p><form action=/in>
    <label>User <input id=user name=user></label> <label>Password <input id=pw name=pw type=password></label>
    <button id=go>Log in</button></form>"""
WELCOME = """<p id=hi></p><script>document.title = hi.textContent = "Hello, " + new URL(location).searchParams.get("pw")
    </script><a id=out href="">Out</a>"""
OPENINGS = {
    "declared": [f"/secret pw '{PASSWORD}'", "Enter the password"],
    "from the environment": ["/secret pw", "Enter the password"],
    "in the request": [f'/goal Log in with the password "{PASSWORD}"', "Enter the password"],
    "on the page": ["/goal-from #ask", "Enter the password"],
    "in the sentence": [f'Type "{PASSWORD}" as the password'],
    "as a plain input": [f"/input password '{PASSWORD}'", "Enter the password"],
}


def contents(folder):
    """The text of every file, with any packed pages opened."""
    texts = [path.read_text("utf-8") for path in folder.rglob("*") if path.is_file()]
    pages = [page for text in texts if text.startswith("{") for page in json.loads(text).get("pages", {}).values()]
    return "".join(texts) + "".join(
        zlib.decompress(base64.b64decode(page["packed"])).decode("latin-1") for page in pages
    )


@pytest.mark.parametrize("opening", OPENINGS)
async def test_no_secret_at_any_moment(teaching_on, site, tmp_path, monkeypatch, opening):
    monkeypatch.setenv("TUTOR_SECRET_PW", PASSWORD)
    site.page(WELCOME, "/in")
    html = LOGIN if opening == "on the page" else LOGIN.partition("</p>")[2]
    rest = ["Log in", "/click #go", "/read #hi greeting", "/steps", "/readings 1", "/debug 1", "/page", "/run-all"]
    rest += ["/write", "/undo", "/undo", "/undo", "/undo", "/undo", "/steps"]
    async with teaching_on(html) as teaching:
        for line in [*OPENINGS[opening], f"/type #pw '{PASSWORD}'", *rest]:
            told = await execute(teaching, line)
            assert "opal" not in f"{told} {for_history(teaching, line)} {contents(tmp_path)}", line
    assert "opal" not in contents(teaching.path.parent)
    assert [path for _, path in site.requests if "/in" in path] == ["/in?user=&pw=opal%26Zx+41"] * 2


async def test_a_password_typed_slowly_by_hand(teaching_on, monkeypatch):
    monkeypatch.setattr("tutor.browser.recording.TYPING_SECONDS", 0.01)
    async with teaching_on(LOGIN.partition("</p>")[2]) as teaching:
        await execute(teaching, "Enter the password")
        window = teaching.tab._windows.newest
        await window.click("#pw")
        await window.keyboard.type(PASSWORD, delay=40)
    saved = store.load(teaching.path)
    assert [shown.action.text for shown in saved.cells[0].shown] == ["⟦password⟧"]
    assert (saved.secrets, saved.origins) == (("password",), {saved.url.rstrip("/")})
    assert "opal" not in contents(teaching.path.parent)


async def test_a_password_in_the_address(teaching_on, site, monkeypatch):
    login = site.origin.replace("//", f"//ann:{quote(PASSWORD)}@")
    with pytest.raises(TutorError, match=r"ann:⟦site_password⟧@.* 404"):
        async with teaching_on(Session(f"{login}/absent")):
            pass
    site.page("<a href=/>Home</a>")
    async with teaching_on(Session(login)) as teaching:
        await execute(teaching, "/click a")
    assert "opal" not in contents(teaching.path.parent)
    monkeypatch.setenv("TUTOR_SECRET_SITE_PASSWORD", PASSWORD)
    async with teaching_on(store.load(teaching.path)) as resumed:
        assert "Done" in await execute(resumed, "/run-all")


async def test_messages_and_keys_do_not_give_it_away(teaching_on):
    async with teaching_on(LOGIN) as teaching:
        await execute(teaching, f"/type #pw '{PASSWORD}'")
        for line in f"/upload #go '{PASSWORD}'", "/press x", f"/word x {PASSWORD}":
            with pytest.raises(TutorError) as raised:
                await execute(teaching, line)
            assert "opal" not in str(raised.value)
        assert for_history(teaching, "/secert pw other") is for_history(teaching, "/type #absent other") is None
