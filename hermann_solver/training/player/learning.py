"""Rounds of self-play and of learning from the latest games, which can be stopped and resumed."""

from concurrent.futures import Executor
from functools import partial
from io import BytesIO
from pathlib import Path

import click
import numpy as np

from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.files.drafts import write_whole
from dealkit.jit.kernel import Integers, Records
from dealkit.learning.model import Model, quantised
from dealkit.nn.network import layer_names, named_layers
from dealkit.stats.formatting import format_percent
from dealkit.stats.intervals import rate
from hermann_solver.evaluation.player_value import UNIT_BITS
from hermann_solver.players.networks import Networks, write_networks
from hermann_solver.players.planner.plans import MOST_PLANS
from hermann_solver.training.player.descent import Descent
from hermann_solver.training.player.first_guess import Models, first_guess
from hermann_solver.training.player.lessons import LESSON
from hermann_solver.training.player.self_play import play_games

GAMES_IN_A_TASK, GAMES_IN_A_ROUND = 25, 500
GAMES_BETWEEN_SAVES = 20_000
LESSONS_KEPT, TRIALS_KEPT = 500_000, 100_000
# So a lesson is used about twice, and a trial three times.
GAMES_FOR_A_STEP, LESSONS_IN_A_STEP, TRIALS_IN_A_STEP = 16, 512, 64
FIRST_RATE, LAST_RATE, WARM_UP_STEPS = 2e-3, 3e-5, 200
AVERAGING = 0.2  # games use a running average of the model, which jitters less
# λ starts high, so that results soon reach the first moves. A low one gives steadier targets.
FIRST_TRACE, LAST_TRACE, GAMES_TO_LAST_TRACE = 0.8, 0.45, 100_000


class Memory:
    """The latest rows of lessons."""

    def __init__(self, *shape: int) -> None:
        self.rows, self.added = np.zeros(shape, LESSON), 0

    def add(self, rows: Records) -> None:
        places = np.arange(self.added, self.added + len(rows)) % len(self.rows)
        as_bytes = np.dtype((np.void, LESSON.itemsize))  # which are copied far faster than fields
        self.rows.view(as_bytes)[places] = rows.view(as_bytes)
        self.added += len(rows)

    def draw(self, rng: np.random.Generator, count: int) -> Integers:
        size = min(self.added, len(self.rows))
        return rng.integers(max(size, 1), size=min(count, size))


class Learner:
    def __init__(self, work: Path) -> None:
        """It goes on from the file `work`, if there is one."""
        self.average, self.games = first_guess(np.random.default_rng(0)), 0
        self.curve = "games,won,low,high\n"
        if work.exists():
            with np.load(work) as saved:
                for name, layer in named_layers(self.average._asdict()).items():
                    layer[:] = saved[name]
                self.games, self.curve = int(saved["games"]), str(saved["curve"])
        self._models = Models(*(Model(model.copy()) for model in self.average))
        self._descent, self._steps = Descent(self._models), 0
        self._lessons, self._trials = Memory(LESSONS_KEPT), Memory(TRIALS_KEPT, MOST_PLANS)
        self._rng = np.random.default_rng(self.games)

    @property
    def networks(self) -> Networks:
        return Networks(*(quantised(model, UNIT_BITS) for model in self.average))

    def take_round(self, games: int, learning_rate: float, pool: Executor) -> list[float]:
        """Play the next deals, and learn from the earlier ones meanwhile. Return the results."""
        trace = np.interp(self.games, [0, GAMES_TO_LAST_TRACE], [FIRST_TRACE, LAST_TRACE])
        deals = range(FIRST_TUNING_DEAL + self.games, FIRST_TUNING_DEAL + self.games + games)
        tasks = [deals[at : at + GAMES_IN_A_TASK] for at in range(0, games, GAMES_IN_A_TASK)]
        play = partial(play_games, self.networks, float(trace))
        fitting = pool.submit(self._fit, games // GAMES_FOR_A_STEP, learning_rate)
        played = list(pool.map(play, tasks))
        fitting.result()
        for part in played:
            self._lessons.add(part.lessons)
            self._trials.add(part.trials)
        self.games += games
        return [result for part in played for result in part.results]

    def save(self, work: Path) -> None:
        layers = named_layers(self.average._asdict())
        np.savez(contents := BytesIO(), games=self.games, curve=self.curve, **layers)
        write_whole(work, contents.getvalue())

    def _fit(self, steps: int, learning_rate: float) -> None:
        lessons, trials = self._lessons, self._trials
        for _ in range(steps if lessons.added else 0):
            self._steps += 1
            self._descent.step(
                lessons.rows,
                lessons.draw(self._rng, LESSONS_IN_A_STEP),
                trials.rows,
                trials.draw(self._rng, TRIALS_IN_A_STEP),
                min(1, self._steps / WARM_UP_STEPS) * learning_rate,
            )
        for average, model in zip(self.average, self._models, strict=True):
            for name in layer_names(model):
                average[name] += np.float32(AVERAGING) * (model[name] - average[name])


def learn(games: int, work: Path, out: Path, pool: Executor) -> None:
    """Train up to so many games. Only then are the networks and their learning curve written."""
    learner, results = Learner(work), []
    while learner.games < games:
        next_save = min((learner.games // GAMES_BETWEEN_SAVES + 1) * GAMES_BETWEEN_SAVES, games)
        learning_rate = float(np.interp(learner.games, [0, games], [FIRST_RATE, LAST_RATE]))
        in_this_round = min(GAMES_IN_A_ROUND, games - learner.games)
        results += learner.take_round(in_this_round, learning_rate, pool)
        if results and learner.games >= next_save:
            won = rate(round(sum(results)), len(results))
            learner.curve += f"{learner.games},{won.value:.4f},{won.low:.4f},{won.high:.4f}\n"
            click.echo(f"{learner.games:,} games; % won of the latest: {format_percent(won)}")
            learner.save(work)
            results = []
    write_networks(learner.networks, out)
    write_whole(out.with_suffix(".csv"), learner.curve)
