"""Rounds of self-play and of learning from the latest games, which can be stopped and resumed."""

from concurrent.futures import Executor
from functools import partial
from io import BytesIO
from pathlib import Path

import click
import numpy as np

from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.files.drafts import write_whole
from dealkit.learning.model import Model, quantised
from dealkit.learning.network import layer_names, write_network
from dealkit.stats.formatting import format_percent
from dealkit.stats.intervals import rate
from hermann_solver.players.judgement.chances import UNIT_BITS
from hermann_solver.training.player.descent import Descent
from hermann_solver.training.player.first_guess import first_guess
from hermann_solver.training.player.self_play import SAMPLE, play_games

GAMES_IN_A_TASK, GAMES_IN_A_ROUND = 50, 500
GAMES_BETWEEN_SAVES = 20_000
SAMPLES_REMEMBERED = 1_000_000
BATCH, USES_OF_A_SAMPLE = 1024, 2
FIRST_RATE, LAST_RATE, WARM_UP_STEPS = 2e-3, 3e-5, 200
AVERAGING = 0.2  # games use a running average of the model, which jitters less
# λ starts high, so that results soon reach the first moves. A low one gives steadier targets.
FIRST_TRACE, LAST_TRACE, GAMES_TO_LAST_TRACE = 0.8, 0.45, 100_000


class Learner:
    def __init__(self, work: Path) -> None:
        """It goes on from the file `work`, if there is one."""
        self.average, self.games = first_guess(np.random.default_rng(0)), 0
        self.curve = "games,won,low,high\n"
        if work.exists():
            with np.load(work) as saved:
                for name in layer_names(self.average):
                    self.average[name] = saved[name]
                self.games, self.curve = int(saved["games"]), str(saved["curve"])
        self._model = Model(self.average.copy())
        self._descent, self._steps = Descent(self._model), 0
        self._memory, self._samples = np.zeros(SAMPLES_REMEMBERED, SAMPLE), 0
        self._rng = np.random.default_rng(self.games)

    def play(self, games: int, pool: Executor) -> tuple[int, list[float]]:
        """Play the next deals. Return the number of new samples, and the results."""
        trace = np.interp(self.games, [0, GAMES_TO_LAST_TRACE], [FIRST_TRACE, LAST_TRACE])
        deals = range(FIRST_TUNING_DEAL + self.games, FIRST_TUNING_DEAL + self.games + games)
        tasks = [deals[at : at + GAMES_IN_A_TASK] for at in range(0, games, GAMES_IN_A_TASK)]
        network, before, results = quantised(self.average, UNIT_BITS), self._samples, []
        for played in pool.map(partial(play_games, network, float(trace)), tasks):
            places = np.arange(self._samples, self._samples + len(played.samples))
            self._memory[places % SAMPLES_REMEMBERED] = played.samples
            self._samples += len(played.samples)
            results += played.results
        self.games += games
        return self._samples - before, results

    def fit(self, batches: int, learning_rate: float) -> None:
        for _ in range(batches):
            batch = self._rng.integers(min(self._samples, SAMPLES_REMEMBERED), size=BATCH)
            self._steps += 1
            warmth = min(1, self._steps / WARM_UP_STEPS)
            self._descent.step(self._memory, batch, warmth * learning_rate)
        for name in layer_names(self._model):
            self.average[name] += np.float32(AVERAGING) * (self._model[name] - self.average[name])

    def save(self, work: Path) -> None:
        layers = {name: self.average[name] for name in layer_names(self.average)}
        np.savez(contents := BytesIO(), games=self.games, curve=self.curve, **layers)
        write_whole(work, contents.getvalue())


def learn(games: int, work: Path, out: Path, pool: Executor) -> None:
    """Train up to so many games. Only then are the network and its learning curve written."""
    learner, results = Learner(work), []
    while learner.games < games:
        next_save = min((learner.games // GAMES_BETWEEN_SAVES + 1) * GAMES_BETWEEN_SAVES, games)
        samples, latest = learner.play(min(GAMES_IN_A_ROUND, games - learner.games), pool)
        results += latest
        learning_rate = float(np.interp(learner.games, [0, games], [FIRST_RATE, LAST_RATE]))
        learner.fit(USES_OF_A_SAMPLE * samples // BATCH, learning_rate)
        if results and learner.games >= next_save:
            won = rate(round(sum(results)), len(results))
            learner.curve += f"{learner.games},{won.value:.4f},{won.low:.4f},{won.high:.4f}\n"
            click.echo(f"{learner.games:,} games; % won of the latest: {format_percent(won)}")
            learner.save(work)
            results = []
    write_network(quantised(learner.average, UNIT_BITS), out)
    write_whole(out.with_suffix(".csv"), learner.curve)
