"""`Games`, the vector environments and batched policies beside their peers, with 1,024 games.

All figures are CPU time on one core, and each ratio is of two runs made one after the other. Every
step includes its observations and masks, a random legal action, and the resets.
"""

import os
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import click
import gymnasium
import numpy as np
from endplay.dds.solve import SolveMode, solve_board

from benchmarks.dds import bridge_deal
from benchmarks.library_speed import medians, per_second, steps_in
from dealkit.deals import FIRST_REPORTED_DEAL
from dealkit.jit.bits import lowest_bit
from dealkit.jit.kernel import kernel
from dealkit.jit.splitmix import draw_below
from dealkit.many import Bits, Numbers
from dealkit.stats.formatting import format_table
from hermann_solver import api as hermann
from hermann_solver import env as hermann_env
from solo_sim import api as solo
from solo_sim import env as solo_env

GAMES = 1024
STEPS = 200
DEALS = range(FIRST_REPORTED_DEAL, FIRST_REPORTED_DEAL + GAMES)
VIEWS = 24  # one before each card

Work = Callable[[], int]  # it returns how much it has done


def random_actions(masks: Bits, rng: np.random.Generator) -> Numbers:
    actions = np.zeros(len(masks), np.int64)
    _draw_actions(masks, int(rng.integers(2**53)), np.empty(masks.shape[1], np.int64), actions)
    return actions


@kernel
def _draw_actions(masks: Bits, seed: int, legal: Numbers, actions: Numbers) -> None:
    """Most of a mask is 0, so it is read eight actions at a time."""
    whole_words = masks.shape[1] // 8
    for game in range(len(masks)):
        words, count = masks[game, : 8 * whole_words].view(np.int64), 0
        for at in range(whole_words):
            word = words[at]
            while word:
                legal[count], count, word = (
                    8 * at + lowest_bit(word) // 8,
                    count + 1,
                    word & word - 1,
                )
        for action in range(8 * whole_words, masks.shape[1]):
            legal[count] = action
            count += masks[game, action]
        actions[game] = legal[draw_below(np.uint64(seed + game), count)]


def pgx_steps(name: str) -> Work:
    import jax  # late, so that it finds one core
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    game = pgx.make(name)
    step_each = jax.vmap(auto_reset(game.step, game.init))

    @jax.jit
    def step(state: Any, key: Any) -> Any:
        key, acting, dealing = jax.random.split(key, 3)
        actions = act_randomly(acting, state.legal_action_mask)
        return step_each(state, actions, jax.random.split(dealing, GAMES)), key

    first_key = jax.random.PRNGKey(0)
    first_state = jax.jit(jax.vmap(game.init))(jax.random.split(first_key, GAMES))

    def run() -> int:
        state, key = first_state, first_key
        for _ in range(STEPS):
            state, key = step(state, key)
        state.rewards.block_until_ready()
        return STEPS * GAMES

    run()  # compiles
    return run


def solo_steps() -> int:
    """Only the games that are not over count."""
    rng = np.random.default_rng(1)
    steps = 0
    while steps < 4 * STEPS * GAMES:
        games = solo.Games.deal(range(DEALS.start + steps, DEALS.stop + steps))
        while running := GAMES - int(games.is_over.sum()):
            games.observations()
            games = games.play(random_actions(games.masks(), rng))
            steps += running
    return steps


def vector_steps(name: str) -> Work:
    """A step that only resets a game does not count."""
    environment = gymnasium.make_vec(name, GAMES)
    rng = np.random.default_rng(1)
    _, info = environment.reset(seed=DEALS.start)

    def run() -> int:
        nonlocal info
        steps = 0
        for _ in range(STEPS):
            *_, is_over, _, info = environment.step(random_actions(info["action_mask"], rng))
            steps += GAMES - int(is_over.sum())
        return steps

    return run


def games_of_master(deals: range) -> list[list[solo.Game]]:
    """For each deal, the game before each of its cards."""
    before_cards: list[list[solo.Game]] = []
    for deal, finished in zip(deals, solo.Games.deal(deals).play_out("master"), strict=True):
        game = solo.Game.deal(deal)
        before_cards.append([])
        for move in finished.moves:
            if game.phase == "card":
                before_cards[-1].append(game)
            game = game.play(move)
    return before_cards


