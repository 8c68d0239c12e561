"""LED's mathematics against brute force, and what it learns."""

from itertools import pairwise, product

import numpy as np
import pytest

from dsl.actions import Action
from dsl.errors import TutorError
from dsl.forms import ROLES, Form, Scene
from dsl.page import Page, State
from dsl.syntax import parse
from learners.backends import load_backend
from learners.led import Led, load
from learners.led.chain import ROLE_NUMBER, SEATS, Chain
from learners.led.emissions import Emissions
from learners.led.inference import Inference
from learners.led.lexicon import Lexicon
from learners.led.pieces import Sources, pieces, sources
from learners.led.space import Space, Variable, space_of
from learners.led.training import em, vocabulary
from learners.lesson import Cell, Shown
from learners.neural import archive
from learners.training import Course, train

NOWHERE = Scene(Page.of([]))
both_models = pytest.mark.parametrize("syntax", [False, True])


def stack(*things):
    """A page of controls, one under another. Each is a role and a text."""
    rows = [
        {"tag": "div", "role": role, "text": text, "parent": 0, "state": State.CONTROL, "y": 30 * k}
        | {"width": 80, "height": 20}
        for k, (role, text) in enumerate(things)
    ]
    return Page.of([{"tag": "body", "width": 200, "height": 200}, *rows])


def clicking(page, target):
    return Shown(Scene(page), Action("click", target))


def demonstrations():
    """The made-up verb "zib" is said of hovering and "wug" of clicking, whatever the target."""
    texts = "Alpha Bravo Cedar Delta Ember Frost Grove Haven Inlet Jetty".split()
    for k, (word, verb) in product(range(len(texts)), [("zib", "hover"), ("wug", "click")]):
        page = stack(("link", texts[k]), ("button", texts[k - 1]))
        yield f"{word} the {texts[k - k % 2]}", Shown(Scene(page), Action(verb, 1 + k % 2))


def paths(chain, emissions):
    """Every sequence of roles, with its joint probability."""
    for path in product(range(len(ROLES)), repeat=len(emissions)):
        steps = np.prod([chain.steps[a, b] for a, b in pairwise(path)])
        yield path, chain.start[path[0]] * steps * np.prod(emissions[range(len(path)), path])


def likelihood(words, values, lexicon, scene):
    """p(words | values) by listing every alignment. `values` are pairs of a role and a value."""
    emissions = Emissions(words, [Sources((), ()) if v is None else sources(v, scene) for _, v in values], lexicon)
    by_role = np.ones((len(emissions.sentence.words), len(ROLES)))
    for (role, _), ratios in zip(values, emissions.ratios(), strict=True):
        by_role[:, ROLE_NUMBER[role]] += (ratios - 1) / SEATS[ROLE_NUMBER[role]]
    return sum(p for _, p in paths(lexicon.chain, by_role)) * emissions.background().prod()


def test_the_chain_agrees_with_listing_every_path():
    rng = np.random.default_rng(0)
    chain, emissions = Chain(rng.dirichlet(np.ones(5)), rng.dirichlet(np.ones(5), 5)), rng.random((4, 5))
    listed = dict(paths(chain, emissions))
    total, roles, moves = sum(listed.values()), np.zeros((4, 5)), np.zeros((5, 5))
    for path, p in listed.items():
        roles[range(4), path] += p / total
        np.add.at(moves, (path[:-1], path[1:]), p / total)
    found = chain.posterior(emissions)
    assert found[0] == pytest.approx(np.log(total)) == chain.word_by_word(emissions).sum()
    assert found[1] == pytest.approx(roles)
    assert found[2] == pytest.approx(moves)
    assert tuple(chain.best_path(emissions)) == max(listed, key=listed.get)


def test_a_score_sums_over_every_alignment(led):
    form, words = parse('click(the(role("link") & below(text("Save"))))'), "link below save"
    exact = likelihood(words, pieces(form), led.parameters, NOWHERE) / likelihood(words, [], led.parameters, NOWHERE)
    assert led.score(words, [form], NOWHERE)[0] == pytest.approx(np.log(exact))


def test_with_nothing_left_to_infer_the_bound_is_the_likelihood(led):
    known, words = pieces(parse('type(the(label("City")), "Oslo")')), "type oslo city"
    space = Space([Variable(role, role, [value], np.ones(1)) for role, value in known])
    *_, bound = Inference(words, space, NOWHERE, led.parameters).iterate(1.0)
    assert bound == pytest.approx(np.log(likelihood(words, known, led.parameters, NOWHERE)))


@pytest.mark.parametrize("words", ["click alpha", "link below cedar", "the link"])
def test_inference_agrees_with_exact_enumeration(led, words):
    shown = clicking(stack(("button", "Cedar"), ("link", "Alpha")), 2)
    whole, kept = space_of(shown, words), ("a", "f0 kind", "f0 text", "r", "f1 text")
    space = Space([variable for variable in whole.variables if variable.name in kept], whole.anchors)
    assert len(space.anchors) == 2
    joint = {}
    for anchor, *choice in product(range(2), *(range(len(variable.values)) for variable in space.variables)):
        chosen = list(zip(space.variables, choice, strict=True))
        if all(variable.valid is None or variable.valid[k, anchor] for variable, k in chosen):
            prior = np.prod([variable.prior[k] for variable, k in chosen]) / 2
            values = [(variable.role, variable.values[k]) for variable, k in chosen]
            joint[tuple(choice)] = prior * likelihood(words, values, led.parameters, shown.scene)
    inference = Inference(words, space, shown.scene, led.parameters)
    *_, bound = (bound for round_ in range(1, 41) for bound in inference.iterate(round_ / 2))
    exact = np.log(sum(joint.values()))
    assert exact - 1.5 < bound <= exact + 1e-6
    modes = tuple(int(inference.of_variable(k).argmax()) for k in range(len(space.variables)))
    assert modes == max(joint, key=joint.get)


