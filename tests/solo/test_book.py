import json
import lzma
from itertools import count

import numpy as np
import pandas as pd
import pytest

from dealkit.errors import InputError
from dealkit.spelling import quoted
from dealkit.system.threads import Stop
from solo_sim.book.entries import ENTRIES, slot_of
from solo_sim.book.file import encode_book, read_book, shipped_file
from solo_sim.compiled.notation import written_moves
from solo_sim.compiled.outcomes import by_cell
from solo_sim.compiled.public_state import PASS
from solo_sim.plain.cards import BASTA, SPADILLE, deal_hands
from solo_sim.plain.game import Rules
from solo_sim.plain.settlement import DEFAULT_TARIFF
from solo_sim.players import loading
from solo_sim.players.book_learning import club_books
from solo_sim.players.book_learning.contents import list_contents
from solo_sim.players.book_learning.evidence import Evidence
from solo_sim.players.book_learning.learning import Adapter, Learner
from solo_sim.players.descriptions import caveats
from solo_sim.players.duplicate import duplicate_pay
from solo_sim.players.names import parse_player, parse_players
from solo_sim.players.refereed import RefereedGame
from solo_sim.players.seating import GameConditions, Seating
from solo_sim.players.simulation import simulate
from tests.solo.games import EFFORT, first_thousand_games, seated
from tests.support import refusal, run, run_json

BOOKS = seated("book")


def first_moves(hands):
    refereed = RefereedGame(hands, BOOKS, 1, Stop())
    while not refereed.plain.trumps:
        refereed.play(refereed.players_move())
    return " ".join(move for _, move in refereed.plain.moves)


@pytest.mark.kernels
def test_clubs_and_spades_are_bid_alike():
    def mirrored(card):
        swapped = {"C": "S", "S": "C"}.get(card.suit, card.suit)
        return card if card in (SPADILLE, BASTA) else card._replace(suit=swapped)

    def is_lopsided(hand):
        hands = [hand, *(set(hand) - {card} for card in hand if card.rank == "A")]
        return all(set(cards) != set(map(mirrored, cards)) for cards in hands)

    deals = [
        hands for hands in map(deal_hands, range(1, 400)) if all(map(is_lopsided, hands.values()))
    ]
    assert len(deals) > 100
    for hands in deals:
        images = {seat: list(map(mirrored, hand)) for seat, hand in hands.items()}
        assert first_moves(images) == first_moves(hands).translate(str.maketrans("CS", "SC"))


@pytest.mark.parametrize("of_master", [False, True])
@pytest.mark.parametrize("bidding", ["first", "overcall"])
def test_the_shipped_books_have_a_legal_move_in_every_entry(bidding, of_master):
    slots = np.frombuffer(read_book(shipped_file(Rules(bidding), of_master)).slots, np.int8)
    legal = list_contents(seated("steady").policies, Rules(bidding)).legal_slots
    assert len(slots) == ENTRIES
    assert np.all(legal[legal != 0] >> slots[legal != 0] & 1)
    # Every hand has an entry, but shares it with its mirror image unless it is one of 8,928.
    assert np.count_nonzero(legal[:1_148_192]) >= 4 * (134_596 + 8_928) // 2


@pytest.mark.slow
def test_a_book_for_a_dearer_solo_bids_more_of_them(tmp_path):
    tariff, book = tmp_path / "club.toml", tmp_path / "Club Book"
    tariff.write_text("solo = 20\nsolo_hearts = 24")
    built = run("solo", "book", "--tariff", tariff, "--deals", "6e5", "--out", book)
    assert built.stdout.endswith(f", with --tariff {quoted(tariff)}.\n")

    def solos(*options):
        result = run_json("solo", "simulate", "--deals", "2e4", *options)
        return result["games"]["solo"]["frequency"], result["notes"]

    adapted, notes = solos("--players", f"BOOK:{book}", "--tariff", tariff)
    assert adapted["low"] > solos("--players", "book")[0]["high"]
    assert notes == []
    assert "steady ignores this tariff" in solos("--tariff", tariff)[1][0]
    message = refusal("solo", "simulate", "--players", f"book:{book}")
    assert "solo=20, not solo=2. Give the --tariff that it was built with, or build" in message


