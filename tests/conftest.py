import signal

import pytest
from hypothesis import HealthCheck, settings

from solo_sim.players.book_learning import club_books

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _quick_club_books(tmp_path_factory):
    """A book is adapted to a tariff from few deals, and is kept out of the user's cache."""
    folder = tmp_path_factory.mktemp("books")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(club_books, "books_folder", lambda: folder)
        patch.setattr(club_books, "DEALS_BY_HEURISTICS", 10_000)
        patch.setattr(club_books, "DEALS_BY_NETWORK", 4_000)
        yield


@pytest.fixture(autouse=True)
def _own_folder(tmp_path_factory, monkeypatch):
    """A game or a run that ends early leaves a file in the current folder."""
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, which child processes would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
