"""Invented users, for the sample project. No accuracy measured on them means anything."""

from collections.abc import Iterator

import numpy as np

from modeling.user_geolocation.users import Point, User

# A real city, and an invented team, venue and greeting.
_SAMPLE_CITIES = (
    ("Chicago", 41.88, -87.63, "Lakeshore Owls", "Brannock Hall", "windward"),
    ("Houston", 29.76, -95.37, "Bayou Herons", "Calloway Park", "howdyo"),
    ("Seattle", 47.61, -122.33, "Sound Otters", "Tillery Market", "drizzly"),
    ("Atlanta", 33.75, -84.39, "Peach Foxes", "Marlowe Arena", "peachy"),
    ("Denver", 39.74, -104.99, "Summit Elks", "Ridgeway Theatre", "skyhigh"),
    ("Boston", 42.36, -71.06, "Harbor Terns", "Winslow Library", "wicked"),
    ("Miami", 25.76, -80.19, "Coral Rays", "Delmar Pier", "dale"),
    ("Toronto", 43.65, -79.38, "Northern Loons", "Ashgrove Centre", "toque"),
    ("Manchester", 53.48, -2.24, "Canal Rovers", "Pendry Stadium", "mint"),
    ("Sydney", -33.87, 151.21, "Bondi Kestrels", "Wattle Gardens", "arvo"),
)
_LOCAL_POSTS = (
    "Stuck in traffic in {city} again", "Back home in {city} at last", "What a win for the {team} tonight",
    "Who else has tickets for the {team}?", "Meeting my sister at {venue} later", "Long queue outside {venue}",
    "Feeling {word} this morning", "Sunset over {city} #{word}",
)  # fmt: skip
_PLAIN_POSTS = (
    "Coffee first, then everything else", "Cannot believe it is only Tuesday", "My phone is at two percent",
    "Finally finished that book", "Need a holiday soon", "Watching Paper Lanterns for the third time",
    "Reading about Marie Curie", "The new Zentro headphones are great", "Why is the bus always late",
    "Listening to The Velvet Pines all day", "Making soup for dinner", "So tired after the gym",
)  # fmt: skip


def sample_users(count: int = 300, seed: int = 0) -> Iterator[User]:
    """Readable users of ten cities, who mostly, but not always, write about their own."""
    random = np.random.default_rng(seed)
    cities = random.integers(len(_SAMPLE_CITIES), size=count)
    for number, city in enumerate(cities):
        neighbours = np.flatnonzero(cities == city)
        posts = []
        for _ in range(random.integers(8, 16)):
            about = city if random.random() < 0.75 else random.integers(len(_SAMPLE_CITIES))
            name, _, _, team, venue, word = _SAMPLE_CITIES[about]
            templates = _LOCAL_POSTS if random.random() < 0.25 else _PLAIN_POSTS
            post = templates[random.integers(len(templates))].format(city=name, team=team, venue=venue, word=word)
            posts.append(f"@{_name(int(random.choice(neighbours)))} {post}" if random.random() < 0.06 else post)
        yield User(_name(number), posts, Point(*random.normal(_SAMPLE_CITIES[city][1:3], 0.08).round(2).tolist()))


def _name(number: int) -> str:
    return f"synthetic_{number}"
