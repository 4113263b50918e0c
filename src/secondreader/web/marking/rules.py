"""What can no longer be changed in an assignment once marking has begun."""

from collections.abc import Collection

from django.db.models import Q

from secondreader.errors import UserError
from secondreader.translation import _
from secondreader.web.courses.models import Assignment
from secondreader.web.marking.models import Essay, Setup


def check_change(assignment: Assignment, changed_fields: Collection[str]) -> None:
    kept = Essay.RELEASED | ~Q(own_grade="")  # these outlast a grade that is cleared
    is_marked = assignment.essays.filter(Essay.GRADED | ~Essay.WITHOUT_ASPECTS | kept).exists()
    if "scale" in changed_fields and (is_marked or assignment.uploads.exists()):
        raise UserError(_("The scale cannot change once there are grades or an upload waiting."))
    has_model = Setup.objects.filter(assignment=assignment, model__isnull=False).exists()
    if {"scale", "language"} & {*changed_fields} and (
        has_model or assignment.trained_models.exists()
    ):
        raise UserError(_("The scale and the language cannot change once there is a model."))
