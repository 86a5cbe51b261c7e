"""Try it with `solo compare examples/solo_bot.py:Bot steady`."""

from dealkit.cards import parse_card
from solo_sim.plain.cards import TRUMP, height, suit_of, winning_card
from solo_sim.plain.view import View


class Bot:
    """Bids on trump length alone, takes a trick as cheaply as it can, and never risks a Tou."""

    def choose(self, view: View, legal: list[str]) -> str:
        def length(move: str) -> int:
            return sum(suit_of(card, move[-1]) == TRUMP for card in view.hand)

        if view.phase == "bid":
            wishes = [bid for bid in legal if bid.startswith("solo") and length(bid) >= 5]
            wishes += ["knock", *["question"] * (length("H") >= 3), "pass"]
            return next(bid for bid in wishes if bid in legal)
        if view.phase == "trumps":
            return max(legal, key=length)
        if view.phase == "card" and view.trumps:
            return self._card(view, view.trumps, legal)
        return legal[0]  # the first Ace, or stop

    def _card(self, view: View, trumps: str, legal: list[str]) -> str:
        cards = sorted(
            map(parse_card, legal),
            key=lambda card: (suit_of(card, trumps) == TRUMP, height(card, trumps)),
        )
        if not view.trick:
            return str(cards[-1])
        winners = [card for card in cards if winning_card([*view.trick, card], trumps) == card]
        return str((winners or cards)[0])
