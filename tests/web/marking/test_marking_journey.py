"""From a Moodle zip to the filled-in worksheet, in a browser, with every page checked by axe."""

import csv
import io
import zipfile
from pathlib import Path

from django.urls import reverse

from secondreader.web.marking.models import Essay, Job, Remark

EXAMPLES = Path(__file__).parents[3] / "examples" / "sv"


def larger_class(moodle_zip):
    """The sample zip, and after its four students enough others to train on, with their grades."""
    with (EXAMPLES / "class.csv").open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines))
    archive, grades = io.BytesIO(moodle_zip.read_bytes()), "id,grade\n"
    with zipfile.ZipFile(archive, "a") as files:
        for id, row in enumerate(rows, 5000):
            files.writestr(f"Elev {id}_{id}_assignsubmission_file/uppsats.txt", row["text"])
            grades += f"{id},{row['grade']}\n"
    return archive.getvalue(), grades.encode()


def test_from_a_moodle_zip_to_the_filled_in_worksheet(page, log_in, accessible, school, desk):
    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).first.click()
        page.wait_for_load_state()

    def choose(label, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        page.get_by_label(label).set_input_files(file)

    def wait_for_the_job():
        page.get_by_role("progressbar").wait_for()
        desk.work()
        page.wait_for_url(lambda url: "/jobs/" not in url)
        accessible()

    def save_by_keyboard():
        with page.expect_navigation():
            page.keyboard.press("Control+Enter")

    school.assignment.language = "sv"
    school.assignment.save()
    school.assignment.tasks.update(text=(EXAMPLES / "task.txt").read_text("utf-8"))
    school.assignment.aspects.create(name="Content")
    essays, grades = larger_class(desk.moodle_zip)

    log_in(school.teacher)
    page.goto(school.assignment.get_absolute_url())
    press("Bring in essays", "link")
    accessible()
    choose("The essays", "class.zip", essays)
    choose("Grades that are already set", "grades.csv", grades)
    press("Read and preview")
    accessible()
    wait_for_the_job()
    assert page.get_by_text("The file is damaged").is_visible()
    press("Bring them in")
    wait_for_the_job()

    press("Go on marking", "link")
    accessible()
    for keys in ("c", "Tab", "b"):
        page.keyboard.press(keys)
    page.wait_for_timeout(1100)
    page.keyboard.type("Fin början.")  # not in the comment field, yet it must end up there
    save_by_keyboard()
    asa = Essay.objects.get(key="4101")
    assert (asa.grade, [*asa.aspects.values()], asa.comment) == ("C", ["B"], "Fin början.")
    assert page.get_by_role("heading", level=1).inner_text() == "Björn Sjöhamre"

    page.goto(desk.address("models"))
    accessible()
    press("Train on the grades so far")
    wait_for_the_job()
    page.goto(desk.address("essays"))
    press("Go on marking", "link")
    assert not page.locator("#opinion").count()
    page.keyboard.type("e")
    save_by_keyboard()
    assert page.locator("#opinion").is_visible()
    accessible()
    save_by_keyboard()
    page.keyboard.type("a")
    save_by_keyboard()

    page.goto(desk.address("rounds"))
    accessible()
    page.get_by_label("How many essays").fill("2")
    press("Choose the essays")
    wait_for_the_job()
    round_page = page.url
    page.get_by_label("Otto Annanskola").check()
    press("Share out")

    log_in(school.other_teacher)
    page.goto("/")
    press("Blind re-marking", "link")
    accessible()
    press("Start marking", "link")
    accessible()
    for _essay in range(2):
        page.keyboard.type("d")
        save_by_keyboard()
    assert page.url.endswith(reverse("marking:blind"))

    log_in(school.teacher)
    page.goto(round_page)
    press("Settle the grades", "link")
    accessible()
    for _essay in range(2):
        page.keyboard.type("d")
        save_by_keyboard()
    press("Close the round", "link")
    press("Close the round")
    accessible()
    assert Remark.objects.filter(settled=True, essay__grade="D").count() == 2

    for name in ("overview", "log", "export"):
        page.goto(desk.address(name))
        accessible()
    for button, suffix in (("Download for Excel", ".xlsx"), ("Download as CSV", ".csv")):
        with page.expect_download() as download:
            press(button)
        assert download.value.suggested_filename.endswith(suffix)
    choose("The grading worksheet", desk.worksheet.name, desk.worksheet.read_bytes())
    press("Fill in the worksheet")
    accessible()  # it warns that the added students have no rows
    choose("The grading worksheet", desk.worksheet.name, desk.worksheet.read_bytes())
    page.get_by_label("Fill it in all the same").check()
    with page.expect_download() as download:
        press("Fill in the worksheet")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    points = {"A": "20,00", "C": "15,00", "D": "12,50", "E": "10,00"}
    expected = [points[essay.grade] for essay in Essay.objects.all()[:3]]
    assert [row["Betyg"] for row in rows] == [*expected, "", ""]
    assert rows[0]["Återkopplingskommentarer"] == "Fin början."
    assert not Job.objects.exclude(state="done").exists()
