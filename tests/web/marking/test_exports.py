import pytest

from secondreader.reading import File, Table
from secondreader.web.marking.models import Job


@pytest.fixture
def moodle_class(desk, school):
    school.assignment.language = "sv"
    school.assignment.save()
    return desk.bring_in(desk.moodle_zip)


@pytest.mark.parametrize(("button", "name"), [({}, "grades.xlsx"), ({"csv": 1}, "grades.csv")])
def test_a_table_holds_final_grades_and_no_others(desk, essays, button, name):
    desk.pretend_opinions("A", "A")
    desk.mark(essays[0], "C", comment="=1+1")
    desk.mark(essays[1], "B", comment="Not yet final")
    desk.pretend_round(essays[1:2])
    rows = list(Table(File(name, desk.post("grades", **button).content)))
    assert [(row.name, row.grade, row.cell("Status")) for row in rows] == [
        ("Åsa Lindvret", "C", "Graded"),
        ("Björn Sjöhamre", None, "In moderation"),
        ("Yasir Belhamdi", None, "Not graded"),
    ]
    assert [row.cell("Comment") for row in rows] == ["'=1+1" if button else "=1+1", None, None]


@pytest.mark.parametrize("page", ["export", "release"])
def test_a_grade_does_not_leave_without_a_word_of_a_newer_hand_in(desk, school, page):
    desk.hand_in(school.student, "The first version.")
    desk.mark(desk.bring_in()[0], "E")
    assert "been handed in" not in desk.get(page)
    desk.hand_in(school.student, "The second version.")
    assert "1 draft has been handed in and is not here yet" in desk.get(page)


def test_one_class_can_be_taken_out_alone(desk, pupils):
    desk.bring_in(pupils[:1], group="9A")
    desk.bring_in(pupils[1:], group="9B")
    table = desk.post("grades", csv=1, group="9A").text
    assert "Åsa" in table and "Björn" not in table


def test_the_worksheet_gets_final_grades_as_points_and_no_other_change(desk, moodle_class):
    _asa, bjorn, linnea = moodle_class
    desk.mark(bjorn, "D", comment="Bra")
    desk.mark(linnea, "A")
    desk.pretend_round([linnea])
    filled = desk.post("worksheet", file=desk.file(desk.worksheet)).content
    lines = desk.worksheet.read_bytes().splitlines(keepends=True)
    lines[2] = lines[2].replace(b',,"20,00"', b',"12,50","20,00"').replace(b",-,", b",-,Bra")
    assert filled == b"".join(lines)


def test_the_teacher_is_told_first_of_what_does_not_match(desk, pupils, moodle_class):
    desk.mark(moodle_class[0], "E")
    desk.mark(desk.bring_in(pupils[2:])[-1], "C")
    worksheet = desk.worksheet.read_bytes().replace(b'"20,00"', b'"100,00"')
    page = desk.post("worksheet", file=desk.file(worksheet)).text
    assert "no row in the worksheet: Yasir Belhamdi" in page
    assert "another grade in the worksheet: Åsa Lindvret" in page and "maximum is 100" in page
    assert b'"10,00"' in desk.post("worksheet", file=desk.file(worksheet), anyway="on").content


def test_another_file_than_a_worksheet_is_refused(desk, pupils, essays):
    assert "not a grading worksheet" in desk.post("worksheet", file=desk.file(pupils)).text


@pytest.mark.parametrize("with_grades", ["", "on"])
def test_reports_come_as_a_zip_with_grades_only_if_asked(desk, pupils, with_grades):
    swedish = (
        "Jag tycker att skolmaten ska lagas på plats, för då blir den både godare och varmare."
    )
    more = [
        {"id": "../a", "name": "", "text": pupils[0]["text"]},
        {"id": "CON", "name": "", "text": pupils[1]["text"]},
        {"id": "sv", "name": "", "text": swedish},
    ]
    essays = desk.bring_in(pupils[:2] + more)
    desk.mark(essays[0], "C", comment="A final comment")
    desk.mark(essays[1], "B", comment="Not yet final")
    desk.pretend_round(essays[1:2])
    desk.post("write-reports", with_grades=with_grades)
    desk.work(surveys=False)
    address = desk.address("reports", Job.objects.get(kind=Job.Kind.REPORTS))
    assert address in desk.get("export")
    files = desk.unzipped(desk.client.get(address).getvalue())
    assert list(files) == [
        "Åsa Lindvret pupil2.html",
        "Björn Sjöhamre pupil3.html",
        "_a.html",
        "CON.3.html",
        "left out.txt",
    ]
    assert ("A final comment" in files["Åsa Lindvret pupil2.html"]) == bool(with_grades)
    assert "Not yet final" not in str(files)
    desk.mark(essays[0], "A")
    assert (address in desk.get("export")) == (not with_grades)
    assert desk.client.get(address).status_code == (404 if with_grades else 200)
