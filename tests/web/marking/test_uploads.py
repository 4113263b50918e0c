import pytest
from django.db.models import RestrictedError

from secondreader.web.marking.models import Arrival, Entry, Essay, Job, Text, Upload, UploadedFile


def outcomes(upload):
    return [arrival.outcome for arrival in upload.arrivals.all()]


def test_a_preview_tells_what_was_read_and_refused_and_changes_nothing(desk):
    upload = desk.preview(desk.moodle_zip)
    page = desk.get("preview", upload)
    assert outcomes(upload) == ["new", "new", "new", "refused"]
    assert "Åsa Lindvret" in page and "Måns af Älgerum" in page and "damaged" in page
    assert not Essay.objects.exists()


def test_accepting_makes_the_essays_and_keeps_no_file(desk):
    essays = desk.bring_in(desk.moodle_zip)
    assert (essays[0].key, essays[0].name) == ("4101", "Åsa Lindvret")
    assert len(essays) == 3 and essays[0].text.body.startswith("Jag tycker att skolmaten")
    assert not UploadedFile.objects.exists() and not Arrival.objects.exists()


@pytest.mark.parametrize("group", ["", "9B"])
def test_the_same_upload_twice_creates_nothing_twice(desk, group):
    desk.bring_in(desk.moodle_zip)
    again = desk.preview(desk.moodle_zip, group=group)
    assert outcomes(again) == ["same", "same", "same", "refused"]
    assert "nothing new" in desk.get("preview", again)
    desk.accept(again)
    assert Essay.objects.count() == Text.objects.count() == 3


def test_two_previews_of_one_file_and_a_double_click_create_nothing_twice(desk, pupils):
    first, second = desk.preview(pupils), desk.preview(pupils, group="9B")
    for upload in (first, first, second):
        desk.post("accept", upload)
    desk.work(surveys=False)
    assert Essay.objects.count() == 3


def test_a_table_without_ids_is_recognised_in_another_order(desk, pupils):
    rows = [{"text": pupil["text"]} for pupil in pupils]
    desk.bring_in(rows)
    assert outcomes(desk.preview(rows[::-1])) == ["same"] * 3


def test_two_pupils_with_the_same_text_both_come_in(desk, pupils):
    desk.bring_in(pupils[:1])
    assert len(desk.bring_in([pupils[1] | {"text": pupils[0]["text"]}])) == 2


def test_another_class_with_the_same_ids_never_overwrites_the_first(desk):
    desk.bring_in([{"id": "1", "text": "The first class wrote this."}])
    other = [{"id": "1", "text": "The second class wrote this."}]
    assert "give the class a name" in desk.get("preview", desk.preview(other))
    essays = desk.bring_in(other, group="9B")
    assert [(essay.group, essay.text.body[4:9]) for essay in essays] == [
        ("", "first"),
        ("9B", "secon"),
    ]


def test_columns_can_be_chosen_when_they_cannot_be_told(desk):
    upload = desk.preview([{"who": "7", "svar 1": "Yes.", "svar 2": "A longer essay.", "p": "c"}])
    page = desk.get("preview", upload)
    assert "svar 2" in page and "--text-column" not in page
    desk.post("preview", upload, id="who", text="svar 2", grade="p")
    desk.work()
    desk.accept(upload)
    essay = Essay.objects.get()
    assert (essay.key, essay.text.body, essay.grade) == ("7", "A longer essay.", "C")


def test_grades_markers_classes_and_tasks_come_from_their_columns(desk, school):
    second = school.assignment.tasks.create(title="Homework", text="Is homework useful?")
    row = {"text": "An essay.", "Betyg": " b", "Lärare": "Per Ek", "Klass": "9A"}
    tasks = ["homework", "1", "Sports"]
    upload = desk.preview(
        [row | {"id": n, "Uppgift": task} for n, task in enumerate(tasks)], task=school.task.pk
    )
    assert "no task called “Sports”" in desk.get("preview", upload)
    desk.accept(upload)
    found = Essay.objects.values_list("task", "grade", "own_grade", "marker", "group")
    assert list(found) == [(task.pk, "B", "B", "Per Ek", "9A") for task in (second, school.task)]
    assert "Per Ek, through Tove Lärkstad" in desk.get("log")


def test_a_grade_off_the_scale_is_named_and_left_out(desk, pupils):
    upload = desk.preview([pupils[0] | {"grade": "MVG"}])
    assert "“MVG” is not a grade" in desk.get("preview", upload)
    desk.accept(upload)
    assert Essay.objects.get().grade == ""


