"""Dates as people write them. The day is the one written, whatever time or zone follows it."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from modeling.errors import SituateError
from modeling.files.numbers import is_blank

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?:T?\d{6}Z?)?$")
_YEAR_LAST = re.compile(r"(?:[^\W\d]+,? )?(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)(?!\d)")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_SPREADSHEET_EPOCH = date(1899, 12, 30)


class DateColumn:
    """Reads one column's dates. `values` gives the whole column, and is called only if some date is like 3/4/2016."""

    def __init__(self, values: Callable[[], Iterable[object]], day_first: bool | None = None) -> None:
        self.values = values
        self.day_first = day_first

    def read(self, value: object) -> date | None:
        if isinstance(value, date):
            return value.date() if isinstance(value, datetime) else value
        if is_blank(value):
            return None
        text = str(value).strip()[:80]
        parts = _YEAR_LAST.match(text)
        if parts and self.day_first is None and int(parts[1]) != int(parts[2]):
            self.day_first = self._order(text)
        try:
            return _date(text, bool(self.day_first))
        except (ValueError, OverflowError, OSError) as error:
            order = f" with the {'day' if self.day_first else 'month'} first, as in this column" if parts else ""
            raise SituateError(
                f"“{text}” is not a whole date{order}. Write it like 2016-03-25, or leave it empty."
            ) from error

    def _order(self, example: str) -> bool:
        for value in self.values():
            if (parts := _YEAR_LAST.match(str(value).strip())) and max(int(parts[1]), int(parts[2])) > 12:
                return int(parts[1]) > 12
        raise SituateError(
            f"“{example}” could have the day or the month first, and no date in the column settles it. "
            "Choose the date order (--date-order day-first or month-first), or write dates like 2016-03-25."
        )


@lru_cache(maxsize=20_000)
def _date(text: str, day_first: bool) -> date:
    if parts := _YEAR_FIRST.match(text):
        return date(*map(int, filter(None, parts.groups())))
    if parts := _YEAR_LAST.match(text):
        day, month = (parts[1], parts[2]) if day_first else (parts[2], parts[1])
        layout = "%d %m %Y" if len(parts[3]) == 4 else "%d %m %y"
        return _in_its_century(datetime.strptime(f"{day} {month} {parts[3]}", layout).date(), text)
    if _NUMBER.fullmatch(text):
        return _counted_date(float(text))
    if _MONTH_NAME.search(text):
        # dateutil fills what is missing from its default, so two defaults reveal an incomplete date.
        defaults = datetime(2000, 1, 1), datetime(2004, 3, 3)
        first, second = (parser.parse(text, default=day, ignoretz=True).date() for day in defaults)
        if first == second:
            return _in_its_century(first, text)
    raise ValueError(text)


def _in_its_century(day: date, text: str) -> date:
    """A story of "68" is from 1968."""
    is_far_ahead = day.year > date.today().year + 1 and str(day.year) not in text
    return day.replace(year=day.year - 100) if is_far_ahead else day


def _counted_date(count: float) -> date:
    if 10_000 <= count < 80_000:  # a spreadsheet's days, 1927 to 2119; less could be a year
        return _SPREADSHEET_EPOCH + timedelta(days=int(count))
    for per_second in (1, 1000):
        if 1e8 <= count / per_second < 5e9:
            return datetime.fromtimestamp(count / per_second, UTC).date()
    raise ValueError(count)
