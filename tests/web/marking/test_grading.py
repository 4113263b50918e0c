import threading

import pytest
from django.db import connection
from django.urls import reverse

from secondreader.web.marking import grading
from secondreader.web.marking.models import Entry, Essay


@pytest.fixture
def handed_in(desk, school):
    desk.hand_in(school.student, "Phones should stay in the lockers, becuase they disturb us.")
    return desk.bring_in()[0]


@pytest.fixture
def seen_by_student(desk, school, client_of):
    """The student's assignment page and their own data, as one text."""
    client = client_of(school.student)

    def seen_by_student():
        page = client.get(school.assignment.get_absolute_url()).text
        return page + str(desk.unzipped(client.post(reverse("marking:own-data")).content))

    return seen_by_student


def test_a_grade_its_aspects_and_comment_are_saved_and_logged(desk, school, essays):
    desk.post("aspects", **{"new-0": "Content", "new-1": "Language"})
    content, _language = school.assignment.aspects.all()
    response = desk.mark(essays[0], "c", comment="Good.\r\nGo on.", **{content.key: "A"})
    essay = essays[0]
    assert (essay.grade, essay.aspects, essay.comment) == ("C", {content.key: "A"}, "Good.\nGo on.")
    assert list(essay.log.values_list("user", "value")) == [
        (school.teacher.pk, "Content A, Language –"),
        (school.teacher.pk, "C"),
    ]
    assert response.url == essays[1].get_absolute_url()
    assert "can only be renamed" in desk.post("aspects", **{content.key: ""}).text


def test_a_grade_off_the_scale_is_refused_and_the_comment_kept(desk, essays):
    page = desk.mark(essays[0], "MVG", comment="Hard-won words").text
    assert "is not a grade" in page and "Hard-won words" in page and essays[0].grade == ""


def test_a_long_scale_takes_typed_grades(desk, school, essays):
    school.assignment.scale = "0-20:0.5"
    school.assignment.save()
    assert 'type="text" name="grade"' in desk.get("essay", essays[0])
    desk.mark(essays[0], "14,50")
    assert essays[0].grade == "14.5"


def test_the_second_of_two_saves_is_stopped_and_shown_both(desk, colleague, essays):
    essay, opened_at = essays[0], essays[0].version
    desk.mark(essay, "B", comment="The first one's words")
    response = colleague.mark(essay, "E", comment="The second one's words", version=opened_at)
    assert response.status_code == 409
    assert "The first one" in response.text and "The second one" in response.text
    assert (essay.grade, essay.log.count()) == ("B", 1)
    assert f'name="version" value="{essay.version}"' in response.text
    colleague.mark(essay, "E")
    assert (essay.grade, essay.marker) == ("E", "Cecilia Kollegius")


@pytest.mark.django_db(transaction=True)
def test_of_saves_at_the_same_moment_exactly_one_gets_through(school, essays):
    together, saved = threading.Barrier(4), []

    def save(grade):
        together.wait()
        try:
            grading.mark(essays[0].pk, 1, school.teacher, grade, {}, f"Comment {grade}")
            saved.append(grade)
        except grading.Conflict:
            pass
        finally:
            connection.close()

    threads = [threading.Thread(target=save, args=[grade]) for grade in "ABCD"]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    essay = Essay.objects.get(pk=essays[0].pk)
    assert [essay.grade] == saved == [entry.value for entry in essay.log.all()]
    assert essay.comment == f"Comment {essay.grade}"


def test_a_student_sees_what_was_released_and_nothing_before_or_after(
    desk, handed_in, seen_by_student
):
    desk.pretend_opinions("D", "B")
    desk.mark(handed_in, "C", comment="First comment")
    assert "First comment" not in seen_by_student() and '"C"' not in seen_by_student()
    desk.post("release")
    desk.mark(handed_in, "A", comment="Second comment")
    seen = seen_by_student()
    assert "First comment" in seen and '"released_grade": "C"' in seen
    assert not any(secret in seen for secret in ("Second comment", '"A"', "D–B", '"D"', "model-"))
    desk.post("withdraw", handed_in)
    assert "First comment" not in seen_by_student()


def test_a_release_is_of_what_the_teacher_was_looking_at(desk, colleague, handed_in):
    desk.mark(handed_in, "C")
    looking_at = handed_in.version
    colleague.mark(handed_in, "F")
    assert desk.post("release-essay", handed_in, version=looking_at).status_code == 422
    assert not Essay.objects.filter(Essay.RELEASED).exists()


def test_nothing_is_released_without_a_persons_final_grade(desk, handed_in):
    desk.pretend_opinions("A", "A")
    desk.post("release")
    desk.mark(handed_in, "C")
    desk.pretend_round([handed_in])
    desk.post("release")
    desk.post("release-essay", handed_in, version=handed_in.version)
    assert not Essay.objects.filter(Essay.RELEASED).exists()


