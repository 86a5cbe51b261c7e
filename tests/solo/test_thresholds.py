import tomllib

from click.testing import CliRunner

from solo_sim.players.styles import STEADY, STEADY_FILE
from solo_sim.training import thresholds


def test_tuning_mends_a_bad_threshold_and_keeps_the_comments(monkeypatch):
    def comments(text):
        return [line for line in text.splitlines() if line.startswith("#")]

    monkeypatch.setattr(thresholds, "STEADY", {**STEADY, "solo_1": 25})
    monkeypatch.setattr(thresholds, "MOST_SWEEPS", 2)
    text = CliRunner().invoke(thresholds.thresholds, ["--deals", "5000"]).stdout
    assert 25 < tomllib.loads(text)["solo_1"] < STEADY["solo_1"]
    assert comments(text) == comments(STEADY_FILE.read_text())
