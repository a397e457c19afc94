"""What each of a tournament's agents may reach."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path

from plyground._confinement import Confinement
from plyground.referee import Entry, OwnFiles, plan_files
from plyground.tournament._config import Tournament


class Field:
    """`given` is what the command allows, and `private` has the tournament's own files."""

    def __init__(
        self, tournament: Tournament, given: Confinement, private: Collection[Path]
    ) -> None:
        folder, agents = tournament.folder, tournament.agents
        self.confinement = Confinement.of(
            [*(folder / os.path.expanduser(path) for path in tournament.allow_read), *given.read],
            [*tournament.allow_env, *given.env],
            tournament.allow_network or given.network,
            given.is_off,
        )
        self.files: dict[str, OwnFiles] = {}
        if not given.is_off:
            entries = [Entry(a.command, folder / a.folder, a.has_run_file) for a in agents.values()]
            planned = plan_files(entries, folder, private, self.confinement)
            self.files = dict(zip(agents, planned, strict=True))

    @property
    def notes(self) -> list[tuple[str, str]]:
        """What each agent will lack, after its name."""
        return [(name, note) for name, files in self.files.items() for note in files.notes]
