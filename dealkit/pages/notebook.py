"""A game as a notebook shows it."""

import re
from html import escape

from dealkit.cards import RANKS

_RED_CARD = re.compile(rf"\b[{RANKS}][DH]\b")


def with_red_cards(text: str) -> str:
    """The text as HTML, in a red that shows on a light or a dark page."""
    coloured = _RED_CARD.sub(r'<span style="color:#e03131">\g<0></span>', escape(text))
    return f'<pre style="white-space:pre-wrap">{coloured}</pre>'
