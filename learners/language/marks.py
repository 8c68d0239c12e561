"""What became of each word of a sentence: it was used, taken as chat, or left unexplained."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from dsl.tasks import Stop, Task
from learners.language.clauses import Sentence, Span

LEGEND = "⟨ ⟩ was taken as chat, and ⁇ ⁇ is unexplained."


@dataclass(frozen=True)
class Marks:
    """The words that are in neither were used."""

    chat: tuple[str, ...] = ()
    unexplained: tuple[str, ...] = ()

    @classmethod
    def of(cls, task: Task, cell: int) -> Marks:
        stops = (node for node in task.nodes() if isinstance(node, Stop) and cell in node.cells)
        return cls(tuple(one.words for one in task.chat if one.cell == cell), tuple(s.words for s in stops if s.words))

    def pieces(self, sentence: str) -> Iterator[tuple[str, str]]:
        """The sentence in stretches, each with "chat", "unexplained" or "used"."""
        kinds = ["used"] * len(sentence)
        for kind, phrases in (("chat", self.chat), ("unexplained", self.unexplained)):
            for phrase in phrases:
                if (at := sentence.find(phrase)) >= 0:
                    kinds[at : at + len(phrase)] = [kind] * len(phrase)
        for kind, run in groupby(zip(kinds, sentence, strict=True), key=lambda pair: pair[0]):
            yield "".join(character for _, character in run), kind

    def written(self, sentence: str) -> str:
        signs = {"used": "{}", "chat": "⟨{}⟩", "unexplained": "⁇{}⁇"}
        return "".join(signs[kind].format(text) for text, kind in self.pieces(sentence))


def chat_in(sentence: Sentence, used: Iterable[Span]) -> list[str]:
    """The runs of words that none of some spans has. A lone "and" or "then" is no chat."""
    taken = {k for span in used if span.sentence is sentence for k in span.tokens}
    runs = (sentence.span(run) for own, run in groupby(range(len(sentence.tokens)), taken.__contains__) if not own)
    return [run.text.strip(" .,") for run in runs if run.content]
