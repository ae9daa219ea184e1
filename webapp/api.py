"""What every API route shares."""

from collections.abc import Mapping
from typing import IO, Any

import orjson
from django.conf import settings
from rest_framework import parsers, views
from rest_framework.exceptions import ParseError
from rest_framework.response import Response

from annotation.failures import explain
from webapp.errors import status_of


class JSONParser(parsers.JSONParser):
    """Unlike the standard one, it refuses huge bodies, endless nesting and text that no database can store."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise ParseError("A JSON request may be 2.5 MB. Send more than that as a file.")
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The request is not valid JSON: {error}") from error


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if message := explain(error):
        return Response({"detail": message}, status=status_of(error))
    return views.exception_handler(error, context)
