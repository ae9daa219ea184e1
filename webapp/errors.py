"""Error pages, each with a cause and a cure."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from annotation.failures import explain
from modeling.errors import SituateError

TITLES = {403: "Not allowed", 404: "Not found", 413: "Too large", 500: "Something went wrong", 503: "Not available"}


def status_of(expected_failure: Exception) -> int:
    return 400 if isinstance(expected_failure, SituateError) else 503


def error_page(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    # Rendered without the request, because the database may be what failed.
    context = {"title": TITLES.get(status, "That did not work"), "message": message}
    return HttpResponse(render_to_string("error.html", context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "If you opened Situate under a new address, its administrator must set SITUATE_URL to that address."
    return error_page(request, 400, f"The request was malformed or too large. {advice}")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 403, str(exception) or "Your account may not do this. Ask a lead.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if "HX-Request" in request.headers:  # what the page was watching is gone, as when a project has been erased
        return HttpResponseClientRedirect(reverse("home"), status=404)
    return error_page(request, 404, "There is nothing at this address, or it is in a project that you are not in.")


def crashed(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if isinstance(error, Exception) and (message := explain(error)):  # the database can fail before any view runs
        return error_page(request, status_of(error), message)
    return error_page(request, 500, "This is a fault in Situate. The server's log has the details to report.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_page(request, 403, "That form is out of date, or cookies are off. Go back, reload and send it again.")
