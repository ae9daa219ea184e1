"""The review page, the sentence list, and a sentence's own page."""

from typing import Any
from urllib.parse import urlencode

import orjson
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotation import gold
from annotation.access import project_view
from annotation.events import in_words
from annotation.labelling.tasks import tokens_json
from annotation.models import GoldItem, Member, Role
from annotation.quality.inputs import GoldUse
from annotation.review import shapes
from annotation.review.history import history_of
from annotation.review.queue import MOST_COUNTED, Count, Pile, waiting
from annotation.review.search import STATUSES, Search, find, listed
from annotation.review.settling import Case, case_of, settle
from annotation.validation import checked


@never_cache  # or Back would offer a sentence as it stood before it was settled
@project_view(Role.REVIEWER, "GET", "HEAD", "POST")
def review(request: HttpRequest, member: Member, pile: Pile) -> HttpResponse:
    """One sentence at a time. A POST settles it, which takes it off the pile and so brings up the next."""
    project, place = member.project, checked(shapes.Revisit, request.GET)
    if request.method == "POST":
        settlement = checked(shapes.PostedSettlement, request.POST)
        settled = get_object_or_404(project.sentences, pk=settlement.pop("sentence"))
        settle(member, settled, **settlement)
        if "sentence" in place and "skip" not in request.GET:  # they came from its own page, not from a pile
            return redirect("sentence", project.slug, settled.pk)
        return redirect(f"{request.path}?{urlencode({'skip': place['skip'], 'settled': settled.pk})}")
    piles = {name: waiting(project, name) for name in Pile}
    ids, skip = piles[pile][:MOST_COUNTED], place["skip"]
    context: dict[str, Any] = {name.value: Count.of(pks) for name, pks in piles.items()}
    context |= {"pile": pile, "count": context[pile.value], **place}
    if pk := place.get("sentence") or (ids[skip] if skip < len(ids) else None):
        case = case_of(get_object_or_404(project.sentences, pk=pk))
        context |= _shown(case) | {"is_gold": case.sentence.gold_items.exists()}
    return render(request, "review/review.html", context)


@project_view(Role.REVIEWER)
def sentences(request: HttpRequest, member: Member) -> HttpResponse:
    search = Search(**checked(shapes.SentenceSearch, request.GET))
    context = {
        "search": search,
        "is_filtered": search != Search(after=search.after),
        "found": find(member.project, search),
        "statuses": STATUSES,
        "members": member.project.members.all(),
    }
    return render(request, "review/sentences.html", context)


@project_view(Role.REVIEWER)
def sentence(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    shown = get_object_or_404(member.project.sentences, pk=pk)
    makers = {pk for item in shown.gold_items.all() for pk in item.made_from}
    context = {
        "row": listed([pk])[0],
        "history": history_of(shown),
        "uses": GoldItem.Use.choices,
        "makers": member.project.members.filter(pk__in=makers),
    }
    return render(request, "review/sentence.html", context)


@project_view(Role.LEAD, "POST")
def sentence_gold(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    changed = get_object_or_404(member.project.sentences, pk=pk)
    match request.POST.get("action"):
        case "remove":
            gold.remove_gold(changed)
        case "move":
            gold.change_use([pk], **checked(GoldUse, request.POST))
        case _:
            gold.make_gold(changed, **checked(shapes.NewGold, request.POST))
    return redirect("sentence", member.project.slug, pk)


def _shown(case: Case) -> dict[str, Any]:
    tokens, at_issue = case.sentence.tokenised, case.triggers_at_issue
    options = [
        {
            "backers": option.backers,
            "labels": option.labels,
            "events": orjson.dumps([label.to_json() for label in option.labels]).decode(),
            "said": [
                (tokens.quote(label.trigger), in_words(tokens, label))
                for label in option.labels
                if label.trigger in at_issue
            ],
        }
        for option in case.options
    ]
    places = {place for option in case.options for label in option.labels for place in label.locations}
    return {"case": case, "options": options, "editable": tokens_json(tokens) | {"verbs": [], "places": sorted(places)}}
