"""What a sentence's verbs say about which action is meant."""

from __future__ import annotations

from dsl.forms import OPERATORS
from learners.proposals.cues import VERBS
from learners.proposals.said import Said
from learners.proposals.weights import Traits

COMMON = ("click", "tick", "type", "select")  # offered even where no word asks for them


class Verbs:
    def __init__(self, said: Said) -> None:
        self.own = 0 if said.verb is None else 1 << said.verb
        # Elsewhere in the sentence only an operator's own cue words count, and not where they are nouns.
        nouns = said.saying("the", "a", "an", "their", "its", "my", "your", "that", "this") << 1
        self._cues = {op: said.cue(op) & (self.own | said.cue(f"own:{op}") & ~nouns) for op in VERBS}
        self._cues["hover"] &= self.own | ~said.saying("over", "point")
        self._cues["untick"] &= ~said.saying("off") | (said.saying("turn", "switch") and -1)
        self._cues["dblclick"] &= ~said.saying("twice") | (said.cue("own:click") and -1)
        if said.saying("as") & said.acting:
            self._cues["read"] |= said.saying("save", "store", "keep") & self.own
        self._cues["tick"] &= ~(said.saying("opt") & said.saying("out") >> 1)
        self._cues["untick"] &= ~(said.saying("opt") & ~(said.saying("out") >> 1))
        self._settled = next((ops.split() for ops, idiom in _idioms(said).items() if idiom), [])

    def words_for(self, op: str) -> int:
        return self.own if op in self._settled else self._cues[op] & self.own

    def offered(self) -> list[str]:
        if self._settled:
            return self._settled
        return [op for op in OPERATORS if op in VERBS and (op in (*COMMON, "read") or self._cues[op])]

    def traits(self, op: str, used: int) -> Traits:
        """`used` are the words that already name the target: in "Save it" the verb is no other action's."""
        if self._settled:
            return {"verb fits": 1}
        cue, others = self._cues[op] & ~used, [bits & ~used for bits in self._cues.values()]
        fits = bool(cue & self.own) or (bool(cue) and op in ("dblclick", "untick", "hover"))
        other = any(bits & self.own for bits in others)
        return {
            "verb fits": fits,
            "verb elsewhere": bool(cue) and not fits and not other,
            "other verb": other and not fits,
            "other verb elsewhere": not other and not cue and any(others),
            "writes unasked": op in ("type", "select") and not cue,
            "reads unasked": (op == "read" and not fits) * (1 + bool(self.own)),
        }


def _idioms(said: Said) -> dict[str, int]:
    """Phrases in which the verb does not mean what it does alone, by the actions that they may mean."""
    verb = 0 if said.verb is None else 1 << said.verb
    noting = said.saying("write", "jot", "note") << 1 | said.saying("write", "jot", "note") << 2
    asking = not verb and (said.saying("what", "who") & 1 or said.saying("how") << 1 & said.saying("much", "many") & 2)
    searching = said.saying("search", "filter") & verb
    ticks = said.saying("tick", "check", "checkmark") & said.saying("the", "its") << 1
    return {
        "read": noting & said.saying("down") | said.saying("take", "make") << 1 & said.saying("note") | asking,
        "type select": searching << 1 & said.saying("for") | said.saying("goes", "belongs") & verb,
        "type": (searching and said.saying("for") & said.acting) or said.saying("look") & verb,
        "hover": said.saying("move", "rest") and said.saying("mouse", "pointer"),
        "click": said.saying("put", "place") and said.saying("cursor"),
        "untick click": said.saying("turn", "switch") & verb and said.saying("off") & said.acting,
        "untick": said.saying("remove", "take") & verb and ticks & (verb << 2 | verb << 3),
    }
