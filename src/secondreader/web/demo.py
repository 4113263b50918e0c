"""`serve --demo`: a sample course in each language, which anyone at this computer may enter."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from secondreader.reading import read_essay
from secondreader.translation import _, speaking, spoken
from secondreader.web.accounts.models import Role, User
from secondreader.web.courses.access import taught_assignments
from secondreader.web.courses.models import Assignment, Course
from secondreader.web.drafts import submitting
from secondreader.web.drafts.models import Draft
from secondreader.web.marking import demo as marking_demo

LANGUAGES = ("sv", "en")
PACKAGE = Path(__file__).parent.parent
# A wheel carries the examples inside the package; a clone has them at its top.
EXAMPLES = (
    PACKAGE / "examples" if (PACKAGE / "examples").is_dir() else PACKAGE.parents[1] / "examples"
)


@transaction.atomic
def fill() -> None:
    """Make the teacher and the student, each with their samples, unless they are there."""
    teacher, is_new = _account(Role.TEACHER, "Tove Demo")
    if is_new:
        for language in LANGUAGES:
            with speaking(language):
                assignment = _assignment(language, teacher)
            marking_demo.fill(assignment, teacher, EXAMPLES / language / "class.csv")
    student, is_new = _account(Role.STUDENT, "Sam Demo")
    if is_new:
        for language in LANGUAGES:
            if oldest := taught_assignments(teacher).filter(language=language).last():
                _enrol(student, oldest)


def _account(role: Role, name: str) -> tuple[User, bool]:
    details = {"name": name, "role": role, "password": make_password(None)}
    return User.objects.get_or_create(username=f"demo-{role}", defaults=details)


def _enrol(student: User, assignment: Assignment) -> None:
    assert assignment.course
    assignment.course.students.add(student)
    for name in ("earlier-draft.txt", "essay.txt"):
        essay = read_essay(EXAMPLES / assignment.language / name)
        draft = submitting.submit(assignment.tasks.all()[0], student, essay)
    Draft.objects.filter(pk=draft.pk).update(shared=True)


def _assignment(language: str, teacher: User) -> Assignment:
    examples = EXAMPLES / language
    title, task = _titled(examples / "task.txt")
    course = Course.objects.create(name=_("English, a sample course"))
    course.teachers.add(teacher)
    assignment = course.assignments.create(
        title=title,
        language=language,
        word_limit=600,
        deadline=timezone.localtime().replace(hour=23, minute=59, second=0) + timedelta(days=14),
        scale="F-A",
    )
    assignment.tasks.create(text=task)
    title, source = _titled(examples / "source.txt")
    assignment.sources.create(title=title, text=source)
    return assignment


def _titled(path: Path) -> list[str]:
    return read_essay(path).text.split("\n\n", 1)


@login_not_required
@require_POST
def enter(request: HttpRequest) -> HttpResponse:
    """A student comes straight to some feedback."""
    if not (settings.DEMO and settings.LOOPBACK_ONLY):
        raise Http404
    role = Role.TEACHER if request.POST.get("role") == Role.TEACHER else Role.STUDENT
    fill()  # a visitor may have tried out erasure
    user = User.objects.get(username=f"demo-{role}")
    auth.login(request, user)
    drafts = Draft.objects.filter(work__author=user, work__assignment__language=spoken())
    return redirect(drafts.first() or "home")
