"""A short summary of both games, through the Python functions. `make demo` runs it."""

import pandas as pd

from dealkit.stats.formatting import format_interval
from dealkit.stats.intervals import Estimate
from hermann_solver import api as hermann
from solo_sim import api as solo

GAMES = ["question", "solo", "verscheih", "large"]
SHOWN = ["frequency", "win_rate"]


def interval(figure: "pd.Series[float]", scale: int = 100) -> str:
    return format_interval(Estimate(None, figure["low"], figure["high"], 0), scale)


def main(hermann_deals: int = 1000, solo_deals: int = 500_000) -> None:
    solved = hermann.solve(hermann_deals).summary.set_index("statistic")
    played = solo.simulate(solo_deals, players="master", rows=False).summary

    won, lost, unknown = solved["value"][["won", "lost", "unknown"]].astype(int)
    print(f"Hermann, {hermann_deals:,} deals with every card known")
    print(f"  {won:,} won, {lost:,} proved lost, {unknown:,} unknown")
    print(f"  So {interval(solved.iloc[-1])}% of all deals can be won.")

    print(f"\nSolo, {solo_deals:,} deals among four of the learned player `master`")
    print(f"  {'':10}{'% of deals':>15}{'% won':>17}")
    totals = played.query("trumps == 'all' and seat == 'all'").set_index("statistic")
    for game in GAMES:
        figures = totals[totals["game"] == game]
        share, wins = (row for _, row in figures.loc[SHOWN].iterrows())
        print(f"  {game.title():10}{interval(share):>15}{interval(wins):>17}")
    forehand = played.query("statistic == 'pay'").iloc[0]
    print(f"  The first seat, forehand, gets {interval(forehand, 1)} cents a deal.")

    print("\nThe ranges are 95% intervals. results/README.md has the long runs.")


if __name__ == "__main__":
    main()
