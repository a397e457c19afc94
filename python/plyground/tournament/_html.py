"""The HTML report."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import jinja2

from plyground.record import FORFEITS
from plyground.render import replay_viewer

if TYPE_CHECKING:
    from plyground.tournament._results import Results

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("plyground.tournament"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def replays_path(report: Path) -> Path:
    """The page beside `report` that replays its games."""
    return report.with_name(f"{report.stem}-games.html")


def standings_table(results: Results) -> str:
    """The standings alone, for a notebook."""
    return _templates.get_template("standings.html").render(standings=results.standings)


def write_report(results: Results, path: Path) -> None:
    """Write the report and its replays."""
    records, games, forfeits = [], {}, []
    for number, (round_number, whole) in enumerate(results._records_with_rounds(), 1):
        record = replace(whole, stderr=("", ""))
        records.append(record)
        games[(round_number, *record.players)] = number, record
        if record.reason in FORFEITS and record.winner is not None:
            loser, winner = record.players[1 - record.winner], record.players[record.winner]
            forfeits.append(
                {
                    "loser": loser,
                    "winner": winner,
                    "round": results.rounds[round_number - 1].name,
                    "number": number,
                    "record": record,
                }
            )
    replays = replays_path(path)
    replays.write_text(replay_viewer(records), encoding="utf-8")
    page = _templates.get_template("report.html").stream(
        tournament=results._tournament,
        standings=results.standings,
        rounds=results.rounds,
        games=games,
        forfeits=forfeits,
        forfeit_reasons=FORFEITS,
        replays=quote(replays.name),
    )
    page.dump(str(path), encoding="utf-8", errors="replace")
