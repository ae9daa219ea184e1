"""What a line of a file of posts says, whatever its layout."""

from enum import Enum, auto
from typing import NamedTuple

from modeling.files import Position


class Meaning(Enum):
    """What a record's coordinates stand for."""

    HOME = auto()
    GEOTAG = auto()
    EITHER = auto()  # a table's, which are homes unless some user's rows differ


class Record(NamedTuple):
    position: Position
    user: str
    posts: list[str]
    lat: object  # as written, since `locate` must not even check them
    lon: object
    meaning: Meaning
    handle: str = ""
    split: str = ""
    post_id: str = ""
