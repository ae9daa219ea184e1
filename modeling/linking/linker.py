"""The one shape of every model and baseline."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, islice
from pathlib import Path
from typing import TYPE_CHECKING

from modeling.linking.answers import Scores, decode
from modeling.linking.calibration import calibrated
from modeling.linking.cards import Card
from modeling.linking.examples import Example
from modeling.linking.features import Question
from modeling.linking.networks import Network
from modeling.linking.parses import parse_all
from modeling.linking.predictions import Prediction
from modeling.neural.device import device
from modeling.neural.loop import infer
from modeling.progress import Progress, portion, silent
from modeling.spans import Span, Tokenised
from modeling.text import Doc

if TYPE_CHECKING:
    from modeling.linking.marked import MarkedEncoder

type AnyNetwork = "Network | MarkedEncoder"
SENTENCES_AT_ONCE = 1_000


class Linker(ABC):
    def __init__(self, card: Card) -> None:
        self.card = card

    def predict(
        self, sentences: Iterable[tuple[Tokenised | Doc, Sequence[Span]]], cache: Path | None = None
    ) -> Iterator[list[Prediction]]:
        """For each sentence and its verbs, a prediction per verb. Lazy, and in flat memory.

        A Doc must come from `modeling.text.parse`, with the tagger, parser and entities on.
        """
        for chunk in batched(sentences, SENTENCES_AT_ONCE):
            asked = [(sentence, trigger) for sentence, triggers in chunk for trigger in triggers]
            answers = iter(self.answer(questions(asked, cache)))
            yield from (list(islice(answers, len(triggers))) for _, triggers in chunk)

    def predict_examples(
        self, examples: Sequence[Example], cache: Path | None = None, progress: Progress = silent
    ) -> list[Prediction]:
        asked = questions([example[:2] for example in examples], cache, portion(progress, 0, 0.5))
        return self.answer(asked, portion(progress, 0.5, 1))

    def answer(self, asked: Sequence[Question], progress: Progress = silent) -> list[Prediction]:
        return [calibrated(prediction, self.card.calibration) for prediction in self.guess(asked, progress)]

    @abstractmethod
    def guess(self, asked: Sequence[Question], progress: Progress = silent) -> list[Prediction]:
        """Answers with the model's own, uncalibrated confidence."""

    def save(self, folder: Path) -> None:
        self.card.save(folder)


class NeuralLinker(Linker):
    def __init__(self, card: Card, network: AnyNetwork) -> None:
        super().__init__(card)
        self.network = network.to(device()).eval()

    def scores(self, asked: Sequence[Question]) -> Scores:
        return Scores.of(self.network(asked), [(len(parse), trigger.start) for parse, trigger in asked])

    def lengths(self, asked: Iterable[Question]) -> list[int]:
        return list(map(self.network.length, asked))

    def guess(self, asked: Sequence[Question], progress: Progress = silent) -> list[Prediction]:
        return infer(asked, self.lengths(asked), lambda batch: decode(self.scores(batch)), progress)

    def save(self, folder: Path) -> None:
        self.network.save(folder)
        super().save(folder)


def questions(
    asked: Sequence[tuple[Tokenised | Doc, Span]], cache: Path | None = None, progress: Progress = silent
) -> list[Question]:
    parses = parse_all([sentence for sentence, _ in asked], cache, progress)
    return [Question(parse, Span(*trigger)) for parse, (_, trigger) in zip(parses, asked, strict=True)]
