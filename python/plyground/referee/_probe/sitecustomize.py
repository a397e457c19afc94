"""Python imports this as a bot starts, so that the referee can ask which line the bot is on.

A thread answers, since Windows has no signal that would do. The bot's Python may be an old one
without plyground, so this file keeps to old syntax and imports next to nothing.
"""

import os
import sys

_POLL_SECONDS = 0.2


def _answer(mailbox, main_thread):
    # type: (str, int) -> None
    """Once the referee has written in the file `mailbox`, write there where the main thread is."""
    from time import sleep

    try:
        while not (os.path.isfile(mailbox) and os.path.getsize(mailbox)):
            sleep(_POLL_SECONDS)
        libraries = (os.path.dirname(os.__file__) + os.sep, "<frozen ")
        frame = sys._current_frames().get(main_thread)
        calls = []
        while frame:
            file = frame.f_code.co_filename
            is_library = file.startswith(libraries) or "-packages" + os.sep in file
            is_ours = frame.f_globals.get("__package__") == "plyground.referee"
            calls.append([file, frame.f_lineno, frame.f_code.co_name, is_library or is_ours])
            frame = frame.f_back
        with open(mailbox, "wb") as answer:
            answer.write((ascii(calls) + "\n").encode())
    except Exception:
        pass  # Whatever goes wrong here must not show among the bot's own errors.


def _start():
    # type: () -> None
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    others = [path for path in os.environ.pop("PYTHONPATH", "").split(os.pathsep) if path != here]
    if any(others):
        os.environ["PYTHONPATH"] = os.pathsep.join(others)
    mailbox = os.environ.pop("PLYGROUND_MAILBOX", None)
    if mailbox and "_thread" in sys.builtin_module_names:
        import _thread

        _thread.start_new_thread(_answer, (mailbox, _thread.get_ident()))

    # This file hides the system's own sitecustomize, if there is one.
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules.setdefault(__name__, this)


if __name__ == "sitecustomize":
    _start()
