"""The instructor's index of a large class, and the pages that it leads to."""

import shutil
from dataclasses import replace

from grading import helpers
from grading.helpers import code, pretend_check, pretend_check_many, write
from plyground import check
from plyground.grading import grade

NAMES = ["W" * 150, "<img src=x onerror=alert(1)>", "Zoë #?% von und zu Müller-Lüdenscheidt " * 3]


def test_the_index_of_300_students_fits_and_leads_to_each(page, axe, tmp_path, monkeypatch):
    monkeypatch.setattr(check, "check_many", pretend_check_many)
    files = {f"{NAMES[n % 3]}_{n}_assignsubmission_file/se4.py": code() for n in range(299)}
    files[f"{NAMES[2]}_999_assignsubmission_file/se4.py"] = code("win", by="</pre><b>")
    grade("se4", write(tmp_path / "class.zip", files), tmp_path / "results")

    page.goto((tmp_path / "results" / "index.html").as_uri())
    assert page.locator("h2").first.inner_text() == "Needs a look (0)"
    assert page.locator("#everyone tbody tr").count() == 300
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 720})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    for link, words in (("code", "# </pre><b> breaks win"), ("feedback", "66.67 of 100 points")):
        page.goto((tmp_path / "results" / "index.html").as_uri())
        page.fill("input", "WIN")
        assert link == "feedback" or axe() == []
        page.locator(f"#everyone tr:visible a:text('{link}')").click()
        page.wait_for_url(f"**/{link}/*")
        assert words in page.inner_text("main")
    assert axe() == []


def test_a_student_under_review_on_a_phone(page, axe, tmp_path, monkeypatch):
    def faulty(path):
        fault = check.Fault("win", "It wins.", "exception", ("f()",), "1", "2", None, "se4.py", 2)
        return replace(pretend_check(path), faults=(fault,), review=("A long reason. " * 9,))

    monkeypatch.setattr(check, "check_many", pretend_check_many)
    monkeypatch.setattr(helpers, "pretend_check", faulty)
    for number in range(2):
        files = {"José Núñez/se4.py": code("win", by=str(number)), "Søren/se4.py": code("win")}
        grades = grade("se4", write(tmp_path / "class.zip", files), tmp_path / "results")

    page.set_viewport_size({"width": 360, "height": 720})
    page.goto((tmp_path / "results" / "index.html").as_uri())
    assert page.locator(".look").evaluate("it => it.scrollWidth <= it.clientWidth")
    assert axe() == []
    for typed, name in (("nunez", "José Núñez"), ("SOREN", "Søren")):
        page.fill("input", typed)
        assert page.locator("#everyone tbody tr:visible th").all_inner_texts() == [name]
    for link, folder in (
        ("feedback", "feedback"),
        ("See line 2", "code"),
        ("Feedback", "feedback"),
    ):
        page.get_by_role("link", name=link).first.click()
        page.wait_for_url(f"**/{folder}/*")
        assert axe() == []
        if folder == "code":
            assert "breaks win" in page.inner_text(".faulty")

    sent = shutil.copy(tmp_path / "results" / grades[0].feedback, tmp_path / "sent.html")
    page.goto(sent.as_uri())
    assert page.locator("a").count() == 0
