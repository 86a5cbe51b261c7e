"""What a card hints at about its player's hand. The public state keeps it for the network."""

from dealkit.jit.kernel import inline
from solo_sim.compiled.cards import TRUMPS, Card, beaters, has, next_above, next_below
from solo_sim.compiled.public_state import SEATS, PublicState, as_index


@inline
def forget_clues(public: PublicState) -> None:
    public["leads"] = 0
    for seat in range(SEATS):
        public["beside"][seat] = public["above_winners"][seat] = 0
        for winning in range(SEATS):
            public["ducked"][seat, winning] = 0


@inline
def note_clues(public: PublicState, card: Card) -> None:
    """Before the card is played."""
    seat, led, unplayed = as_index(public["to_move"]), public["led"], public["unplayed"]
    if not led:
        public["leads"] |= 1 << card
        public["beside"][seat] |= next_above(card, unplayed)
        return
    winners = beaters(public["best_card"])
    takes_over = -has(winners, card)  # as a mask, which spares a branch
    playable = led if has(led, card) else TRUMPS
    public["ducked"][seat, as_index(public["best_seat"])] |= winners & playable & ~takes_over
    public["beside"][seat] |= next_below(card, unplayed) & ~takes_over
    public["above_winners"][seat] |= next_above(card, unplayed) & takes_over
