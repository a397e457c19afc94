"""A played game, and its JSON file format."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plyground._core import GAMES, Position
from plyground._user_text import read_text

__all__ = ["COLOURS", "FORFEITS", "GameRecord"]

COLOURS = ("blue", "orange")
"""The names of the first and the second mover."""

FORFEITS = ("timeout", "illegal-move", "crash", "no-start")
"""The reasons for which a referee, rather than the rules, ends a game."""

_FORMAT = "plyground-record"
_VERSION = 1
_MAX_BYTES = 32 * 2**20


@dataclass(frozen=True)
class GameRecord:
    """One game, finished or not. In every pair, the first mover comes first."""

    game: str
    moves: tuple[str, ...] = ()
    players: tuple[str, str] = COLOURS
    winner: int | None = None
    """0 or 1; None for a draw or an unfinished game."""
    reason: str | None = None
    """Why the game ended: one of the game's own reasons or of `FORFEITS`. None until it has."""
    detail: str = ""
    boards: tuple[str, ...] | None = None
    """For a game that is not built in, the board as text: at the start and after each move."""
    stderr: tuple[str, str] = ("", "")
    """The last part of what each bot wrote to standard error."""

    @classmethod
    def from_position(cls, position: Position, players: tuple[str, str] = COLOURS) -> GameRecord:
        """The game that led to `position`."""
        first, second = players
        outcome = position.outcome
        winner, reason = (None, None) if outcome is None else (outcome.winner, outcome.reason)
        return cls(position.game, tuple(position.moves), (first, second), winner, reason)

    def to_json(self) -> str:
        """The record as one line of JSON, in which the winner is a colour."""
        return json.dumps(
            {
                "format": _FORMAT,
                "version": _VERSION,
                "game": self.game,
                "players": self.players,
                "winner": None if self.winner is None else COLOURS[self.winner],
                "reason": self.reason,
                "detail": self.detail,
                "moves": self.moves,
                "boards": self.boards,
                "stderr": self.stderr,
            }
        )

    @classmethod
    def from_json(cls, text: str) -> GameRecord:
        """Read what `to_json` wrote. Raises ValueError, saying what is wrong, for anything else."""
        fields = _parse(text)
        winner, reason, boards = fields.get("winner"), fields.get("reason"), fields.get("boards")
        if winner is not None and (winner not in COLOURS or reason is None):
            raise ValueError('the record\'s "winner" must be null, or a colour with a "reason"')
        game = _text(fields.get("game"), "game")
        moves = _texts(fields.get("moves"), "moves")
        record = cls(
            game=game,
            moves=moves if boards is not None else _replay(game, moves),
            players=_pair(fields.get("players", list(COLOURS)), "players"),
            winner=None if winner is None else COLOURS.index(winner),
            reason=None if reason is None else _text(reason, "reason"),
            detail=_text(fields.get("detail", ""), "detail"),
            boards=None if boards is None else _texts(boards, "boards"),
            stderr=_pair(fields.get("stderr", ["", ""]), "stderr"),
        )
        if record.boards is not None and len(record.boards) != len(moves) + 1:
            raise ValueError('the record\'s "boards" must be one longer than its "moves"')
        return record

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record to a JSON file."""
        Path(path).write_text(self.to_json() + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> GameRecord:
        """Read a file written by `save`, `plyground referee --record` or `--json`."""
        try:
            return cls.from_json(read_text(Path(path), _MAX_BYTES))
        except ValueError as error:
            raise ValueError(f"{os.fspath(path)}: {error}") from None

    def _repr_html_(self) -> str:
        from plyground.render import replay_html

        return replay_html(self)


def _parse(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"a game record is JSON, and this is not: {error}") from None
    if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
        raise ValueError("this is not a game record: `plyground referee --record FILE` writes one")
    version = fields.get("version")
    if type(version) is not int or version < 1:
        raise ValueError('the record\'s "version" must be a whole number, 1 or more')
    if version > _VERSION:
        raise ValueError(
            f"the record has version {version}, and this plyground reads up to version {_VERSION}:"
            " upgrade plyground"
        )
    return fields


def _replay(game: str, moves: tuple[str, ...]) -> tuple[str, ...]:
    """The canonical form of `moves`, once the rules have accepted them."""
    if game not in GAMES:
        raise ValueError(f'a record needs "boards" unless its game is one of {", ".join(GAMES)}')
    return tuple(Position(game, moves).moves)


def _text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f'the record\'s "{key}" must be text')
    # JSON can spell half a surrogate pair, which no page or terminal can show.
    return value.encode("utf-8", "replace").decode()


def _texts(value: object, key: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f'the record\'s "{key}" must be a list of texts')
    return tuple(_text(item, key) for item in value)


def _pair(value: object, key: str) -> tuple[str, str]:
    texts = _texts(value, key)
    if len(texts) != 2:
        raise ValueError(f'the record\'s "{key}" must have two entries, one for each player')
    return texts[0], texts[1]
