"""Where runs stopped, kept beside the session for `tutor debug`: the step, the page and a picture, without secrets."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from dsl.forms import Scene
from dsl.tasks import Record, Step
from sessions.files import make_runs_folder, runs_folder, write_private
from sessions.pages import PageRecord, packed, unpacked
from sessions.results import Status
from sessions.session import SessionError
from sessions.store import decode_form

KEPT = 20


@dataclass(frozen=True)
class Stopped:
    row: int
    status: Status
    reason: str
    url: str  # where the row started
    step: Step | None
    scene: Scene | None
    screenshot: Path | None


class StopRecord(Record, frozen=True):
    """A stop as it is stored, and as it travels from a worker. Its picture is a PNG file of the same name."""

    row: int
    status: Status
    reason: str
    url: str
    step: Step | None = None
    page: PageRecord | None = None
    request: str = ""
    values: dict[str, str] = msgspec.field(default_factory=dict)
    current: int | None = None
    used: frozenset[str] = frozenset()

    def at(self, scene: Scene) -> StopRecord:
        rest = {"request": scene.request, "values": dict(scene.values), "current": scene.current, "used": scene.used}
        return msgspec.structs.replace(self, page=packed(scene.page)[1], **rest)


def kept(session: Path) -> list[Path]:
    """The stops on record, newest first."""
    return sorted((runs_folder(session) / "stops").glob("*.json"), reverse=True)


def keep(session: Path, stop: StopRecord, picture: bytes) -> Path | None:
    """Store a stop, and drop the oldest beyond KEPT. Gives the picture's path."""
    path = make_runs_folder(session) / "stops" / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-row-{stop.row}.json"
    write_private(path, msgspec.json.encode(stop, enc_hook=str))
    if picture:
        write_private(path.with_suffix(".png"), picture)
    for old in kept(session)[KEPT:]:
        old.with_suffix(".png").unlink(missing_ok=True)
        old.unlink(missing_ok=True)
    return path.with_suffix(".png") if picture else None


def load_stop(path: Path) -> Stopped:
    try:
        stop = msgspec.json.decode(path.read_bytes(), type=StopRecord, dec_hook=decode_form)
        scene = Scene(unpacked(stop.page), stop.request, stop.values, stop.current, stop.used) if stop.page else None
    except (OSError, msgspec.DecodeError, ValueError) as error:
        raise SessionError(f"{path} is not a stop that tutor kept: {error}.") from error
    picture = path.with_suffix(".png")
    return Stopped(
        stop.row, stop.status, stop.reason, stop.url, stop.step, scene, picture if picture.exists() else None
    )
