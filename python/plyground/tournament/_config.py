"""The tournament file."""

from __future__ import annotations

import difflib
import re
import sys
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plyground._core import GAMES
from plyground._user_text import printable, read_typed_text
from plyground.record import COLOURS
from plyground.referee import built_in_name, check_seconds, check_symbols, find_game
from plyground.tournament._agents import Agent, read_agent, reread_agent

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_MAX_FILE_BYTES = 2**20
_MAX_AGENTS = 1000
_MAX_NAME_CHARACTERS = 100
_MAX_LEGS = 1000

_FORMATS = ("round-robin", "groups")
_SETTINGS = (
    *("timeout", "startup", "seed", "format", "symbols", "games"),
    *("allow_read", "allow_env", "allow_network"),
)
# The course's files may have these. Nobody watches the games, and both colours are played anyway.
_IGNORED_SETTINGS = {"visual": bool, "random_assignment": bool, "debug": bool, "port": int}

_BARE_KEY = re.compile(r"^([ \t]*)((?:[\w-]|[\u0300-\u036f])+)(?=[ \t]*=)", re.MULTILINE)


@dataclass(frozen=True)
class Tournament:
    """All that a tournament file says."""

    title: str
    folder: Path
    game: str
    agents: dict[str, Agent]
    format: str
    groups: dict[str, list[str]]
    """The first round's groups, if the file fixes them."""
    seed: int
    timeout: float | None
    startup: float | None
    symbols: tuple[str, str]
    games: int = 1
    """How many games a pairing plays with each colour."""
    allow_read: tuple[str, ...] = ()
    allow_env: tuple[str, ...] = ()
    allow_network: bool = False


