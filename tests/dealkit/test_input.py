import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dealkit.cards import Card, parse_card, words
from dealkit.deals import LAST_DEAL, parse_count
from dealkit.errors import InputError
from dealkit.files.text import read_overrides, read_text


@pytest.mark.parametrize("text", ["TH", "th", "10H", "10h", "T♥", "♥10", "10♥\ufe0f"])
def test_spellings_of_a_card(text):
    assert parse_card(text) == Card("T", "H")


def test_german_ranks_need_a_suit_symbol():
    assert [str(parse_card(text)) for text in ("B♣", "♦D")] == ["JC", "QD"]
    with pytest.raises(InputError, match="not a card"):
        parse_card("DD")


def test_words_ignore_separators_and_comments():
    assert words("a, b;c\td # e\r\n\nf") == list("abcdf")


@pytest.mark.parametrize("text", ["1000000", "1_000_000", "1,000,000", "1e6", "0.1E7"])
def test_a_million(text):
    assert parse_count(text, 1, LAST_DEAL) == 10**6


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10.000", "ambiguous"),
        ("1,5", "whole number"),
        ("1.25e1", "whole number"),
        ("nan", "whole number"),
        ("0", "between"),
        ("-3", "between"),
        ("1e999", "between"),
    ],
)
def test_bad_counts(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_count(text, 1, LAST_DEAL)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(bytes(range(256)) * 3 + b"x", "not text"), (b"a" * 1_000_001, "larger than 1 MB")],
    ids=["binary", "huge"],
)
def test_unreadable_files(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / "file")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["7\n", "# Großer für Süd\n1: 8S\n", "deal;Höhe\n1.000;2\n"])
def test_files_as_windows_saves_them(tmp_path, text, encoding):
    (tmp_path / "file").write_text(text, encoding, newline="\r\n")
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("text", ["♠QT ♥A7 ♦J ♣A", "♠", "T♥\ufe0f:1-2 ♦D:3-4", "a\xa0=\xa04", ""])
def test_utf8_full_of_symbols_is_not_taken_for_another_encoding(tmp_path, text):
    (tmp_path / "file").write_text(text, "utf-8")
    assert read_text(tmp_path / "file") == text


@settings(max_examples=300)
@given(st.text("♠♥♦♣♡\ufe0fAQ7 äß€–\xa0\n#"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))  # noqa: RUF001
@example("♠A ♥7", "utf-8")
@example("# coding: cp1252\n♠A ♥7", "utf-8")
@example("7 " * 5000 + "♠A ♥7", "utf-8")
def test_unicode_is_always_read_as_it_was_written(tmp_path_factory, text, encoding):
    file = tmp_path_factory.getbasetemp() / "unicode.txt"
    file.write_bytes(text.encode(encoding))
    assert read_text(file) == text


@pytest.mark.parametrize("text", ["ä", "€€€ §§ ½", "Jörg;Süß;5 €", "7 " * 5000 + "Großer"])
def test_ansi_is_read_however_little_it_looks_like_prose(tmp_path, text):
    (tmp_path / "file").write_text(text, "cp1252")
    assert read_text(tmp_path / "file") == text


def test_a_no_break_space_is_a_space(tmp_path):
    (tmp_path / "file").write_text("a\xa0=\u202f4", "utf-8")
    assert read_overrides(tmp_path / "file", {"a": 1}, range(9)) == {"a": 4}


def test_overrides_as_windows_saves_them(tmp_path):
    (tmp_path / "file").write_bytes(b"\xef\xbb\xbfA = 3\r\n\r\n")
    assert read_overrides(tmp_path / "file", {"a": 1, "b": 2}, range(9)) == {"a": 3, "b": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = 1\n\nc = 1", "line 3: unknown key 'c'"),
        ("a = 1.5", "whole number"),
        ("a = true", "whole number"),
        ("a = 9", "line 1: a must be a whole number from 0 to 8"),
        ("a = 1\nA = 2", "twice"),
        ("a: 1", "line 1"),
        ("\n", "empty"),
    ],
)
def test_bad_overrides(tmp_path, text, cause):
    (tmp_path / "file").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_overrides(tmp_path / "file", {"a": 1}, range(9))
