import pytest

from dealkit.errors import InputError
from dealkit.system import memory
from hermann_solver import api
from hermann_solver.env import HermannEnv
from hermann_solver.plain import engine
from hermann_solver.plain.moves import parse_move
from hermann_solver.plain.position import EVERY_RULES, Rules
from hermann_solver.players.referee import play_game
from hermann_solver.solving import solve as solvers
from hermann_solver.solving.bench import run_bench
from hermann_solver.solving.defaults import PORTFOLIOS_BUDGETS
from hermann_solver.solving.names import SOLVERS, Solver
from hermann_solver.solving.solve import Method
from tests.hermann.positions import ending, rules_id
from tests.support import cases, run_json

pytestmark = pytest.mark.kernels

COMPLETE = ["portfolio", "best-first", "dfs", "unpruned"]
OPEN_DEAL = 1_002_054


def solve(position, solver="portfolio", budget=10**6, **options):
    if isinstance(position, int):
        position = engine.lay_out(position, Rules())
    return solvers.solve(position, Method(Solver(solver), budget, **options))


def wins_as_a_player(start, solution):
    """The players' referee ends a game at a repeated position."""
    return play_game(lambda _: iter(solution), start).end.is_won


@pytest.mark.parametrize(
    ("solver", "budget", "least"), [("portfolio", 100_000, 950), ("best-first", 10_000, 100)]
)
def test_no_verdict_contradicts_the_yardstick(solver, budget, least):
    settled = 0
    for case in cases("hermann_yardstick"):
        result = solve(int(case["deal"]), solver, budget).result
        assert {result, case["result"]} != {"won", "lost"}
        settled += result != "unknown"
    assert settled >= least


@pytest.mark.parametrize("solver", COMPLETE)
def test_the_losses_of_the_yardstick_are_proved(solver):
    lost = [
        int(case["deal"])
        for case in cases("hermann_yardstick")
        if case["result"] == "lost" and (solver != "unpruned" or int(case["positions"]) < 10**5)
    ]
    assert {solve(deal, solver, 2 * 10**6).result for deal in lost} == {"lost"}


def test_a_narrow_search_never_says_lost():
    verdict = solve(21, "narrow")
    assert verdict.result == "unknown"
    assert verdict.positions < 10**6


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_wins_under_every_variant(solver, rules):
    position = ending(2, rules, 12 if solver == "unpruned" else 25)
    assert wins_as_a_player(position, solve(position, solver).solution)


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_the_default_solver_is_at_home_under_every_variant(rules):
    results = [solve(engine.lay_out(deal, rules), budget=30_000).result for deal in range(1, 51)]
    assert results.count("won") >= 43


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_the_default_solver_is_not_lost_among_empty_columns(rules):
    for seed in range(10):
        assert solve(ending(seed, rules, 15 + 2 * seed, stock=9), budget=50_000).result == "won"


@pytest.mark.parametrize(
    ("solver", "position"),
    [
        *((solver, 21) for solver in COMPLETE),
        *((solver, ending(2, Rules(), 12 if solver == "unpruned" else 30)) for solver in SOLVERS),
        ("portfolio", 547),
    ],
)
def test_a_budget_only_cuts_the_search_short(solver, position):
    full = solve(position, solver, 2 * 10**6)
    assert full.result != "unknown"
    assert solve(position, solver, full.positions)[:4] == full[:4]
    for budget in 1, full.positions // 2, full.positions - 1:
        assert solve(position, solver, budget)[:2] == ("unknown", budget)


def test_pauses_do_not_change_the_search(monkeypatch):
    unbroken = [solve(deal, budget=300_000)[:4] for deal in range(20, 60)]
    monkeypatch.setattr(solvers, "POSITIONS_BETWEEN_POLLS", 777)
    assert [solve(deal, budget=300_000)[:4] for deal in range(20, 60)] == unbroken


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_finished_game_is_won_in_no_moves(solver):
    assert solve(ending(1, Rules(), 1), solver, 1, shortens=True)[:3] == ("won", 1, 0)


@pytest.mark.parametrize("rules", [Rules(), Rules("any-time", "runs", "any")], ids=rules_id)
def test_shortening(rules):
    start = engine.lay_out(1, rules)
    found, short = solve(start), solve(start, shortens=True)
    assert wins_as_a_player(start, short.solution)
    assert len(short.solution) < 0.95 * len(found.solution)
    assert short.positions == found.positions


