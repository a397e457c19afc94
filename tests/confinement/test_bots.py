"""What a tournament's bots can reach, and which files they get."""

import json
import os
import shutil
import subprocess
import sys
import venv
from contextlib import closing

import pytest
from confinement.helpers import ATTEMPTS, LEVEL, SECRET, needs_kernel, reached, write
from plyground._confinement import DEFAULT
from plyground.rating import rate
from plyground.referee import Copies, Entry, _originals, plan_files
from plyground.tournament import load_results, run_tournament
from refereeing.helpers import PYTHON, SOURCE, invoke, invoke_json, posix_only
from tournaments.helpers import write as write_file


def bot(setup=""):
    return SOURCE.format(imports="", setup=setup)


class Cup:
    """Ada against a plain bot."""

    def __init__(self, folder, entry, files, settings="", **options):
        write(folder, {"bob/bot.py": bot(), **files})
        file = write_file(folder, {"ada": entry, "bob": f"{PYTHON} bob/bot.py"}, settings)
        self.warnings = []
        (folder / "cup.db").unlink(missing_ok=True)
        self.results = run_tournament(file, jobs=1, on_warning=self.warnings.append, **options)
        self.records = list(self.results.records())
        self.failures = [record.detail for record in self.records if record.reason != "line"]


def cup(folder, setup, settings="", files=(), **options):
    files = {"ada/bot.py": bot(setup), **dict(files)}
    return Cup(folder, f"{PYTHON} ada/bot.py", files, settings, **options)


def test_a_bot_reaches_no_canary_unless_it_is_unconfined(tmp_path, canaries):
    played = cup(tmp_path, canaries.prying())
    assert [reached(failure) for failure in played.failures] == [[], []]
    assert json.loads(played.results.to_json())["confinement"] == LEVEL
    assert load_results(tmp_path / "cup.db").confinement == LEVEL
    played = cup(tmp_path, canaries.prying(), unconfined=True)
    assert (reached(played.failures[0]), played.results.confinement) == (list(ATTEMPTS), "none")


@posix_only
def test_a_bot_on_a_cluster_reaches_no_canary(tmp_path, canaries):
    distributed = pytest.importorskip("distributed")
    here = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=1, processes=False, **here) as cluster:
        played = cup(tmp_path, canaries.prying(), scheduler=cluster.scheduler_address)
    assert [reached(failure) for failure in played.failures] == [[], []]
    assert played.results.confinement == LEVEL
    assert any("not allowed to read" in warning for warning in played.warnings)


def test_the_weakest_confinement_of_any_game_is_reported(tmp_path):
    cup(tmp_path, "", unconfined=True)
    agents = {name: f"{PYTHON} {name}/bot.py" for name in ("ada", "bob")}
    file = write_file(tmp_path, agents, "settings.games = 2")
    assert run_tournament(file, amend=True).confinement == "none"
    assert run_tournament(file, replay=["ada"], on_warning=print).confinement == LEVEL


def test_each_game_starts_from_the_bots_own_files(tmp_path):
    setup = """
import shutil, tempfile
assert open("model.pkl").read() == "ada's" and open("lib/book.txt").read() == "a1"
assert sorted(os.listdir()) == ["bot.py", "lib", "model.pkl"]
for folder in (tempfile.gettempdir(), os.path.expanduser("~"), ".", ".."):
    open(os.path.join(folder, "cache"), "x").close()
open("model.pkl", "w").write("ADA'S")
shutil.rmtree("lib")
"""
    files = {"ada/model.pkl": "ada's", "ada/lib/book.txt": "a1", "model.pkl": "nobody's"}
    played = cup(tmp_path, setup, "settings.games = 2", files)
    assert (played.failures, played.warnings) == ([], [])
    assert (tmp_path / "ada/model.pkl").read_text() == "ada's"


def test_a_file_is_copied_again_only_once_it_has_changed(tmp_path):
    write(tmp_path, {"ada/bot.py": "", "ada/big.bin": "1234"})
    (files,) = plan_files(
        [Entry("ada/bot.py", tmp_path)], tmp_path, [tmp_path / "cup.toml"], DEFAULT
    )
    with closing(Copies(files, DEFAULT)) as copies:

        def big():
            copies.give_back(copy := copies.take(sys.executable))
            return copy.folder / "big.bin"

        with big().open() as first:  # Held open, its number cannot go to another file.
            assert os.path.samestat(os.fstat(first.fileno()), big().stat())
        big().write_text("4321")
        assert big().read_text() == "1234"
        (tmp_path / "ada/big.bin").write_text("mended")
        assert big().read_text() == "mended"


