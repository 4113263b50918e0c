"""What the forms of marking share."""

from typing import Any

from django import forms

from secondreader import reading
from secondreader.errors import UserError
from secondreader.scale import Scale
from secondreader.web.accounts.models import User
from secondreader.web.courses.models import Assignment
from secondreader.web.forms import Form, TextArea
from secondreader.web.marking.access import poolable
from secondreader.web.wording import later

MOST_BUTTONS = 13  # a longer scale is typed
COMMENT_CHARACTERS = 10_000


class GradeField(forms.CharField):
    """Its cleaned value is the grade's name on the scale."""

    def __init__(self, scale: Scale, **options: Any) -> None:
        self.scale = scale
        widget: forms.Widget = forms.TextInput({"placeholder": str(scale), "autocomplete": "off"})
        if len(scale) <= MOST_BUTTONS:
            choices = [(grade, grade) for grade in scale.grades]
            widget = forms.RadioSelect(
                choices=choices if options.get("required", True) else [*choices, ("", "–")]
            )
        super().__init__(widget=widget, **options)

    def to_python(self, value: Any) -> str:
        try:
            return self.scale.grade(self.scale.step(value))
        except UserError as error:
            raise forms.ValidationError(str(error)) from None


class GradeForm(Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**31 - 1)
    comment = TextArea(
        label=later("Comment"), rows=5, required=False, max_length=COMMENT_CHARACTERS
    )

    def __init__(self, *args: Any, scale: Scale, required: bool = True, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["grade"] = GradeField(scale, label=later("Grade"), required=required)

    def overtaken(self, version: int, problem: UserError) -> None:
        """Keep what was typed, ready to be saved again by someone who has now seen the change."""
        self.data = {**self.data.dict(), "version": version}  # type: ignore[attr-defined]
        self.add_error(None, str(problem))


class FileField(forms.FileField):
    """Its cleaned value is a file for the reader, which has its own limits and explanations."""

    def __init__(self, suffixes: tuple[str, ...], **options: Any) -> None:
        widget = forms.FileInput({"accept": ",".join(suffixes)} if suffixes else {})
        super().__init__(allow_empty_file=True, widget=widget, **options)

    def clean(self, data: Any, initial: Any = None) -> reading.File | None:
        file = super().clean(data, initial)
        return reading.File(file.name, file.read()) if file else None


class AccountField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: User) -> str:
        return obj.label


class AccountsField(AccountField, forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple


class PoolForm(Form):
    """Offers the user's other assignments that have grades in the same language and scale."""

    def __init__(self, *args: Any, user: User, assignment: Assignment, **options: Any) -> None:
        super().__init__(*args, **options)
        if choices := [(a.pk, f"{a.course}: {a}") for a in poolable(user, assignment)]:
            self.fields["pool"] = forms.TypedMultipleChoiceField(
                label=later("Pool with other classes"),
                choices=choices,
                coerce=int,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    @property
    def pool(self) -> list[int]:
        return sorted(self.cleaned_data.get("pool", []))


def group_names(assignment: Assignment) -> list[str]:
    groups = assignment.essays.exclude(group="").order_by("group")
    return list(groups.values_list("group", flat=True).distinct())
