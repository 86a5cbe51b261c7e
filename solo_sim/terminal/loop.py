"""The loop that connects an evening to the keyboard and the screen."""

from collections.abc import Iterable

import click

from solo_sim.terminal.evening import Evening


def run_evening(evening: Evening, deals: Iterable[int]) -> None:
    click.echo(evening.greeting())
    try:
        for deal in deals:
            if evening.games_started and not click.confirm("\nAnother deal?", default=True):
                break
            click.echo(evening.start_game(deal))
            while evening.is_playing:
                if evening.is_your_turn:
                    _ask_for_a_move(evening)
                else:
                    click.echo(evening.opponent_moves())
            if evening.has_quit:
                break
    except click.Abort as abort:
        if not isinstance(abort.__context__, EOFError):  # the end of input is no interruption
            raise
    finally:
        click.echo(evening.farewell())


def _ask_for_a_move(evening: Evening) -> None:
    click.echo(evening.situation())
    moves_before = len(evening.game.moves)
    while len(evening.game.moves) == moves_before and not evening.has_quit:
        if reply := evening.answer(click.prompt(evening.prompt, evening.only_move)):
            click.echo(reply)