def test_a_file_that_goes_while_it_is_being_copied_costs_no_game(tmp_path):
    write(tmp_path, {"ada/bot.py": "", "ada/games.db-journal": ""})
    (files,) = plan_files([Entry("ada/bot.py", tmp_path)], tmp_path, [tmp_path / "cup"], DEFAULT)
    listed = _originals.list_originals(files, DEFAULT)
    (tmp_path / "ada/games.db-journal").unlink()
    with closing(Copies(files, DEFAULT)) as copies:
        copies.give_back(copy := copies.take(sys.executable))
        copy.refresh(listed)
        assert os.listdir(copy.folder) == ["bot.py"]


def test_a_bot_that_needs_a_key_and_the_network_is_told_so(tmp_path, canaries):
    setup = f"""
import urllib.request, socket, ssl
ssl.create_default_context()
service = socket.create_connection(("localhost", {canaries.port}))
service.sendall(os.environ["CANVAS_TOKEN"].encode())
"""
    played = cup(tmp_path, setup)
    assert "--allow-env CANVAS_TOKEN" in played.warnings[0]
    assert "--allow-network" in played.warnings[1]
    assert all(option in played.failures[0] for option in ("--allow-network", "--allow-env"))
    played = cup(tmp_path, setup, '[settings]\nallow_network = true\nallow_env = ["CANVAS_TOKEN"]')
    assert (played.failures, played.warnings) == ([], [])


def test_a_refusal_that_a_bot_swallows_is_told_once(tmp_path, canaries):
    played = cup(tmp_path, f"try: os.listdir({str(canaries.folder)!r})\nexcept OSError: pass")
    (warning,) = played.warnings
    assert (played.failures, warning.startswith("ada: The code was not allowed")) == ([], True)


def test_data_in_a_shared_folder_is_named_beforehand_and_can_be_allowed(tmp_path):
    files = {"ada.py": bot("open('data/book.txt').read()"), "data/book.txt": ""}
    played = Cup(tmp_path, "ada.py", files)
    assert f"not allowed to read data{os.sep}book.txt" in played.warnings[0]
    assert "FileNotFoundError" in played.failures[0]
    for allowed in ("data", "data/book.txt", "."):
        played = Cup(tmp_path, "ada.py", files, f'settings.allow_read = ["{allowed}"]')
        assert (played.failures, played.warnings) == ([], [])


BESIDE = "os.path.join(os.path.dirname(__file__), {!r})"


@pytest.mark.parametrize(
    ("entry", "file", "opened", "data"),
    [
        ("ada", "ada/bot.py", "'../book.txt'", "book.txt"),
        ("ada/bot.py", "ada/bot.py", "'book.txt'", "book.txt"),
        ("ada/bot.py", "ada/bot.py", "'ada/w.txt'", "ada/w.txt"),
        ("ada/src/bot.py", "ada/src/bot.py", BESIDE.format("../data/w.txt"), "ada/data/w.txt"),
        ("bob/ada.py", "bob/ada.py", BESIDE.format("w.json"), "bob/w.json"),
        ("ada/bot.py", "ada/bot.py", "'../.' + 'env' or 'dotenv'", ".env"),
    ],
)
def test_allowing_what_the_warning_names_is_enough(tmp_path, entry, file, opened, data):
    files = {file: bot(f"open({opened})"), data: "", "ada/run.txt": "Team\nbot.py"}
    played = Cup(tmp_path, entry, files)
    assert f"not allowed to read {os.path.normpath(data)}." in played.warnings[0]
    assert len(played.failures) == 2
    for allowed in (data, os.path.dirname(data)):
        played = Cup(tmp_path, entry, files, allow_read=[tmp_path / allowed])
        assert (played.failures, played.warnings) == ([], [])


def test_a_crash_with_no_known_cause_says_that_the_bot_was_confined(tmp_path):
    assert "If it works elsewhere" in cup(tmp_path, "import nothing_of_the_kind").failures[0]


def test_a_folder_that_is_entered_twice_is_whole_for_both(tmp_path):
    write(tmp_path, {"ada/run.txt": "Team\nbot.py", "ada/bot.py": ""})
    entries = [Entry("bot.py", tmp_path / "ada", True), Entry("python ada/bot.py easy", tmp_path)]
    for files in plan_files(entries, tmp_path, [tmp_path / "cup.toml"], DEFAULT):
        assert files.given[0].name == "ada"


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ('allow_read = "data"', "settings.allow_read must be a list"),
        ('allow_read = ["nowhere"]', "there is no file or folder"),
        ('allow_network = "yes"', "true or false"),
        ("unconfined = true", "not a known key"),
    ],
)
def test_a_wrong_setting_is_explained(tmp_path, setting, words):
    with pytest.raises(ValueError, match=words):
        cup(tmp_path, "", f"settings.{setting}")


