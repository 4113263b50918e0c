"""Training, checking and choosing the model that gives second opinions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from secondreader.errors import UserError
from secondreader.translation import _
from secondreader.web import limits
from secondreader.web.accounts.models import Request
from secondreader.web.courses.access import taught_assignment
from secondreader.web.deleting import confirm_deletion
from secondreader.web.forms import Form
from secondreader.web.marking import access, jobs, machine, opinions
from secondreader.web.marking.forms import FileField, PoolForm
from secondreader.web.marking.languages import in_spoken_language
from secondreader.web.marking.models import Essay, Job, Model, Setup
from secondreader.web.marking.views.common import download, posted, tab
from secondreader.web.templating import paginate, url
from secondreader.web.wording import later


class ModelFileForm(Form):
    file = FileField((), label=later("A model file"))


def models(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    form = PoolForm(*posted(request), user=request.user, assignment=assignment)
    if form.is_valid():
        return redirect(jobs.start(Job.Kind.TRAINING, assignment, request.user, pool=form.pool))
    suitable = access.models_for(request.user, assignment)
    in_use = Model.objects.filter(setups__assignment=assignment).defer("content", "reports")
    return tab(
        request,
        "models",
        assignment,
        form=form,
        graded=assignment.essays.filter(Essay.GRADED).exclude(own_grade="").count(),
        in_use=in_use.first(),
        record=opinions.track_record(assignment),
        page=paginate(request, suitable),
    )


def upload(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    form = ModelFileForm(*posted(request))
    if form.is_valid():
        try:
            limits.MODEL_UPLOADS.spend(request.user.pk)
            model = machine.receive(form.cleaned_data["file"].content, assignment)
        except UserError as error:
            form.add_error("file", str(error))
        else:
            machine.use(model, assignment, request.user)
            return redirect("marking:models", assignment.pk)
    return render(request, "marking/model_upload.html", {"assignment": assignment, "form": form})


@require_POST
def use(request: Request, assignment_id: int, model_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    model = get_object_or_404(access.models_for(request.user, assignment), pk=model_id)
    machine.use(model, assignment, request.user)
    messages.success(request, _("The model is now in use."))
    return redirect("marking:models", assignment.pk)


@require_POST
def use_none(request: Request, assignment_id: int) -> HttpResponse:
    machine.use(None, taught_assignment(request, assignment_id), request.user)
    return redirect("marking:models", assignment_id)


@require_safe
def model(request: Request, model_id: int) -> HttpResponse:
    model = get_object_or_404(access.models_of(request.user), pk=model_id)
    context = {
        "model": model,
        "assignment": model.assignment,
        "report": in_spoken_language(model.reports),
        "is_in_use": Setup.objects.filter(assignment=model.assignment, model=model).exists(),
    }
    return render(request, "marking/model.html", context)


@require_safe
def model_file(request: Request, model_id: int) -> HttpResponse:
    model = get_object_or_404(access.models_of(request.user), pk=model_id)
    return download(f"{model}.model", bytes(model.content))


def delete(request: Request, model_id: int) -> HttpResponse:
    model = get_object_or_404(access.models_of(request.user), pk=model_id)
    consequence = _("Its report and its opinions go with it. The log keeps what it said.")
    onward = url("marking:models", model.assignment_id)
    return confirm_deletion(request, model, consequence, model.get_absolute_url(), onward)
