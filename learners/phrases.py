"""The grammar of a teacher's sentence: what is done, on what condition, and what is done otherwise."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from dsl.text import words
from learners.sentences import says, without_opening

HANDLING = (
    "click press hit tap push type enter write fill put paste choose select pick tick untick check uncheck submit save"
)
VERBS = (
    f"{HANDLING} open close go use try keep skip leave do set add send accept reject decline dismiss mark stop expand "
    "switch move turn flip page scroll read note copy get take ignore change clear remove delete approve cancel say "
    "answer activate enable disable continue carry look search guess make upload attach drag hover create assign"
)
DONE_ANYWAY = "wait scroll"  # a replay waits and scrolls by itself
_BEFORE_NO_VERB = frozenset(
    """to the a an is are was be not isn t isnt no this that its their next says say said asks ask wants want for or and
    on in of already still s any first last each""".split()
)
_INFLECTED = re.compile(r"(?:ed|ing|[^s]s)$")
_CASE = re.compile(r"([^,:\"“]{1,40}?) ?(?::(?!\d)|->|=>|→) +")  # "if forward: click Forward"
_HAD = re.compile(r"\bhad (they|it|he|she|the \w+) (?=said|asked|wanted)", re.IGNORECASE)
_IMPERATIVE = re.compile(
    r"^\w+ (?=(?:the|an?|all|every|each|any\w*|their|her|his|its?|that|this|both)\b)", re.IGNORECASE
)
_SUBJECTS = frozenset("i we you d ll have just then please would simply".split())
_QUOTE = r"""(?:"[^"]*"|“[^”]*”)"""
_SENTENCE_END = re.compile(rf"({_QUOTE})|(?<!\.)[.;!](?!\S)|\s[-–—]\s|[()]")
_BRANCH = re.compile(
    rf"({_QUOTE})|(?:\b(?:and|but|or|only)\s+)*\b(if not(?=,| (?:i|we|you|then|just|click|press)\b)"
    r"|(?<!asks )(?<!ask )(?<!see )(?<!check )if|unless|in case|"
    r"(?<!for )as long as|provided that|whenever|when|otherwise|or else|"
    r"(?<=, )else)\b",
    re.IGNORECASE,
)
_REPEATING = re.compile(
    r"(?<!the )(?<!\ba )(?<!each )\btill?\b|\bfor as long as\b"
    r"|\bas (?:many times|often) as\b|\bone (?:after|by) (?:ano|one|the)"
)
_KEEPING = re.compile(r"\bkee?p (?:on )?(\w+?)in?g?\b")
_QUANTIFYING = re.compile(r"\b(?:all|each|eahc|(?:any|whichever) \w+[^s ]s)\b")
_CONTINUING = re.compile(
    r"\b(?:again|the rest|others|other (?:ones|\w+[^s ]s)|remaining|and so on|same (?:for|with|on|thing)|do the same)\b"
)
_ANYTHING = re.compile(
    r"\b(?:any|every)thing (?=(?:over|above|under|below) \W?\d\S* (?:I|we|gets?|goes|needs)\b)", re.IGNORECASE
)
_OTHERWISE = ("otherwise", "or else", "else", "if not")
_IDLE = re.compile(
    r"(?:leave|ignore|do nothing|nothing|none|don'?t|do not|move on|carry on|no need)\b"
    r"|skip(?: (?:it|this|that|them|the|step|one|field|box|part))*\W*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Part:
    """Something that is done. `opener` is the word that brought in its condition: if, unless, when or otherwise."""

    deed: str
    condition: str = ""
    opener: str = ""
    trailing: bool = False

    @property
    def instead(self) -> bool:
        return says(f"{self.deed} {self.condition}", "instead rather") or self.opener == "otherwise" or self.idle

    @property
    def idle(self) -> bool:
        """Whether what it says to do is nothing."""
        return bool(_IDLE.match(_without_subject(self.deed)))


@lru_cache(maxsize=1024)
def parts(sentence: str) -> tuple[Part, ...]:
    found: list[Part] = []
    sentence = _HAD.sub(r"if \1 ", _ANYTHING.sub("if it is ", sentence))
    for piece in _SENTENCE_END.sub(lambda m: m[1] or "\0", sentence).split("\0"):
        cuts = [m for m in _BRANCH.finditer(piece) if m[2]]
        ends = [*(m.start() for m in cuts), len(piece)]
        head = without_opening(piece[: ends[0]].strip(" ,"))
        own = [Part(head)] if words(head) and not _only_filler(head) else []
        for cut, end in zip(cuts, ends[1:], strict=True):
            _add(own, cut[2].lower(), piece[cut.end() : end].strip(" ,"))
        found += own
    return tuple(found)


def _only_filler(text: str) -> bool:
    return set(words(text)) <= {"first", "then", "now", "and", "so", "ok", "but", "next", "finally"}


def _add(found: list[Part], opener: str, text: str) -> None:
    if opener in _OTHERWISE:
        found.append(Part(text, "", "otherwise"))
        return
    opener = "when" if opener.startswith("when") else opener if opener == "unless" else "if"
    condition, deed = _split(text)
    trails = bool(found) and not found[-1].condition
    if trails and not deed and (idle := re.search(r",\s*(?:but |or |and )?((?:skip|leave)\b.*)", found[-1].deed)):
        found[-1:] = [Part(found[-1].deed[: idle.start()]), Part(idle[1], condition, opener)]
    elif trails and (not deed or re.match(r"(?:or|and)\b", deed)):
        found[-1] = replace(found[-1], condition=condition, opener=opener, trailing=True)
        found += [Part(deed)] if deed else []
    else:
        found.append(Part(deed, condition, opener))


def _split(text: str) -> tuple[str, str]:
    """A condition, and the deed that follows it."""
    if short := _CASE.match(text):
        return short[1], text[short.end() :]
    tokens = list(re.finditer(rf"{_QUOTE}|[^\W_]+", text))
    for k, token in enumerate(tokens[2:], 2):
        paused = "," in text[tokens[k - 1].end() : token.start()]
        if token[0].isalpha() and says(token[0], VERBS) and not _INFLECTED.search(token[0]):
            ends_condition = k + 1 == len(tokens) or text[token.end() :].startswith(",")
            if paused or (tokens[k - 1][0].lower() not in _BEFORE_NO_VERB and not ends_condition):
                while k > 2 and tokens[k - 1][0].lower() in _SUBJECTS:
                    k -= 1
                return text[: tokens[k].start()].strip(" ,"), text[tokens[k].start() :]
    pause = re.search(r",? then\b|,? (?=(?:I|we) \w)|,(?! \w+(?:,| or\b))", text)
    return (text[: pause.start()], text[pause.end() :].strip()) if pause else (text, "")


def _without_subject(deed: str) -> str:
    return re.sub(
        r"^(?:(?:then|just|or|and|i|we|you|would|simply)\b(?:'d(?: have)?|'ll)?\s*)+", "", deed, flags=re.IGNORECASE
    )


def with_first(sentence: str, shown: Part) -> str:
    """A sentence with several cases, put so that the case which was shown comes first and the others replace it."""
    found = parts(sentence)
    cases = [part for part in found if part.opener and part is not shown]
    opening = [part.deed for part in found if not part.opener]
    first = f"{shown.opener} {shown.condition}, {shown.deed}" if shown.condition else shown.deed
    rest = (f"{p.opener} {p.condition}, {p.deed} instead" if p.condition else f"otherwise {p.deed}" for p in cases)
    return ". ".join([", ".join([*opening, first]), *rest])


def shown_words(sentence: str) -> str:
    """What a sentence says of the actions that were shown with it, without the branches that it only describes."""
    found = parts(sentence)
    kept = [part for k, part in enumerate(found) if not (k and part.opener and part.instead)]
    if len(kept) == len(found):
        return sentence
    return ", ".join(" ".join(filter(None, (p.opener, p.condition, p.deed))) for p in kept)


def commands(deed: str, verbs: str = HANDLING) -> bool:
    """Whether some words open with one of these verbs."""
    return says(" ".join(words(_without_subject(without_opening(deed)))[:1]), verbs)


def _plain(sentence: str) -> str:
    return " ".join(words(re.sub(_QUOTE, " ", sentence)))


def repeats(sentence: str) -> bool:
    """Whether a sentence says to go on until something holds."""
    # "I keep losing it" is about the teacher.
    kept_up = any(says(f"{verb}ing", f"{VERBS} play refresh reload") for verb in _KEEPING.findall(_plain(sentence)))
    return kept_up or says(sentence, "until") or bool(_REPEATING.search(_plain(sentence)))


def quantifies(sentence: str) -> bool:
    """Whether a sentence speaks of every one of something."""
    said = re.sub(
        r"\b(?:first of|s|at|is|after|of them) all\b|\b(?:each|every) (?:page|time|other)\b|\ball (?:it|i|you|we)\b",
        " ",
        _plain(sentence),
    )
    return says(said, "every everything everyone everybody anything") or bool(_QUANTIFYING.search(said))


def continues(sentence: str) -> bool:
    """Whether a sentence says to do again what was just done."""
    return says(sentence, "repeat likewise ditto") or bool(_CONTINUING.search(_plain(sentence)))


def says_again(sentence: str) -> bool:
    """The same, where it neither puts a condition on that nor says when to end."""
    return continues(sentence) and not repeats(sentence) and not any(part.opener for part in parts(sentence))


def without_verb(sentence: str) -> str:
    """In "open the oldest order", the first word says what to do, and not that the order's status is Open."""
    return _IMPERATIVE.sub("", without_opening(sentence))
