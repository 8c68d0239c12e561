"""From flags and cells to rows, with no browser."""

from dataclasses import replace
from pathlib import Path

import keyring
import pytest
from msgspec.structs import replace as revised

from dsl.errors import TutorError
from dsl.tasks import Reading
from sessions import store
from sessions.overlap import same_task
from tutor.batch import credentials
from tutor.batch.identity import mark_of
from tutor.batch.options import Browsing, Options, Work
from tutor.batch.rows import make_rows


@pytest.fixture
def rows(desk):
    def rows(name, sheet=None, *, ask=False, taught=None, **work):
        session, path = store.load(desk.folder / f"{name}.json"), desk.folder / "rows.csv"
        session = replace(session, inputs={**session.inputs, **(taught or {})})
        path.write_text(sheet or "", "utf-8")
        return make_rows(session, session.task, Work(sheet=path if sheet else None, **work), ask=ask).rows

    return rows


@pytest.fixture
def vault(monkeypatch):
    kept = {}
    monkeypatch.setattr(keyring, "set_password", lambda service, name, value: kept.update({(service, name): value}))
    monkeypatch.setattr(keyring, "get_password", lambda service, name: kept.get((service, name)))
    return kept


def test_a_flag_fills_a_blank_cell(rows):
    made = rows("orders", "customer,item\n Bo ,\nCy,Desk\n", inputs={"Item": "Lamp"})
    assert [row.given.values for row in made] == [
        {"customer": "Bo", "item": "Lamp"},
        {"customer": "Cy", "item": "Desk"},
    ]


def test_the_taught_value_never_stands_in_for_a_missing_one(rows):
    with pytest.raises(TutorError, match=r"needs the input 'item'.*taught with 'Lamp'"):
        rows("orders", inputs={"customer": "Bo"})


def test_a_misspelt_input_is_refused(rows):
    with pytest.raises(TutorError, match="Did you mean 'customer'"):
        rows("orders", inputs={"custmer": "Bo", "item": "Lamp"})


def test_a_row_is_not_done_with_the_taught_value_of_an_input_that_no_step_uses(rows):
    made = rows("orders", "customer,item,speed\nBo,Lamp,By courier\nCy,Desk,by post\n", taught={"speed": "By post"})
    assert "No step uses the input 'speed'" in made[0].problem
    assert not made[1].problem


def test_an_idle_input_that_the_page_showed_is_only_pointed_out(desk):
    session = store.load(desk.folder / "orders.json")
    shown = session.cells[0].shown[0].scene.page.strings[-1]
    session, work = replace(session, inputs={**session.inputs, "shop": shown}), {"customer": "Bo", "item": "Lamp"}
    made = make_rows(session, session.task, Work(inputs={**work, "shop": "Another"}), ask=False)
    assert made.notices == ["No step uses the input 'shop', so a run with another value stops."]
    assert not made.rows[0].problem


def test_a_blank_address_is_not_the_taught_one(rows):
    assert "nothing for start_url" in rows("orders", "start_url,customer,item\n,Bo,Lamp\n")[0].problem


def test_a_date_that_the_spreadsheet_left_as_a_number_is_not_typed(rows):
    sheet = "customer,item\nBo,45366\n45366,2024-03-15\n"
    assert [bool(row.problem) for row in rows("orders", sheet, taught={"item": "2024-01-31"})] == [True, False]


def test_a_secret_comes_from_column_flag_environment_keyring_or_prompt_in_that_order(rows, desk, vault, monkeypatch):
    def found(sheet="user\nann\n", **more):
        return rows("login", sheet, ask=True, **more)[0].given.secrets["password"]

    with pytest.raises(TutorError, match="TUTOR_SECRET_PASSWORD"):
        rows("login", "user\nann\n")
    monkeypatch.setattr(credentials, "getpass", lambda _: "prompt")
    assert found() == "prompt"
    credentials.remember("password", desk.site.origin, "keyring")
    assert found() == "keyring"
    monkeypatch.setenv("TUTOR_SECRET_PASSWORD", "environment")
    assert found() == "environment"
    assert found(secrets={"password": "flag"}) == "flag"
    assert found("user,password\nann, column \n", secrets={"password": "flag"}) == " column "


def test_the_keyring_gives_each_row_only_its_own_sites_secret(rows, desk, vault):
    sheet = f"user,start_url\nann,{desk.site.origin}/login\nann,{desk.site.other_origin}/login\n"
    credentials.remember("password", desk.site.origin, "ours")
    with pytest.raises(TutorError, match=f"needed for {desk.site.other_origin}"):
        rows("login", sheet)
    credentials.remember("password", desk.site.other_origin, "theirs")
    assert [row.given.secrets["password"] for row in rows("login", sheet)] == ["ours", "theirs"]


def test_a_row_does_not_print_its_secret(rows):
    assert "hunter2" not in repr(rows("login", "user,password\nann,hunter2\n"))


def test_other_words_or_a_better_reading_leave_it_the_same_task_and_other_steps_do_not(desk):
    task = store.load(desk.folder / "orders.json").task
    first, *rest = task.body
    surer = revised(first, words="Say who it is for", readings=(Reading(first.readings[0].form, 1.0),))
    for body, same in (((surer, *rest), True), (tuple(rest), False)):
        assert same_task(mark_of(task), mark_of(revised(task, body=body)), own=False) is same


@pytest.mark.parametrize(
    "url", ["http://bo:Th%40mble-93@127.0.0.1/", "http://127.0.0.1/in?user=bo&password=Th%40mble-93"]
)
def test_a_password_in_an_address_is_a_secret(rows, url):
    (row,) = rows("orders", f"customer,item,start_url\nBo,Lamp,{url}\n")
    assert (row.given.url, row.hidden) == (url, {"site_password": "Th@mble-93"})
    assert row.public["start_url"] == url.replace("Th%40mble-93", "⟦site_password⟧")
    (again,) = rows("orders", f"customer,item,start_url\nBo,Lamp,{row.public['start_url']}\n")
    assert "where a secret was taken out" in again.problem


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"redo": "all"}, "go with --each"),
        ({"batch": " "}, "needs a name"),
        ({"step": True}, "needs a terminal"),
        ({"work": Work(sheet=Path("r.csv")), "browsing": Browsing(save_storage=Path("s"))}, "one run"),
        ({"browsing": Browsing(profile=Path("p"), load_storage=Path("s"))}, "not both"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(flags, cause):
    with pytest.raises(TutorError, match=cause):
        Options(Path("orders.json"), **flags)
