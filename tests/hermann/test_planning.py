from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest

from dealkit.jit.kernel import new_record
from dealkit.nn.network import encode_networks
from hermann_solver import api
from hermann_solver.advice.hints import advise
from hermann_solver.compiled.board import pack
from hermann_solver.compiled.column import CYCLE, UNSEEN, tail_of
from hermann_solver.compiled.moves import play
from hermann_solver.evaluation.player_value import (
    CERTAIN,
    UNIT_BITS,
    chance_of,
)
from hermann_solver.plain import engine
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.players.names import Player
from hermann_solver.players.networks import RESIDUAL, SHIPPED, VALUE, networks_of
from hermann_solver.players.planner.plans import carry_out, ranked_plans, shortlist, take_last_step
from hermann_solver.players.planner.rollouts import SAMPLE, decide, draw_sample, roll_out
from hermann_solver.players.planner.search import NO_VALUE
from hermann_solver.players.planner.trial import Trial
from hermann_solver.players.planner.twister import TWISTER, draw_63_bits, seed_twister
from hermann_solver.players.referee import play_built_in
from hermann_solver.players.view import count_unseen
from hermann_solver.pool.states import POOL, enter_pool, is_stuck
from hermann_solver.solving.workspace import own_workspace
from solo_sim.book.file import MASTERS_NETWORK
from tests.hermann.positions import rules_id, wander
from tests.hermann.searches import searches
from tests.support import ROOT, refusal, run_json

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_a_plans_moves_lead_to_the_state_that_was_judged(rules):
    def contents(pool):
        return sorted(pool["board"]["columns"].tolist()), pool["loose"].tolist()

    reached, checked = new_record(POOL), 0
    for _, board, planner in searches(rules, [1, 2, 3]):
        for plan in ranked_plans(planner.search)[:6]:
            pool = planner.search.graph.nodes[plan["node"]]["pool"]
            if pool["board"]["stage"] == 4 and not (pool["spaces"] or pool["heights"][9]):
                continue  # the state does not say which homeless run escapes the last deal
            after = board.copy()
            for move in planner.line_of(plan, board):
                play(after, planner.seen, move)
            enter_pool(reached, after, planner.seen)
            assert contents(reached) == contents(carry_out(planner.search, plan, planner.seen))
            checked += 1
    assert checked > 30


def test_a_plans_prospects_are_those_of_the_states_beyond_it():
    def beyond(node):
        found = {node}
        while further := {child for parent in found for child in children[parent]} - found:
            found |= further
        return nodes[sorted(found)]

    checked = 0
    for _, _, planner in searches(Rules(), [1, 2]):
        graph, children = planner.search.graph, defaultdict(list)
        nodes = graph.nodes
        for parent, child in graph.edges[: graph.state["edges"]].tolist():
            children[parent].append(child)
        for number in shortlist(planner.search)["node"].tolist():
            subtree, states = nodes[number]["subtree"], beyond(number)
            values, outs = states["value"], states["subtree"]["own_outs"]
            stuck = [is_stuck(pool, planner.seen) for pool in states["pool"]]
            is_free = states["subtree"]["best"] == values.max()
            assert subtree["best"] == nodes[subtree["successor"]]["value"] == values.max()
            assert subtree["best_stuck"] == values[stuck].max(initial=NO_VALUE)
            assert subtree["best_unturned"] == values[states["turned"] <= 1].max()
            assert subtree["all_outs"] == np.bitwise_or.reduce(outs)
            assert subtree["free_outs"] == np.bitwise_or.reduce(outs[is_free])
            checked += subtree["free_outs"] != subtree["all_outs"]
    assert checked > 5


@pytest.mark.parametrize("log_odds", [-20, -3.3, -0.01, 0, 1, 7.77, 20])
def test_a_chance_in_integers(log_odds):
    chance = chance_of(round(log_odds * 2**UNIT_BITS)) / CERTAIN
    assert chance == pytest.approx(1 / (1 + np.exp(-log_odds)), abs=2e-4)


def test_samples_have_just_the_unseen_cards_and_turn_each_once():
    position = wander(3, Rules(), 12)
    (board, layout), (_, seen) = pack(position), pack(position.as_seen())
    unseen = seen["unseen"].tolist()
    count = count_unseen(board, layout, seen)
    assert seen["unseen"].tolist() == unseen
    sample, turned = new_record(SAMPLE), Counter()
    sample["layout"] = sample["seen"] = seen
    for number in range(count):
        draw_sample(sample, board, seen, number, count, np.uint64(7))
        assert UNSEEN not in sample["layout"]["stock"]
        count_unseen(board, sample["layout"], sample["seen"])
        assert sample["seen"]["unseen"].tolist() == unseen
        turned[tail_of(int(sample["layout"]["buried"][9, len(position.columns[9].down) - 1]))] += 1
    assert [turned[card] for card in range(CYCLE)] == unseen


