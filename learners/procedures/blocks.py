"""A task while it is being built: runs of nodes, to which later sentences may still add branches."""

from __future__ import annotations

from dataclasses import dataclass

from dsl.forms import Form
from dsl.tasks import If, Node, Step, Stop, walk
from learners.alignment import Move
from learners.phrases import Part


@dataclass(frozen=True)
class Branch:
    cells: tuple[int, ...]
    condition: Form
    nodes: tuple[Node, ...]


@dataclass(frozen=True)
class Block:
    """The nodes for some moves. `condition` is what held when they were shown, and `others` take their place."""

    nodes: tuple[Node, ...]
    moves: tuple[Move, ...] = ()
    condition: Form | None = None
    others: tuple[Branch, ...] = ()
    otherwise: tuple[Node, ...] | None = None

    def tree(self, *, ends: bool = False) -> tuple[Node, ...]:
        """`ends` says that nothing follows, so that a run which fits no case would have done no work."""
        nodes, rest = self.nodes, self.otherwise or ()
        if self.otherwise is None and self.others and (self.is_by_request or ends):
            # Where the teacher went through the cases, a run that fits none of them is not theirs to skip.
            rest = (Stop((), "None of the cases that were taught applies here."),)
        if self.condition:
            cells = tuple(dict.fromkeys(cell for node in nodes for cell in node.cells))
            nodes = (If(cells, self.condition, nodes, rest),)
        for branch in reversed(self.others):
            nodes = (If(branch.cells, branch.condition, branch.nodes, nodes),)
        return nodes

    @property
    def is_by_request(self) -> bool:
        return self.condition is not None and uses(self.condition, "asks", "quoted")

    @property
    def form(self) -> Form | None:
        """The best reading of its first demonstrated step."""
        steps = (node for node in walk(self.nodes) if isinstance(node, Step) and node.shown is not None)
        return next((step.readings[0].form for step in steps if step.readings), None)

    def has(self, *kinds: type) -> bool:
        return any(isinstance(node, kinds) for node in self.nodes)


def uses(form: Form, *ops: str) -> bool:
    return any(part.op in ops for part in form.walk())


def inexpressible(cells: tuple[int, ...], part: Part) -> Stop:
    said = " ".join(filter(None, (part.opener, part.condition or part.deed)))
    return Stop(cells, f"tutor cannot express “{said}”. Name an input, words of the request, or a text on the page.")
