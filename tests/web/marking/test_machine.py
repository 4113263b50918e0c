from django.db.models import F

from secondreader import scoring
from secondreader.web.marking.models import Essay, Job, Model, Opinion, Setup


def test_too_few_grades_fail_with_a_message(desk, essays):
    desk.mark(essays[0], "C")
    desk.post("models")
    desk.work(surveys=False)
    problem = Job.objects.get(state="failed").problem
    assert "grade" in problem and problem in desk.get("models") and not Model.objects.exists()


def test_a_model_is_trained_checked_used_downloaded_and_reused(
    desk, desk_of, school, sample_class, monkeypatch
):
    from secondreader import audit

    grades = [row["grade"] for row in sample_class]
    sample_class[0]["grade"] = ""
    ungraded, changed, *_rest = desk.bring_in(sample_class)
    desk.pretend_opinions()
    desk.mark(changed, "A" if changed.grade != "A" else "F")

    calls, evaluate = [], audit.evaluate
    monkeypatch.setattr(audit, "evaluate", lambda *a, **k: calls.append(a[0]) or evaluate(*a, **k))
    job = desk.post("models").url
    desk.work()
    assert calls == [["", *grades[1:]]]  # with the grade from before the opinion
    model = Model.objects.first()
    page = desk.client.get(job, follow=True).text
    assert (
        model.verdict != "poor"
        and model.reports["en"] in page
        and model.reports["sv"] != model.reports["en"]
    )
    assert Setup.objects.get().model == model and model.opinions.count() == 30
    assert Essay.objects.filter(log__kind="opinion", log__by=str(model)).count() == 30
    assert 'id="opinion"' not in desk.get("essay", ungraded)
    assert "Against a typical essay" in desk.get("essay", changed)
    assert Opinion.objects.filter(low=F("high")).count() < 30

    content = desk.client.get(desk.address("model-file", model)).content
    assert scoring.Model.from_bytes(content).essays == 29
    for user, course in [
        (school.teacher, school.course),
        (school.other_teacher, school.other_course),
    ]:
        later = course.assignments.create(title="Next year", language="en", scale="F-A")
        later.tasks.create(text=school.task.text)
        there = desk_of(user, later)
        there.bring_in(sample_class[:2])
        if there.post("use-model", later, model).status_code == 404:
            assert user == school.other_teacher
            there.post("upload-model", file=desk.file(content))
        there.work()
        assert Opinion.objects.filter(essay__assignment=later).exclude(low="").count() == 2
        assert "Not checked here" in there.get("models")

    for unsuited in ({"language": "sv", "scale": "F-A"}, {"language": "en", "scale": "1-6"}):
        there = desk_of(school.teacher, school.course.assignments.create(title="Other", **unsuited))
        assert "another" in there.post("upload-model", file=desk.file(content)).text
        assert there.post("use-model", there.assignment, model).status_code == 404


def test_a_model_that_is_not_good_enough_is_said_to_be_so_and_not_used(desk, sample_class):
    by_length = sorted(sample_class, key=lambda row: len(row["text"]))
    desk.bring_in([row | {"grade": "AFFA"[n % 4]} for n, row in enumerate(by_length)])
    desk.post("models")
    desk.work(surveys=False)
    assert "Not good enough" in desk.get("model", Model.objects.get())
    assert not Setup.objects.exclude(model=None).exists()


def test_a_pooled_model_that_a_colleague_uploads_does_not_echo_their_grades(
    desk, desk_of, school, sample_class
):
    school.other_course.teachers.add(school.teacher)
    theirs = school.other_course.assignments.create(title="Theirs", language="en", scale="F-A")
    theirs.tasks.create(text=school.task.text)
    there = desk_of(school.other_teacher, theirs)
    desk.bring_in(sample_class[:20])
    there.bring_in(sample_class[20:])
    desk.post("models", pool=theirs.pk)
    desk.work(surveys=False)
    model = Model.objects.get()
    there.post("upload-model", file=desk.file(bytes(model.content)))
    there.work()
    held_out = dict(model.lessons.values_list("essay", "held_out"))
    opinions = Opinion.objects.filter(essay__assignment=theirs)
    assert [o.reasons for o in opinions] == [held_out[o.pk]["reasons"] for o in opinions]
    assert len(opinions) == 10 and "Stop using it" in there.get("models")
    assert there.client.get(model.get_absolute_url()).status_code == 404  # it quotes other classes


def test_a_file_that_is_no_model_is_refused(desk):
    assert desk.post("upload-model", file=desk.file(b"not a model")).status_code == 200
    assert not Model.objects.exists()


def test_an_opinion_does_not_outlive_a_change_in_what_it_was_about(desk, essays):
    desk.mark(essays[0], "C")
    desk.pretend_opinions("D", "B")
    desk.post("details", essays[0], disregard_spelling="on")
    desk.work()
    assert 'id="opinion"' not in (page := desk.get("essay", essays[0])) and "train it again" in page


def test_the_class_page_tells_who_is_missing_what_recurs_and_what_is_flagged(
    desk, school, sample_class
):
    mashing = {"id": "masher", "text": "asdf jklö qwer poiu zxcv mnbv " * 30}
    rows = [{"id": row["id"], "text": row["text"]} for row in sample_class[:8]]
    desk.hand_in(school.student, sample_class[9]["text"])
    desk.bring_in()
    desk.bring_in([*rows, mashing, {"id": "blank", "text": ""}])
    desk.work()
    page = desk.get("overview")
    assert (
        "1 of 2" in page and "Kim Bänkgranne" in page and Setup.objects.get().summary["en"] in page
    )
    assert {"masher", "blank"} <= {essay.key for essay in Essay.objects.filter(flagged=True)}
    for essay in Essay.objects.filter(flagged=True):
        assert essay.get_absolute_url() in page and 'name="grade"' in desk.get("essay", essay)
