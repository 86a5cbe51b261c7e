"""Sharper comparisons, and the way from an environment to a bot and back."""

import json
import re
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env

from dealkit.errors import InputError
from dealkit.stats.control_variates import control_of_wins
from dealkit.stats.intervals import rate
from dealkit.stats.moments import cross_products
from dealkit.stats.paired import PairedWins
from hermann_solver import api as hermann
from hermann_solver import env as hermann_env
from hermann_solver.jobs.simulate import LUCK_UNITS
from hermann_solver.players.networks import SHIPPED, calibrated
from solo_sim import api as solo
from solo_sim import env as solo_env
from tests.support import read_rows, refusal, run, run_json


@pytest.mark.parametrize(
    ("only_a", "only_b", "n"), [(0.1, 0.07, 200), (0.3, 0.005, 50), (0.01, 0.01, 200)]
)
def test_the_interval_of_a_difference_holds(only_a, only_b, n):
    samples = np.random.default_rng(1).multinomial(n, [only_a, only_b, 1 - only_a - only_b], 2000)
    gaps = [PairedWins(n, a, b).difference() for a, b, _ in samples.tolist()]
    assert 0.935 < np.mean([gap.low <= only_a - only_b <= gap.high for gap in gaps]) < 0.998


def test_a_comparison_names_the_better_player():
    Path("same.toml").write_text("steps = 3")
    command = "hermann", "compare", "greedy", "points", "points:same.toml", "--deals", 150
    result, text = run_json(*command), run(*command).stdout
    greedy, points, _ = (entry["win_rate"]["value"] for entry in result["entries"])
    assert result["pairs"][0]["win_difference"]["value"] == pytest.approx(greedy - points)
    assert "points wins more often than greedy, by" in text
    assert "These deals do not tell points from points:same.toml." in text
    assert (
        hermann.compare(["greedy", "points"], [1, 5])
        .summary.query("statistic == 'win_difference'")["value"]
        .isna()
        .all()
    )


def adjusted_rate(wins, luck):
    control = control_of_wins(cross_products(wins, np.rint(luck * LUCK_UNITS)))
    return rate(int(wins.sum()), len(wins), control)


@pytest.mark.parametrize("games", [50, 100, 400])
@pytest.mark.parametrize("skill", [1, 0.6, 0.06, 0])
def test_without_luck_simulated_games_keep_their_rate_and_their_interval_holds(skill, games):
    """A fair walk of the judged chance, which a weak player seldom turns into a win."""
    rng, chance = np.random.default_rng(2), np.full((1500, games), 0.3)
    for _ in range(12):
        chance = rng.beta(4 * chance + 1e-9, 4 * (1 - chance) + 1e-9)
    won = rng.random(chance.shape) < skill * chance
    rates = list(map(adjusted_rate, won, chance - 0.3))
    plain = [rate(int(wins.sum()), games) for wins in won]
    bias = np.mean([r.value for r in rates]) - 0.3 * skill
    assert abs(bias) < (0.01 if games == 50 else 0.004)
    assert np.mean([r.low <= 0.3 * skill <= r.high for r in rates]) > 0.925
    assert all(0 <= r.low <= r.value <= r.high <= 1 for r in rates)
    widths = [r.half_width / p.half_width for r, p in zip(rates, plain, strict=True)]
    assert max(widths) <= 1
    assert skill < 1 or np.mean(widths) < 0.6


@pytest.mark.parametrize(
    ("player", "games", "truth"), [("planner", 60, 0.313), ("greedy", 150, 0.018)]
)
def test_real_luck_averages_zero(player, games, truth):
    rows, summary, *_ = hermann.simulate(games, player=player, remove_luck=True)
    adjusted = summary.set_index("statistic").loc["adjusted_win_rate"]
    assert abs(rows["luck"].mean()) < 2.5 * rows["luck"].sem()
    assert adjusted["value"] == pytest.approx(adjusted_rate(rows["won"], rows["luck"]).value)
    assert adjusted["low"] < truth < adjusted["high"]
    assert player == "greedy" or (rows["won"] - rows["luck"]).std() < rows["won"].std() / 2


def test_luck_makes_no_weak_players_figures_worse():
    command = "hermann", "simulate", "--player", "greedy", "--remove-luck"
    result = run_json(*command, "--first", 110, "--deals", 50)
    assert result["adjusted_win_rate"] == result["win_rate"]
    command = "hermann", "compare", "greedy", "random", "--remove-luck"
    assert "do not tell greedy from random" in run(*command, "--first", 61, "--deals", 100).stdout