@both_models
def test_the_bound_never_falls_at_a_fixed_penalty(office, syntax):
    sentences = ["edit bob lee's order", "clik the buton right of the date", "the second one", "go on then"]
    pairs = [(words, clicking(office, int(office.among("id", "edit1042").argmax()))) for words in sentences]
    pairs += list(demonstrations())[:12]
    lexicon = Lexicon(vocabulary(words for words, _ in pairs), syntax)
    examples = [Inference(words, space_of(shown, words), shown.scene, lexicon) for words, shown in pairs]
    for example in examples:
        assert np.diff(list(example.iterate(2.0))).min() >= -1e-9
    objectives = list(em(lexicon, examples, [2.0] * 8))
    assert np.diff(objectives).min() >= -1e-9
    assert objectives[-1] > objectives[0]


@pytest.mark.parametrize("name", ["led", "led-syntax"])
def test_training_learns_new_verbs_from_demonstrations_alone(tmp_path, name):
    lessons = [[Cell(1, words, (shown,))] for words, shown in demonstrations()]
    for path in "ab":
        train(Course(name, lessons, tmp_path / path))
    led, again = load(name, tmp_path / "a"), load(name, tmp_path / "b")
    forms = [parse(f'{op}(the(text("Go")))') for op in ("hover", "click")]
    assert np.diff(led.score("zib it", forms, NOWHERE))[0] < -0.5
    assert np.diff(led.score("wug it", forms, NOWHERE))[0] > 0.5
    assert np.array_equal(led.parameters.theta, again.parameters.theta)


def test_only_syntax_tells_the_target_from_its_anchor():
    forms = [
        parse(f'click(the(role("{a}") & below(role("{b}"))))') for a, b in (("link", "button"), ("button", "link"))
    ]
    plain, syntax = (
        load_backend(n).score("click the link below the button", forms, NOWHERE) for n in ("led", "led-syntax")
    )
    assert plain[0] == pytest.approx(plain[1])
    assert syntax[0] > syntax[1] + 1


def test_a_typo_counts_for_less_than_the_word_and_more_than_another(led):
    forms = [parse('click(the(text("Receipts") & role("button")))'), parse('click(the(id("x")))')]
    said = ("click receipts button", "click reciepts butotn", "click planets drawer")
    exact, typo, other = (-np.diff(led.score(words, forms, NOWHERE))[0] for words in said)
    assert exact > typo > other + 3


def test_a_value_is_copied_by_its_name_or_its_text(led):
    scene = Scene(NOWHERE.page, "", {"city": "Oslo", "guest": "Nora"})
    forms = [Form("type", parse("the(all())", want=None), Form("input", name)) for name in scene.values]
    assert [led.score(words, forms, scene).argmax() for words in ("enter the city", "type Nora")] == [0, 1]


@pytest.mark.parametrize("text", ["Dev Patel", "nobody"])
def test_the_evidence_accounts_for_the_score(office, led, text):
    form, words, scene = (
        parse(f'click(the(text("Edit") & same_row(text("{text}"))))'),
        "Edit for Dev Patel",
        Scene(office),
    )
    evidence = led.explain(words, form, scene)
    assert sum(evidence.factors.values()) == pytest.approx(led.score(words, [form], scene)[0])
    assert np.diff([float(frame.notes["bound"]) for frame in evidence.frames[:-1]]).min() >= 0
    assert ("best path" in evidence.frames[-1].notes) == (led.name == "led-syntax")
    for frame in evidence.frames:
        assert frame.grids[0].values.sum(axis=0) == pytest.approx(1)
    for grid in [*evidence.learned, *(grid for frame in evidence.frames for grid in frame.grids)]:
        assert grid.values.shape == (len(grid.rows), len(grid.columns))


def test_no_words_and_no_forms_are_no_error(led):
    form = parse('click(the(text("Go")))')
    assert led.score("", [form], NOWHERE).tolist() == [0]
    assert led.score("go", [], NOWHERE).tolist() == []
    assert led.explain("?", form, NOWHERE).factors == {}


def test_the_shipped_lexicon_has_words_that_are_no_cues():
    grid = load_backend("led-syntax").lexicon()
    row = grid.values[grid.rows.index("click")]
    assert "clik" in [grid.columns[k] for k in np.argsort(-row)[:10]]


def test_an_operator_newer_than_the_counts_keeps_its_cues(tmp_path):
    archive.save(
        tmp_path / "old",
        {"words": np.zeros((1, 1)), "roles": np.zeros((6, 5))},
        {"keys": ["gone"], "words": ["…"], "syntax": False},
    )
    forms = [parse(f'{op}(the(text("Go")))') for op in ("hover", "click")]
    assert Led("led", Lexicon.load(tmp_path / "old")).score("hover on it", forms, NOWHERE).argmax() == 0


def test_a_file_that_is_no_lexicon_is_refused(tmp_path):
    archive.save(tmp_path / "other", {"weights": np.zeros(2)}, {})
    with pytest.raises(TutorError, match="not a lexicon"):
        load("led", tmp_path / "other")
