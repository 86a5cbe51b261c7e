"""The options of `solve`, `simulate` and `compare`."""

from dataclasses import dataclass

from dealkit.arguments import as_text
from dealkit.batch.declarations import Option
from dealkit.batch.options import BatchOptions, Entries, switch_option, up_to
from dealkit.bots.sources import Named
from hermann_solver.players.defaults import DEFAULT_EFFORT, DEFAULT_PLAYER
from hermann_solver.players.descriptions import PLAYER_DESCRIPTIONS
from hermann_solver.players.limits import LARGEST_EFFORT
from hermann_solver.solving.defaults import DEFAULT_SOLVER
from hermann_solver.solving.names import LARGEST_BUDGET, SOLVERS

DEFAULT_DEALS = 200


@dataclass(kw_only=True)
class SolverOptions(BatchOptions):
    budget: Option[float | None, int | None] = Option(
        up_to(LARGEST_BUDGET),
        "The most positions to search in a deal.  [default: 1e10 for portfolio alone, or 1e7"
        " under deal=any-time; else 1e6]",
        metavar="N",
    )
    shorten: Option[bool, bool] = switch_option(
        "Spend about a second on making each solution shorter."
    )


@dataclass(kw_only=True)
class PlayerOptions(BatchOptions):
    effort: Option[int | None, int | None] = Option(
        up_to(LARGEST_EFFORT),
        f"How much the expert tries: about 32 samples for every 4.  [default: {DEFAULT_EFFORT}]",
        metavar="N",
    )
    remove_luck: Option[bool, bool] = switch_option(
        "Also give the win rate less the luck of the cards: sharper, for a strong player."
    )


@dataclass(kw_only=True)
class SolveOptions(SolverOptions):
    solver: Option[str, str] = Option(
        lambda name: as_text(name, DEFAULT_SOLVER),
        f"One of {', '.join(SOLVERS)}, or best-first:FILE.toml with your own weights.",
        default=DEFAULT_SOLVER,
        metavar="NAME",
    )


@dataclass(kw_only=True)
class SimulateOptions(PlayerOptions):
    player: Option[Named, Named] = Option(
        lambda player: player,
        f"One of {', '.join(PLAYER_DESCRIPTIONS)}, expert@EFFORT, or your own: points:FILE.toml,"
        " planner:FILE.npz, expert:FILE.npz or FILE.py:Class.",
        default=DEFAULT_PLAYER,
        metavar="NAME",
    )


@dataclass
class CompareOptions(SolverOptions, PlayerOptions, Entries):
    pass
