"""The linker's pages."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotation.access import project_view
from annotation.models import Member, Project, Role
from annotation.responses import render_report
from modeling.errors import SituateError
from modeling.spans import MAX_SENTENCE_CHARACTERS
from webapp.jobs import control
from webapp.jobs.models import Job
from webapp.training.forms import TrainingForm
from webapp.training.linker import data, groups, rescoring, retraining, standings, studies
from webapp.training.linker.errors import Errors
from webapp.training.live import label_of, live_version
from webapp.training.models import ModelVersion
from webapp.training.purposes import purposes
from webapp.training.runs import trainings
from webapp.training.views import version_or_404

TRY = "try_sentence"
EXAMPLE = "After troops withdrew from Gao, rebels shelled a market in Kidal and promised more attacks."


class SentenceForm(forms.Form):
    text = forms.CharField(label="Sentence", max_length=MAX_SENTENCE_CHARACTERS, widget=forms.Textarea({"rows": 3}))
    verb = forms.RegexField(r"^[0-9]{1,5}-[0-9]{1,5}$", required=False, widget=forms.HiddenInput)


def linker_or_404(project: Project, pk: object) -> ModelVersion:
    version = version_or_404(project, pk)
    if version.purpose != "linker":
        raise Http404("That version is not a linker.")
    return version


def screened_version(project: Project) -> ModelVersion | None:
    """The newest version whose training judged the labels."""
    return project.versions.filter(purpose="linker", card__groups__0__isnull=False).first()


def experiment_or_404(name: str) -> studies.Experiment:
    if name not in studies.EXPERIMENTS:
        raise Http404("There is no such experiment.")
    return studies.EXPERIMENTS[name]


@project_view(Role.LEAD)
def results_page(request: HttpRequest, member: Member) -> HttpResponseBase:
    project, purpose = member.project, purposes()["linker"]
    kind, options = retraining.usual_choice(project)
    newest, shown = project.versions.filter(purpose="linker").first(), standings.shown_version(project)
    context: dict[str, Any] = {
        "purpose": purpose,
        "kind": kind,
        "form": TrainingForm(initial=options),
        "newest": newest,
        "shown": shown,
        "live": live_version(project),
        "labels": data.learnable(project).count(),
        "no_training": data.obstacle_to_training(project),
        "no_testing": data.obstacle_to_testing(project),
        "is_training": trainings(project, "linker").filter(state__in=Job.ACTIVE).exists(),
        "scoring": rescoring.scorings(project).filter(state__in=Job.ACTIVE).first(),
        "published": standings.PUBLISHED,
    }
    if newest and shown:
        gold = standings.CurrentGold(project)
        context["new_answers"] = retraining.answers_after(project, newest.card["last_answer_id"]).count()
        context["is_stale"] = any(version.card["test_digest"] != gold.digest for version in (newest, shown))
        try:
            context["tables"] = gold.version_tables(shown)
            context["rival"], context["comparison"] = standings.against_rival(newest)
        except SituateError as error:  # the page must still offer Retrain and roll-back
            context["damage"] = str(error)
    if screened := screened_version(project):
        context["flagged"] = [group for group in groups.groups_of(screened) if group.flagged]
    return render_report(request, "training/linker/results.html", context)


@project_view(Role.LEAD, "POST")
def score_again(request: HttpRequest, member: Member) -> HttpResponse:
    rescoring.start_scoring(member.project)
    return redirect("models", member.project.slug)


@project_view(Role.LEAD)
def errors_page(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    pk = request.GET.get("version")
    version = linker_or_404(project, pk) if pk else standings.shown_version(project)
    context: dict[str, Any] = {"version": version, "no_testing": data.obstacle_to_testing(project)}
    if version and version.scores:
        errors = Errors(version, dict(request.GET.items()))  # type: ignore[arg-type]
        context |= {
            "errors": errors,
            "versions": project.versions.filter(purpose="linker").defer("card"),
            "page": Paginator(errors.chosen(), 10).get_page(request.GET.get("page")),
            "tables": errors.tables(),
        }
    return render_report(request, "training/linker/errors.html", context)


@project_view(Role.LEAD)
def groups_page(request: HttpRequest, member: Member) -> HttpResponseBase:
    context: dict[str, Any] = {"doubted": member.project.flags.filter(member=None, is_open=True).count()}
    if version := screened_version(member.project):
        context["table"] = groups.groups_table(version)
        context["flagged"] = [group for group in groups.groups_of(version) if group.flagged]
    return render_report(request, "training/linker/groups.html", context)


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def study_page(request: HttpRequest, member: Member, name: str) -> HttpResponseBase:
    project, experiment = member.project, experiment_or_404(name)
    if request.method == "POST":
        studies.start_study(project, name)
        return redirect(request.path)
    study = project.studies.filter(name=name).first()
    context: dict[str, Any] = {
        "name": name,
        "experiment": experiment,
        "study": study,
        "job": studies.study_jobs(project, name).first(),
        "obstacle": studies.obstacle_to(project, name),
    }
    if study:
        found = studies.findings(study)
        context |= found._asdict() | {"charts": list(found.charts)}
    return render_report(request, "training/linker/study.html", context)


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def try_page(request: HttpRequest, member: Member) -> HttpResponse:
    form = SentenceForm(request.POST if request.method == "POST" else None, initial={"text": EXAMPLE})
    context: dict[str, Any] = {"form": form, "model": label_of(live_version(member.project))}
    if form.is_valid():
        text = " ".join(form.cleaned_data["text"].split())
        verb = [int(edge) for edge in form.cleaned_data["verb"].split("-") if edge]
        try:
            answer = control.ask(member.project, TRY, text=text, verb=verb or None)
            context |= {"model": answer["model"], "answer": answer | {"text": text, "verb": verb}}
        except SituateError as error:  # shown beside the sentence, so that nobody has to type it again
            form.add_error(None, str(error))
    return render(request, "training/linker/try.html", context)
