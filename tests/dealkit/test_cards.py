import pytest

from dealkit.cards import card_phrases, parse_card, parse_suit
from dealkit.errors import InputError


@pytest.mark.parametrize(
    ("card", "spellings"),
    [
        ("QS", "SQ|sq|Pik Dame|pik-dame|Pikdame|Dame Pik|Pik D|queen of spades|♤Q|♠\ufe0f Q"),
        ("7H", "H7|Herz 7|Herz-Sieben|7 of hearts|❤\ufe0f7|7♡"),
        ("JD", "DJ|Karo-Bube|Karo Bauer|♦\ufe0eB"),
        ("KC", "CK|Kreuz König|KREUZ KOENIG|Treff Ko\u0308nig"),
        ("AH", "Herz As|Herz-Ass"),
        ("TC", "C10|Kreuz 10|Kreuz Zehn"),
    ],
)
def test_spellings(card, spellings):
    assert {str(parse_card(text)) for text in spellings.split("|")} == {card}


@pytest.mark.parametrize("text", ["DD", "HD", "KB", "PA", "Dame", "Herz", "Herz 11", "7 H", "-7H"])
def test_what_is_unclear_is_refused(text):
    with pytest.raises(InputError, match="not a card"):
        parse_card(text)


def test_suits():
    assert {parse_suit(text) for text in ("h", "Herz", "heart", "♥\ufe0f", "♡", "❤\ufe0f")} == {"H"}
    assert [parse_suit(text) for text in ("Kreuz", "KARO", "pik")] == ["C", "D", "S"]
    with pytest.raises(InputError, match="not a suit"):
        parse_suit("K")


def test_only_words_that_need_each_other_are_joined():
    text = "Pik Dame AS Herz As, ten of clubs ?? Q♠ 7♥ u"
    assert "|".join(card_phrases(text)) == "Pik Dame|AS|Herz As|ten of clubs|??|Q♠|7♥|u"
