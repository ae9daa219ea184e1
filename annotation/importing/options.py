"""The options of every command that reads a user's table."""

from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

from modeling.files import ReadOptions, WantedColumn

DATE_ORDERS = {"day-first": True, "month-first": False}


def add_encoding_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", help="such as cp1256; UTF-8, UTF-16 and Windows-1252 are recognised")


def add_read_arguments(parser: ArgumentParser, columns: Sequence[WantedColumn]) -> None:
    add_encoding_argument(parser)
    if any(column.is_date for column in columns):
        parser.add_argument("--date-order", choices=DATE_ORDERS, help="for dates like 3/4/2016")
    for column in columns:
        none = "" if column.required else ', or "" for none'
        parser.add_argument(f"--{column.role}-column", metavar="NAME", help=f"the column with the {column.role}{none}")


def read_options(options: dict[str, Any]) -> ReadOptions:
    """From `encoding`, `date_order` and `ROLE_column`, which forms and API routes call them too."""
    columns = {
        name.removesuffix("_column"): value
        for name, value in options.items()
        if name.endswith("_column") and value is not None
    }
    return ReadOptions(options.get("encoding") or None, DATE_ORDERS.get(options.get("date_order") or ""), columns)
