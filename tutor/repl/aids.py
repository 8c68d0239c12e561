"""What helps at the REPL's prompt: completion, history, checking a line, and masking a secret."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import fragment_list_to_text
from prompt_toolkit.history import History
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput

from sessions.files import write_private
from tutor.printing import plain
from tutor.teaching import Teaching, completions, for_history
from tutor.teaching.language import secret_start

KEPT_LINES = 1_000


class Commands(Completer):
    def __init__(self, teaching: Teaching) -> None:
        self._teaching = teaching

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        for one in completions(self._teaching, before):
            yield Completion(one.text, one.start - len(before), plain(one.text), plain(one.summary))


class MaskSecret(Processor):
    def apply_transformation(self, transformation_input: TransformationInput) -> Transformation:
        text = fragment_list_to_text(transformation_input.fragments)
        if (start := secret_start(text)) is None:
            return Transformation(transformation_input.fragments)
        return Transformation([("", text[:start].ljust(len(text), "*"))])


class SafeHistory(History):
    """A word may turn out to be a password long after its line, so lines reach the file only when the REPL ends."""

    def __init__(self, teaching: Teaching, path: Path) -> None:
        super().__init__()
        self._teaching, self._path = teaching, path
        self._typed: list[str] = []

    def load_history_strings(self) -> Iterable[str]:
        return self._earlier()[::-1]

    def append_string(self, string: str) -> None:
        """The prompt calls this before the line has been carried out, which is too soon to tell. See `keep`."""

    def store_string(self, string: str) -> None:
        self._typed.append(string)

    def keep(self, line: str) -> None:
        if (safe := for_history(self._teaching, line)) is not None:
            super().append_string(plain(safe))

    def save(self) -> None:
        lines = [self._teaching.hide(line) for line in [*self._earlier(), *self._typed]][-KEPT_LINES:]
        self._path.parent.mkdir(parents=True, exist_ok=True)
        write_private(self._path, "".join(f"{line}\n" for line in lines).encode(errors="replace"))

    def _earlier(self) -> list[str]:
        return self._path.read_text("utf-8", "replace").splitlines() if self._path.is_file() else []
