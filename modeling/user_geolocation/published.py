"""The figures of Salehi et al. 2017, on WORLD, in the shape of `study`'s. They are quoted, not measured."""

from typing import Any

_SHARES = {
    "PERSON": 0.31, "GEO-LOC": 0.18, "FACILITY": 0.14, "COMPANY": 0.12, "MOVIE": 0.10, "BAND": 0.09, "PRODUCT": 0.07,
    "TV-SHOW": 0.04, "SPORT-TEAM": 0.02, "All": 0.55,
}  # fmt: skip
_TABLE_2_COLUMNS = ("type", "city_entropy", "country_entropy", "pairwise_km", "stability")
_TABLE_2 = (
    ("GEO-LOC", 2.581, 0.756, 3982.077, 0.831),
    ("FACILITY", 2.774, 0.798, 4368.122, 0.851),
    ("SPORT-TEAM", 3.002, 0.806, 4127.404, 0.729),
    ("MOVIE", 2.980, 1.110, 5524.074, 0.492),
    ("TV-SHOW", 3.090, 0.906, 4713.947, 0.465),
    ("PERSON", 3.351, 1.106, 5157.701, 0.544),
    ("BAND", 3.519, 1.199, 5261.419, 0.535),
    ("PRODUCT", 4.119, 1.358, 5481.787, 0.498),
    ("COMPANY", 5.562, 1.646, 5814.398, 0.611),
)
_TABLE_4_COLUMNS = ("method", "city", "country", "acc161", "median_km", "mean_km")
_TABLE_4 = (
    ("Baseline", 0.176, 0.836, 0.336, 515, 1727),
    ("Only NE", 0.093, 0.536, 0.177, 2186, 5317),
    ("Baseline without NE", 0.148, 0.822, 0.299, 612, 1885),
    ("Entity places, all types", 0.175, 0.833, 0.337, 520, 1769),
    ("Entity places, top three types", 0.178, 0.836, 0.340, 495, 1735),
    ("Wing and Baldridge 2014", None, None, 0.310, 509, 1669),
    ("Han et al. 2012", 0.103, None, 0.241, 646, 1953),
)

PUBLISHED: dict[str, Any] = {
    "source": "Published by Salehi et al. 2017, on WORLD (1.4 million users). Not measured here.",
    "top_types": ["GEO-LOC", "FACILITY", "SPORT-TEAM"],
    "table1": [{"type": kind, "share": share, "published": True} for kind, share in _SHARES.items()],
    "table2": [dict(zip(_TABLE_2_COLUMNS, row, strict=True), published=True) for row in _TABLE_2],
    "table4": [dict(zip(_TABLE_4_COLUMNS, row, strict=True), published=True) for row in _TABLE_4],
}
