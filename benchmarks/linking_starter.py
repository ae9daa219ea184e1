"""Rebuild the starter: python -m benchmarks.linking_starter [--teacher FOLDER]

The starter is a BiLSTM that learns from the corpus's labels, from an encoder's answers for every other verb of those
sentences and of other news, and from invented sentences. Nothing in it resembles a gold or development sentence.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.linking_corpus import PARSES, Corpus, load_corpus, show_epochs
from benchmarks.linking_invented import invented_examples
from benchmarks.place_corpora import stories
from modeling.linking.answers import Target, expected
from modeling.linking.cards import STARTER
from modeling.linking.examples import Example
from modeling.linking.linker import NeuralLinker, questions
from modeling.linking.loading import load_linker
from modeling.linking.parses import parse_all
from modeling.linking.settings import PRESETS
from modeling.linking.splits import Lookalikes
from modeling.linking.training import train
from modeling.neural.loop import infer
from modeling.sentences import split_sentences
from modeling.spans import Span
from modeling.text import tokenise

SETTINGS = replace(PRESETS["bilstm"])
TEACHER = replace(PRESETS["encoder"], epochs=3)
INVENTED_SENTENCES = 3_000
LONGEST = 80  # tokens; anything longer in these stories is a list or a table


def unlabelled(corpus: Corpus) -> list[Example]:
    """Each verb that has no label, in the training sentences and the place corpora's development stories."""
    held_out = Lookalikes(example.sentence.text for example in corpus.gold + corpus.dev)
    texts = [story.text for name in ("LGL", "GeoWebNews") for story in stories(name, "development")]
    news = [tokenise(text[start:end]) for text in texts for start, end in split_sentences(text)]
    news = [sentence for sentence in news if len(sentence) <= LONGEST and sentence.text not in held_out]
    sentences = list(dict.fromkeys([example.sentence for example in corpus.train] + news))
    labelled = {(example.sentence, example.verb) for example in corpus.train}
    return [
        Example(sentence, verb, ())
        for sentence, parse in zip(sentences, parse_all(sentences, PARSES), strict=True)
        for token in parse["is_event"].nonzero()[0].tolist()
        if (sentence, verb := Span(token, token + 1)) not in labelled
    ]


def beliefs(teacher: NeuralLinker, examples: Sequence[Example]) -> dict[Example, Target]:
    asked = questions([example[:2] for example in examples], PARSES)
    targets = infer(asked, teacher.lengths(asked), lambda batch: expected(teacher.scores(batch)))
    return {
        example: target._replace(tokens=target.tokens[: len(example.sentence)])
        for example, target in zip(examples, targets, strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teacher", type=Path, help="an encoder kept by benchmarks.linking; else one is trained")
    parser.add_argument("--output", type=Path, default=STARTER)
    options = parser.parse_args()
    corpus = load_corpus()
    if options.teacher:
        teacher = load_linker(options.teacher)
    else:
        teacher = train(TEACHER, corpus.train, corpus.dev, cache=PARSES, progress=show_epochs).linker
    if not isinstance(teacher, NeuralLinker):
        parser.error("the teacher must be a network")
    taught = beliefs(teacher, unlabelled(corpus))
    taught |= {each: Target.of(each.locations, len(each.sentence)) for each in invented_examples(INVENTED_SENTENCES)}
    linker = train(SETTINGS, corpus.train, corpus.dev, cache=PARSES, progress=show_epochs, taught=taught).linker
    linker.save(options.output)


if __name__ == "__main__":
    main()
