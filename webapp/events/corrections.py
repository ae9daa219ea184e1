"""A reviewer's word on what a name means: kept for the project, and applied to its events at once."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import batched

from django.db import transaction
from django.db.models import F

from annotation.models import Member, Project
from annotation.queue.tasks import lock_project
from modeling.errors import SituateError
from modeling.events.corrections import ANY_GUESS, Corrections, joint_confidence, name_key, settle
from modeling.places.gazetteer import Gazetteer
from modeling.places.place import Place, Precision, local_number, number_of
from webapp.events.models import Correction, Location, Mention, Run
from webapp.places.gazetteer import site_gazetteer

PICKED = "picked on the map"
_EVENTS_AT_ONCE = 500


def corrections_of(project: Project | None) -> Corrections:
    return {(each.key, each.guess): each.place for each in project.corrections.all()} if project else {}


def correct(
    member: Member,
    name: str,
    place: str | None = None,
    lat: float | None = None,
    lon: float | None = None,
    precision: str = Precision.TOWN,
    not_a_place: bool = False,
    only_where: str | None = None,
) -> Correction:
    """`place` and `only_where` are gazetteer ids. With `only_where`, other guesses at this name are left alone."""
    if (lat is None) != (lon is None) or [bool(place), lat is not None, not_a_place].count(True) != 1:
        raise SituateError("Choose one: a place from the list, a latitude with a longitude, or “not a place”.")
    gazetteer, key = site_gazetteer(), name_key(name)
    right, label = None, ""
    if place:
        right = _listed(gazetteer, place)
        label = gazetteer.describe(right)
    elif lat is not None and lon is not None:
        right, label = _picked(gazetteer, name, lat, lon, Precision(precision)), f"{name} ({PICKED})"
    guess, guess_label = _guess(member.project, only_where) if only_where else (ANY_GUESS, "")
    fields = {
        "name": name,
        "entry": right and right._asdict(),
        "label": label,
        "guess_label": guess_label,
        "member": member,
    }
    with transaction.atomic():
        lock_project(member.project_id)
        if guess == ANY_GUESS:
            member.project.corrections.filter(key=key).exclude(guess=ANY_GUESS).delete()
        made, _ = member.project.corrections.update_or_create(key=key, guess=guess, defaults=fields)
    _apply(member.project, key)
    return made


def withdraw(correction: Correction) -> None:
    with transaction.atomic():
        lock_project(correction.project_id)
        correction.delete()
    _apply(correction.project, correction.key)


def settle_mentions(run: Run, events: Collection[Sequence[Mention]], guesses: Mapping[int, Place]) -> None:
    """Fill in what follows from the corrections, for the mentions of each event. The rows are not saved."""
    found = list(Correction.objects.filter(project=run.project_id, key__in={r.key for rows in events for r in rows}))
    corrections = {(each.key, each.guess): each.place for each in found}
    places = (Location.of(run.pk, place, each.label) for each in found if (place := each.place))
    Location.objects.bulk_create(places, ignore_conflicts=True)
    for rows in events:
        if not rows[0].name:
            continue
        names = [(row.key, guesses[row.guess] if row.guess else None) for row in rows]
        for row, settled in zip(rows, settle(names, corrections), strict=True):
            row.place = settled.place.number if settled.place else None
            row.is_corrected, row.is_kept = settled.is_corrected, settled.is_kept
            row.confidence = settled.place and joint_confidence(
                row.link_confidence, row.guess_confidence, row.is_corrected
            )


def _apply(project: Project, key: str) -> None:
    """To the current run, and to what a run under way has stored so far."""
    for run in project.extractions.filter(replaced_at=None):
        event_ids = run.mentions.filter(key=key).values_list("event", flat=True)
        for some in batched(sorted(set(event_ids)), _EVENTS_AT_ONCE):
            with transaction.atomic():
                lock_project(project.pk)
                _settle_again(run, list(Mention.objects.filter(event__in=some).order_by("pk")))


def _settle_again(run: Run, rows: list[Mention]) -> None:
    before = {row.pk: (row.place, row.is_corrected, row.is_kept) for row in rows}
    events = defaultdict(list)
    for row in rows:
        events[row.event_id].append(row)
    locations = run.locations.filter(number__in={row.guess for row in rows if row.guess})
    settle_mentions(run, events.values(), {location.number: location.place for location in locations})
    changed = defaultdict(list)
    for row in rows:
        if (now := (row.place, row.is_corrected, row.is_kept)) != before[row.pk]:
            changed[now].append(row.pk)
    for (place, is_corrected, is_kept), pks in changed.items():
        confidence = (
            None if place is None else joint_confidence(F("link_confidence"), F("guess_confidence"), is_corrected)
        )
        Mention.objects.filter(pk__in=pks).update(
            place=place, is_corrected=is_corrected, is_kept=is_kept, confidence=confidence
        )


def _listed(gazetteer: Gazetteer, place_id: str) -> Place:
    if place := gazetteer.get(place_id):
        return place
    raise SituateError(f"The gazetteer has no place “{place_id[:40]}”. Search for it, or pick it on the map.")


def _picked(gazetteer: Gazetteer, name: str, lat: float, lon: float, precision: Precision) -> Place:
    # It borrows the nearest town's codes, so that a country or province named beside it gives way to it.
    (town,) = gazetteer.nearest_cities([lat], [lon], min_population=5_000)
    number = local_number(PICKED, name, lat, lon, precision.value)
    return Place(number, name, lat, lon, precision, town.country, town.province)


def _guess(project: Project, place_id: str) -> tuple[int, str]:
    number = number_of(place_id)
    if known := Location.objects.filter(run__project=project, number=number or 0).first():
        return known.number, known.label
    raise SituateError(f"No name in this project was taken for “{place_id[:40]}”.")
