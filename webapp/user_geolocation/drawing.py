"""The maps of user geolocation."""

from collections.abc import Mapping

from modeling.distance import NEAR_KM
from modeling.user_geolocation.evaluation import errors_by_region
from webapp.maps import Box, Key, Line, Map, Marker, Paragraph, Scale
from webapp.training.files import read_rows
from webapp.training.models import ModelVersion
from webapp.training.purposes import Row
from webapp.user_geolocation.locator_purpose import REGIONS, outcomes_of
from webapp.user_geolocation.models import StudiedEntity

NEAR, FAR, PREDICTED = 0, 1, 2
DARKEST_KM = 2_000


def homes(version: ModelVersion) -> Map:
    points, lines = [], []
    results = outcomes_of(version.results())
    for result in results:
        tone = NEAR if result.km <= NEAR_KM else FAR
        details = [f"Predicted {result.km:,.0f} km away, with a confidence of {result.confidence:.0%}."]
        points.append(Marker(result.home_lat, result.home_lon, result.user, tone=tone, details=details))
        lines.append(Line(result.home_lat, result.home_lon, result.lat, result.lon, tone))
    centres = {(result.lat, result.lon) for result in results}
    points += [Marker(lat, lon, "A predicted home", tone=PREDICTED, hollow=True) for lat, lon in sorted(centres)]
    legend = [
        Key(f"True home, found within {NEAR_KM} km", NEAR),
        Key("True home, missed", FAR),
        Key("Predicted home", PREDICTED, "ring"),
    ]
    return Map("True and predicted homes", points, lines, legend=legend)


def regions(version: ModelVersion) -> Map:
    rows = _regions(version)
    boxes = [_box(row, None, [f"{row['users']:,} training users"]) for row in rows]
    centres = [Marker(row["lat"], row["lon"], _name(row)) for row in rows]
    return Map("Regions", centres, boxes=boxes, legend=[Key("The median home of a region")])


def errors(version: ModelVersion) -> Map:
    scored = {row["region"]: row for row in errors_by_region(outcomes_of(version.results()))}
    boxes = []
    for row in _regions(version):
        if score := scored.get(row["region"]):
            facts = "{n:,} test users. Median error {median_km:,.0f} km, Acc@161 {acc161:.0%}.".format(**score)
            boxes.append(_box(row, min(1, score["median_km"] / DARKEST_KM), [facts]))
        else:
            boxes.append(_box(row, None, ["No test user lives here."]))
    return Map("Error by region", boxes=boxes, scale=Scale("Median error", "0", f"{DARKEST_KM:,} km or more", FAR))


def chances(version: ModelVersion, by_region: Mapping[int, float]) -> Map:
    highest = max(by_region.values(), default=0) or 1
    boxes = [
        _box(row, chance / highest, [f"A chance of {chance:.0%}"])
        for row in _regions(version)
        if (chance := by_region.get(row["region"])) is not None
    ]
    return Map("Likeliest regions", boxes=boxes, scale=Scale("Chance", "0", f"{highest:.0%}"))


def sightings(entity: StudiedEntity) -> Map:
    points = [Marker(place["lat"], place["lon"], place["city"], place["count"]) for place in entity.places]
    return Map(f"Where “{entity.name}” is said", points, unit="mentions")


OF_A_VERSION = {"homes": homes, "errors": errors, "regions": regions}
TITLES = {"homes": "True and predicted homes", "errors": "Error by region", "regions": "Regions"}


def _regions(version: ModelVersion) -> list[Row]:
    return list(read_rows(version.model_folder / REGIONS))


def _name(region: Row) -> str:
    return f"Region {region['region'] + 1}"


def _box(region: Row, shade: float | None, details: list[Paragraph]) -> Box:
    return Box(region["south"], region["west"], region["north"], region["east"], shade, _name(region), details)
