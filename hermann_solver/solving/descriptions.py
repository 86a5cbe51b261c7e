"""The solvers of names.py, as help and reports describe them."""

SOLVER_DESCRIPTIONS = {
    "portfolio": "the default solver: narrow and dfs in turns",
    "narrow": "follows a hand-made evaluation and skips most moves, so it proves no loss",
    "best-first": "a complete search, led by a hand-made evaluation",
    "dfs": "a complete depth-first search, made to prove losses",
    "unpruned": "the reference: tries every legal move",
}
SOLVER_FORMS = {
    "portfolio:FILE.toml": "with your own guide: see `hermann weights`",
    "narrow:FILE.toml": "the same",
    "best-first:FILE.toml": "with your own weights",
}