def test_moving_an_essay_to_another_account_withdraws_its_release(desk, school, essays):
    desk.post("details", essays[0], author=school.student.pk)
    desk.mark(essays[0], "C")
    desk.post("release")
    assert Essay.objects.get(Essay.RELEASED).author == school.student
    desk.post("details", essays[0], author=school.classmate.pk)
    assert not Essay.objects.filter(Essay.RELEASED).exists()


def test_namesakes_are_told_apart_where_an_account_is_chosen(desk, school, essays):
    school.classmate.name = school.student.name
    school.classmate.save()
    page = desk.get("details", essays[0])
    assert "Sara Skrivmark (student)" in page and "Sara Skrivmark (classmate)" in page


def test_an_essay_keeps_its_account_when_the_student_has_left_the_course(desk, school, essays):
    desk.post("details", essays[0], author=school.student.pk)
    school.course.students.remove(school.student)
    assert f'<option value="{school.student.pk}" selected>' in desk.get("details", essays[0])


def test_spelling_is_disregarded_here_and_in_the_pupils_next_essay(
    desk, desk_of, school, handed_in
):
    assert 'href="#error-' in desk.get("essay", handed_in)
    desk.post("details", handed_in, name=handed_in.name, disregard_spelling="on")
    assert 'href="#error-' not in desk.get("essay", handed_in)
    later = school.course.assignments.create(title="Later", language="en", scale="F-A")
    later.tasks.create()
    desk = desk_of(school.teacher, later)
    desk.hand_in(school.student, "Another essay.")
    desk.hand_in(school.classmate, "And another.")
    assert {e.author: e.disregard_spelling for e in desk.bring_in()} == {
        school.student: True,
        school.classmate: False,
    }


def test_an_uploaded_pupil_is_known_by_name_and_the_latest_choice_holds(desk, pupils, essays):
    desk.post("details", essays[0], name=essays[0].name, disregard_spelling="on")
    second = desk.bring_in([pupil | {"text": "A second essay."} for pupil in pupils], group="2")[3:]
    assert [essay.disregard_spelling for essay in second] == [True, False, False]
    desk.post("details", second[0], name=second[0].name)
    assert not desk.bring_in([pupils[0] | {"text": "A third."}], group="3")[-1].disregard_spelling


def test_the_log_can_only_be_added_to(desk, essays):
    desk.mark(essays[0], "C")
    entry = Entry.objects.first()
    for change in (entry.save, entry.delete, Entry.objects.all().delete, essays[0].log.update):
        with pytest.raises(TypeError, match="append-only"):
            change()


def test_the_scale_is_locked_by_the_first_grade(desk, school, essays):
    address = reverse("edit-assignment", args=[school.assignment.pk])
    fields = {"title": "Phones", "language": "en", "genre": "argumentative"}
    assert desk.client.post(address, fields | {"scale": "U-VG"}).status_code == 302
    desk.mark(essays[0], "VG")
    assert "cannot change" in desk.client.post(address, fields | {"scale": "F-A"}).text


def test_the_scale_is_locked_by_a_grade_that_is_kept_for_training(desk, school, essays):
    desk.mark(essays[0], "C")
    desk.pretend_opinions().delete()
    desk.mark(essays[0], "")
    fields = {"title": "Phones", "language": "en", "genre": "argumentative", "scale": "A,B,X,C"}
    desk.client.post(reverse("edit-assignment", args=[school.assignment.pk]), fields)
    school.assignment.refresh_from_db()
    assert (essays[0].own_grade, school.assignment.scale) == ("C", "F-A")


def test_what_people_type_stays_text_on_every_page(desk, school):
    markup = "<img src=x>"
    row = {"id": markup, "name": markup, "text": f"We think so. {markup}", "class": markup}
    pages = [desk.get("preview", upload := desk.preview([row | {"grade": "A", "marker": markup}]))]
    desk.accept(upload)
    desk.post("aspects", **{"new-0": markup})
    desk.mark(essay := Essay.objects.get(), "A", comment=markup)
    desk.work()
    round = desk.pretend_round([essay])
    desk.post("deal", round, names=f"{markup}2")
    pages += desk.unzipped(desk.post("packet", round, marker=f"{markup}2").content).values()
    round.remarks.update(grade="B", comment=markup)
    pages += [desk.get(name) for name in ("essays", "overview", "log", "export", "aspects")]
    pages += [desk.get("essay", essay), desk.get("details", essay), desk.get("round", round)]
    pages += [desk.get("settle", essay.remark), desk.get("round-report", round)]
    assert not any(markup in page for page in pages)