@pytest.mark.parametrize("solver", ["portfolio", "narrow", "best-first", "dfs"])
def test_no_solution_repeats_a_position(solver):
    wins = 0
    for deal in range(1, 401):
        start = engine.lay_out(deal, EVERY_RULES[deal % 8])
        verdict = solve(start, solver, 30_000)
        if verdict.result == "won":
            assert wins_as_a_player(start, verdict.solution)
            wins += 1
    assert wins > 100


# The searches' own lines have a loop: that of an easy deal, and that of a later attempt.
@pytest.mark.parametrize(("deal", "length"), [(1_000_057, 269), (1_048_068, 248)])
def test_a_loop_is_cut_out_however_the_deal_is_solved(deal, length):
    moves = api.Game.deal(deal).solve().moves
    assert len(moves) == length
    assert wins_as_a_player(engine.lay_out(deal, Rules()), map(parse_move, moves))
    assert api.solve([deal, deal + 1], moves=True).rows["moves"][0].split() == moves
    assert api.solve(range(deal, deal + 2)).rows["length"][0] == length

    environment = HermannEnv()
    environment.reset(options={"deal": deal})
    for move in moves:
        actions = {written: action for action, written in environment.moves().items()}
        environment.step(actions[move])
    assert environment.game.is_won


def test_a_very_long_solution_loses_its_detours(monkeypatch):
    position = ending(6, Rules(), 25)
    raw = solve(position, "unpruned")
    monkeypatch.setattr(solvers, "LONGEST_RAW_SOLUTION", raw.length - 1)
    cut = solve(position, "unpruned")
    assert wins_as_a_player(position, cut.solution)
    assert cut.length < raw.length


def test_a_verdict_does_not_depend_on_the_deal_before():
    alone = solve(547)[:4]
    for other in 21, 40, 181:
        solve(other, budget=200_000)
        assert solve(547)[:4] == alone


@pytest.mark.parametrize("solver", ["best-first", "unpruned"])
def test_a_search_that_runs_out_of_memory_gives_an_error_and_no_verdict(solver, monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: memory.HEADROOM)
    assert solve(ending(2, Rules(), 12), solver, 10**9).result == "won"
    with pytest.raises(InputError, match="out of memory"):
        solve(OPEN_DEAL, solver, 10**9)


def test_only_the_default_solver_has_the_large_budget():
    assert api.solve([1]).settings["budget"] == 10**10
    assert api.solve([1], solver="best-first").settings["budget"] == 10**6
    assert api.compare(["portfolio", "dfs"], [1]).settings["budget"] == 10**6
    with pytest.raises(InputError, match="at most 2,000,000,000"):
        api.solve([1], solver="unpruned", budget=1e10)


def test_the_default_budget_follows_the_rules_wherever_they_come_from(tmp_path, monkeypatch):
    any_time = ["deal=any-time"]
    game, file = api.Game.deal(1, any_time), tmp_path / "game.txt"
    file.write_text(str(game), encoding="utf-8")
    settings = [
        api.solve([1], rules=any_time).settings,
        api.solve([game]).settings,
        api.compare(["portfolio"], [1], rules=any_time).settings,
        run_json("hermann", "solve", 1, "--rule", *any_time)["settings"],
        run_json("hermann", "solve", file)["settings"],
    ]
    assert {one["budget"] for one in settings} == {10**7}
    monkeypatch.setitem(PORTFOLIOS_BUDGETS, "any-time", 10**5)
    assert api.Game.deal(21, any_time).solve() == ("unknown", [], 10**5)


@pytest.mark.parametrize("rules", EVERY_RULES, ids=rules_id)
def test_a_default_run_takes_few_positions_under_every_variant(rules):
    rows = api.solve(rules=[f"{name}={value}" for name, value in rules._asdict().items()]).rows
    assert rows["positions"].sum() < 4 * 10**7
    assert (rows["result"] == "unknown").sum() <= (2 if rules.deal == "any-time" else 0)


def test_a_long_search_says_how_to_cut_it_short(monkeypatch, capsys):
    monkeypatch.setattr(solvers, "SECONDS_TO_A_NOTE", 0)
    api.solve([OPEN_DEAL], budget=3e5)
    said = capsys.readouterr().err
    assert "Deal 1002054 is hard: 2" in said
    assert "Ctrl-C stops the run. A smaller budget leaves such a deal unknown" in said


def test_bench():
    """Change these counts only together with a change to a search that is meant."""
    assert {name: positions for name, (positions, _) in run_bench().items()} == {
        "portfolio": 45_956,
        "narrow": 59_866,
        "best-first": 733_634,
        "dfs": 119_347,
        "unpruned": 2_213_554,
    }