def read_tournament(
    path: Path, known: Tournament | None = None, *, amend: bool = False
) -> Tournament:
    """Raises ValueError, naming the file and the key, for any mistake.

    What is as it was in the `known` tournament need not be found again, since it may have moved.
    """
    try:
        return _read(path, _parse(read_typed_text(path, _MAX_FILE_BYTES)), known, amend)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _parse(text: str) -> dict[str, Any]:
    try:
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text)
        # TOML wants quotes around a key such as zoë, which nobody would guess.
        return tomllib.loads(_BARE_KEY.sub(r'\1"\2"', text))
    except RecursionError:
        raise ValueError("its brackets are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(_explain(str(error), text.split("\n"))) from None


def _explain(error: str, lines: list[str]) -> str:
    place = re.search(r"at line (\d+)", error)
    number = int(place[1]) if place else len(lines)
    line = lines[number - 1].strip()
    if "\\" in line:
        hint = "Write / in paths, or use 'single quotes'."
    elif "overwrite" in error or "twice" in error:
        hint = "Each name may be used once."
    else:
        hint = 'Text goes in straight double quotes, as does a name with spaces: "a b" = "./bot".'
    problem = error.partition(" (at ")[0]
    return f"line {number} is not TOML ({problem}): {printable(line, 100)}\n{hint}"


def _read(path: Path, file: dict[str, Any], known: Tournament | None, amend: bool) -> Tournament:
    _check_keys(file, ("game", "settings", "groups", "agents"), "")
    settings = _table(file, "settings")
    _check_keys(settings, (*_SETTINGS, *_IGNORED_SETTINGS), "settings.")
    for key, kind in {**_IGNORED_SETTINGS, "seed": int, "allow_network": bool}.items():
        if key in settings and type(settings[key]) is not kind:
            wanted = "true or false" if kind is bool else "a whole number"
            raise ValueError(f"settings.{key} must be {wanted}, not {settings[key]!r}")
    folder = path.absolute().parent
    game = (
        known.game if known and known.game == file.get("game") else _game(file.get("game"), folder)
    )
    agents = _agents(_table(file, "agents"), folder, known.agents if known else {}, amend)
    games = settings.get("games", 1)
    if type(games) is not int or not 1 <= games <= _MAX_LEGS:
        raise ValueError(
            f"settings.games must be a whole number from 1 to {_MAX_LEGS}, not {games!r}"
        )
    groups = _table(file, "groups")
    format_ = settings.get("format", "groups" if groups else "round-robin")
    if format_ not in _FORMATS:
        raise ValueError(f'settings.format must be "round-robin" or "groups", not {format_!r}')
    return Tournament(
        title=path.stem,
        folder=folder,
        game=game,
        agents=agents,
        format=format_,
        groups=_groups(groups, agents) if groups and format_ == "groups" else {},
        seed=settings.get("seed", 0),
        timeout=_seconds(settings, "timeout", may_be_zero=False),
        startup=_seconds(settings, "startup", may_be_zero=True),
        symbols=check_symbols("settings.symbols", settings.get("symbols", COLOURS)),
        games=games,
        allow_read=_texts(settings, "allow_read"),
        allow_env=_texts(settings, "allow_env"),
        allow_network=settings.get("allow_network", False),
    )


def _table(file: dict[str, Any], key: str) -> dict[str, Any]:
    table = file.get(key, {})
    if not isinstance(table, dict):
        raise ValueError(f"{key} must be a table: a line [{key}], then one `name = value` a line")
    return table


def _check_keys(table: dict[str, Any], known: Collection[str], prefix: str) -> None:
    for key in table:
        if key not in known:
            if key in _SETTINGS or key in _IGNORED_SETTINGS:
                advice = "it belongs under [settings]"
            elif key == "game":
                advice = "it belongs on the first line, before any [table]"
            else:
                advice = suggest(key, known) or f"the keys are {', '.join(known)}"
            raise ValueError(f"{prefix}{printable(key)} is not a known key: {advice}")


def suggest(word: str, known: Collection[str]) -> str:
    """A question that names the nearest of `known`, or "" if none is near."""
    close = difflib.get_close_matches(word, known, n=1)
    return f"did you mean {close[0]}?" if close else ""


def _texts(settings: dict[str, Any], key: str) -> tuple[str, ...]:
    texts = settings.get(key, [])
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise ValueError(f'settings.{key} must be a list such as ["a", "b"], not {texts!r}')
    return tuple(texts)


def _seconds(settings: dict[str, Any], key: str, *, may_be_zero: bool) -> float | None:
    if key not in settings:
        return None
    return check_seconds(f"settings.{key}", settings[key], may_be_zero=may_be_zero)


def _game(name: object, folder: Path) -> str:
    if not isinstance(name, str):
        raise ValueError(f'game must be named before any [table], as in: game = "{GAMES[0]}"')
    try:
        find_game(name, folder)
    except ValueError as error:
        raise ValueError(f"game: {error}") from None
    return built_in_name(name) or name


def _name(table: str, name: str) -> str:
    if not name.strip() or len(name) > _MAX_NAME_CHARACTERS or _has_controls(name):
        raise ValueError(
            f'{table}."{printable(name, 40)}": a name has 1 to {_MAX_NAME_CHARACTERS} characters,'
            " none of them a control character"
        )
    # An accented letter has two encodings, and macOS is fond of the rarer one.
    return unicodedata.normalize("NFC", name)


def _has_controls(name: str) -> bool:
    return any(unicodedata.category(character) == "Cc" for character in name)


def _agents(
    table: dict[str, Any], folder: Path, known: dict[str, Agent], amend: bool
) -> dict[str, Agent]:
    if not 2 <= len(table) <= _MAX_AGENTS:
        raise ValueError(
            f"[agents] must list 2 to {_MAX_AGENTS} agents, not {len(table)},"
            ' each on a line such as: ada = "python ada/bot.py"'
        )
    agents: dict[str, Agent] = {}
    for key, value in table.items():
        name = _name("agents", key)
        if name in agents:
            raise ValueError(f"agents.{name} is listed twice")
        try:
            if name in known:
                agents[name] = reread_agent(known[name], value, folder, amend=amend)
            else:
                agents[name] = read_agent(name, value, folder)
        except (OSError, ValueError) as error:
            raise ValueError(f"agents.{name}: {error}") from None
    return agents


def _groups(table: dict[str, Any], agents: Collection[str]) -> dict[str, list[str]]:
    group_of: dict[str, str] = {}
    groups: dict[str, list[str]] = {}
    for key, members in table.items():
        group = _name("groups", key)
        if not (members and isinstance(members, list) and all(type(m) is str for m in members)):
            raise ValueError(f'groups.{group} must be a list of agents, such as ["ada", "bob"]')
        for member in members:
            agent = _name(f"groups.{group}", member)
            if agent not in agents:
                advice = suggest(agent, agents) or "add it there"
                raise ValueError(f"groups.{group}: {agent} is not under [agents]: {advice}")
            if agent in group_of:
                raise ValueError(f"groups.{group}: {agent} is already in {group_of[agent]}")
            group_of[agent] = group
            groups.setdefault(group, []).append(agent)
    for agent in agents:
        if agent not in group_of:
            raise ValueError(f"agents.{agent} is in no group: add it to one under [groups]")
    return groups