def test_remembered_decisions_change_no_rollout():
    def afresh(planner, board, plan, number):
        player, sample = planner.rollouts.player, planner.rollouts.state["sample"]
        draw_sample(sample, board, planner.seen, number, 12, np.uint64(1))
        pool = carry_out(planner.search, plan, sample["layout"])
        for _ in range(3):
            player.decisions["key"] = 0
            decision = decide(player, prover, pool, sample["layout"], sample["seen"])
            if not decision["goes_on"]:
                break
            take_last_step(decision["last_step"], sample["layout"], pool)
        return decision["chance"]

    prover = own_workspace().narrow.prover
    for _, board, planner in searches(Rules(), [1, 2], every=20):
        plans = shortlist(planner.search)
        chances = roll_out(planner.rollouts, plans, 12, 3, 1)[..., -1].tolist()
        assert chances == [
            [afresh(planner, board, plan, number) for plan in plans] for number in range(12)
        ]


def test_a_few_samples_move_a_chance_little_and_many_move_it_more():
    moved = Counter()
    for _, _, planner in searches(Rules(), [2, 4], every=15):
        for samples in 2, 64:
            trial = Trial(planner.rollouts, shortlist(planner.search), 1)
            before = trial.chances()
            trial.run(samples)
            moved[samples] += abs(trial.chances() - before).sum()
    assert 0 < moved[2] < moved[64]


@pytest.mark.parametrize("seed", [0, 5, 2**32 - 1, 2**32, 0x9E3779B97F4A7C15, 2**64 - 1])
def test_the_twister_draws_what_python_does(seed):
    twister, rng = new_record(TWISTER), Random(seed)
    seed_twister(twister, np.uint64(seed))
    assert [draw_63_bits(twister) for _ in range(700)] == [rng.getrandbits(63) for _ in range(700)]


def test_the_planner_is_the_expert_with_no_effort_and_needs_no_seed():
    start = engine.lay_out(1, Rules())
    planners = play_built_in(Player("planner"), start, 32, 1).line
    assert play_built_in(Player("expert"), start, 0, 2).line == planners
    assert play_built_in(Player("expert"), start, 8, 2).line != planners


def test_hints_are_in_the_order_of_their_chances():
    for position, _, _ in searches(Rules(), [2], every=15):
        options = advise(position, 6, 4).options
        chances = [min(option.chance.value, 0.99) for option in options]
        assert chances == sorted(chances, reverse=True)
        assert len({option.plan[0] for option in options}) == len(options)
        assert all(o.chance.low <= o.chance.value <= o.chance.high for o in options)


@pytest.mark.parametrize(
    ("columns", "direct"),
    [
        (["[??] 4S", "5H", "[??] 3H"], "5H:2-pile 4S:1-pile"),
        (["[??] 5H", "4S", "[??] 3H"], "5H:1-pile"),
        (["2S", "4S", "3H", "5H", "AH"], "5H:4-pile 4S:2-pile 3H:3-pile 2S:1-pile"),
    ],
)
def test_a_sure_win_is_taken_directly(columns, direct):
    """Though an empty column would turn a card sooner."""
    lines = (f"{number}: {cards}" for number, cards in enumerate([*columns, *[""] * 10][:10], 1))
    view = api.parse_view("\n".join([*lines, "pile: 6S"]))
    assert api.hint(view, effort=8)["plan"][0] == direct


def write_networks(networks, file):
    file.write_bytes(encode_networks({VALUE: networks.value, RESIDUAL: networks.residual}))


def test_a_network_of_ones_own(tmp_path):
    judge = networks_of().value.copy()
    judge["first"] = 0
    write_networks(networks_of()._replace(value=judge), blind := tmp_path / "blind.npz")
    names = "planner", f"planner:{SHIPPED}", f"planner:{blind}"
    result = run_json("hermann", "compare", *names, "--deals", 20)
    built_in, copy, without_features = (entry["piled"]["value"] for entry in result["entries"])
    assert built_in == copy > without_features
    assert result["settings"]["contents_2"] != result["settings"]["contents_3"]


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        ("planner:missing.npz", "No such file"),
        (f"expert:{__file__}", "no .npz file of such networks"),
        (f"planner:{MASTERS_NETWORK}", "no .npz file of such networks"),
        (f"greedy:{SHIPPED}", "greedy takes no file"),
    ],
)
def test_a_wrong_network_is_refused(player, cause):
    assert cause in refusal("hermann", "simulate", 1, "--player", player)


def test_networks_of_another_shape_are_refused(tmp_path):
    write_networks(
        networks_of()._replace(value=networks_of().residual), odd := tmp_path / "odd.npz"
    )
    cause = refusal("hermann", "simulate", 1, "--player", f"planner:{odd}")
    assert "not trained for this version's features" in cause


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda layer: layer / 2, "float64"),
        (lambda layer: layer.astype(int) + 70_000, "outside"),
        (lambda layer: layer[:1], "shape"),
    ],
)
def test_a_network_is_not_cast(change, cause):
    layers = dict(np.load(ROOT / "tests/cases/networks_format_1.npz"))
    np.savez("mine.npz", **layers | {"judge.last": change(layers["judge.last"])})
    assert cause in refusal("hermann", "simulate", 1, "--player", "planner:mine.npz")
