import json
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from secondreader.web.drafts.models import Original
from secondreader.web.marking import machine
from secondreader.web.marking.models import Entry, Essay, Job, Model, Opinion

# Each is put in one place only, so that a trace that is left tells where it came from.
TRACES = ["Skrivmark", "qdraftword", "qfileword", "qcomment", "qblindword", "quploadword"]


def traces_in_database():
    found = set()
    for model in apps.get_models():
        for row in model._base_manager.values_list():
            cells = [bytes(cell) if isinstance(cell, memoryview) else cell for cell in row]
            found |= {(model.__name__, t) for t in TRACES if t.lower() in str(cells).lower()}
    return found


@pytest.fixture
def history(desk, school, pupils):
    """A student who has been through everything, beside three who must be left alone."""
    text = "Phones should stay in the lockers, as they disturb us with a qdraftword."
    draft = desk.hand_in(school.student, text)
    Original.objects.create(draft=draft, name="Skrivmark.docx", content=b"qfileword")
    (essay,) = desk.bring_in()
    uploaded = {"id": "77", "name": "Sara Skrivmark", "text": "I wrote of a quploadword."}
    desk.bring_in([*pupils, uploaded])
    desk.mark(essay, "C", comment="qcomment")
    desk.post("release")
    desk.pretend_opinions()
    Model.objects.update(reports={"en": text})
    desk.pretend_round([essay]).remarks.update(grade="E", comment="qblindword")
    desk.post("write-reports", with_grades="on")
    desk.work()
    desk.preview([uploaded], group="Again")
    assert {trace for _model, trace in traces_in_database()} == set(TRACES)
    return Essay.objects.get(key="77")


@pytest.fixture
def act(school, client_of):
    address = reverse("marking:act-on-account", args=[school.student.pk])
    return lambda **data: client_of(school.administrator).post(address, data)


def test_an_export_holds_all_of_one_student_and_nothing_of_others(
    desk, school, client_of, history, act
):
    found = client_of(school.administrator).get(desk.address("account-data", school.student)).text
    assert f'value="{history.pk}"' in found and "Lindvret" not in found
    files = desk.unzipped(act(export=1, essay=history.pk).content)
    assert [trace for trace in TRACES if trace not in str(files)] == []
    assert "Lindvret" not in str(files) and "md5$" not in str(files)
    data = json.loads(files["data.json"])
    assert data["machine_opinions"][0]["low"] == "D" and data["blind_grades"][0]["grade"] == "E"


def test_an_export_of_private_drafts_alone_is_logged(desk, school, write, act):
    write("Nobody has seen these words.")
    assert "Nobody has seen" in str(desk.unzipped(act(export=1).content))
    assert list(school.assignment.log.values_list("kind", "by")) == [("exported", "Ada Adminsson")]


def test_a_students_own_download_names_the_aspects(desk, school, client_of):
    aspect = school.assignment.aspects.create(name="Structure")
    desk.hand_in(school.student, "An essay.")
    desk.mark(desk.bring_in()[0], "C", **{aspect.key: "B"})
    desk.post("release")
    content = client_of(school.student).post(reverse("marking:own-data")).content
    data = json.loads(desk.unzipped(content)["data.json"])
    assert data["essays"][0]["released_aspects"] == {f"aspect-{aspect.pk}": "B"}
    assert [list(row.values()) for row in data["aspects"]] == [[aspect.pk, "Structure"]]


@pytest.mark.django_db(transaction=True)
def test_erasure_leaves_no_trace_in_any_table_or_in_the_database_file(desk, history, act):
    lines = Entry.objects.count()
    assert "1 model that learnt" in act(essay=history.pk).text and Essay.objects.count() == 5
    act(confirmed=1, essay=history.pk)
    assert traces_in_database() == set()
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        on_disk = b"".join(file.read_bytes() for file in database.parent.glob(f"{database.name}*"))
        assert b"Lindvret" in on_disk and [t for t in TRACES if t.encode() in on_disk] == []
    assert not (Model.objects.exists() or Opinion.objects.exists())
    assert not Job.objects.filter(parts__isnull=False).exists()
    assert Essay.objects.count() == 3 and Entry.objects.count() == lines + 2
    desk.work()
    assert traces_in_database() == set() and "Essay erased" in desk.get("log")


def test_a_teacher_erases_essays_of_their_own_courses_only(desk, school, client_of, essays):
    address, data = reverse("marking:act-on-data"), {"essay": essays[0].pk, "confirmed": 1}
    assert client_of(school.other_teacher).post(address, data).status_code == 404
    assert "pupil2" in desk.client.get(reverse("marking:student-data"), {"name": "åSA"}).text
    desk.client.post(address, data)
    assert list(Essay.objects.all()) == essays[1:]


def test_deleting_a_course_takes_the_models_that_learnt_from_it_elsewhere(desk, school, essays):
    elsewhere = school.other_course.assignments.create(title="Pool", language="en", scale="F-A")
    Model.objects.create(assignment=elsewhere, essays=3).lessons.create(essay=essays[0])
    desk.mark(essays[0], "C")
    desk.pretend_round(essays[:1])
    desk.client.post(reverse("delete-course", args=[school.course.pk]))
    assert not (Essay.objects.exists() or Model.objects.exists() or Entry.objects.exists())


def test_a_job_stores_nothing_made_from_an_essay_that_was_erased_meanwhile(school, essays):
    Essay.objects.filter(pk=essays[0].pk).delete()
    with pytest.raises(ValueError, match="erased in the meantime"):
        machine.as_they_are_now(essays, [school.assignment])
