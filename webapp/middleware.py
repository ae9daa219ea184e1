from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.failures import explain
from webapp.errors import error_page, status_of

Handler = Callable[[HttpRequest], HttpResponse]


def refusals(get_response: Handler) -> Handler:
    """Refuse an oversized upload before reading any of it, and a query that PostgreSQL could not run."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdigit() and int(length) > settings.MAX_UPLOAD_BYTES:
            limit = f"{settings.MAX_UPLOAD_BYTES // 2**20:,} MB"
            return error_page(request, 413, f"An upload may be {limit}. Compress the file, or import it by command.")
        if "%00" in request.META.get("QUERY_STRING", ""):
            return error_page(request, 400, "The address holds a NUL character. Type the search again.")
        return get_response(request)

    return middleware


class ExpectedFailures(MiddlewareMixin):
    """Show an expected failure as a message on the page that the form came from, or else on a page of its own."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        message = explain(error)
        if message is None:
            return None
        origin = request.headers.get("Referer", "")
        came_from_a_form = request.method == "POST" and url_has_allowed_host_and_scheme(origin, request.get_host())
        if came_from_a_form and status_of(error) == 400:
            messages.error(request, message)
            return HttpResponseRedirect(origin)
        return error_page(request, status_of(error), message)
