"""Questions to the live linker, answered by a warm worker. Spans are in code points."""

from typing import Any

from modeling.errors import SituateError
from modeling.events.pipeline import Pipeline
from modeling.events.records import Event, Passage
from modeling.events.rule_reader import RuleReader
from modeling.linking.raw_text import link, read_request
from modeling.progress import Progress
from webapp.jobs.control import Result
from webapp.jobs.models import Job
from webapp.training.live import label_of, linker_of, live_version


def try_sentence(job: Job, progress: Progress, text: str, verb: list[int] | None) -> Result:
    """The places of each verb that spaCy finds, and of `verb`, which it may have missed."""
    version = live_version(job.project)
    sentence, chosen = read_request(text, verb or [0, len(text)])
    passage = Passage(sentence, events=[Event(chosen)] if verb else [])
    Pipeline(RuleReader(), linker_of(version)).mark([passage])
    events = [
        {"verb": event.trigger, "locations": event.locations, "confidence": event.link_confidence}
        for event in passage.in_characters()
    ]
    return {"model": label_of(version), "tokens": list(sentence.tokens), "events": events}


def link_sentences(job: Job, progress: Progress, sentences: list[dict[str, Any]]) -> Result:
    version, requests = live_version(job.project), []
    for number, row in enumerate(sentences, 1):
        try:
            requests.append(read_request(row["text"], row["verb"]))
        except SituateError as error:
            raise SituateError(f"Sentence {number}: {error}") from error
    answers = zip(sentences, link(linker_of(version), requests), strict=True)
    linked = [row | {"locations": answer.locations, "confidence": answer.confidence} for row, answer in answers]
    return {"model": label_of(version), "sentences": linked}
