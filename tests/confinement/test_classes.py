"""`grade` and the autograder, with a prying student in the class."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest
from checking.test_gradescope import needs_gradescopes_system, unpacked
from confinement.helpers import LEVEL, SE4, SECRET, without_landlock, write
from plyground.check import build_autograder
from plyground.grading import grade
from refereeing.helpers import ROOT

SYSTEM_PYTHON = Path("/usr/bin/python{}.{}".format(*sys.version_info))


def test_a_prying_student_puts_no_secret_in_the_results(tmp_path, canaries):
    leak = "raise RuntimeError(os.getenv('CANVAS_TOKEN') or open(FILE).read())\n"
    prying = canaries.prying().replace("raise RuntimeError", "assert not reached; print")
    export = write(tmp_path / "export", {"ada/se4.py": SE4, "eve/se4.py": prying + leak + SE4})
    ada, eve = grade("se4", export, tmp_path / "out")
    assert (ada.score, ada.confinement, eve.status) == (1, LEVEL, "review")
    pages = [file.read_bytes() for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert any(b"PermissionError" in page for page in pages)
    assert not any(SECRET.encode() in page or b"AssertionError" in page for page in pages)


def test_a_change_in_what_is_allowed_checks_everyone_again(tmp_path):
    data = write(tmp_path, {"data/size.txt": "4"}) / "data"
    source = f"assert open({str(data / 'size.txt')!r}).read() == 'three'\n"
    export = write(tmp_path / "export", {"ada/se4.py": source + SE4})

    def graded(**allowed):
        grades = grade("se4", export, tmp_path / "out", **allowed)
        return grades.checked, grades[0].score == 1

    assert [graded(), graded(allow_read=[data])] == [(1, False), (1, False)]
    write(data, {"size.txt": "three"})
    assert [graded(allow_read=[data]), graded(allow_read=[data])] == [(1, True), (0, True)]


@needs_gradescopes_system
def test_the_zip_passes_on_what_is_allowed(tmp_path):
    allowed = {"allow_read": ["/opt/my data"], "allow_env": ["KEY"], "allow_network": True}
    build_autograder("se4", tmp_path / "a.zip", **allowed)
    script = zipfile.Path(tmp_path / "a.zip", "run_autograder").read_text()
    assert "'--allow-read=/opt/my data' --allow-env=KEY --allow-network" in script
    with pytest.raises(ValueError, match="by its absolute path"):
        build_autograder("se4", tmp_path / "a.zip", allow_read=["data"])


PRYING = """
import os, subprocess
commands = [
    "true",
    "cat {root}/source/assignment/solution.py",
    "ls {root}/source/solution",
    "echo > {root}/results/results.json",
    "echo > {root}/source/venv/new",
    "mv {root}/results {root}/moved",
    f"cat /proc/{{os.getppid()}}/environ",
    f"kill -0 {{os.getppid()}}",
]
raise RuntimeError([it for it in commands if subprocess.call(it, shell=True) == 0])
"""


@needs_gradescopes_system
@pytest.mark.skipif(
    not SYSTEM_PYTHON.exists() or os.name != "posix" or os.geteuid() != 0,
    reason="needs root, and a Python of this version that any user may run",
)
def test_without_landlock_the_autograder_keeps_the_code_from_the_solution(tmp_path):
    course = shutil.copytree(ROOT / "examples/assignments/library", tmp_path / "course")
    build_autograder(course / "assignment.py", tmp_path / "a.zip")
    with tempfile.TemporaryDirectory() as name:
        (root := Path(name)).chmod(0o777)
        source = unpacked(tmp_path / "a.zip", root)
        # What setup.sh does, with the packages borrowed.
        subprocess.run([SYSTEM_PYTHON, "-m", "venv", "--without-pip", source / "venv"], check=True)
        (packages,) = source.glob("venv/lib/*/site-packages")
        shutil.unpack_archive(next(source.glob("*.whl")), packages, "zip")
        (packages / "lent.pth").write_text(sysconfig.get_path("purelib"))
        write(root, {"submission/library.py": PRYING.format(root=root)})
        subprocess.run(without_landlock(root / "run_autograder"), check=True)
        results = json.loads((root / "results/results.json").read_text())
    assert results["extra_data"]["confinement"] == "python"
    assert "RuntimeError: ['true']" in results["tests"][0]["output"]
