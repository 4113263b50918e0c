import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import RestrictedError

from secondreader.web import database
from secondreader.web.marking import findings
from secondreader.web.marking.models import Doubt, Essay, Job, Remark, Round


@pytest.fixture
def round(desk, pupils):
    """Three essays graded A, of which two have come back with an E and an A."""
    round = desk.pretend_round(desk.bring_in([pupil | {"grade": "A"} for pupil in pupils]))
    desk.post("deal", round, names="Per Ek")
    codes = round.remarks.values_list("code", flat=True)
    desk.post(
        "receive",
        round,
        file=desk.file([{"id": c, "grade": g} for c, g in zip(codes, "EA", strict=False)]),
    )
    return round


def final_grades():
    return [essay.final_grade for essay in Essay.objects.all()]


def test_a_grade_in_moderation_is_final_only_by_the_moderators_decision(desk, round):
    disputed, agreed, _unmarked = round.remarks.all()
    assert final_grades() == ["", "", ""]
    assert "Settle every essay" in desk.post("close-round", round).text
    desk.post("settle-agreed", round)
    assert final_grades() == ["", "A", ""]
    page = desk.get("settle", disputed)
    assert (
        "Per Ek" in page
        and "Tove Lärkstad" in page
        and " checked>" not in page.replace("data-keys checked", "")
    )
    desk.post("settle", disputed, version=disputed.version, grade="C")
    desk.post("close-round", round)
    assert final_grades() == ["C", "A", "A"] and Remark.objects.count() == 2
    assert Essay.objects.first().own_grade == "A"
    assert [e.value for e in agreed.essay.log.filter(kind="settled")] == ["A"]


def test_the_marking_page_cannot_change_a_moderated_grade(desk, round):
    essay = Essay.objects.first()
    stopped = desk.mark(essay, "F", comment="A new comment")
    assert stopped.status_code == 409 and 'type="hidden" name="grade" value="A"' in stopped.text
    desk.mark(essay, "A", comment="A new comment")
    assert (essay.grade, essay.comment) == ("A", "A new comment")


def test_two_moderators_do_not_overwrite_each_other(desk, colleague, round):
    remark = round.remarks.first()
    desk.post("settle", remark, version=remark.version, grade="C")
    response = colleague.post("settle", remark, version=remark.version, grade="E")
    assert response.status_code == 409 and "Settled as C" in response.text
    assert final_grades()[0] == "C"


def test_the_expected_yield_is_shown_as_an_interval(desk, round):
    Round.objects.update(fewest_expected=0.4, most_expected=2.2)
    assert "0 to 3" in desk.get("round", round)
    assert "Expected in the whole queue: 0 to 3." in desk.get("round-report", round)


@pytest.mark.django_db(transaction=True)
def test_a_round_from_the_first_release_opens_from_its_database_and_its_backup(desk, round):
    MigrationExecutor(connection).migrate([("marking", "0001_initial")])
    backup = database.upgrade()
    assert "very roughly 2" in desk.get("round", round)
    with database.restoring(backup):
        pass
    restored = Round.objects.get()
    assert (restored.expected_found, restored.remarks.count()) == (1.5, 3)


def test_the_report_counts_what_was_found(desk, round):
    remark = round.remarks.first()
    desk.post("settle", remark, version=remark.version, grade="C")
    (sample,) = findings.samples(round)
    assert (sample.remarked, sample.deviant, sample.raised, sample.lowered) == (2, 1, 0, 1)
    assert sample.agreement.exact == 0.5 and sample.kappa is None
    round.boundary = "E"
    assert findings.samples(round)[0].deviant == 0
    assert "Found: 1 in 2 re-marked" in desk.get("round-report", round)


@pytest.mark.parametrize("budget", ["", "0", "many", "101%", "-3", "²"])
def test_a_budget_must_be_a_number_or_a_share(desk, budget):
    assert desk.post("rounds", budget=budget, aim="2:").status_code == 200
    assert not Job.objects.exists()


def test_a_round_finds_a_slip_and_the_next_builds_on_its_blind_grades(
    desk, sample_class, monkeypatch
):
    from secondreader import audit

    weakest = min(
        (row for row in sample_class if row["grade"] == "F"), key=lambda r: len(r["text"])
    )
    weakest["grade"] = "A"
    desk.bring_in(sample_class)
    desk.post("rounds", budget="20 %", aim="2:")
    desk.work(surveys=False)
    first = Round.objects.get()
    assert first.remarks.count() == 6 and first.remarks.first().essay.key == weakest["id"]
    assert Doubt.objects.count() == Essay.objects.filter(anchored=True).count() == 30
    assert first.remarks.first().reason["sv"] != first.remarks.first().reason["en"]

    desk.post("deal", first, names="Per Ek")
    blind = {row["id"]: row["blind"] or row["grade"] for row in sample_class}
    sheet = [{"id": r.code, "grade": blind[r.essay.key]} for r in first.remarks.all()]
    desk.post("receive", first, file=desk.file(sheet))
    for remark in first.remarks.all():
        desk.post("settle", remark, version=remark.version, grade=remark.grade)
    desk.post("close-round", first)
    assert sample_class[0]["teacher"] in desk.get("round-report", first)

    calls, moderate = [], audit.moderate
    monkeypatch.setattr(
        audit, "moderate", lambda *a, **k: calls.append((a, k)) or moderate(*a, **k)
    )
    desk.post("rounds", budget="4", aim="2:E")
    desk.work(surveys=False)
    (((grades, _measured), given),) = calls
    assert grades == [row["grade"] for row in sample_class]  # the first grades, not the settled
    assert sum(map(bool, given["blind"])) == 6 and None not in given["probabilities"]
    assert Remark.objects.count() == 10


def test_pooled_classes_are_moderated_together_and_mark_each_other(
    desk, desk_of, school, sample_class
):
    other = school.other_course.assignments.create(title="The same", language="en", scale="F-A")
    other.tasks.create(text=school.task.text)
    rows = [{key: row[key] for key in ("id", "text", "grade")} for row in sample_class]
    desk.bring_in(rows[:15])
    otto = desk_of(school.other_teacher, other)
    otto.bring_in(rows[15:])
    desk.post("rounds", budget="30", aim="2:", pool=other.pk)
    refused = Job.objects.get(kind=Job.Kind.ROUND)
    assert refused.arguments["pool"] == []  # it is not this teacher's to pool
    refused.delete()

    for course in (school.course, school.other_course):
        course.teachers.add(school.administrator)
    head = desk_of(school.administrator, school.assignment)
    head.post("rounds", budget="30", aim="2:", pool=other.pk)
    head.work(surveys=False)
    round = Round.objects.get()
    head.post("deal", round, users=[school.teacher.pk, school.other_teacher.pk])
    assert set(round.remarks.values_list("essay__assignment", "user")) == {
        (other.pk, school.teacher.pk),
        (school.assignment.pk, school.other_teacher.pk),
    }
    with pytest.raises(RestrictedError):
        school.assignment.delete()
    for teacher in (desk, otto):
        assert teacher.client.get(round.get_absolute_url()).status_code == 404
        assert round.get_absolute_url() not in teacher.get("rounds")
