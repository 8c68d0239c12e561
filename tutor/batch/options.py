"""What a person asked of `tutor replay`. This module is imported before the browser starts, so it stays light."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dsl.errors import TutorError


@dataclass(frozen=True)
class Work:
    """What to run the task on."""

    url: str | None = None
    goal: str | None = None
    inputs: Mapping[str, str] = field(default_factory=dict)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    sheet: Path | None = None
    worksheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Browsing:
    """The browser that the rows run in, and the login that they start from."""

    headless: bool = True
    profile: Path | None = None
    load_storage: Path | None = None
    save_storage: Path | None = None


@dataclass(frozen=True)
class Options:
    session: Path
    work: Work = field(default_factory=Work)
    browsing: Browsing = field(default_factory=Browsing)
    backend: str | None = None
    jobs: int = 1
    ray: bool = False
    ray_address: str | None = None  # a cluster to join; without one, Ray is started on this machine
    dry_run: bool = False
    results: Path | None = None
    redo: str | None = None  # all, stopped, or row numbers such as 3,7-9
    resume: bool = False
    batch: str | None = None  # which piece of work this is
    words: tuple[str, ...] = field(default=(), repr=False)  # the command as it was given
    login: Path | None = None  # a task that signs in
    downloads: Path | None = None
    mend: bool = False
    json: bool = False
    step: bool = False
    interactive: bool = False  # whether there is a person to ask

    def __post_init__(self) -> None:
        browsing, each = self.browsing, self.work.sheet is not None
        if not each and (self.work.worksheet or self.work.encoding):
            raise TutorError("--sheet and --encoding go with --each.")
        if not (each or self.batch) and (self.redo or self.resume):
            raise TutorError("--redo and --resume go with --each or --batch.")
        if self.batch is not None and not (self.batch.strip() and self.batch.isprintable()):
            raise TutorError("--batch needs a name, such as the date of the work.")
        if self.step and (not self.interactive or self.jobs > 1 or self.ray):
            raise TutorError("--step needs a terminal, and does not go with --json, --jobs or --ray.")
        if self.mend and (not self.interactive or self.jobs > 1 or self.ray or self.dry_run):
            raise TutorError("--mend needs a terminal, and does not go with --json, --jobs, --ray or --dry-run.")
        if self.login and self.ray:
            raise TutorError("Ray's workers cannot share a --login. Use --jobs alone, or --load-storage.")
        if self.downloads and self.ray_address:
            raise TutorError("A cluster's workers cannot save into this machine's --downloads.")
        if browsing.save_storage and (each or self.ray):
            raise TutorError("--save-storage keeps the login of one run, so it does not go with --each or --ray.")
        if browsing.profile and browsing.load_storage:
            raise TutorError("Give --profile or --load-storage, not both.")
        if browsing.profile and (each or self.ray or self.dry_run):
            # Read only, or a tab made after a crash would start from what an earlier row left.
            object.__setattr__(self, "browsing", Browsing(browsing.headless, None, browsing.profile / "storage.json"))
