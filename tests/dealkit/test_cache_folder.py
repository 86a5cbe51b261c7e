import os
import tempfile

import pytest

from dealkit.system import cache_folder


@pytest.fixture
def places(tmp_path, monkeypatch):
    """The chosen, the usual and the temporary folder, none of which exists yet."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "chosen"))
    monkeypatch.setattr(cache_folder, "user_cache_path", lambda name: tmp_path / "usual" / name)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    names = "chosen/hermann-solo", "usual/hermann-solo", f"temporary/hermann-solo-{os.geteuid()}"
    return [tmp_path / name for name in names]


def found():
    return cache_folder.cache_folders.__wrapped__()


def test_the_first_place_that_others_cannot_write_is_used(places):
    for place in places:
        assert found() == ([place], place)
        assert place.stat().st_mode & 0o077 == 0
        place.chmod(0o777)
    assert found() == ([], None)


@pytest.mark.parametrize(("mode", "used"), [(0o755, 0), (0o1777, 0), (0o777, 1)])
def test_a_folder_that_others_could_replace_is_passed_over(places, mode, used):
    places[0].parent.mkdir()
    places[0].parent.chmod(mode)
    assert found().writable == places[used]


@pytest.mark.parametrize(("is_own", "used"), [(True, 0), (False, 1)])
def test_only_the_users_own_group_may_write(places, monkeypatch, is_own, used):
    monkeypatch.setattr(cache_folder, "_is_own_group", lambda _: is_own)
    found().writable.chmod(0o770)
    assert found().writable == places[used]


def test_another_users_folder_is_passed_over(places, monkeypatch):
    folder = found().writable
    if os.geteuid() == 0:
        os.chown(folder, 54321, -1)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert folder not in found().readable


def test_a_folder_that_cannot_be_written_is_still_read(places, monkeypatch):
    def temporary_file(dir, make=tempfile.TemporaryFile):
        if dir == places[0]:
            raise PermissionError
        return make(dir=dir)

    monkeypatch.setattr(tempfile, "TemporaryFile", temporary_file)
    assert found() == (places[:2], places[1])
