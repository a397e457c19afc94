"""No process outlives its game."""

import signal
import subprocess
import threading

import psutil
import pytest
from refereeing.helpers import (
    PLAIN_GAME,
    PLYGROUND,
    bot,
    found_in,
    noted_pids,
    play,
    posix_only,
    started,
    survivors,
    wait_until,
)

# Each bot is five processes that ignore SIGTERM. All would exit by themselves in two minutes.
# It waits until each one runs, because killing a process that is half started can crash Wine.
FAMILY = """
signal.signal(signal.SIGTERM, signal.SIG_IGN)
SLEEPER = "import os, sys, time; print(os.getpid(), file=sys.stderr); time.sleep(120)"
SLEEP = [sys.executable, "-S", "-c", SLEEPER]
def note(pid):
    open(f"{pid}.pid", "w").close()
def start(command, **options):
    child = subprocess.Popen(command, stderr=subprocess.PIPE, **options)
    note(int(child.stderr.readline()))
    return child
start(SLEEP)
start(SLEEP, start_new_session=True)
start(SLEEP, env={"SYSTEMROOT": os.environ.get("SYSTEMROOT", "")})
DAEMON = f"import subprocess as s; s.Popen({SLEEP}, start_new_session=True, stdout=s.DEVNULL)"
start([sys.executable, "-S", "-c", DAEMON]).wait()
note(os.getpid())
"""


@pytest.mark.parametrize("ending", ["pass", "time.sleep(120)"])
def test_nothing_survives_a_game(tmp_path, ending):
    parent = bot(tmp_path, f"{FAMILY}\ndef end(line): {ending}")
    record = play(parent, parent)
    assert record.moves == PLAIN_GAME, record.to_json()
    assert len(noted_pids(tmp_path)) == 10
    assert survivors(tmp_path) == []


def test_nothing_survives_a_crash(tmp_path):
    assert play(bot(tmp_path, f"{FAMILY}\nos._exit(3)"), bot(tmp_path)).reason == "crash"
    assert len(noted_pids(tmp_path)) == 5
    assert survivors(tmp_path) == []


@posix_only
def test_a_child_with_its_own_session_and_environment_does_not_survive(tmp_path):
    hidden = "subprocess.Popen(['/bin/sleep', '120'], start_new_session=True, env={}).pid"
    play(bot(tmp_path, f"open(str({hidden}) + '.pid', 'w').close()"), bot(tmp_path))
    assert len(noted_pids(tmp_path)) == 1
    assert survivors(tmp_path) == []


@posix_only
@pytest.mark.parametrize("command", ["referee", "tournament"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_nothing_survives_a_signal_to_the_referee(tmp_path, monkeypatch, command, name):
    parent = bot(tmp_path, f"{FAMILY}\ntime.sleep(120)")
    toml = (
        f"game = 'tictactoe'\nsettings.timeout = 600\nagents = {{a = '{parent}', b = '{parent}'}}"
    )
    (tmp_path / "t.toml").write_text(toml)
    arguments = {
        "referee": ["tictactoe", "-nv", "-t", "600", "-p1", parent],
        "tournament": ["t.toml", "--jobs", "1"],
    }[command]
    number = signal.Signals[name]
    # A confined bot notes its processes in its own copy, which goes with the game.
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with started(
        [*PLYGROUND, command, *arguments],
        tmp_path,
        stderr=subprocess.PIPE,
    ) as referee:
        wait_until(lambda: len(found_in(tmp_path, "**/*.pid")) == 10)
        for noted in found_in(tmp_path, "**/*.pid"):
            (tmp_path / noted.name).touch()
        assert len(survivors(tmp_path)) == 10
        referee.send_signal(number)
        assert b"Traceback" not in referee.communicate(timeout=60)[1]
    if name == "SIGKILL":
        wait_until(lambda: not survivors(tmp_path), 30)
    else:
        assert (referee.returncode, survivors(tmp_path)) == (128 + number, [])


@posix_only
def test_a_game_leaves_no_thread_file_or_helper_process_behind(tmp_path):
    def resources():
        me = psutil.Process()
        return set(threading.enumerate()), me.num_fds(), set(me.children())

    threads, files, children = resources()
    for orange in (bot(tmp_path), bot(tmp_path, "1 / 0"), "no-such-bot"):
        play(bot(tmp_path), orange)
    assert resources()[0] <= threads
    assert resources()[1] <= files
    assert resources()[2] <= children


def test_a_process_that_is_not_the_bots_is_left_alone(tmp_path):
    patient = bot(tmp_path, "open('ready', 'w')\nwhile not os.path.exists('go'): time.sleep(0.01)")
    game = threading.Thread(target=play, args=(patient, patient))
    game.start()
    wait_until((tmp_path / "ready").exists)
    with started([PLYGROUND[0], "-c", "input()"], tmp_path, stdin=subprocess.PIPE) as bystander:
        (tmp_path / "go").touch()
        game.join()
        assert bystander.poll() is None
