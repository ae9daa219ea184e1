"""Filling the reviewers' queue of labels that are probably wrong."""

from collections.abc import Iterator, Sequence
from itertools import batched, islice
from typing import TYPE_CHECKING

from annotation.events import EventLabel
from annotation.models import Flag, Project, Resolution
from annotation.models.texts import digest
from modeling.spans import Span

if TYPE_CHECKING:
    from modeling.linking.noise import Suspect

MOST = 500  # a day's reviewing; the next training brings more
UNREVIEWED = (Resolution.State.SINGLE, Resolution.State.UNANIMOUS)


def replace_flags(project: Project, version_label: str, suspects: Sequence[Suspect]) -> None:
    """One flag for each sentence, in place of the open ones that the last training left. `suspects` is worst first."""
    project.flags.filter(member=None, is_open=True).delete()
    flags: dict[int, Flag] = {}
    for sentence_id, (example, suggestion, suspicion) in islice(_still_open(project, suspects), MOST):
        note = f"Training {version_label} cast doubt on this label."
        flag = flags.setdefault(sentence_id, Flag(project=project, sentence_id=sentence_id, note=note, doubt=suspicion))
        flag.proposal.append(EventLabel.at(example.trigger, suggestion.locations).to_json())
    Flag.objects.bulk_create(flags.values())


def _still_open(project: Project, suspects: Sequence[Suspect]) -> Iterator[tuple[int, Suspect]]:
    """Those whose label has not changed since the snapshot, and which no reviewer has decided or dismissed."""
    for batch in batched(suspects, MOST):
        digests = [digest(suspect.example.sentence.text) for suspect in batch]
        ids = dict(project.sentences.filter(digest__in=digests).values_list("text", "pk"))
        current = Resolution.objects.filter(sentence__in=ids.values(), state__in=UNREVIEWED)
        labels = {(resolution.sentence_id, resolution.label) for resolution in current}
        closed = Flag.objects.filter(sentence__in=ids.values(), member=None, is_open=False)
        dismissed = {(flag.sentence_id, Span(*event["verb"])) for flag in closed for event in flag.proposal}
        for suspect in batch:
            sentence, trigger, locations, *_ = suspect.example
            pk = ids.get(sentence.text, 0)
            if (
                (pk, EventLabel.at(trigger, locations)) in labels
                and (pk, trigger) not in dismissed
                and suspect.suspicion >= 0.5
            ):
                yield pk, suspect
