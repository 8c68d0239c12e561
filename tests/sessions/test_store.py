import json
import os
import random
import shutil
import stat
import sys
from dataclasses import replace

import pytest

from dsl.errors import TutorError
from sessions import store
from sessions.records import cell_records, has_pages
from sessions.secrets import Secrets
from sessions.session import SessionError


@pytest.fixture
def path(session, tmp_path):
    store.save(session, path := tmp_path / "session.json")
    return path


def private_part(path):
    (file,) = path.parent.glob("*.runs/pages/*")
    return file


def opened(path):
    """Loaded, with its pages unpacked."""
    session = store.load(path)
    return replace(session, cells=tuple(session.cells))


def test_what_is_saved_comes_back(session, path):
    back = opened(path)
    assert replace(back, cells=()) == replace(session, cells=())
    for old, new in zip(session.cells, back.cells, strict=True):
        (was,), (now,) = old.shown, new.shown
        assert (new.id, new.sentence, now.action, now.scene.values) == (
            old.id,
            old.sentence,
            was.action,
            was.scene.values,
        )
        assert [now.scene.page.element(i) for i in range(4)] == [was.scene.page.element(i) for i in range(4)]
        assert now.after.dialog == was.after.dialog
    assert back.cells[1].advice[0].rejected == session.cells[1].advice[0].rejected
    before = path.read_bytes()
    store.save(back, path)
    assert path.read_bytes() == before


def test_the_file_is_readable_private_and_holds_each_page_once(path):
    saved = json.loads(path.read_bytes())
    assert saved["task"]["body"][1]["then"][0]["readings"][0] == {"form": 'click(the(text("Save")))', "p": 0.9}
    assert len(json.loads(private_part(path).read_bytes())["pages"]) == 2
    assert (path.with_suffix(".runs") / ".gitignore").read_text() == "*\n"
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_session_that_windows_saved_again(session, path, encoding):
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert opened(path).task == session.task


DAMAGE = {
    "is empty": lambda text: " ",
    "damaged": lambda text: text[: len(text) // 2],
    "not a tutor session": lambda text: '{"cookies": []}',
    "newer tutor": lambda text: text.replace('"version": 2', '"version": 3, "new": 1'),
    "unknown field `colour`": lambda text: text.replace('"url"', '"colour": 1, "url"', 1),
    r"at `\$.task.body\[1\].then\[0\].readings\[0\].form`": lambda text: text.replace("click(the", "exec(the", 1),
    "between 0 and 1": lambda text: text.replace("0.9", "9"),
    "same id": lambda text: text.replace('"id": 2', '"id": 1'),
    "cell 2, which is not there": lambda text: text.replace('"id": 2', '"id": 7'),
    "an action refers to a page": lambda text: text.replace('"detail": 1', '"detail": 9'),
    "damaged, or is not": lambda text: "[" * 100_000,
}
DAMAGED_PAGES = {
    "element that its page does not have": lambda text: text.replace('"target":3', '"target":4'),
    "page that is not there": lambda text: text.replace('"page":"', '"page":"x'),
    "cannot be unpacked": lambda text: text.replace('"packed":"', '"packed":"AAAA'),
    "cut short": lambda text: text.replace('"elements":4', '"elements":5'),
    "truncated": lambda text: text[:50],
}


@pytest.mark.parametrize("cause", DAMAGE | DAMAGED_PAGES)
def test_a_damaged_file_is_named_with_its_cause_and_left_alone(path, cause):
    file = path if cause in DAMAGE else private_part(path)
    file.write_text(text := (DAMAGE | DAMAGED_PAGES)[cause](file.read_text("utf-8")), "utf-8")
    with pytest.raises(SessionError, match=cause) as raised:
        opened(path)
    assert str(path) in str(raised.value)
    assert file.read_text("utf-8") == text


def test_no_damage_gives_anything_but_a_session_or_a_message(path):
    whole, rng, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(500):
        at = rng.randrange(len(whole))
        path.write_bytes(
            whole[:at] + rng.choice([b"", b"0", b'"', b"-", b"\xff", b"null"]) + whole[at + rng.randrange(3) :]
        )
        try:
            opened(path)
        except SessionError:
            refused += 1
    assert 100 < refused < 500


def test_a_save_that_fails_leaves_the_old_file(session, path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(TutorError, match="No space left"):
        store.save(replace(session, request="changed"), path)
    assert path.read_bytes() == before and opened(path).cells


def test_backups_never_replace_each_other_nor_keep_a_secret(path):
    first, second = store.back_up(path, Secrets()), store.back_up(path, Secrets({"password": "Ann"}))
    assert first.read_bytes() == path.read_bytes()
    assert b"Ann" not in second.read_bytes()
    assert opened(second).request == "Add ⟦password⟧"


def test_a_copy_keeps_its_pages_while_the_original_changes_and_unused_ones_go(session, path):
    copy, changed = shutil.copy(path, path.with_name("copy.json")), Secrets({"password": "Ann"}).hide_session(session)
    store.save(changed, path)
    assert [opened(one).cells[0].shown[0].scene.request for one in (copy, path)] == ["Add Ann", "Add ⟦password⟧"]
    copy.unlink()
    store.save(changed, path)
    assert b"Ann" not in private_part(path).read_bytes()


def test_a_session_without_its_pages_has_its_task_and_sentences_and_saves_unchanged(session, path):
    shutil.rmtree(path.with_suffix(".runs"))
    shared = store.load(path)
    assert (has_pages(shared), shared.task) == (False, session.task)
    assert [cell.sentence for cell in cell_records(shared)] == ["Enter the name", "Save"]
    with pytest.raises(SessionError, match="came without the pages"):
        opened(path)
    store.save(shared, again := path.with_name("again.json"))
    assert again.read_bytes() == path.read_bytes()
