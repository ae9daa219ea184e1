"""Working through many rows quickly, without holding the database for long."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

BATCH = 2_000  # rows in one query


def pages[Item](rows: QuerySet[Any, Item], size: int = BATCH) -> Iterator[list[Item]]:
    """Models, or `values_list` rows that start with the primary key, a query per page, so no cursor stays open."""
    rows = rows.order_by("pk")
    page = list(rows[:size])
    while page:
        yield page
        last: Any = page[-1]
        page = list(rows.filter(pk__gt=last.pk if isinstance(last, Model) else last[0])[:size])


def insert_rows(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Ten times as fast as `bulk_create`. Name every required field; give JSON and dates as text."""
    quote = connection.ops.quote_name
    table = quote(model._meta.db_table)
    columns = ", ".join(quote(model._meta.get_field(name).column) for name in fields)  # type: ignore[union-attr,arg-type]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(
                f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})", list(rows)
            )
