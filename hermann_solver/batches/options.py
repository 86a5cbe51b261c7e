"""The options of `solve`, `simulate` and `compare`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dealkit.arguments import as_text
from dealkit.batch.declarations import Names, Option, Topic
from dealkit.batch.options import BatchOptions, Entries, switch_option, up_to, variants_option
from dealkit.batch.variation import GivenVariation, Variation, vary_option
from dealkit.bots.sources import Named
from dealkit.files.named_numbers import NameAndNumbers
from hermann_solver.plain.descriptions import VARIANT_DESCRIPTIONS
from hermann_solver.plain.position import VARIANTS
from hermann_solver.players.defaults import DEFAULT_EFFORT, DEFAULT_PLAYER
from hermann_solver.players.descriptions import PLAYER_DESCRIPTIONS, PLAYER_FORMS
from hermann_solver.players.limits import LARGEST_EFFORT
from hermann_solver.solving.defaults import DEFAULT_SOLVER
from hermann_solver.solving.descriptions import SOLVER_DESCRIPTIONS, SOLVER_FORMS
from hermann_solver.solving.names import LARGEST_BUDGET

DEFAULT_DEALS = 200

SOLVER_NAMES = Names("Solvers", SOLVER_DESCRIPTIONS, SOLVER_FORMS)
PLAYER_NAMES = Names("Players", PLAYER_DESCRIPTIONS, PLAYER_FORMS)
_VARY_HELP = "Run the same deals under each value of one rule, as in pile=cards,runs."


@dataclass(kw_only=True)
class HermannOptions(BatchOptions):
    rules: Option[str | Iterable[str], Sequence[str]] = variants_option(
        VARIANTS, VARIANT_DESCRIPTIONS
    )


@dataclass(kw_only=True)
class SolverOptions(HermannOptions):
    budget: Option[float | None, int | None] = Option(
        up_to(LARGEST_BUDGET),
        "Give a deal up as unknown after this many positions.  [default: 1e10 for portfolio alone,"
        " or 1e7 under deal=any-time; else 1e6]",
        metavar="N",
        topic=Topic.SEARCH,
    )
    shorten: Option[bool, bool] = switch_option(
        "Spend about a second on making each solution shorter.", Topic.SEARCH
    )


@dataclass(kw_only=True)
class PlayerOptions(HermannOptions):
    effort: Option[int | None, int | None] = Option(
        up_to(LARGEST_EFFORT),
        f"How hard the expert thinks. More is slower.  [default: {DEFAULT_EFFORT}]",
        metavar="N",
        topic=Topic.PLAYERS,
    )
    remove_luck: Option[bool, bool] = switch_option(
        "Also give the win rate with the luck of the cards taken out. For a strong player, its"
        " interval is narrower.",
        Topic.PLAYERS,
    )


@dataclass(kw_only=True)
class SolveOptions(SolverOptions):
    solver: Option[str | NameAndNumbers, str | NameAndNumbers] = Option(
        lambda name: name if isinstance(name, tuple) else as_text(name, DEFAULT_SOLVER),
        "A solver, listed below.",
        default=DEFAULT_SOLVER,
        metavar="NAME",
        topic=Topic.SEARCH,
        names=SOLVER_NAMES,
    )
    vary: Option[GivenVariation, Variation | None] = vary_option(_VARY_HELP, VARIANTS)


@dataclass(kw_only=True)
class SimulateOptions(PlayerOptions):
    player: Option[Named, Named] = Option(
        lambda player: player,
        "A player, listed below.",
        default=DEFAULT_PLAYER,
        metavar="NAME",
        topic=Topic.PLAYERS,
        names=PLAYER_NAMES,
    )
    vary: Option[GivenVariation, Variation | None] = vary_option(_VARY_HELP, VARIANTS)


@dataclass
class CompareOptions(SolverOptions, PlayerOptions, Entries):
    pass
