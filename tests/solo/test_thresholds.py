import tomllib

from click.testing import CliRunner

from solo_sim.players.styles import STEADY, STEADY_FILE
from solo_sim.training import thresholds


def test_tuning_mends_a_bad_threshold_and_keeps_the_comments(tmp_path, monkeypatch):
    def comments(text):
        return [line for line in text.splitlines() if line.startswith("#")]

    shipped, file = STEADY_FILE.read_text(), tmp_path / "steady.toml"
    file.write_text(shipped)
    monkeypatch.setattr(thresholds, "STEADY_FILE", file)
    monkeypatch.setattr(thresholds, "STEADY", {**STEADY, "solo_1": 25})
    monkeypatch.setattr(thresholds, "MOST_SWEEPS", 2)
    CliRunner().invoke(thresholds.thresholds, ["--deals", "5000"], catch_exceptions=False)
    assert 25 < tomllib.loads(file.read_text())["solo_1"] < STEADY["solo_1"]
    assert comments(file.read_text()) == comments(shipped)
