import json

import pytest
from plyground import Position
from plyground.record import GameRecord
from refereeing.helpers import PLAIN_GAME, SAMPLES

RECORD = GameRecord("tictactoe", PLAIN_GAME, ("Zoë", "<b>"), 0, "line", "", None, ("hmm\n", ""))


def test_a_version_1_record_opens():
    assert GameRecord.load(SAMPLES / "record-v1.json") == RECORD


@pytest.mark.parametrize(
    "record",
    [
        RECORD,
        GameRecord.from_position(Position("builders", ["c3 c4"])),
        GameRecord("Sticks", ("2",), boards=("||", ""), winner=1, reason="win"),
    ],
)
def test_a_record_survives_its_file(record):
    record.save("game.json")
    assert GameRecord.load("game.json") == record


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_that_powershell_wrote_opens(tmp_path, encoding):
    (tmp_path / "game.json").write_text(RECORD.to_json(), encoding=encoding)
    assert GameRecord.load("game.json") == RECORD


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "upgrade plyground"),
        ({"version": "1"}, '"version"'),
        ({"format": None}, "not a game record"),
        ({"winner": 0}, '"winner"'),
        ({"reason": None}, '"winner"'),
        ({"moves": "a1"}, '"moves"'),
        ({"moves": ["a1", "a1"]}, "a1 is illegal"),
        ({"players": ["ada"]}, '"players"'),
        ({"game": "chess"}, '"boards"'),
        ({"boards": [""]}, "one longer"),
    ],
)
def test_a_damaged_record_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        GameRecord.from_json(json.dumps(json.loads(RECORD.to_json()) | change))


@pytest.mark.parametrize("text", ["", "{", "[" * 100_000], ids=len)
def test_what_is_not_json_is_refused_by_name(tmp_path, text):
    (tmp_path / "game.json").write_text(text)
    with pytest.raises(ValueError, match=r"game\.json: a game record is JSON"):
        GameRecord.load("game.json")
