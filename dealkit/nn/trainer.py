"""The one trainer: rounds of playing games and of learning from the latest ones.

A game gives it a `Recipe`, which makes the training examples and has the loss. Several recipes
are *stages*: they share the games equally, and each starts from what the one before has made.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import jax
import numpy as np
import optax
from jax import Array

from dealkit.deals import FIRST_TUNING_DEAL
from dealkit.errors import InputError
from dealkit.files.drafts import Draft, finish_all, refuse_to_overwrite, write_whole
from dealkit.jit.kernel import Records
from dealkit.nn.model import Architecture, Layers, Model, Terms
from dealkit.nn.network import Network, encode_networks
from dealkit.nn.replay import Examples, ReplayMemory
from dealkit.stats.formatting import format_estimate
from dealkit.stats.intervals import Estimate, rate
from dealkit.system.notes import note, progress_bar

Networks = Mapping[str, Network]  # by the prefixes that they have in a file
Batch = Mapping[str, Mapping[str, Array]]  # by the kind of example, and then by its field

CURVE_HEADER = "games,score,low,high,loss\n"
POINTS_ON_A_CURVE = 50  # of each stage
WARM_UP_STEPS = 100
LAST_RATE_SHARE = 0.015
# Adam's b2 and epsilon. The epsilon damps small gradients, and suits a loss summed over a batch.
ADAM_SMOOTHING, ADAM_FLOOR = 0.995, 0.3
OWN_PACE = 0.5  # a row's own term learns more slowly than the shared ones
RECENTRING = 0.3  # the share of a unit's mean that a step takes away


class Schedule(NamedTuple):
    games_in_a_round: int  # played by the same networks
    games_in_a_task: int
    steps_in_a_round: int | None  # on random examples. None uses each example once, in order.
    rate: float  # at the start. It falls in a straight line.
    averaging: float  # games use a running average of the weights, which moves by this in a round
    decay: float = 0.1  # of a row's own term, which so fades unless it is needed


class Played(NamedTuple):
    examples: Mapping[str, Records]
    wins: Sequence[float] = ()  # for the learning curve


class Recipe(ABC):
    architectures: Mapping[str, Architecture]
    examples: Mapping[str, Examples]
    schedule: Schedule

    @abstractmethod
    def first_layers(self, rng: np.random.Generator, units: int) -> Mapping[str, Layers]: ...

    @abstractmethod
    def play(self, networks: Networks, games_before: int, progress: float, deals: range) -> Played:
        """It is called on several threads at once."""

    @abstractmethod
    def loss(self, models: Mapping[str, Model], batch: Batch, progress: Array) -> Array:
        """`progress` goes from 0 to 1 over the stage."""

    def score(self, networks: Networks, wins: Sequence[float]) -> Estimate:
        """The next point of the learning curve."""
        return rate(round(sum(wins)), len(wins))

    def improve_companions(self, networks: Networks, point: int, games: int, jobs: int) -> None:  # noqa: B027
        """Update what is learned besides the networks, such as books.

        It is called at each point of the learning curve. `games` is the stage's total.
        """

    @property
    def companions(self) -> dict[str, bytes]:
        """The files that go with the networks, by what follows the stem of their name."""
        return {}

    def restore_companions(self, companions: Mapping[str, bytes]) -> None:  # noqa: B027
        """The reverse of `companions`."""


class Trainer:
    def __init__(self, recipe: Recipe, units: int) -> None:
        self.games = 0
        self.curve = CURVE_HEADER
        self._adam = optax.scale_by_adam(b2=ADAM_SMOOTHING, eps=ADAM_FLOOR)
        self._layers = {name: jax.jit(a.layers) for name, a in recipe.architectures.items()}
        self.take_up(recipe)
        self._start_from(recipe.first_layers(np.random.default_rng(0), units))

    def take_up(self, recipe: Recipe) -> None:
        """Go on by this recipe, which has the same architectures."""
        self.recipe = recipe
        self.memories = {name: ReplayMemory(kind) for name, kind in recipe.examples.items()}
        self._step = jax.jit(partial(self._gradient_step, recipe), donate_argnums=(0, 1))

    def restart(self) -> None:
        """Keep nothing of the learning so far but the networks as they play."""
        architectures = self.recipe.architectures
        self._start_from({n: architectures[n].dequantised(net) for n, net in self.networks.items()})

    def _start_from(self, layers: Mapping[str, Layers]) -> None:
        self.terms = {n: a.factorised(layers[n]) for n, a in self.recipe.architectures.items()}
        self.average = dict(layers)
        self._moments = self._adam.init(self.terms)

    @property
    def networks(self) -> Networks:
        return {n: a.quantised(self.average[n]) for n, a in self.recipe.architectures.items()}

    def take_round(
        self, last_game: int, progress: float, pool: Executor
    ) -> tuple[list[float], float]:
        """Play the next deals, and learn from earlier ones meanwhile. Return wins and loss."""
        schedule = self.recipe.schedule
        play = partial(self.recipe.play, self.networks, self.games, progress)
        deals = range(FIRST_TUNING_DEAL + self.games, FIRST_TUNING_DEAL + last_game)
        starts = range(0, len(deals), schedule.games_in_a_task)
        if schedule.steps_in_a_round is None:
            steps = min(memory.unused_batches for memory in self.memories.values())
        else:
            steps = -(-schedule.steps_in_a_round * len(deals) // schedule.games_in_a_round)
        fitting = pool.submit(self.fit, steps, progress)
        tasks = list(pool.map(play, (deals[at : at + starts.step] for at in starts)))
        loss = fitting.result()
        self.games = last_game
        for played in tasks:
            for name, examples in played.examples.items():
                self.memories[name].add(examples)
        return [win for played in tasks for win in played.wins], loss

    def fit(self, steps: int, progress: float) -> float:
        """Take so many gradient steps, and return their mean loss."""
        if not (steps and all(memory.added for memory in self.memories.values())):
            return np.nan
        rng = np.random.default_rng(int(self._moments.count))
        losses = []
        in_order = self.recipe.schedule.steps_in_a_round is None
        for _ in range(steps):
            batch = {
                name: memory.next_batch() if in_order else memory.draw(rng)
                for name, memory in self.memories.items()
            }
            self.terms, self._moments, loss = self._step(self.terms, self._moments, batch, progress)
            losses.append(float(loss))
        for name, average in self.average.items():
            for layer, weights in self._layers[name](self.terms[name]).items():
                average[layer] += self.recipe.schedule.averaging * (
                    np.asarray(weights) - average[layer]
                )
        return float(np.mean(losses))

    def _gradient_step(
        self, recipe: Recipe, terms: dict[str, Terms], moments: Any, batch: Batch, progress: Array
    ) -> tuple[dict[str, Terms], Any, Array]:
        def loss_and_means(terms: dict[str, Terms]) -> tuple[Array, dict[str, Array]]:
            models = {n: Model(a, terms[n]) for n, a in recipe.architectures.items()}
            loss = recipe.loss(models, batch, progress)
            return loss, {name: model.mean_units for name, model in models.items()}

        (loss, means), gradient = jax.value_and_grad(loss_and_means, has_aux=True)(terms)
        steps, moments = self._adam.update(gradient, moments)
        learning_rate = recipe.schedule.rate * (1 - (1 - LAST_RATE_SHARE) * progress)
        learning_rate *= jax.numpy.minimum(moments.count / WARM_UP_STEPS, 1)
        for name, architecture in recipe.architectures.items():
            step = steps[name]
            pace = -learning_rate * architecture.pace
            step["own"] = optax.tree_utils.tree_scale(OWN_PACE, step["own"])
            step["own"]["first"] += recipe.schedule.decay * terms[name]["own"]["first"]
            steps[name] = optax.tree_utils.tree_scale(pace, step) | {
                "centre": -RECENTRING * means[name]
            }
        return optax.apply_updates(terms, steps), moments, loss

    def save(self, work: Path) -> None:
        """All but the replay memories, which fill again within some rounds."""
        companions = {end: np.frombuffer(c, np.uint8) for end, c in self.recipe.companions.items()}
        named: dict[str, Any] = {"games": self.games, "curve": self.curve, **companions}
        contents = BytesIO()
        np.savez(contents, *jax.tree.leaves(self._state), **named)
        write_whole(work, contents.getvalue())

    def resume(self, work: Path) -> None:
        arrays, structure = jax.tree.flatten(self._state)
        try:
            with np.load(work) as saved:
                loaded = [saved[f"arr_{number}"] for number in range(len(arrays))]
                self.games = int(saved["games"])
                self.curve = str(saved["curve"])
                self.recipe.restore_companions(
                    {e: saved[e].tobytes() for e in self.recipe.companions}
                )
        except (OSError, BadZipFile, EOFError, LookupError, TypeError, ValueError):
            loaded = []
        if [array.shape for array in loaded] != [array.shape for array in arrays]:
            raise InputError(f"{work} is the work of another training or width")
        self.terms, self._moments, self.average = jax.tree.unflatten(structure, loaded)

    @property
    def _state(self) -> tuple[Any, ...]:
        return self.terms, self._moments, self.average


def train(
    stages: Sequence[Recipe], games: int, units: int, out: Path, work: Path | None, jobs: int
) -> None:
    """Go on from the work file if there is one. Nothing else is written until the end."""
    trainer = Trainer(stages[0], units)
    work = work or out.with_suffix(".work")
    ends = ".npz", ".curve.csv", *trainer.recipe.companions
    files = {end: out.with_name(out.stem + end) for end in ends}
    refuse_to_overwrite({"--work": work}, *files.values())
    for path in files.values():
        if path.exists() and not out.exists():
            raise InputError(f"{path} belongs to something else, and is not overwritten")
    if work.exists():
        trainer.resume(work)
    with ExitStack() as stack:
        drafts = {end: stack.enter_context(Draft(path)) for end, path in files.items()}
        pool = stack.enter_context(ThreadPoolExecutor(jobs))
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        for number, recipe in enumerate(stages):
            span = range(number * games // len(stages), (number + 1) * games // len(stages))
            if number:
                recipe.restore_companions(trainer.recipe.companions)
                trainer.take_up(recipe)
            if 0 < trainer.games == span.start:
                trainer.restart()
            _run_rounds(trainer, span, work, pool, jobs)
        made = {".npz": encode_networks(trainer.networks), ".curve.csv": trainer.curve.encode()}
        for end, contents in (made | trainer.recipe.companions).items():
            drafts[end].write(contents)
        written = finish_all(list(drafts.values()), is_whole=True)
        note(f"Wrote {', '.join(map(str, written))}.")


def _run_rounds(trainer: Trainer, span: range, work: Path, pool: Executor, jobs: int) -> None:
    """Those that are left of one stage."""
    recipe = trainer.recipe
    games = len(span)
    wins = []
    with progress_bar(games) as bar:
        while trainer.games < span.stop:
            before = trainer.games - span.start
            after = min(before + recipe.schedule.games_in_a_round, games)
            bar.update(before - bar.n)
            won, loss = trainer.take_round(span.start + after, before / games, pool)
            wins += won
            points_before = POINTS_ON_A_CURVE * before // games
            points_after = POINTS_ON_A_CURVE * after // games
            points = range(points_before + 1, points_after + 1)
            for point in points:
                recipe.improve_companions(trainer.networks, point, games, jobs)
            if points:
                score = recipe.score(trainer.networks, wins)
                figures = (
                    f"{figure or 0:.4f}" for figure in (score.value, score.low, score.high, loss)
                )
                trainer.curve += f"{trainer.games},{','.join(figures)}\n"
                note(f"After {trainer.games:,} games: {format_estimate(score, digits=3)}")
                trainer.save(work)
                wins = []
