"""Reads the two kinds of file that add places: GeoNames dumps and a user's own table."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePosixPath

from modeling.errors import SituateError
from modeling.files import LATITUDE, LONGITUDE, InputFile, Position, ReadOptions, WantedColumn, coordinates, number
from modeling.files.rows import cell_text, file_rows
from modeling.places import spelling
from modeling.places.gazetteer import MAX_NAME_CHARACTERS, Gazetteer
from modeling.places.place import Place, Precision, local_number
from modeling.places.store import Entry, NameKind, alternates

TABLE_COLUMNS = (
    WantedColumn("name", ("place", "place name", "location", "location name", "toponym", "town", "village", "city")),
    LATITUDE,
    LONGITUDE,
    WantedColumn("other names", ("alternate names", "alternative names", "alt names", "aliases"), required=False),
    WantedColumn("country", ("country code", "iso", "iso2"), required=False),
    WantedColumn("precision", required=False),
    WantedColumn("population", required=False),
    WantedColumn("radius km", required=False),
)
_DUMP_FIELDS = 19
_DUMP_START = re.compile(r"\s*(geonameid\t.*\s+)?\d+(\t[^\t\n]*){3}\t-?[\d.]+\t-?[\d.]+\t[A-Z]?\t")
_LARGEST_NUMBER = 10**12
_WIDE_FEATURES = {
    "OCN": 4000, "CONT": 3500, "SEA": 500, "GULF": 200, "RGN": 150, "DSRT": 150, "PLAT": 50, "PLN": 50, "MTS": 50,
    "STM": 50, "PEN": 50, "ISLS": 50, "STRT": 30, "CNL": 20, "AREA": 20, "ISL": 15, "LK": 15, "RSV": 15, "BAY": 15,
    "VAL": 15, "WAD": 15, "FRST": 15, "RD": 15,
}  # fmt: skip


def is_dump(input_file: InputFile) -> bool:
    return not input_file.is_workbook and bool(_DUMP_START.match(input_file.head))


def is_readme(input_file: InputFile) -> bool:
    """Each of GeoNames' zips has one beside the dump."""
    return PurePosixPath(input_file.name).name.lower() == "readme.txt"


def dump_entries(input_file: InputFile) -> Iterator[Entry]:
    for count, line in enumerate(input_file.lines(), 1):
        if line.strip() and not line.startswith("geonameid\t"):
            try:
                yield _dump_entry(line.rstrip("\r\n").split("\t"))
            except SituateError as error:
                raise Position(input_file.name, count).error(error) from None


def table_entries(input_file: InputFile, options: ReadOptions) -> Iterator[Entry]:
    gazetteer = Gazetteer()
    country_code = cache(lambda country: min(gazetteer.checked_countries([country])) if country else "")
    for row in file_rows(input_file, TABLE_COLUMNS, options):
        try:
            yield _table_entry(row.values, country_code)
        except SituateError as error:
            raise row.position.error(error) from None


def _dump_entry(fields: list[str]) -> Entry:
    if len(fields) < _DUMP_FIELDS or any(fields[_DUMP_FIELDS:]):
        raise SituateError(
            f"a line of a GeoNames dump has {_DUMP_FIELDS} tab-separated fields, not {len(fields)}. Download it again."
        )
    number, name, ascii_name, others, lat, lon, feature_class, code, country, _, province, district = fields[:12]
    if not (number.isdecimal() and len(number) < 12 and int(number)):
        raise SituateError(f"“{number[:40]}” is not a GeoNames id. Download the file again.")
    precision, extent = _feature(feature_class, code)
    names = others.split(",") if others else []
    place = Place(
        int(number), name, *_position(lat, lon), precision, country, "" if province == "00" else province,
        # A smaller division carries its district's code, but does not contain that district's towns.
        "" if precision == Precision.DISTRICT and code != "ADM2" else district,
        0 if fields[14] == "0" else max(0, _population(fields[14])), extent, len(names),
    )  # fmt: skip
    return place, [*alternates(names), *([(ascii_name, NameKind.MAIN)] if ascii_name != name else ())]


@cache
def _feature(feature_class: str, code: str) -> tuple[Precision, float]:
    """The precision and the radius, if it tells one, of a GeoNames feature code."""
    if feature_class == "P":
        return Precision.NEIGHBOURHOOD if code == "PPLX" else Precision.TOWN, 0
    if code in ("PCLH", "TERR", "ZN"):
        return Precision.REGION, 400
    if code.startswith("PCL"):
        return Precision.COUNTRY, 0
    if feature_class == "A":
        by_code = {"ADM1": (Precision.PROVINCE, 0), "ADM1H": (Precision.REGION, 100), "ADM2": (Precision.DISTRICT, 0)}
        return by_code.get(code, (Precision.DISTRICT, 10))
    return (Precision.REGION, _WIDE_FEATURES[code]) if code in _WIDE_FEATURES else (Precision.SITE, 0)


def _table_entry(values: dict[str, object], country_code: Callable[[str], str]) -> Entry:
    name, listed = cell_text(values["name"]), values["other names"]
    others = listed if isinstance(listed, list) else re.split(r"[,;|\n]", cell_text(listed))
    names = [name, *filter(None, map(cell_text, others))]
    if max(map(len, names)) > MAX_NAME_CHARACTERS:
        raise SituateError(f"a name is longer than the limit of {MAX_NAME_CHARACTERS} characters. Shorten it.")
    if not spelling.key(name):
        raise SituateError("the place has no name. Name it or remove the row.")
    lat, lon = _position(values["lat"], values["lon"])
    radius, population = number(values["radius km"]) or 0, _population(values["population"])
    if radius < 0 or population < 0:
        raise SituateError("a radius or population cannot be negative. Correct it or leave it empty.")
    place = Place(
        local_number(spelling.key(name), round(lat, 5), round(lon, 5)), name, lat, lon,
        _precision(cell_text(values["precision"])), country_code(cell_text(values["country"])),
        population=population, extent_km=radius,
    )  # fmt: skip
    return place, [(other, NameKind.COMMON) for other in names[1:]]


def _position(lat: object, lon: object) -> tuple[float, float]:
    if position := coordinates(lat, lon):
        return position
    raise SituateError("the place has no coordinates. Add them or remove the row.")


def _population(value: object) -> int:
    population = int(number(value, whole=True) or 0)
    if abs(population) > _LARGEST_NUMBER:
        raise SituateError(f"no place has {population:.3g} inhabitants. Correct it or leave it empty.")
    return population


def _precision(word: str) -> Precision:
    synonyms = {"": "town", "city": "town", "village": "town", "neighborhood": "neighbourhood", "county": "district"}
    try:
        return Precision(synonyms.get(word.lower(), word.lower()))
    except ValueError:
        raise SituateError(f"“{word[:40]}” is not a precision. Use one of {', '.join(Precision)}.") from None
