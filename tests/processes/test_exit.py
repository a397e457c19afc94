"""Python exits cleanly while its threads search."""

import subprocess
import sys

# Python lets go of the modules' objects after it has begun to end every daemon thread that wakes.
# This one holds the exit up there, so that each search ends meanwhile.
DAEMONS = """
import sys, threading, types
from plyground import Position, analyse

class Lingering:
    def __del__(self, wait=threading.Event().wait, write=sys.stdout.write):
        wait(0.2)  # On Windows, time.sleep no longer works by now.
        write("lingered")

def search():
    while True:
        analyse(Position("builders"), 0.005)
        searched.release()

sys.modules["lingering"] = types.ModuleType("lingering")
sys.modules["lingering"].lingering = Lingering()
searched = threading.Semaphore(0)
for _ in range(4):
    threading.Thread(target=search, daemon=True).start()
for _ in range(8):
    searched.acquire()
"""


def test_a_searching_daemon_thread_does_not_crash_the_exit():
    """It does if the extension was linked with an unwinder other than the system's."""
    done = subprocess.run([sys.executable, "-u", "-c", DAEMONS], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"lingered", b"")
