"""Tournaments between bots, described by a TOML file and kept in SQLite."""

from plyground.tournament._results import Results
from plyground.tournament._rounds import Round
from plyground.tournament._run import run_tournament
from plyground.tournament._standings import Standing

__all__ = ["Results", "Round", "Standing", "run_tournament"]
