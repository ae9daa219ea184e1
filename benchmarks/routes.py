"""Every route of the site, and its address in a project that a Tour has filled. Needs Django's settings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlencode

from django.urls import URLResolver, get_resolver

# The first of these that a route's pattern holds says what its number is the id of.
OWNERS = {
    "queue/": "assignment",
    "sentences/": "sentence",
    "erase/": "sentence",
    "erasure/": "sentence",
    "team/": "member",
    "members/": "member",
    "types/": "event_type",
    "items/<": "sample_item",
    "samples/": "sample",
    "points/": "points",
    "point-tables/": "points",
    "corrections/": "correction",
    "events/": "event",
    "data/imports/": "job",
    "jobs/": "job",
    "models/": "linker",
    "users/maps/": "locator",
    "users/entities/": "entity",
}
NAMES = {"api_model_study": "corpus", "model_study": "corpus", "locator_map": "homes", "map_library": "leaflet.js"}
QUERIES = {
    "correct_place": {"name": "Lagos"},
    "place_candidates_frame": {"name": "Lagos"},
    "api_place_search": {"q": "Lagos"},
    "export_labels": {"format": "situate"},
    "compare_versions": {"old": "{linker}", "new": "{linker}"},
    "gold_comparisons": {"annotator": "{member}"},
    "api_gold_comparisons": {"annotator": "{member}"},
    "erase": {"search": "story-1"},
}


def routes() -> dict[str, str]:
    """Patterns by name. Django's admin counts as one route."""
    return dict(_walk(get_resolver(), ""))


def address(name: str, made: Mapping[str, Any]) -> str:
    """Anything that `made` lacks gets the id 0."""
    pattern, made = routes()[name], defaultdict(int, made)
    owner = next((thing for part, thing in OWNERS.items() if part in pattern), "")
    values = {
        "project": made["project"],
        "pk": made[owner],
        "old": made["linker"],
        "key": made["upload"],
        "import_id": made["place_import"],
        "name": NAMES.get(name),
        "kind": "sentence",
        "extension": "csv",
        "purpose": "linker",
        "secret": "unknown",
    }
    query = {key: value.format_map(made) for key, value in QUERIES.get(name, {}).items()}
    path = re.sub(r"<\w+:(\w+)>", lambda part: str(values[part[1]]), pattern)
    return f"/{path}?{urlencode(query)}".rstrip("?")


def _walk(resolver: URLResolver, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in resolver.url_patterns:
        pattern = prefix + str(entry.pattern)
        if not isinstance(entry, URLResolver):
            yield entry.name or pattern, pattern
        elif entry.namespace:
            yield entry.namespace, pattern
        else:
            yield from _walk(entry, pattern)
