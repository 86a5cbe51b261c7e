"""The planner's searches, for tests."""

from hermann_solver.compiled.board import pack
from hermann_solver.plain import engine
from hermann_solver.players.names import Player
from hermann_solver.players.networks import networks_of
from hermann_solver.players.planner.planner import Planner
from hermann_solver.players.referee import play_built_in


def searches(rules, deals, every=9):
    """Positions from the planner's games, each with a search of it."""
    for deal in deals:
        position = engine.lay_out(deal, rules)
        for number, move in enumerate(play_built_in(Player("planner"), position).line):
            if number % every == 0 and position.as_seen().has_unseen_cards:
                board, seen = pack(position.as_seen())
                planner = Planner(networks_of(), seen)
                if planner.find_plans(board):
                    yield position, board, planner
            engine.play(position, move)
