"""Distances on the globe."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_KM = 6371.0088
NEAR_KM = 161  # 100 miles, the usual threshold for a right answer in geolocation


def kilometres(lat: ArrayLike, lon: ArrayLike, other_lat: ArrayLike, other_lon: ArrayLike) -> NDArray[np.float64]:
    """Great-circle distances between points in degrees, with NumPy's broadcasting."""
    lat, lon, other_lat, other_lon = (np.radians(np.asarray(degrees)) for degrees in (lat, lon, other_lat, other_lon))
    half_chord = (
        np.sin((other_lat - lat) / 2) ** 2 + np.cos(lat) * np.cos(other_lat) * np.sin((other_lon - lon) / 2) ** 2
    )
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.clip(half_chord, 0, 1)))


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> NDArray[np.float64]:
    """Points on the unit sphere, where a k-d tree finds true nearest neighbours, across the date line too."""
    lat, lon = np.radians(np.asarray(lat)), np.radians(np.asarray(lon))
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)
