import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from dealkit.batch.export import open_rows_file
from dealkit.deals import shuffled
from dealkit.files.drafts import Draft
from dealkit.jit.splitmix import shuffle
from dealkit.system.threads import CHUNKS_AHEAD_PER_THREAD, map_chunks
from tests.support import deal_numbers, read_rows


@pytest.mark.kernels
@given(deal_numbers)
def test_both_shuffles_agree(deal):
    pack = np.arange(104, dtype=np.int8)
    shuffle(pack, deal)
    assert pack.tolist() == shuffled(range(104), deal)


def test_chunks_come_back_in_order():
    chunks = map_chunks(lambda deals, _: list(deals), range(5, 1000), 7, 3)
    assert [deal for _, deals in chunks for deal in deals] == list(range(5, 1000))


def test_work_runs_only_a_little_ahead_and_stops_when_abandoned():
    stops = []
    chunks = map_chunks(lambda _, stop: stops.append(stop), range(10**15), 1, 2)
    next(chunks)
    chunks.close()
    assert len(stops) <= 2 * CHUNKS_AHEAD_PER_THREAD
    assert stops[0].is_set()


def test_a_failed_run_leaves_the_old_file(tmp_path):
    def fail_halfway():
        with Draft(path) as draft:
            open_rows_file(draft, {}).append(pd.DataFrame({"a": [1]}))
            raise KeyboardInterrupt

    path = tmp_path / "rows.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_settings_end_each_row_and_are_never_formulas(tmp_path):
    with Draft(tmp_path / "rows.csv") as draft:
        file = open_rows_file(draft, {"rules": {"a": "b"}, "name": "=1+1"})
        file.append(pd.DataFrame({"deal": [1]}))
        file.append(pd.DataFrame({"deal": [2]}))
        draft.finish()
    assert read_rows(tmp_path / "rows.csv") == [
        {"deal": deal, "rules": "a=b", "name": "'=1+1"} for deal in "12"
    ]
