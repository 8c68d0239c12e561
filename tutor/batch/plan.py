"""Everything that is read and checked before the first row: the session, the sheet, the secrets and the backend."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import msgspec

from dsl.errors import TutorError
from dsl.tasks import Task
from learners.backends import DEFAULT, load_backend
from sessions import store
from sessions.files import check_writable, write_private
from sessions.journal import Journal, digest, open_journal, row_keys
from sessions.results import Result, render
from sessions.stops import make_runs_folder
from tutor.batch.batch import Redo, parse_redo
from tutor.batch.options import Options
from tutor.batch.rows import Rows, make_rows
from tutor.batch.worker import Job


@dataclass(frozen=True)
class Plan:
    options: Options
    job: Job
    work: Rows
    redo: Redo
    task_digest: str  # of the stored task, so that another backend goes on with the same batch

    @contextmanager
    def journal(self) -> Iterator[Journal | None]:
        """Only a sheet has one: a single run is asked for each time."""
        options, sheet = self.options, self.options.work.sheet
        if sheet is None or options.dry_run:
            yield None
            return
        keys = row_keys(row.public for row in self.work.rows)
        folder, afresh = make_runs_folder(options.session), options.redo == "all"
        with open_journal(
            folder, self.task_digest, str(sheet.resolve()), keys, resume=options.resume, afresh=afresh
        ) as it:
            yield it

    def results_path(self, journal: Journal | None) -> Path | None:
        """A file is replaced only if tutor wrote it and nobody has changed it since."""

        def free(path: Path) -> bool:
            return not path.exists() or bool(journal and path.is_file() and journal.wrote(path.read_bytes()))

        path, sheet = self.options.results, self.options.work.sheet
        if path is None and sheet and journal:
            suffix = sheet.suffix.lower() if sheet.suffix.lower() in (".xlsx", ".tsv") else ".csv"
            path = sheet.with_name(f"{sheet.stem}.results{suffix}")
        if path is None:
            return None
        check_writable(path)
        return next(filter(free, (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))))

    def write_results(self, results: Sequence[Result], journal: Journal | None) -> Path | None:
        if path := self.results_path(journal):
            sheet = self.work.sheet
            names = sheet.columns if sheet else tuple(self.options.work.inputs)
            inputs = [{name: row.public[name] for name in names if name in row.public} for row in self.work.rows]
            data = render(results, inputs, path.suffix, ";" if sheet and sheet.separator == ";" else ",")
            if journal:
                journal.claim(data)
            write_private(path, data)
        return path


def make_plan(options: Options) -> Plan:
    session = store.load(options.session)
    task, name = session.task, options.backend or session.backend or DEFAULT
    backend = load_backend(name)
    if name != (session.backend or DEFAULT):
        from learners.procedures import learn  # the search is needed only to re-rank

        task = learn(session.cells, backend)
    if not task.body:
        raise TutorError(f"{options.session} has no steps yet. Teach it some with `tutor teach`.")
    work = make_rows(session, task, options.work, ask=options.interactive)
    job = Job(task, name, session.request_selector, options.browsing, options.dry_run)
    return Plan(options, job, work, parse_redo(options.redo, len(work.rows)), _identity(session.task))


def _identity(task: Task) -> str:
    """What the steps are, apart from how each is read: a better reading does not make finished rows new work."""
    steps = [(step.words, step.habits.name, [one.form.op for one in step.readings[:1]]) for step in task.steps()]
    return digest(msgspec.json.encode(steps))
