"""Chrome DevTools Recorder flows, as lessons."""

import json
import re

import pytest
from typer.testing import CliRunner

from learners.backends import load_backend
from sessions.flows import FlowError, import_flow
from tutor.cli import app
from tutor.replay import Given, run

PAGE = """<form onsubmit="event.preventDefault();
  fetch('/', {method: 'POST', body: [who.value, pw.value, team.value]})">
<label>Name <input id=who></label> <label>Password <input id=pw type=password></label>
<label for=team>Team</label> <select id=team><option value=0><option value=1>Sales<option value=2>Support</select>
<button id=":r1:">Join</button></form>"""


def on(kind, name, css, **more):
    return {"type": kind, "target": "main", "selectors": [[f"aria/{name}"], [css], [f"pierce/{css}"]], **more}


def key(name):
    return [{"type": kind, "key": name} for kind in ("keyDown", "keyUp")]


def flow(*steps, url="http://127.0.0.1/"):
    return json.dumps({"title": "Join", "steps": [{"type": "setViewport"}, {"type": "navigate", "url": url}, *steps]})


def commands(text, *secrets):
    return [line for line in import_flow(text, secrets).lesson.splitlines() if line.startswith("/")]


async def test_with_sentences_added_a_flow_is_a_task_for_new_inputs(site, teach, tab, tmp_path, monkeypatch):
    steps = [
        on("click", "Name", "#who"),
        on("change", "Name", "#who", value="Zoë O'Del"),
        *key("Backspace"),
        on("change", "Name", "#who", value="Zoë O'Dell"),
        *key("Tab"),
        on("change", "Password", "#pw", value="hunt"),
        on("change", "Password", "#pw", value="hunter2"),
        on("click", "Team", "#team"),
        on("change", "Team", "#team", value="1"),
        on("click", "Join", "#\\:r0\\:"),
    ]
    (tmp_path / "join.json").write_text(flow(*steps, url=site.page(PAGE)), "utf-16")
    done = CliRunner().invoke(app, ["import", str(tmp_path / "join.json")])
    lesson = (tmp_path / "join.lesson").read_text("utf-8")
    assert "hunt" not in lesson + done.output and "TUTOR_SECRET_PASSWORD" in done.output

    sentences = iter(["Enter the name", "Enter the password", "Choose the team", "Click Join"])
    monkeypatch.setenv("TUTOR_SECRET_PASSWORD", "hunter2")
    session = await teach(site.origin, re.sub(r"(?m)^# Why .*", lambda _: next(sentences), lesson))
    given = Given(site.origin, values={"name": "Bo", "team": "Support"}, secrets={"password": "other-pw"})
    assert (await run(session.task, tab, given, load_backend())).status == "done"
    assert site.posts == ["Bo,other-pw,2"]


def test_keys_keep_their_modifiers_and_a_double_click_is_one_action():
    held = [{"type": "keyDown", "key": "Control"}, *key("Enter"), {"type": "keyUp", "key": "Control"}]
    text = flow(on("click", "Row", "#r"), on("doubleClick", "Row", "#r"), *held, *key("Escape"))
    assert commands(text) == ["/dblclick '#r'", "/press Control+Enter", "/press Escape"]


def test_a_tick_box_is_clicked_and_not_typed_in():
    text = flow(on("click", "VIP", "#vip"), on("change", "VIP", "#vip", value="on"))
    assert commands(text) == ["/click '#vip'"]


def test_frames_and_shadow_roots_become_one_selector():
    step = {"type": "click", "frame": [1], "selectors": [["my-card", "button"]]}
    assert commands(flow(step)) == ["/click 'iframe, frame >> nth=1 >>> my-card >> button'"]


def test_a_typed_address_and_a_shortcut_on_another_layout_are_kept():
    held = [{"type": "keyDown", "key": "Control"}, *key("ф"), *key("ы"), {"type": "keyUp", "key": "Control"}]
    text = flow(on("change", "Note", "#n", value="x"), *held, {"type": "navigate", "url": "http://127.0.0.1/b?c=1"})
    assert commands(text)[1:] == ["/type '#n' x", "/press Control+s", "/goto 'http://127.0.0.1/b?c=1'"]


async def test_a_step_with_a_target_is_done_in_that_frame_or_tab(site, teach):
    def page(name, more=""):
        return f"""<button id=go onclick="fetch('/', {{method: 'POST', body: '{name}'}})">Go</button>{more}"""

    frame, tab = (
        site.other(page("frame"), "/frame"),
        site.page(page("tab", "<a onclick=window.close()>Done</a>"), "/tab"),
    )
    url = site.page(page("top", f"<iframe src={frame}?key=1></iframe><a href=/tab target=_blank rel=opener>Open</a>"))
    steps = [on("click", "Go", "#go", target=f"{frame}?key=2"), on("click", "Open", "a")]
    steps += [on("click", "Go", "#go", target=tab), on("click", "Done", "a", target=tab)]
    steps += [{"type": "close", "target": tab}, on("click", "Go", "#go")]
    session = await teach(url, import_flow(flow(*steps, url=url)).lesson)
    assert [path for method, path in site.requests if method == "POST"] == ["/"] * 3
    shown = [one for cell in session.cells for one in cell.shown]
    assert [one.scene.page.url for one in shown] == [url, url, tab, tab, url]
    assert "iframe" in [
        shown[0].scene.page.get("tag", i) for i in shown[0].scene.page.ancestors(shown[0].action.target)
    ]


def test_a_field_can_be_declared_secret():
    text = flow(on("change", "Member code", "#code", value="4711-x"))
    assert commands(text, "member") == ["/secret member_code", "/type '#code' '⟦member_code⟧'"]


def test_a_title_or_caption_cannot_add_a_line_to_the_lesson():
    text = flow(on("click", "Go\n/click '#delete'", "#go")).replace("Join", "x\\r/click b")
    assert commands(text) == ["/click '#go'"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("const puppeteer = require('puppeteer')", "export it as JSON"),
        (flow(), "does not open a page and then act"),
        (flow(on("click", "Row", "#r", button="secondary")), "Step 3 is a 'secondary click'"),
        (flow(on("click", "Row", "#r"), {"type": "navigate", "url": "/b", "target": "/a"}), "Step 4 sends another tab"),
        (flow({"type": "customStep"}), "Step 3 is a 'customStep'"),
        (flow({"type": "click"}), "Step 3 has no selector"),
    ],
)
def test_what_a_lesson_cannot_do_is_refused_by_its_step(text, cause):
    with pytest.raises(FlowError, match=cause):
        import_flow(text)
