"""The report's words on each solver, player and setting."""

from dealkit.pages.terms import SHARED_TERMS

TERMS = {
    "solver": "a program that sees every card",
    "portfolio": "the default solver: narrow and dfs in turns",
    "narrow": "follows a learned evaluation and skips most moves, so it proves no loss",
    "best-first": "a complete search, led by a hand-made evaluation",
    "dfs": "a complete depth-first search, made to prove losses",
    "unpruned": "the reference: tries every legal move",
    "player": "a program that sees only what a person at the table would",
    "random": "makes any legal move",
    "greedy": "looks one move ahead, by the traditional advice",
    "planner": "searches the moves that it can see for the plan with the best chance",
    "expert": "the strongest and slowest player, which tries many guesses at the hidden cards",
    "budget": "the most positions that a solver may look at in one deal",
    "shorten": "whether each solution was made shorter afterwards",
    "weights": "your own weights for the hand-made evaluation",
    "effort": "how many guesses at the hidden cards the expert tries",
    "deal=stuck": "you may deal from the stock only when stuck",
    "deal=any-time": "you may deal from the stock although a move is left",
    "pile=cards": "cards go onto the pile one at a time",
    "pile=runs": "a run may go onto the pile in one move",
    "kings=alternate": "an Ace on the pile is followed by a King of the other colour",
    "kings=any": "an Ace on the pile is followed by any King",
    **SHARED_TERMS,
}
