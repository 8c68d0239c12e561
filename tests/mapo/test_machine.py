import numpy as np
import pytest

from dsl.tables import Table
from learners.mapo import decoding, network
from learners.mapo.decoding import Decoder
from learners.mapo.network import Policy
from learners.mapo.tables.actor import TableActor
from learners.mapo.tables.episode import Question, TableExample, last_expression
from learners.neural.layers import NUMPY
from tutor.bench.tables_data import Target

TINY = Table(["Name", "Age"], [["Ann", "30"], ["Bob", "41"]])


def untrained(question):
    return Policy(TableActor.initial_weights(question, 0, 16, 0), {})


def endings(node):
    return [end for k in range(len(node.choices)) for end in endings(node.child(k))] if node.choices else [node]


def test_the_policy_is_a_distribution_over_the_programs():
    question = Question("how old is bob?", TINY)
    (traces,) = Decoder(untrained(question), [question.prompt]).walk(
        [question.root], decoding.beam(10**6, None, np.inf)
    )
    assert len(traces) == len(endings(question.root)) > 20
    assert np.exp([trace.logp for trace in traces]).sum() == pytest.approx(1, abs=1e-4)


def test_systematic_exploration_tries_each_program_once_and_then_stops():
    question, spent, tried = Question("who is older?", TINY), set(), []
    decoder, chooser = (
        Decoder(untrained(question), [question.prompt]),
        decoding.sample(np.random.default_rng(0), [spent]),
    )
    while traces := decoder.walk([question.root], chooser)[0]:
        decoding.spend(traces[0], spent)
        tried.append(traces[0].node.program)
    assert sorted(tried) == sorted(node.program for node in endings(question.root))


def test_the_learner_sees_the_probabilities_that_the_actor_drew_with(medals):
    actor = TableActor({0: TableExample("how many more gold did kenya win than chile?", medals, Target(["5"]))})
    actor.remember(actor.search([0]))
    memory = actor.memory(0)
    policy = untrained(memory.episode)
    batch, _ = actor.act(policy, [0], "mml", 0.1, [0])
    decoder = Decoder(policy, [memory.episode.prompt])
    (traces,) = decoder.walk([memory.episode.root], decoding.beam(12, [memory.episode.kept]))
    assert network.likelihood(NUMPY, policy.weights, batch)[0][0, 0] == pytest.approx(traces[0].logp, abs=1e-4)
    assert batch.weight.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "answer", "function"),
    [
        ("which nation won the most silver?", "Norway", "argmax"),
        ("how many nations won more gold than chile?", "2", "bound"),
        ("what is the difference in gold between kenya and japan?", "7", "diff"),
        ("who has the same bronze as chile?", "Japan", "same_as"),
    ],
)
def test_the_search_finds_programs_that_the_programmer_can_write(medals, text, answer, function):
    question = TableExample(text, medals, Target([answer])).episode()
    used = set()
    for program in question.search():
        node = question.root
        while node.choices:
            node = node.child(node.choices.index(program[len(node.program)]))
        assert node.program == program and question.rewards(node)
        used |= {line.function for line in last_expression(node).history()}
    assert function in used


def test_an_alternative_cannot_be_answered_by_repeating_it(medals):
    question = TableExample("who won more silver, kenya or chile?", medals, Target(["Chile"])).episode()
    machine = question.machine
    filters = {line.operator: line for line in machine.expressions(machine.start, "match")}
    assert {line.column for line in machine.expressions(filters["filter_eq"], "hop")} == {0, 2, 3, 4}
    assert 1 in {line.column for line in machine.expressions(filters["filter_either"], "hop")}
