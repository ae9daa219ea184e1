"""Running a frequent query without building its SQL again, which takes Django ten times as long as running it."""

from collections.abc import Callable
from copy import copy
from functools import cache, wraps
from itertools import count
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")
_LONGEST_LIST = 20
_MARKER = 2_000_000_000  # stands for an argument; larger numbers get Django's own range checks


def precompiled[**Arguments, Row](build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """For a function that only puts its arguments into filters: numbers, texts and lists of ids, by position."""

    @cache
    def plan(shape: tuple[type | int, ...]) -> tuple[QuerySet[Any, Row], Any, str, list[tuple[int | None, Any]]]:
        numbers = count(_MARKER)
        markers = [
            [next(numbers) for _ in range(kind)] if isinstance(kind, int) else kind(next(numbers)) for kind in shape
        ]
        template = build(*markers)  # type: ignore[arg-type,call-arg]
        compiler = template.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        flat = _flat(markers)
        if any(marker not in parameters for marker in flat):
            raise TypeError(f"{build.__name__} does more with an argument than filter by it.")
        return template, compiler, sql, [(flat.index(value) if value in flat else None, value) for value in parameters]

    @wraps(build)
    def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> list[Row]:
        if named or not all(map(_is_plain, arguments)):
            return list(build(*arguments, **named))
        shape: tuple[Any, ...] = tuple(len(value) if isinstance(value, list) else type(value) for value in arguments)
        template, compiled, sql, sources = plan(shape)
        values = _flat(arguments)
        compiler, queryset = copy(compiled), template.all()
        compiler.connection = connections[DEFAULT_DB_ALIAS]  # each thread has its own
        compiler.as_sql = lambda: (sql, [constant if index is None else values[index] for index, constant in sources])
        queryset.query.get_compiler = lambda *_, **__: compiler  # type: ignore[method-assign]
        return list(queryset)

    return run


def _flat(arguments: Any) -> list[Any]:
    return [value for argument in arguments for value in (argument if isinstance(argument, list) else [argument])]


def _is_plain(value: object) -> bool:
    if isinstance(value, list):
        return 0 < len(value) <= _LONGEST_LIST and all(type(item) is int and _is_plain(item) for item in value)
    return abs(value) < _MARKER if type(value) is int else type(value) in (str, float)
