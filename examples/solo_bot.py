"""Try it with `solo compare examples/solo_bot.py:Bot examples/solo_bot.py:Bidder steady`."""

from random import Random

from solo_sim.api import Game, View, player

GUESSES = 4
STEADY = player("steady")


class Bidder:
    """Bids on trump length alone, and leaves all else to `steady`."""

    phases = frozenset({"bid"})
    otherwise = "steady"

    def choose(self, view: View, legal: list[str]) -> str:
        def length(suit: str) -> int:
            return sum(card.suit == suit or str(card) in ("QC", "QS") for card in view.hand)

        wishes = [bid for bid in legal if bid.startswith("solo") and length(bid[-1]) >= 5]
        wishes.append("knock")
        if length("H") >= 3:
            wishes.append("question")
        wishes.append("pass")
        return next(bid for bid in wishes if bid in legal)


class Bot(Bidder):
    """Also chooses its leads: it guesses the other hands, and solves each guess with cards open."""

    phases = frozenset({"bid", "card"})

    def choose(self, view: View, legal: list[str]) -> str:
        if view.phase == "bid":
            return super().choose(view, legal)
        if view.trick or len(legal) == 1:
            return STEADY.choose(view, legal) or legal[0]
        rng = Random(str(view))  # so that the same view always gets the same lead
        tricks = dict.fromkeys(legal, 0)
        for _ in range(GUESSES):
            guess = Game.sample(view, rng)
            sign = 1 if view.seat in guess.declarers else -1
            for card, taken in guess.solve().leads.items():
                tricks[card] += sign * taken
        return max(legal, key=tricks.__getitem__)
