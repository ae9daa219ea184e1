from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.access import signed_in
from webapp.operations.health import check_all


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """For a monitor. It needs no sign-in, so it says only which parts work."""
    works = {check.name: check.ok for check in check_all()}
    return JsonResponse(works, status=200 if all(works.values()) else 503)


def status(request: HttpRequest) -> HttpResponse:
    if not signed_in(request).is_superuser:
        raise PermissionDenied("This page is for the site's administrators.")
    return render(request, "operations/status.html", {"checks": check_all(thorough=True)})
