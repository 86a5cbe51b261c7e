"""Try it with `hermann simulate --player examples/hermann_bot.py:Bot`."""

from hermann_solver.plain.engine import whole_run
from hermann_solver.plain.moves import PILE, Shift, parse_move
from hermann_solver.plain.position import Position


class Bot:
    """Piles what it can, moves whole runs off the shortest columns, and otherwise deals."""

    def choose(self, view: Position, legal: list[str]) -> str | None:
        def liking(text: str) -> int:
            move = parse_move(text)
            if not isinstance(move, Shift):
                return 1
            if move.target == PILE:
                return 1000
            column = view.columns[move.source]
            run = whole_run(column)
            left = len(column.down) + len(column.up) - len(run)
            if move.card != run[0]:
                return 0
            return 500 - left if view.columns[move.target].up else 200 - left if left else 0

        best = max(legal, key=liking)
        return best if liking(best) else None