def test_grades_can_be_left_out(desk, pupils):
    desk.accept(desk.preview([pupils[0] | {"grade": "A"}]), with_grades="")
    assert Essay.objects.get().grade == "" and not Entry.objects.filter(kind="imported")


def test_a_later_table_fills_in_grades_and_changes_none(desk, pupils, essays):
    desk.mark(essays[0], "A")
    desk.bring_in(pupils, grades=desk.file([{"name": p["name"], "grade": "E"} for p in pupils]))
    assert [essay.grade for essay in Essay.objects.all()] == ["A", "E", "E"]


def test_the_scorers_own_output_is_not_taken_for_peoples_grades(desk, pupils):
    scored = [{"id": "pupil2", "grade": "A", "score": 5, "low": "B", "high": "A", "flags": ""}]
    upload = desk.preview(pupils, grades=desk.file(scored))
    desk.post("preview", upload, grade="grade")
    desk.work()
    assert "grades are a machine" in desk.get("preview", upload) and not upload.arrivals.exists()


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04broken", b"id,text\n1,a\n1,b\n", b"\0\1\2"])
def test_a_faulty_file_gets_a_preview_that_says_so(desk, content):
    upload = desk.preview(content)
    assert upload.problem or outcomes(upload) == ["refused"]
    assert "nothing new" in desk.get("preview", upload)


def test_only_drafts_that_are_handed_in_come_in(desk, school):
    desk.hand_in(school.student, "An early try.")
    draft = desk.hand_in(school.student, "The one that counts.")
    desk.hand_in(school.classmate, "Taken back.").hand_in.delete()
    assert "1 draft has been handed in" in desk.get("essays")
    (essay,) = desk.bring_in()
    assert (essay.author, essay.draft, essay.text.body) == (school.student, draft, draft.text)
    assert "been handed in" not in desk.get("essays")


def test_a_new_hand_in_loses_the_old_texts_grade_after_a_warning(desk, school):
    desk.hand_in(school.student, "The first version.")
    (essay,) = desk.bring_in()
    desk.mark(essay, "E", comment="Too short.")
    desk.post("release")
    desk.hand_in(school.student, "The second version.")
    with pytest.raises(RestrictedError):  # the released grade must go on saying what it was for
        essay.draft.delete()
    assert "handed in another draft" in desk.get("essay", essay)
    upload = desk.preview()
    assert "grade, E, is cleared" in desk.get("preview", upload)
    desk.accept(upload)
    essay = Essay.objects.get()
    assert (essay.text.body, essay.grade, essay.released_grade) == ("The second version.", "", "")
    assert essay.log.filter(kind="graded", value="E").exists()


@pytest.mark.parametrize("change", ["nothing", "footnotes", "task"])
def test_a_new_hand_in_of_the_same_body_brings_its_footnotes_and_task(desk, school, change):
    desk.hand_in(school.student, "The same words.")
    desk.bring_in()
    draft = desk.hand_in(school.student, "The same words.")
    if change == "footnotes":
        draft.footnotes = ["Berg 2020, p. 4."]
    elif change == "task":
        draft.task = school.assignment.tasks.create(title="Homework")
    draft.save()
    upload = desk.preview()
    assert outcomes(upload) == ["same" if change == "nothing" else "newer"]
    desk.accept(upload)
    essay = Essay.objects.get()
    assert (essay.draft, essay.task, essay.text.footnotes) == (draft, draft.task, draft.footnotes)


def test_an_essay_marked_after_the_preview_is_not_replaced(desk, pupils, essays):
    upload = desk.preview([pupils[0] | {"text": "A new version."}])
    assert outcomes(upload) == ["newer"]
    desk.mark(essays[0], "B")
    desk.accept(upload)
    essay = Essay.objects.get(pk=essays[0].pk)
    assert (essay.grade, essay.text.body) == ("B", pupils[0]["text"])
    assert "marked after the preview" in desk.get("essays")


def test_a_discarded_upload_leaves_nothing(desk, pupils):
    desk.post("discard", desk.preview(pupils))
    assert not (
        Upload.objects.exists() or Arrival.objects.exists() or UploadedFile.objects.exists()
    )
    assert not Job.objects.exclude(state="done").exists()


def test_swedish_labels_over_a_count_are_plural(desk, school):
    school.teacher.language = "sv"
    school.teacher.save()
    upload = desk.preview(desk.moodle_zip)
    assert '<dt>Nya uppsatser</dt><dd class="figure">3</dd>' in desk.get("preview", upload)
    desk.accept(upload)
    Essay.objects.update(grade="C", flagged=True)
    page = desk.get("essays")
    assert "Bedömda <span>3</span>" in page and "Flaggade <span>3</span>" in page
