"""A built-in player that a bot or a notebook asks for one move at a time.

The player plans up to the next card that is turned, and planning afresh in the middle of a plan
can go back and forth. So each thread keeps the latest plans, whichever object has asked for them.
"""

import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from dealkit.errors import InputError
from hermann_solver.compiled.board import pack
from hermann_solver.compiled.lines import unpack_move
from hermann_solver.game import Game, View, checked_view
from hermann_solver.plain import engine
from hermann_solver.plain.position_file import format_position
from hermann_solver.players.built_in import built_in_moves
from hermann_solver.players.names import Player
from hermann_solver.players.networks import calibrated, networks_of
from hermann_solver.players.planner.planner import Planner

PLANS_KEPT = 8  # a bot may try others on samples, between two moves of its real game


@dataclass(frozen=True)
class CalledPlayer:
    player: Player
    effort: int
    seed: int
    has_default_effort: bool  # which its name leaves out

    is_built_in = True

    @property
    def name(self) -> str:
        if self.has_default_effort or "effort" in self.player.ignored_settings:
            return self.player.name
        return self.player._replace(effort=self.effort).name

    def values(self, view: View) -> dict[str, float]:
        """The chance of winning after the first move of each good plan, with no rollout."""
        if self.player.kind not in ("planner", "expert"):
            raise InputError(f"{self.name} has no values: use planner")
        view = checked_view(view).as_seen()
        board, seen = pack(view)
        chances = Planner(networks_of(self.player.contents), seen).chances(board)
        if not self.player.file:
            chances = {move: calibrated(chance) for move, chance in chances.items()}
        return {str(unpack_move(view, move)): chance for move, chance in chances.items()}

    def choose(self, view: View, legal: Sequence[str] = ()) -> str | None:
        """The player's move, or None if it would resign."""
        view = checked_view(view).as_seen()
        if view.is_won:
            return None
        seen = format_position(view)
        for plan in _memory.plans:
            if plan.called == self and plan.has_come_to(seen):
                return plan.move_at(seen)
        plan = _Plan(self, view, seen)
        _memory.plans.appendleft(plan)
        return plan.move_at(seen)


class _Plan:
    """The player's moves from one view, as far as they have been asked for and turn no card."""

    def __init__(self, called: CalledPlayer, view: View, seen: str) -> None:
        rng = Random(f"{called.seed} {seen}")
        self.called = called
        # The player is shown only the view of it, so any sample will do.
        self._position = Game.sample(view, rng).position()
        self._moves = built_in_moves(
            called.player, called.effort, rng.getrandbits(63), self._position
        )
        self._made: dict[str, str | None] = {}  # by the view
        self._next: str | None = seen

    def has_come_to(self, seen: str) -> bool:
        return seen == self._next or seen in self._made

    def move_at(self, seen: str) -> str | None:
        if seen not in self._made:
            move = next(self._moves, None)
            hidden = self._position.hidden_count
            self._next = None
            self._made[seen] = str(move) if move else None
            if move:
                engine.play(self._position, move)
                if self._position.hidden_count == hidden:
                    self._next = format_position(self._position.as_seen())
            if self._next is None:
                self._moves = iter(())  # which frees the search's memory
        return self._made[seen]


class _Memory(threading.local):
    def __init__(self) -> None:
        self.plans: deque[_Plan] = deque(maxlen=PLANS_KEPT)


_memory = _Memory()


def forget_plans() -> None:
    """Before a bot's game, which must not depend on the games that its thread has played."""
    _memory.plans.clear()
