"""What the forms share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django import forms

from secondreader.errors import UserError
from secondreader.reading import ESSAY_SUFFIXES, Essay, File, read_essay
from secondreader.translation import _
from secondreader.web import limits

Form = forms.Form
if TYPE_CHECKING:
    ModelForm = forms.ModelForm[Any]
else:
    ModelForm = forms.ModelForm


class TextArea(forms.CharField):
    """Long text, with the line ends that browsers send made plain."""

    def __init__(self, rows: int = 8, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n").replace("\0", "")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    essay: Essay


class EssayFile(forms.FileField):
    """A document of any kind that the reader takes. Its cleaned value is an `Upload`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_empty_file=True, **options)  # the reader explains it better

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"accept": ",".join(sorted(ESSAY_SUFFIXES))}

    def clean(self, data: Any, initial: Any = None) -> Upload | None:

        file = super().clean(data, initial)
        if not file:
            return None
        if file.size > limits.ESSAY_FILE_BYTES:
            limit = limits.ESSAY_FILE_BYTES // limits.MEGABYTE
            raise forms.ValidationError(_("The file is larger than {limit} MB.", limit=limit))
        content = file.read()
        try:
            return Upload(file.name, content, read_essay(File(file.name, content)))
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