def test_luck_in_a_comparison_a_file_and_a_report():
    command = "hermann", "compare", "points", "greedy", "--deals", 60, "--remove-luck"
    result = run_json(*command, "--out", "rows.csv", "--store", "s.db")
    a, b = (entry["adjusted_win_rate"]["value"] for entry in result["entries"])
    assert a != result["entries"][0]["win_rate"]["value"]
    assert result["pairs"][0]["adjusted_difference"]["value"] == pytest.approx(a - b)
    text = " ".join(run(*command, "--store", "s.db").stdout.split())
    [verdict] = set(re.findall(r"points wins more often than greedy.*?luck taken out", text))
    assert float(read_rows("rows.csv")[0]["luck"])
    for file in "rows.csv", "s.db":
        run("hermann", "report", file, "--out", "page.html")
        page = Path("page.html").read_text()
        assert verdict in page
        assert re.search(rf"with the luck taken out: [^<]*{a:.1%} \([^)]*\) for points", page)
    assert "no luck" in refusal("hermann", "compare", "dfs", "--remove-luck")


def test_a_name_with_an_effort():
    named = hermann.compare(
        ["expert@2", hermann.player("planner"), hermann.player("expert", effort=1)], [2]
    )
    assert named.rows["name"].tolist() == ["expert@2", "planner", "expert@1"]
    assert (
        named.rows["length"][0]
        == hermann.simulate([2], player="expert", effort=2).rows["length"][0]
    )
    assert hermann.simulate([2], player="expert@2").settings["effort"] == 2
    assert "takes no effort" in refusal("hermann", "simulate", "--player", "planner@8")
    assert "takes no effort" in refusal("solo", "simulate", "--players", "master@8")
    assert "effort" in refusal("solo", "simulate", "--players", "expert@0")

    own, given = (
        solo.simulate(40, players=p, effort=e, moves=True).rows
        for p, e in (("expert@8", None), ("expert", 8))
    )
    assert own.equals(given)
    entries = solo.compare([solo.player("book"), solo.player("expert", effort=2)], 2).summary
    assert {"book", "expert@2"} <= set(entries["name"])


def first_legal(observation, mask):
    return np.flatnonzero(mask)[int(observation.sum()) % mask.sum()]


def test_a_hermann_policy_plays_as_a_bot_as_it_does_in_the_environment():
    rows = hermann.compare([hermann_env.as_bot(first_legal)], 5).rows
    assert set(rows["name"]) == {"first_legal"}
    environment = hermann_env.HermannEnv()
    for row in rows.itertuples():
        (observation, info), is_over, moves = environment.reset(seed=row.deal), False, 0
        while not is_over:
            assert np.array_equal(hermann_env.encode(environment.game.view()), observation)
            observation, _, is_over, _, info = environment.step(
                first_legal(observation, info["action_mask"])
            )
            moves += 1
        assert (moves, environment.game.piled) == (row.length, row.piled)


def test_a_solo_policy_plays_as_a_bot_as_it_does_in_the_environment():
    environment, bot = solo_env.SoloEnv(opponents="master"), solo_env.as_bot(first_legal)
    seats = set()
    for deal in range(1, 25):
        (observation, info), is_over = environment.reset(seed=deal), False
        while not is_over:
            assert np.array_equal(solo_env.encode(environment.game.view()), observation)
            observation, pay, is_over, _, info = environment.step(
                first_legal(observation, info["action_mask"])
            )
        players = [bot if seat == environment.seat else "master" for seat in (1, 2, 3, 4)]
        assert solo.simulate([deal], players=players).rows[f"pay_{environment.seat}"][0] == pay
        seats.add(environment.seat)
    assert len(seats) == 4


def test_the_single_seat_is_a_gymnasium_environment():
    check_env(
        environment := solo_env.SoloEnv(opponents="book,steady,expert@2"), skip_render_check=True
    )
    _, info = environment.reset(seed=1)
    assert np.array_equal(environment.action_masks(), info["action_mask"])
    _, pay, is_over, _, info = environment.step(np.argmin(info["action_mask"]))
    assert (pay < 0, is_over, info["is_illegal"]) == (True, True, True)


def test_the_environments_start_from_a_game():
    game = hermann.Game.deal(7).play("6D:4-7")
    observation, _ = (environment := hermann_env.HermannEnv()).reset(options={"game": game})
    assert np.array_equal(observation, hermann_env.encode(game.view()))
    action, move = next(iter(environment.moves().items()))
    environment.step(action)
    assert str(environment.game) == str(game.play(move))
    with pytest.raises(InputError, match="rules"):
        hermann_env.HermannEnv("pile=runs").reset(options={"game": game})

    game = solo.Game.deal(3).play("pass").play("pass")
    (table := solo_env.env()).reset(options={"game": game})
    assert table.agent_selection == "seat_3"
    assert np.array_equal(table.last()[0]["observation"], solo_env.encode(game.view()))
    (single := solo_env.SoloEnv()).reset(options={"game": game})
    assert (single.seat, str(single.game), str(table.game)) == (3, str(game), str(game))
    with pytest.raises(InputError, match="takes a Game"):
        environment.reset(options={"game": game})