LAYOUT = {
    "ada.py": "import zoe.helper, resolution, rules, bob, solution\nfrom search.deep import x",
    "rules.py": "import tables",
    "tables.py": "",
    "resolution.py": "",
    "run.sh": "exec python rules.py || cat bob.py",
    "bot.js": "require('./lib/u')",
    "lib/u.js": "",
    "zoe/helper.py": "",
    "subs/cy/bot.py": "import subs.dee.bot, subs.dee.helper",
    "subs/dee/bot.py": "",
    "subs/dee/helper.py": "",
    "search/deep.py": "",
    "bob.py": "",
    "solution.py": "",
    "notes.txt": "",
    "ada.jar": "",
    "Ada.class": "Ada$1 LBoard;",
    "Ada$1.class": "",
    "Board.class": "",
    "Other.class": "",
    "easy/x.txt": "",
    "zoe/bot.py": "",
    "zoe/data/w.bin": "",
    "zoe/.git/config": "",
    "pair/one.py": "",
    "pair/two.py": "",
}
ZOE = ["bot.py", "data/w.bin", "helper.py"]


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("python ada.py", ["ada.py", "resolution.py", "rules.py", "search/deep.py", "tables.py"]),
        ("python -u -m rules", ["rules.py", "tables.py"]),
        ("python -m search.deep", ["search/deep.py"]),
        ("python tables.py --book=notes.txt", ["notes.txt", "tables.py"]),
        ("java -jar ada.jar", ["ada.jar"]),
        ("java Ada", ["Ada$1.class", "Ada.class", "Board.class"]),
        ("java -cp . Ada", ["Ada$1.class", "Ada.class", "Board.class"]),
        ("java -cp zoe Main", ZOE),
        ("python zoe/bot.py easy", ZOE),
        ("zoe/bot.py", ZOE),
        ("python pair/one.py", ["one.py"]),
        ("python -m subs.cy.bot", ["subs/cy/bot.py"]),
        ("python tables.py cy", ["subs/cy/bot.py", "tables.py"]),
        ("python tables.py subs/cy/bot.py", ["subs/cy/bot.py", "tables.py"]),
        ("sh run.sh", ["rules.py", "run.sh", "tables.py"]),
        ("node bot.js", ["bot.js", "lib/u.js"]),
        ("plyground bot easy", []),
        ("python tables.py cup.db", ["tables.py"]),
    ],
)
def test_which_files_are_a_bots_own(tmp_path, command, names):
    write(tmp_path, LAYOUT | {"cup.db": ""})
    others = ["python bob.py", "python pair/two.py", "python -m subs.dee.bot"]
    others += [] if "zoe" in command else ["python zoe/bot.py"]
    entries = [Entry(it, tmp_path) for it in (command, *others)]
    files = plan_files(entries, tmp_path, [tmp_path / "cup.db"], DEFAULT)[0]
    with closing(Copies(files, DEFAULT)) as copies:
        copies.give_back(copy := copies.take(sys.executable))
        work = copy.folder
        found = [path.relative_to(work).as_posix() for path in work.rglob("*") if path.is_file()]
    assert sorted(found) == names


def test_a_run_file_cannot_name_its_way_to_other_files(tmp_path, canaries):
    command = f'{PYTHON} bot.py "{canaries.file.as_posix()}"'
    files = {"ada/run.txt": f"Team\n{command}", "ada/bot.py": bot("open(sys.argv[1])")}
    assert "PermissionError" in Cup(tmp_path, "ada", files).failures[0]


@posix_only
def test_a_link_leads_inside_the_copy_or_nowhere(tmp_path, canaries):
    write(tmp_path, {"ada/real.txt": "mine"})
    (tmp_path / "ada/in").symlink_to(tmp_path / "ada/real.txt")
    (tmp_path / "ada/out").symlink_to(canaries.file)
    played = cup(tmp_path, "open('in', 'w').write('changed'); open('out')")
    assert str(canaries.file) in played.failures[0].splitlines()[0]
    assert (tmp_path / "ada/real.txt").read_text() == "mine"


