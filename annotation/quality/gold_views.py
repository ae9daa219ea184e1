"""A lead's page for making gold and sharing it between its uses."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation import gold
from annotation.access import project_view
from annotation.models import GoldItem, Member, Role
from annotation.quality import inputs, relabelling
from annotation.validation import checked
from modeling.errors import SituateError


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def gold_page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        messages.success(request, _act(request, member))
        return redirect("gold", project.slug)
    counts = gold.counts_by_use(project)
    context = {
        "counts": counts,
        "has_gold": any(count["sentences"] for count in counts),
        "uses": GoldItem.Use.choices,
        "shares": gold.proposed_shares(project),
        "relabellers": relabelling.relabellers(project),
        "pending": relabelling.pending(project),
        "outcome": relabelling.outcome_of(project),
        "largest_sample": relabelling.LARGEST_SAMPLE,
    }
    return render(request, "quality/gold.html", context)


def _act(request: HttpRequest, lead: Member) -> str:
    project = lead.project
    match request.POST.get("action"):
        case "share":
            gold.share_out(project)
            return "The gold is shared out."
        case "move":
            move = checked(inputs.GoldMove, request.POST)
            gold.move_gold(project, **move)
            return f"Moved {move['sentences']:,} to “{GoldItem.Use(move['to_use']).label}”."
        case "sample":
            sample = checked(inputs.RelabellingSample, request.POST)
            relabeller = inputs.member_with(project, sample["annotator"])
            count = relabelling.request_sample(relabeller, sample["sentences"])
            return f"A sample of {count:,} is next in {relabeller}’s queue."
        case "keep":
            count = relabelling.keep_agreed(project, **checked(inputs.GoldUse, request.POST))
            return f"Made gold of {count:,}."
    raise SituateError("Use one of the buttons on the Gold page.")
