"""A class for `serve --demo`: most of it graded, and a few essays left to try marking on."""

from pathlib import Path

from secondreader.reading import Table, table_bytes
from secondreader.web.accounts.models import User
from secondreader.web.courses.models import Assignment
from secondreader.web.marking import intake, preview
from secondreader.web.marking.models import Job

UNGRADED = 4


def fill(assignment: Assignment, teacher: User, table: Path) -> None:
    rows = [
        (row.id, row.text, row.grade if number >= UNGRADED else "", row.cell("teacher"))
        for number, row in enumerate(Table(table))
    ]
    upload = assignment.uploads.create(user=teacher, task=assignment.tasks.get())
    content = table_bytes(".csv", ["id", "text", "grade", "marker"], rows)
    upload.files.create(name="class.csv", content=content)
    job = Job(assignment=assignment, user=teacher)
    preview.prepare(job, upload.pk)
    intake.bring_in(job, upload.pk, teacher.name)
