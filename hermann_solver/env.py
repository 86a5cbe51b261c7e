"""Hermann as a Gymnasium environment. It needs the extra `rl`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dealkit.arguments import assignments, switch, whole
from dealkit.bots.sources import Bot
from dealkit.episodes import (
    RENDER_MODES,
    Policy,
    PolicyBot,
    checked_action,
    checked_render_mode,
    deal_for_reset,
    game_for_reset,
    needing_the_extra,
    rendered,
)
from dealkit.errors import InputError
from hermann_solver.compiled.observation import (
    ACTIONS,
    ILLEGAL,
    PARTS,
    SIZE,
    SLICES,
    act,
    action_of,
    observe,
)
from hermann_solver.compiled.turns import (
    Turn,
    list_moves,
    new_turn,
    start_deal,
    take_turn,
    turn_at,
    written_move,
)
from hermann_solver.game import Game, View, checked_view, with_cards_in
from hermann_solver.plain import engine
from hermann_solver.plain.position import PACK, Rules
from hermann_solver.plain.position_file import format_position
from hermann_solver.players.limits import LONGEST_GAME

with needing_the_extra():
    import gymnasium

__all__ = ["ACTIONS", "SLICES", "HermannEnv", "as_bot", "encode"]

Observation = NDArray[np.int8]
Info = dict[str, Any]

_PILED = SLICES["piled"].start


class HermannEnv(gymnasium.Env[Observation, Any]):
    """`info["action_mask"]` has the legal actions. Any other action resigns the game.

    `reward` is `piled`, for the cards that a move piles, or `won`, for 1 at a win. With
    `ends_on_repeat`, a game ends when a position comes again, as it does in `simulate`. After
    `max_steps` moves it is truncated.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        rules: str | Sequence[str] = (),
        *,
        reward: str = "piled",
        ends_on_repeat: bool = True,
        max_steps: int = LONGEST_GAME,
        render_mode: str | None = None,
    ) -> None:
        if reward not in ("piled", "won"):
            raise InputError(f"reward is piled or won, not {reward!r}")
        self.rules = Rules.parse(assignments(rules))
        self.render_mode = checked_render_mode(render_mode)
        sizes, highest = zip(*PARTS.values(), strict=True)
        self.observation_space = gymnasium.spaces.Box(
            0, np.repeat(highest, sizes).astype(np.int8), dtype=np.int8
        )
        self.action_space = gymnasium.spaces.Discrete(ACTIONS)
        self.deal = 0  # it gives away every card, and so is in no observation or info
        self._pays_for_cards = reward == "piled"
        self._ends_on_repeat = switch(ends_on_repeat)
        self._max_steps = whole(max_steps, 10**9)
        self._turn = new_turn(self.rules)
        self._piled = 0
        self._given: Game | None = None
        self._actions: list[int] = []
        self._has_ended = True
        self._seen: set[bytes] = set()

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start the option `game` or `deal`, or the deal numbered `seed`, or a tuning deal."""
        super().reset(seed=seed)
        given = game_for_reset(options, Game)
        if given:
            if given.rules != self.rules or not given.legal():
                raise InputError("the game must have this environment's rules, and a move left")
            self.deal = 0
            self._turn, count = turn_at(given.position())
        else:
            self.deal = deal_for_reset(seed, options, self.np_random)
            count = start_deal(self._turn, self.deal)
        self._given = given
        observation, mask = _observed(self._turn, count)
        seen = observation.tobytes()
        self._actions = []
        self._seen = {seen}
        self._piled = seen[_PILED]
        self._has_ended = False
        if self.render_mode == "human":
            self.render()
        return observation, {"action_mask": mask, "is_illegal": False}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        action = checked_action(action, ACTIONS)
        if self._has_ended:
            raise InputError("no game is in progress: call reset before step")
        observation = np.zeros(SIZE, np.int8)
        mask = np.zeros(ACTIONS, np.int8)
        moves = act(self._turn, action, observation, mask)
        if moves == ILLEGAL:
            self._has_ended = True
            return observation, 0.0, True, False, {"action_mask": mask, "is_illegal": True}
        self._actions.append(action)
        seen = observation.tobytes()
        before = self._piled
        piled = seen[_PILED]
        self._piled = piled
        is_over = not moves
        if self._ends_on_repeat:
            is_over = is_over or seen in self._seen
            self._seen.add(seen)
        if self.render_mode == "human":
            self.render()
        is_won = piled == len(PACK)
        reward = float(piled - before if self._pays_for_cards else is_won)
        is_cut_off = not is_over and len(self._actions) >= self._max_steps
        self._has_ended = is_over or is_cut_off
        info = {"action_mask": mask, "is_illegal": False}
        return observation, reward, is_over, is_cut_off, info

    def moves(self) -> dict[int, str]:
        """Each legal action, with its move as it is written."""
        return _moves_by_action(self._turn)

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask again, under the name by which learning libraries ask for it."""
        mask = np.zeros(ACTIONS, np.bool_)
        mask[list(self.moves())] = True
        return mask

    @property
    def game(self) -> Game:
        """The game so far, with every card. Its `view()` is what the observation shows."""
        if not (self.deal or self._given):
            raise InputError("call reset first")
        game = self._given or Game(engine.lay_out(self.deal, self.rules))
        turn, count = turn_at(game.position())
        for action in self._actions:
            move = next(move for move in turn[:count].tolist() if action_of(move) == action)
            game = game.play(written_move(move))
            count = take_turn(turn, move)
        return game

    def render(self) -> Any:
        return rendered(format_position(self.game.view()), self.render_mode)


def encode(view: View) -> Observation:
    """The observation that the environment gives for this view."""
    return _observed(*_turn_for(view))[0]


def as_bot(policy: Policy, name: str | None = None, version: str | None = None) -> Bot:
    """A player for any batch, from `policy(observation, mask)`. An illegal action resigns."""
    return _Bot(policy, name, version)


class _Bot(PolicyBot):
    def choose(self, view: View, legal: list[str]) -> str | None:
        turn, count = _turn_for(view)
        action = checked_action(self.policy(*_observed(turn, count)), ACTIONS)
        return _moves_by_action(turn).get(action)


def _turn_for(view: View) -> tuple[Turn, int]:
    """An observation only counts the unseen cards, so they may lie in any order."""
    return turn_at(with_cards_in(checked_view(view), view.unseen_cards()))


def _observed(turn: Turn, count: int) -> tuple[Observation, Observation]:
    observation = np.zeros(SIZE, np.int8)
    mask = np.zeros(ACTIONS, np.int8)
    observe(turn, count, observation, mask)
    return observation, mask


def _moves_by_action(turn: Turn) -> dict[int, str]:
    return {action_of(move): written_move(move) for move in turn[: list_moves(turn)].tolist()}


gymnasium.register("Hermann-v0", "hermann_solver.env:HermannEnv")
