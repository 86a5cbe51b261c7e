import numpy as np
import pytest
from click.testing import CliRunner

from dealkit.jit.kernel import new_record
from dealkit.learning.model import (
    dequantised,
    new_work,
    predict,
    predict_for_amounts,
    predict_with_shortcut,
)
from dealkit.nn.network import shape_of
from hermann_solver.evaluation.handmade import cost_of
from hermann_solver.evaluation.player_features import chances
from hermann_solver.evaluation.solver_value import UNIT_BITS, WEIGHT_SHIFT, evaluate, new_evaluator
from hermann_solver.players.networks import networks_of
from hermann_solver.solving.guide import FOLDER, read_guide, solver_guide
from hermann_solver.solving.workspace import own_workspace
from hermann_solver.training.__main__ import main as train
from hermann_solver.training.player import learning
from hermann_solver.training.player.descent import Descent
from hermann_solver.training.player.first_guess import SHAPE, first_guess
from hermann_solver.training.player.self_play import play_games
from hermann_solver.training.player.trials import NO_TARGET
from hermann_solver.training.solver import tuning
from hermann_solver.training.solver.samples import SAMPLE, describe
from hermann_solver.training.solver.searches import loss, search_deal
from tests.support import read_rows

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("deal", range(12, 21))  # one under each set of rules
def test_the_incremental_evaluation_is_the_one_from_scratch(deal):
    guide = solver_guide()
    search, layout = search_deal(guide, deal, 3000)[0].narrow, own_workspace().layout
    nodes = search.tree.nodes[: search.tree.state["expanded"] : 3]
    model, work = dequantised(guide.network, UNIT_BITS), new_work(shape_of(guide.network))
    for board in nodes["board"]:
        sample = new_record(SAMPLE)
        describe(board, layout, search.evaluator, sample)
        fresh = new_evaluator(guide.network, search.evaluator.weights)
        cost, value = evaluate(board, layout, search.evaluator)
        assert (cost, value) == evaluate(board, layout, fresh)
        assert cost == cost_of(board, layout, fresh.weights, fresh.appraisals) >> WEIGHT_SHIFT
        expected = predict(model, work, sample["features"][: sample["count"]], sample["stage"])
        assert value == pytest.approx(expected * 2**UNIT_BITS, abs=8)


def test_a_little_training_learns_something(tmp_path):
    def effort(guide):
        return sum(loss(guide, deal) for deal in range(300))

    for name in "guide.toml", "network.npz":
        (tmp_path / name).write_bytes((FOLDER / name).read_bytes())
    guides = []
    for schedule in "new=16x8", "fit=25":
        CliRunner().invoke(
            train, ["solver", schedule, "--folder", tmp_path], catch_exceptions=False
        )
        guides.append(read_guide(tmp_path))
    assert shape_of(guides[1].network)[2:] == (16, 8) != shape_of(solver_guide().network)[2:]
    untrained, trained = map(effort, guides)
    assert max(effort(solver_guide()), trained) < untrained


def test_the_solvers_numbers_can_be_tuned(tmp_path, monkeypatch):
    for name in "guide.toml", "network.npz":
        (tmp_path / name).write_bytes((FOLDER / name).read_bytes())
    monkeypatch.setattr(tuning, "DEALS_IN_A_GENERATION", 10)
    CliRunner().invoke(train, ["solver", "tune=1", "--folder", tmp_path], catch_exceptions=False)
    assert read_guide(tmp_path).weights != solver_guide().weights


def expit(log_odds):
    return 1 / (1 + np.exp(-log_odds))


def judged(model, states):
    work = new_work(SHAPE)
    log_odds = [
        predict_with_shortcut(model, work, state["features"][: state["count"]], state["head"])
        for state in states
    ]
    return np.array(log_odds)


def test_the_players_training_learns_and_goes_on_from_where_it_was(tmp_path, monkeypatch):
    def error(model):
        return np.mean((expit(judged(model, lessons["outlook"])) - lessons["target"]) ** 2)

    monkeypatch.setattr(learning, "WARM_UP_STEPS", 1)
    monkeypatch.setattr(learning, "GAMES_IN_A_ROUND", 48)
    out, lessons = tmp_path / "mine.npz", play_games(networks_of(), 0.5, range(1, 101)).lessons
    for games in "200", "400":
        arguments = ["player", "--games", games, "--out", out, "--work", tmp_path / "work.npz"]
        CliRunner().invoke(train, arguments, catch_exceptions=False)
    assert [row["games"] for row in read_rows(tmp_path / "mine.csv")] == ["200", "400"]
    shipped, trained = (
        dequantised(networks_of(contents).judge, chances.UNIT_BITS)
        for contents in (b"", out.read_bytes())
    )
    assert error(shipped) < error(trained) < error(first_guess(np.random.default_rng(0)).judge)


def test_trials_teach_both_networks_the_differences_between_plans():
    def error(models):
        total, work = 0, new_work(SHAPE)
        for trial in trials:
            plans = trial[trial["target"] != NO_TARGET]
            outlook, end = (judged(models.judge, plans[state]) for state in ("outlook", "end"))
            corrections = [
                predict_for_amounts(models.corrector, work, plan["amounts"], plan["head"])
                for plan in plans
            ]
            total += np.var(expit((2 * outlook + end) / 3 + corrections) - plans["target"])
        return total

    games = play_games(networks_of(), 0.5, range(1, 61))
    before, after = (first_guess(np.random.default_rng(0)) for _ in range(2))
    descent, trials = Descent(after), games.trials
    for _ in range(30):
        descent.step(games.lessons, np.arange(0), trials, np.arange(len(trials)), 1e-3)
    assert error(after) < error(after._replace(corrector=before.corrector)) < error(before) / 2


def test_a_training_that_goes_on_from_an_odd_count_is_saved_on_the_way(tmp_path, monkeypatch):
    def take_round(learner, games, _rate, _pool):
        learner.games += games
        return [1.0]

    monkeypatch.setattr(learning.Learner, "take_round", take_round)
    for games in 750, 45_000:
        learning.learn(games, tmp_path / "work.npz", tmp_path / "mine.npz", None)
    saves = [row["games"] for row in read_rows(tmp_path / "mine.csv")]
    assert saves == ["750", "20250", "40250", "45000"]