def test_a_book_names_the_options_that_it_wants(tmp_path):
    tariff, player = tmp_path / "club.toml", f"book:{shipped_file(Rules('overcall'))}"
    tariff.write_text("solo = 4")
    message = refusal("solo", "simulate", "--players", player, "--tariff", tariff)
    assert "Give --rule bidding=overcall and no --tariff, or build" in message


@pytest.mark.slow
@pytest.mark.kernels
def test_a_book_does_not_depend_on_threads(tmp_path):
    for jobs in "12":
        run(
            "solo",
            "book",
            "--deals",
            "3e4",
            "--rule",
            "bidding=overcall",
            "--jobs",
            jobs,
            "--out",
            tmp_path / jobs,
        )
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda _: b"", "not a book"),
        (lambda _: b"solo = 4", "not a book"),
        (lambda _: lzma.compress(b"[]"), "not a book"),
        (lambda _: lzma.compress(b'{"kind": "hermann-solo book", "format": 2}'), "newer release"),
    ],
)
def test_bad_books(tmp_path, spoil, cause):
    (tmp_path / "b").write_bytes(spoil(shipped_file(Rules()).read_bytes()))
    assert cause in refusal("solo", "simulate", "--players", f"book:{tmp_path / 'b'}")


@pytest.mark.slow
def test_the_fitter_exploits_a_damaged_book():
    player = BOOKS.players[0]
    slots = bytearray(player.book.slots)
    slots[::20] = [slot_of(PASS)] * len(slots[::20])
    damaged = player._replace(book=player.book._replace(slots=bytes(slots)))
    learner = Learner(Rules(), player.book.tariff, damaged, as_response=True)
    learner.study(range(10**12 + 1, 10**12 + 1_000_001), jobs=2)
    responder = damaged._replace(book=learner.book())
    assert duplicate_pay(responder, damaged, range(1_000_001, 1_100_001)).low > 0.015


@pytest.mark.slow
@pytest.mark.parametrize("player", ["book", "master"])
def test_a_shipped_book_adapts_to_a_tariff_once(tmp_path, player):
    (tmp_path / "club.toml").write_text("question = 90")
    command = ["solo", "simulate", "--players", player, "--deals", 2000, "--json"]
    usual = run(*command)
    first, again = (run(*command, "--tariff", tmp_path / "club.toml") for _ in range(2))
    assert ("Adapting" in first.stderr, "Adapting" in again.stderr) == (True, False)
    assert first.stdout == again.stdout
    usual, dear = (json.loads(result.stdout)["games"]["question"] for result in (usual, first))
    assert dear["win_rate"]["low"] > usual["win_rate"]["high"]  # no more worthless ones


def times(multiple, tariff=DEFAULT_TARIFF):
    prices = {key: multiple * cents for key, cents in tariff.items()}
    return {**prices, "tou_hearts_factor": tariff["tou_hearts_factor"]}


def games_of(name, rules, tariff, deals):
    players = parse_players(name, rules, tariff)
    seating = Seating(players, GameConditions(rules, tariff, effort=EFFORT))
    games = simulate(range(1, deals + 1), seating)
    return list(map(written_moves, games))


@pytest.mark.parametrize("bidding", ["first", "overcall"])
@pytest.mark.parametrize("name", ["book", "master", "expert"])
def test_a_multiple_of_the_tariff_gives_the_same_games(name, bidding, monkeypatch):
    monkeypatch.setattr(loading, "adapted_book", lambda *_: pytest.fail("it needs no adapting"))
    usual = list(first_thousand_games(name, bidding).values())
    # Rounding shows only with large prices, and then changes about one game in 500.
    for multiple, deals in (2, 100), (3, 100), (100, 100), (12_500, 500):
        assert games_of(name, Rules(bidding), times(multiple), deals) == usual[:deals]


def test_a_multiple_of_a_clubs_tariff_gives_its_games():
    club = {**DEFAULT_TARIFF, "solo": 9}
    games = games_of("book", Rules(), club, 2000)
    assert games_of("book", Rules(), times(7, club), 2000) == games


