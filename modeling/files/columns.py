"""Finds the columns that a reader wants among those that a file has."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class WantedColumn:
    """A wanted column. It goes by its `role` or any of its `other_names`, best first, in any case and spacing."""

    role: str
    other_names: tuple[str, ...] = ()
    required: bool = True
    is_date: bool = False


DATE = WantedColumn(
    "date",
    ("event date", "published", "published at", "publication date", "publish date", "pub date", "date published",
     "datetime", "created at", "timestamp"),
    required=False,
    is_date=True,
)  # fmt: skip
LATITUDE = WantedColumn("lat", ("latitude", "y"))
LONGITUDE = WantedColumn("lon", ("longitude", "lng", "long", "x"))


def find_columns(names: Iterable[str], wanted: Sequence[WantedColumn], chosen: Mapping[str, str]) -> dict[str, str]:
    """The file's name for each role that it has. `chosen` is the user's word; "" there means "none"."""
    names = list(names)
    found = {role: name for role, name in chosen.items() if name and name in names}
    free = {plain_name(name): name for name in reversed(names) if name not in found.values()}
    for column in sorted(wanted, key=lambda column: column.role not in chosen):
        accepted = (chosen[column.role],) if column.role in chosen else (column.role, *column.other_names)
        for name in filter(None, map(plain_name, accepted)):
            if column.role not in found and name in free:
                found[column.role] = free.pop(name)
    return {column.role: found[column.role] for column in wanted if column.role in found}


def missing_column(names: Iterable[str], wanted: Sequence[WantedColumn], chosen: Mapping[str, str]) -> str | None:
    """What to tell the user if a required or chosen column is not among the names."""
    names = list(names)
    found = find_columns(names, wanted, chosen)
    for column in wanted:
        if column.role not in found and (column.required or chosen.get(column.role)):
            present = ", ".join(f"“{name[:40]}”" for name in names[:20] if name) or "none"
            return (
                f"there is no column called “{chosen.get(column.role) or column.role}”. The columns are {present}. "
                f"Rename the one that holds the {column.role}, or choose it."
            )
    return None


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:200].casefold())