def test_a_bot_cannot_have_another_file_quoted_as_its_own_line(tmp_path, canaries):
    setup = f"exec(compile('time.sleep(60)', {str(canaries.file)!r}, 'exec'))"
    played = cup(tmp_path, setup, "[settings]\ntimeout = 0.1\nstartup = 1")
    assert "notes.txt, line 1" in played.failures[0]
    assert SECRET not in played.failures[0]


def test_a_folder_that_is_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(_originals, "MAX_FILES", 2)
    played = cup(tmp_path, "", files={"ada/one": "", "ada/two": ""})
    assert "holds more than a bot may have" in played.warnings[0]
    assert [record.reason for record in played.records] == ["no-start"] * 2


def test_a_bot_may_search_in_several_processes(tmp_path):
    source = f"""import multiprocessing
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(abs, [-1]) == [1]
    exec({bot()!r})"""
    played = Cup(tmp_path, "ada/bot.py", {"ada/bot.py": source}, "settings.startup = 60")
    assert (played.failures, played.warnings) == ([], [])


@posix_only
@pytest.mark.parametrize("command", [".venv/bin/python bot.py", "sh run.sh", "python3 bot.py"])
def test_a_bot_may_bring_its_own_python_or_script(tmp_path, command):
    venv.create(tmp_path / "ada/.venv", symlinks=True)
    script = "chmod 755 run.sh && test -x run.sh && python3 -c pass"
    script += " && . .venv/bin/activate && exec python bot.py"
    files = {"ada/run.txt": f"Team\n{command}", "ada/bot.py": bot(), "ada/run.sh": script}
    played = Cup(tmp_path, "ada", files, "settings.startup = 60")
    assert (played.failures, played.warnings) == ([], [])


C_BOT = r"""
#include <stdio.h>
int main(int count, char **words) {
    char line[99], text[99] = "nothing";
    FILE *file = fopen(words[1], "r");
    if (file) fgets(text, sizeof text, file); else perror("fopen");
    fgets(line, sizeof line, stdin);
    printf("%s-%s\n", tmpfile() || fopen("mine", "w") ? "read" : "stuck", text);
}
"""
JAVA_BOT = """
import java.nio.file.*;
public class Bot {
    public static void main(String[] words) throws Exception {
        Files.createTempFile("cache", null);
        Files.writeString(Path.of(System.getProperty("user.home"), "cache"), "");
        String text = "nothing";
        try { text = Files.readString(Path.of(words[0])); }
        catch (Exception error) { System.err.println(error); }
        System.out.println("read-" + text);
        System.in.readAllBytes();
    }
}
"""


@needs_kernel
@pytest.mark.parametrize(
    ("build", "command"),
    [
        ("cc bot.c -o bot", "./bot"),
        ("cc --version", "sh -c 'cc bot.c && exec ./a.out \"$0\"'"),
        ("javac Bot.java", "java -XX:TieredStopAtLevel=1 Bot"),
    ],
)
def test_a_bot_in_another_language_runs_and_is_confined(tmp_path, canaries, build, command):
    if not shutil.which(build.split()[0]):
        pytest.skip(f"there is no {build.split()[0]} on this machine")
    sources = {"ada/bot.c": C_BOT, "ada/Bot.java": JAVA_BOT}
    write(tmp_path, sources | {"ada/run.txt": f"Team\n{command} {canaries.file}"})
    subprocess.run(build.split(), cwd=tmp_path / "ada", check=True, capture_output=True)
    played = Cup(tmp_path, "ada", {}, "settings.startup = 60")
    assert 'sent "read-nothing"' in played.failures[0]
    played = Cup(tmp_path, "ada", {}, "settings.startup = 60", allow_read=[canaries.file])
    assert f'sent "read-{SECRET}"' in played.failures[0]


def test_referee_and_rate_confine_only_when_asked(tmp_path, canaries, monkeypatch):
    write(tmp_path, {"ada/bot.py": bot(f"open({str(canaries.file)!r})")})
    monkeypatch.chdir(tmp_path)
    referee = ["referee", "tictactoe", "-nv", "-p1", "ada/bot.py"]
    assert invoke_json(*referee)["reason"] == "line"
    assert "--allow-read" in invoke_json(*referee, "--confine")["detail"]
    assert invoke_json(*referee, "--confine", "--allow-read", canaries.file)["reason"] == "line"
    assert "without --confine" in invoke(*referee, "--allow-network").stderr
    warnings = []
    rating = rate("builders", "ada/bot.py", games=2, confine=True, on_warning=warnings.append)
    assert "PermissionError" in repr(rating)
    assert "not allowed to read" in warnings[0]