def test_a_book_serves_half_its_tariff_but_not_another_factor(tmp_path):
    book = BOOKS.players[0].book
    (tmp_path / "b").write_bytes(encode_book(book._replace(tariff=times(2))))
    assert parse_player(f"book:{tmp_path / 'b'}", Rules(), DEFAULT_TARIFF).book == book
    with pytest.raises(InputError, match="bids for"):
        parse_player(f"book:{tmp_path / 'b'}", Rules(), {**times(2), "tou_hearts_factor": 4})


def test_nobody_is_said_to_ignore_a_multiple_of_the_tariff():
    assert caveats(seated("steady").players, Rules(), times(2)) == []


@pytest.mark.slow
def test_adapting_has_no_effect_of_its_own():
    player = BOOKS.players[0]
    adapter = Adapter(Rules(), times(2), player)
    adapter.study(range(10**12 + 1, 10**12 + 100_001), jobs=2)
    assert adapter.book().slots == player.book.slots


@pytest.mark.slow
@pytest.mark.parametrize("bidding", ["first", "overcall"])
def test_a_slight_change_of_prices_hardly_moves_the_games(bidding, monkeypatch):
    def shares(tariff):
        players = parse_players("book", Rules(bidding), tariff)
        cells = simulate(
            range(1, 200_001), Seating(players, GameConditions(Rules(bidding), tariff))
        )["cell"]
        return pd.Series(by_cell("game")[cells]).value_counts(normalize=True)

    monkeypatch.setattr(club_books, "DEALS_BY_HEURISTICS", 400_000)
    slight = {**times(100), "solo": 204, "solo_hearts": 408, "question": 392}
    assert (shares(slight) - shares(DEFAULT_TARIFF)).abs().max() < 0.001


@pytest.mark.parametrize(
    ("changes", "is_kept"),
    [
        ({"large": 404, "knock": 202, "solo": 198}, True),
        ({"large": 404, "knock": 203, "solo": 198}, False),
        ({"tou_hearts_factor": 3}, False),
    ],
)
def test_a_book_is_kept_within_one_percent_of_a_multiple(changes, is_kept):
    player = BOOKS.players[0]
    book = club_books.adapted_book(player, {**times(100), **changes})
    assert (book.slots is player.book.slots) == is_kept


@pytest.mark.slow
def test_a_damaged_book_in_the_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(club_books, "books_folder", lambda: tmp_path)
    tariff = {**DEFAULT_TARIFF, "solo": 3}
    book = club_books.adapted_book(BOOKS.players[0], tariff)
    [file] = tmp_path.iterdir()
    file.write_bytes(b"spoilt")
    assert club_books.adapted_book(BOOKS.players[0], tariff, jobs=1) == book == read_book(file)


def test_the_seed_chooses_the_deals_of_a_book(tmp_path):
    for seed in "01":
        run("solo", "book", "--deals", 3000, "--seed", seed, "--out", tmp_path / seed)
    assert read_book(tmp_path / "0").slots != read_book(tmp_path / "1").slots


@pytest.mark.slow
def test_an_interrupted_book_is_kept_and_can_be_gone_on_with(tmp_path, monkeypatch):
    def add_until_interrupted(evidence, trials):
        if next(chunks) == 16:
            raise KeyboardInterrupt
        add(evidence, trials)

    add, chunks = Evidence.add, count()
    monkeypatch.setattr(Evidence, "add", add_until_interrupted)
    command = ["solo", "book", "--out", tmp_path / "club.book", "--jobs", 1]
    message = run(*command, "--deals", 3200, status=130).stderr
    partial = tmp_path / "club.partial.book"
    assert list(tmp_path.iterdir()) == [partial]
    assert message.endswith(f"--start {quoted(partial)} --deals 1600\n")
    run(*command, "--start", partial, "--deals", 1600)
    assert read_book(tmp_path / "club.book").deals == 3200
    assert "needs --rule bidding=first" in refusal(
        *command, "--start", partial, "--rule", "bidding=overcall"
    )


def test_no_book_is_adapted_for_a_player_who_only_plays_the_cards(monkeypatch):
    monkeypatch.setattr(loading, "adapted_book", lambda *_: pytest.fail("it does not bid"))
    tariff = {**DEFAULT_TARIFF, "solo": 7}
    assert len(games_of("steady+master", Rules(), tariff, 5)) == 5
