"""Numbers and coordinates as people write them. Callers add the place to an error, with `Position.error`."""

import math
import re
import unicodedata

from modeling.errors import SituateError

_NO_VALUE = frozenset({"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "\\n"})
_ONE_GROUP = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPS = re.compile(r"([+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_DEGREES = re.compile(
    r"(?P<degrees>[+-]?[\d.,]+) ?(?:° ?(?:(?P<minutes>[\d.,]+) ?['′] ?(?:(?P<seconds>[\d.,]+) ?(?:\"|′′|''))?)?)?"
    r" ?(?P<side>[NSEW])?"
)


def is_blank(value: object) -> bool:
    """Whether a cell is empty, or holds one of the usual words for that."""
    return value is None or (isinstance(value, str) and value.strip().lower() in _NO_VALUE)


def number(value: object, *, whole: bool = False) -> float | None:
    """None for a blank. With `whole`, 1,234 and 1.234 are thousands; without, 1,234 is refused as ambiguous."""
    if is_blank(value):
        return None
    text = _tidy(value)
    if _ONE_GROUP.fullmatch(text):
        if whole and isinstance(value, str):
            return float(text.replace(",", "").replace(".", ""))
        if "," in text:
            thousands, decimal = text.replace(",", ""), text.replace(",", ".")
            raise SituateError(f"“{text}” could be {thousands} or {decimal}. Write it as one of those.")
    elif grouped := _GROUPS.fullmatch(text):
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    result = _finite(text, value)
    if whole and not result.is_integer():
        raise SituateError(f"“{text}” is not a whole number. Correct it or leave it empty.")
    return result


def coordinates(latitude: object, longitude: object) -> tuple[float, float] | None:
    """Latitude and longitude in degrees, or None if both are blank."""
    try:
        lat, lon = float(latitude), float(longitude)  # type: ignore[arg-type]
        if -90 <= lat <= 90 and -180 <= lon <= 180:
            return lat, lon
    except TypeError, ValueError, OverflowError:
        pass
    if is_blank(latitude) and is_blank(longitude):
        return None
    if is_blank(latitude) or is_blank(longitude):
        raise SituateError("only one of latitude and longitude is given. Give both or neither.")
    lat, lon = _degrees(latitude, "NS"), _degrees(longitude, "EW")
    if abs(lat) <= 90 and abs(lon) <= 180:
        return lat, lon
    if abs(lat) <= 180 and abs(lon) <= 90:
        raise SituateError(f"the latitude {lat:g} is impossible. Latitude and longitude look swapped; swap them back.")
    raise SituateError(
        f"{lat:g}, {lon:g} is not on Earth. Give degrees: latitude from -90 to 90, longitude from -180 to 180."
    )


def _degrees(value: object, sides: str) -> float:
    text = _tidy(value).upper()
    if not (parts := _DEGREES.fullmatch(text)):
        return _finite(text, value)
    if parts["side"] and parts["side"] not in sides:
        raise SituateError(f"“{text}” is in the wrong column. Latitude and longitude look swapped; swap them back.")
    degrees, minutes, seconds = (_finite(parts[unit] or "0", value) for unit in ("degrees", "minutes", "seconds"))
    size = abs(degrees) + minutes / 60 + seconds / 3600
    return -size if text.startswith("-") or parts["side"] == sides[1] else size


def _tidy(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip().replace("−", "-")


def _finite(text: str, value: object) -> float:
    try:
        if math.isfinite(result := float(text.replace(",", "."))):
            return result
    except ValueError:
        pass
    raise SituateError(f"“{str(value)[:40]}” is not a number. Correct it or leave it empty.")
