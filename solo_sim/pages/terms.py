"""The report's words on each player and setting."""

from dealkit.pages.terms import SHARED_TERMS

GAME_TERMS = {
    "Question": "hearts are trumps, and the holder of a called card is the secret partner",
    "Solo": "the declarer names the trumps, and plays alone",
    "Verscheih": "the game when all pass: a called partner names the trumps",
    "Large": "the game of one with both black queens: a called partner names the trumps",
}
TERMS = {
    "players": "who sits in seats 1 to 4, or the entries of a comparison",
    "field": "the three players against whom an entry is measured",
    "random": "makes any legal move",
    "steady": "bids and plays by rules of thumb",
    "timid": "like steady, but bids only with a better hand",
    "bold": "like steady, but bids with a worse hand too",
    "book": "bids from a learned table, and plays its cards like steady",
    "expert": "like master, but tries each card on guesses at the other hands",
    "master": "learned in self-play, no search",
    "tariff": "the prices, in cents, where they differ from the default ones",
    "held": "a what-if question: these cards are put into that seat in every deal",
    "history": "a what-if question: every game is made to start with these moves",
    "effort": "how many guesses at the other hands an expert tries",
    "bidding=first": "the first bid ends the bidding",
    "bidding=overcall": "a later seat may outbid with a higher game",
    **SHARED_TERMS,
}
