import gc
import lzma
import os
import pickle
import signal
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

from dealkit.pages import charts
from hermann_solver.solving import shortening
from solo_sim.book import file as book_file
from solo_sim.jobs import tallies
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


@pytest.fixture(autouse=True, scope="session")
def _lightly_compressed_books():
    """The usual level takes over a second for each book."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(book_file, "_compressed", partial(lzma.compress, preset=0))
        yield


@pytest.fixture(autouse=True)
def _narrow_beams(request, monkeypatch):
    """Each `solve --moves` would take most of a second. The solvers' own tests have wide beams."""
    if request.path.name != "test_solvers.py":
        monkeypatch.setattr(shortening, "PASSES", (5_000,))


@pytest.fixture(autouse=True, scope="session")
def _charts_drawn_once():
    """Many tests make the same page. One in test_output.py checks that a chart comes out alike."""

    def remembering(draw):
        drawn = {}

        def chart(*arguments, **keywords):
            key = pickle.dumps((arguments, keywords))
            if key not in drawn:
                drawn[key] = draw(*arguments, **keywords)
            return drawn[key]

        return chart

    with pytest.MonkeyPatch.context() as patch:
        for name in "grouped_dots", "curves", "stems":
            patch.setattr(charts, name, remembering(getattr(charts, name)))
        yield


@pytest.fixture(autouse=True)
def _own_folder(tmp_path_factory, monkeypatch):
    """A game or a run that ends early leaves a file in the current folder."""
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))


@pytest.fixture
def tiny_chunks(monkeypatch):
    """A few deals of Solo are cut into as many chunks as a long run is."""
    monkeypatch.setattr(tallies, "SMALLEST_CHUNKS_IN_THE_LARGEST", tallies.LARGEST_CHUNK)


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, which child processes would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Its idle threads spin for a tenth of a second in every process that a test starts.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_ignore_collect(collection_path, config):
    """Every test in these is slow, and so is importing Dask and JAX just to find that out."""
    is_slow = collection_path.name in ("test_cluster.py", "test_training.py")
    return True if is_slow and config.getoption("markexpr") == "not slow" else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A game's tests stay in one worker, which compiles its kernels. Other files stay whole.

    The largest groups are handed out first, so the files that need both games find them compiled.
    """
    for item in items:
        folder = item.path.parent.name
        group = folder if folder in ("hermann", "solo") else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_finish():
    # The libraries that are loaded by now are never garbage, and searching them is slow.
    gc.freeze()
