"""Checking what a page or an API route was sent."""

from typing import Any

from rest_framework import serializers

from modeling.errors import SituateError


def checked(serializer: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    """The clean values, or an error that names the first field that is wrong."""
    given = serializer(data=data)
    if given.is_valid():
        return dict(given.validated_data)
    name, problem = "", given.errors
    while isinstance(problem, dict | list):
        part = next(filter(problem.get, problem)) if isinstance(problem, dict) else None
        name = part if isinstance(part, str) and part != "non_field_errors" else name
        problem = next(filter(None, problem)) if part is None else problem[part]
    raise SituateError(f"{name}: {problem}" if name else str(problem))
