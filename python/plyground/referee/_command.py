"""From the command line that a person typed to the arguments of a process."""

import os
import shlex
import shutil
import sys
from pathlib import Path

_RUNNERS = {".py": [sys.executable], ".jar": ["java", "-jar"]}

# What these names mean on a machine that has no such program on its PATH.
_STAND_INS = {
    "py": [sys.executable],
    "python": [sys.executable],
    "python3": [sys.executable],
    "plyground": [sys.executable, "-m", "plyground"],
}


def split_command(command: str, *, windows: bool = os.name == "nt") -> list[str]:
    """Split at spaces outside quotes. On Windows a backslash is part of a path, not an escape."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if windows:
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError:
        raise ValueError("the command has a quotation mark that is never closed") from None
    if not words or not words[0]:
        raise ValueError("the command is empty")
    return words


def resolve_command(command: str, folder: Path) -> list[str]:
    """The arguments that run `command` in `folder`. Raises ValueError if it names no program."""
    is_one_file = os.path.isfile(folder / command.strip())
    program, *arguments = [command.strip()] if is_one_file else split_command(command)
    local = os.path.abspath(folder / program)
    runner = _RUNNERS.get(os.path.splitext(program)[1].lower())
    if runner and os.path.isfile(local):
        return [*runner, local, *arguments]
    on_path = None if os.path.dirname(program) else shutil.which(program)
    if on_path:
        return [os.path.abspath(on_path), *arguments]
    if program in _STAND_INS:
        return [*_STAND_INS[program], *arguments]
    if os.path.isfile(local) or shutil.which(local):
        return [local, *arguments]
    if os.path.isdir(local):
        raise ValueError(f"{program!r} is a folder; give the command that starts the bot in it")
    raise ValueError(f"there is no program {program!r} on the PATH or in {folder}")