def playouts(views: list[solo.View]) -> int:
    rng = Random(1)
    for view in views:
        solo.Games.sample(view, rng, GAMES).play_out("master").pay.mean(axis=0)
    return len(views) * GAMES


def simulated_games() -> int:
    count = 100 * GAMES  # so that starting the batch counts for little
    solo.simulate(count, first=DEALS.start, players="master", rows=False, jobs=1)
    return count


def solvers(starts: list[solo.Game]) -> tuple[Work, Work]:
    """Ours and DDS, which needs partners opposite. They must agree."""
    opposite = [game for game in starts if sorted(game.declarers) in ([1, 3], [2, 4])][:GAMES]
    games = solo.Games(opposite)
    boards = [bridge_deal(game.state.dealt, game.state.trumps) for game in opposite]

    def by_dds() -> list[int]:
        return [next(iter(solve_board(board, SolveMode.OptimalOne)))[1] for board in boards]

    leaders_declare = np.array([1 in game.declarers for game in opposite])
    if np.where(leaders_declare, games.tricks(), 6 - games.tricks()).tolist() != by_dds():
        raise click.ClickException("the two solvers disagree")
    return lambda: len(games.tricks()), lambda: len(by_dds())


def linear_policy(size: int, actions: int) -> Callable[[Bits, Bits], Any]:
    """It takes one game or many."""
    weights = np.random.default_rng(1).normal(size=(size, actions)).astype(np.float32)
    return lambda seen, masks: np.where(masks, seen.astype(np.float32) @ weights, -np.inf).argmax(
        axis=-1
    )


def last_legal(_: Bits, masks: Bits) -> Any:
    """A policy that costs next to nothing."""
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


def compared(api: Any, bot: object, deals: int) -> int:
    api.compare([bot], deals, first=DEALS.start, jobs=1)
    return deals


def policy_contest(api: Any, env: Any, policy: Callable[[Bits, Bits], Any]) -> tuple[Work, Work]:
    batched = partial(compared, api, env.as_bot(policy, batched=True), GAMES)
    return batched, partial(compared, api, env.as_bot(policy), GAMES)


@click.command(help=__doc__)
@click.option("--rounds", default=5, show_default=True)
def main(rounds: int) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    played = games_of_master(range(DEALS.start, DEALS.start + 5 * GAMES))
    views = [games[at].view() for at, games in enumerate(played[:VIEWS]) if at < len(games)]
    first_leads = [games[0].view() for games in played[:VIEWS]]
    solos_policy = linear_policy(solo_env.SLICES["overcall"].stop, len(solo.ACTIONS))
    contests: dict[str, tuple[Work, Work]] = {
        "Solo's Games; Leduc hold'em": (solo_steps, pgx_steps("leduc_holdem")),
        "Hermann-v0; 2048": (vector_steps("Hermann-v0"), pgx_steps("2048")),
        "Solo-v0; SoloEnv": (
            vector_steps("Solo-v0"),
            lambda: steps_in(solo_env.SoloEnv(opponents="master")),
        ),
        "Playouts from the first lead; simulate": (partial(playouts, first_leads), simulated_games),
        "Playouts from any card; simulate": (partial(playouts, views), simulated_games),
        "tricks(); DDS": solvers([games[0] for games in played]),
        "Hermann, a batched policy; unbatched": policy_contest(hermann, hermann_env, last_legal),
        "Solo, the same": policy_contest(solo, solo_env, last_legal),
        "Solo, a batched linear policy; unbatched": policy_contest(solo, solo_env, solos_policy),
    }
    rows = []
    for name, (ours, peer) in contests.items():
        our_rate, peers_rate, ratio = medians(ours, partial(per_second, peer), rounds)
        rows.append((name, f"{our_rate:,.0f}", f"{peers_rate:,.0f}", f"{ratio:.2f}"))
    click.echo(format_table(["Ours; the peer", "A second", "The peer's", "Ratio"], rows))


if __name__ == "__main__":
    main()
