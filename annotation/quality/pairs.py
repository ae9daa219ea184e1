"""Agreement between annotators, on the sentences that several of them answered without a suggestion."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched, combinations
from math import comb
from typing import NamedTuple

from django.db.models import Count

from annotation.bulk import BATCH
from annotation.comparisons import is_event
from annotation.events import Verdict
from annotation.labels import by_trigger
from annotation.models import Answer, Member, Project, Sentence
from annotation.models.texts import unpack_offsets
from modeling.agreement import cohen_kappa, krippendorff_alpha
from modeling.progress import Progress, silent
from modeling.spans import covered

MOST_PAIRS = 4_000  # of answers: what a page can compare in a fraction of a second
FEWEST_SENTENCES = 5


@dataclass
class Aspect:
    """Counts for verbs or for locations. A unit is a token, and its values say which annotators marked it."""

    units: Counter[tuple[bool, ...]] = field(default_factory=Counter)
    sentences: int = 0
    agreed: int = 0  # sentences with no difference at all

    def mark(self, marks: Sequence[frozenset[int]], tokens: int) -> None:
        marked = frozenset().union(*marks)
        for token in marked:
            self.units[tuple([token in own for own in marks])] += 1
        self.units[(False,) * len(marks)] += tokens - len(marked)
        self.agreed = int((self.agreed or not self.sentences) and len(set(marks)) == 1)
        self.sentences = 1

    def add(self, other: Aspect) -> None:
        for values, count in other.units.items():
            self.units[values] += count
        self.sentences += other.sentences
        self.agreed += other.agreed

    @property
    def is_enough(self) -> bool:
        return self.sentences >= FEWEST_SENTENCES

    @property
    def kappa(self) -> float | None:
        """Only for two annotators."""
        return cohen_kappa({(unit[0], unit[1]): n for unit, n in self.units.items()}) if self.is_enough else None

    @property
    def alpha(self) -> float | None:
        return krippendorff_alpha(self.units) if self.is_enough else None

    @property
    def identical(self) -> float | None:
        return self.agreed / self.sentences if self.is_enough else None


@dataclass
class PairTally:
    verbs: Aspect = field(default_factory=Aspect)
    locations: Aspect = field(default_factory=Aspect)

    def add(self, other: PairTally) -> None:
        self.verbs.add(other.verbs)
        self.locations.add(other.locations)


class Shared(NamedTuple):
    """One sentence's unaided answers, in the order of their members' ids."""

    sentence_id: int
    tokens: int
    answers: Sequence[Answer]

    def tally(self) -> PairTally:
        """Of this sentence alone."""
        tally = PairTally()
        for votes in by_trigger(self.answers).values():
            events = sorted((answer.member_id, label) for answer, label in votes if is_event(label))
            if len(events) > 1:
                tally.locations.mark([covered(label.locations) for _, label in events], self.tokens)
        # A file does not say which verbs its annotator saw and passed over.
        whole = [answer.labels for answer in self.answers if answer.kind != Answer.Kind.IMPORT]
        if len(whole) > 1:
            unsure = covered(label.trigger for labels in whole for label in labels if label.verdict == Verdict.UNSURE)
            verbs = [covered(label.trigger for label in labels if is_event(label)) - unsure for labels in whole]
            tally.verbs.mark(verbs, self.tokens - len(unsure))
        return tally


class Between(NamedTuple):
    overall: PairTally
    pairs: dict[tuple[int, int], PairTally]  # by member ids, the lower first
    members: list[Member]  # everyone who has answered
    last_sentences: int | None  # how many of the last shared sentences were compared, if not all

    def pair(self, first: Member, second: Member) -> PairTally:
        return self.pairs.get((min(first.pk, second.pk), max(first.pk, second.pk)), PairTally())


def between_annotators(project: Project, *, complete: bool = False, progress: Progress = silent) -> Between:
    sentence_ids, is_whole = shared_sentence_ids(project, complete=complete)
    overall = PairTally()
    pairs: dict[tuple[int, int], PairTally] = defaultdict(PairTally)
    for done, shared in enumerate(shared_answers(sentence_ids)):
        if done % 1_000 == 0:
            progress("Comparing annotators", done / len(sentence_ids))
        tally = shared.tally()
        overall.add(tally)
        for first, second in combinations(shared.answers, 2):
            own = tally if len(shared.answers) == 2 else shared._replace(answers=(first, second)).tally()
            pairs[first.member_id, second.member_id].add(own)
    kinds = [kind for kind in Answer.Kind if kind != Answer.Kind.PRACTICE]
    members = [m for m in project.members.all() if m.answers.filter(is_current=True, kind__in=kinds).exists()]
    return Between(overall, dict(pairs), members, None if is_whole else len(sentence_ids))


def shared_sentence_ids(project: Project, *, complete: bool = False) -> tuple[list[int], bool]:
    """The last imported first, and whether those are all."""
    counts = (
        Answer.objects.filter(project=project, is_current=True, suggestion__isnull=True)
        .values_list("sentence")
        .annotate(answers=Count("*"))
        .filter(answers__gt=1)
        .order_by("-sentence_id")
    )
    ids: list[int] = []
    pairs = 0
    for sentence_id, answers in counts if complete else counts[: MOST_PAIRS + 1]:
        if pairs >= MOST_PAIRS and not complete:
            return ids, False
        ids.append(sentence_id)
        pairs += comb(answers, 2)
    return ids, True


def shared_answers(sentence_ids: Sequence[int]) -> Iterator[Shared]:
    unaided = Answer.objects.filter(is_current=True, suggestion__isnull=True).exclude(kind=Answer.Kind.PRACTICE)
    for batch in batched(sentence_ids, BATCH):
        offsets = dict(Sentence.objects.filter(pk__in=batch).values_list("pk", "offsets"))
        given = defaultdict(list)
        for answer in unaided.filter(sentence__in=batch).only("sentence", "member", "kind", "events"):
            given[answer.sentence_id].append(answer)
        for pk in batch:
            if len(given[pk]) > 1:
                tokens = len(unpack_offsets(offsets[pk])) // 2
                yield Shared(pk, tokens, sorted(given[pk], key=lambda answer: answer.member_id))
