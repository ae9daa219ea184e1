"""Rebuild the starter: python -m benchmarks.linking_starter [--kept FOLDER]

The starter is a BiLSTM that learns from the corpus's labels, from an encoder's answers for other verbs of those
sentences and of other news, and from invented sentences. Nothing in it resembles a gold or development sentence.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.linking_corpus import PARSES, Corpus, load_corpus, show_epochs
from benchmarks.linking_invented import invented_examples
from benchmarks.place_corpora import stories
from modeling.linking.answers import Target, expected
from modeling.linking.cards import STARTER
from modeling.linking.examples import Example
from modeling.linking.linker import Linker, NeuralLinker, questions
from modeling.linking.loading import load_linker
from modeling.linking.parses import parse_all
from modeling.linking.settings import PRESETS
from modeling.linking.splits import Lookalikes
from modeling.linking.training import train
from modeling.neural.loop import infer
from modeling.sentences import split_sentences
from modeling.spans import Span
from modeling.text import tokenise

QUESTIONS = 11_000  # for the teacher, which is slow
INVENTED_SENTENCES = 2_000
LONGEST = 80  # tokens; anything longer in these stories is a list or a table


def unlabelled(corpus: Corpus, pupil: Linker) -> list[Example]:
    """Each verb with no trusted label, in the training sentences and the place corpora's development stories."""
    held_out = Lookalikes(example.sentence.text for example in corpus.gold + corpus.dev)
    texts = [story.text for name in ("LGL", "GeoWebNews") for story in stories(name, "development")]
    news = [tokenise(text[start:end]) for text in texts for start, end in split_sentences(text)]
    news = [sentence for sentence in news if len(sentence) <= LONGEST and sentence.text not in held_out]
    sentences = list(dict.fromkeys([example.sentence for example in corpus.train] + news))
    flagged = pupil.card.flagged
    labelled = {(each.sentence, each.verb) for each in corpus.train if each.locations or each.group not in flagged}
    return [
        Example(sentence, verb, ())
        for sentence, parse in zip(sentences, parse_all(sentences, PARSES), strict=True)
        for token in parse["is_event"].nonzero()[0].tolist()
        if (sentence, verb := Span(token, token + 1)) not in labelled
    ]


def hardest(pupil: Linker, examples: Sequence[Example]) -> list[Example]:
    """Those that a BiLSTM which knows only the labels is least sure of."""
    confidences = [prediction.confidence for prediction in pupil.predict_examples(examples, PARSES)]
    return [examples[index] for index in np.argsort(confidences)[:QUESTIONS]]


def beliefs(teacher: NeuralLinker, examples: Sequence[Example]) -> dict[Example, Target]:
    asked = questions([example[:2] for example in examples], PARSES)
    targets = infer(asked, teacher.lengths(asked), lambda batch: expected(teacher.scores(batch)))
    return {
        example: target._replace(tokens=target.tokens[: len(example.sentence)])
        for example, target in zip(examples, targets, strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kept", type=Path, help="use the bilstm and encoder that benchmarks.linking kept there")
    parser.add_argument("--output", type=Path, default=STARTER)
    options = parser.parse_args()
    corpus = load_corpus()

    def trained(kind: str, taught: dict[Example, Target] | None = None) -> Linker:
        return train(PRESETS[kind], corpus.train, corpus.dev, cache=PARSES, progress=show_epochs, taught=taught).linker

    pupil, teacher = (
        load_linker(options.kept / f"{kind}-0") if options.kept else trained(kind) for kind in ("bilstm", "encoder")
    )
    assert isinstance(teacher, NeuralLinker)
    asked = hardest(pupil, unlabelled(corpus, pupil))
    taught = beliefs(teacher, asked)
    taught |= {each: Target.of(each.locations, len(each.sentence)) for each in invented_examples(INVENTED_SENTENCES)}
    trained("bilstm", taught).save(options.output)


if __name__ == "__main__":
    main()