def test_only_the_shipped_networks_values_are_calibrated(tmp_path):
    view, own = hermann.Game.deal(1).view(), shutil.copy(SHIPPED, tmp_path)
    shipped, same = (hermann.player(name).values(view) for name in ("planner", f"planner:{own}"))
    assert shipped == {move: calibrated(chance) for move, chance in same.items()} != same


def test_a_precision_goes_by_the_spread_of_the_adjusted_rate():
    command = "hermann", "simulate", "--player", "points", "--precision", 0.06
    plain, adjusted = run_json(*command), run_json(*command, "--remove-luck")
    assert adjusted["deals"] < plain["deals"] / 1.5
    assert adjusted["adjusted_win_rate"]["high"] - adjusted["adjusted_win_rate"]["low"] < 0.12


def test_a_precision_holds_for_a_pairs_difference_too():
    """These two often win different deals, so their difference varies more than either rate."""
    Path("other.toml").write_text("steps = 2\nspace = 20\nturn = 3")
    result = run_json("hermann", "compare", "points", "points:other.toml", "--precision", 0.06)
    alone = run_json("hermann", "simulate", "--player", "points", "--precision", 0.06)
    difference = result["pairs"][0]["win_difference"]
    assert result["deals"] > alone["deals"]
    assert difference["high"] - difference["low"] < 0.12


@pytest.mark.parametrize("name", ["greedy:2", "Planner@2"])
def test_a_bot_that_is_named_after_a_player_plays_again_under_another_seed(tmp_path, name):
    class Bot:
        version = "1"

        def choose(self, view, legal):
            return self.rng.choice(legal)

    Bot.name, store = name, tmp_path / "s.db"
    first, second = (hermann.simulate(9, player=Bot, seed=n, store=store).rows for n in (0, 1))
    assert not first["length"].equals(second["length"])


def test_values():
    game = hermann.Game.deal(1)
    chances = hermann.player("planner").values(game.view())
    assert chances.keys() <= set(game.legal())
    assert 0 < min(chances.values()) < max(chances.values()) < 1
    with pytest.raises(InputError, match="no values"):
        hermann.player("greedy").values(game.view())

    master, rng = solo.player("master"), Random(1)
    for game in map(solo.Game.deal, range(1, 9)):
        while len(game.moves) < 18 and not game.is_over:
            if game.phase == "card":
                scores = master.values(game.view())
                assert scores.keys() == set(game.legal())
                assert scores[master.choose(game.view())] == max(scores.values())
            game = game.play(rng.choice(game.legal()))
    json.dumps([scores, chances])


def test_batches_take_games_and_files():
    game = hermann.Game.deal(7)
    Path("lost.txt").write_text(str(hermann.Game.deal(21)))
    rows = hermann.solve([game, "lost.txt", 7, game.play(game.legal()[0])], out="rows.csv").rows
    assert rows["deal"].tolist() == ["game 1", "lost.txt", 7, "game 4"]
    assert rows["result"].tolist() == ["won", "lost", "won", "won"]
    assert len(pd.read_csv("rows.csv")) == 4
    assert len(hermann.simulate(game, player="points", remove_luck=True).rows) == 1
    with pytest.raises(InputError, match="other rules"):
        hermann.solve([game], rules=["pile=runs"])
    with pytest.raises(InputError, match=r"lost\.txt"):
        hermann.solve(Path("lost.txt"), out="lost.txt")


def test_cards_for_several_seats():
    one, three = "QC QS ?? ?? ?? ??", "AH ?? ?? ?? ?? ??"
    hands = "--hand", three, "--seat", 3, "--hand", one, "--seat", 1
    run("solo", "simulate", *hands, "--deals", 30, "--hands", "--out", "rows.csv")
    rows = solo.simulate(30, hand={1: one, 3: three}, hands=True).rows
    assert [row["hand_3"] for row in read_rows("rows.csv")] == rows["hand_3"].tolist()
    assert (rows["hand_1"].str.contains("QS") & rows["hand_3"].str.contains("AH")).all()
    assert "seat of its own" in refusal("solo", "simulate", "--hand", one, "--hand", three)
    assert "QC" in refusal(
        "solo", "simulate", "--hand", one, "--seat", 1, "--hand", one, "--seat", 2
    )
    assert "write ??" in refusal("solo", "simulate", "--hand", "A? QC QS 7H 7C 7D")
