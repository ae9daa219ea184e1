import random

import pytest

from modeling.linking.examples import Example
from modeling.text import tokenise

TOWNS = ["Mosul", "Gao", "Lyon", "Kano", "Quito", "Herat", "Lagos", "Perth", "Port Sudan", "San Diego"]
PEOPLE = ["Farmers", "Students", "Rebels", "Nurses", "Miners", "Drivers", "Soldiers", "Teachers"]
VERBS = ["gathered", "marched", "fought", "protested"]
DAYS = ["Monday", "Tuesday", "Friday", "Sunday"]


def labelled(text, verb, *places, **facts):
    sentence = tokenise(text)
    verb, *locations = (
        sentence.tokens_at((text.index(word), text.index(word) + len(word))) for word in (verb, *places)
    )
    return Example(sentence, verb, tuple(locations), **facts)


def invented(sentences, seed):
    """Two verbs a sentence, of which only the first has a place, though both have one near."""
    choose = random.Random(seed)
    examples = []
    for _ in range(sentences):
        (here, there), verb = choose.sample(TOWNS, 2), choose.choice(VERBS)
        event = f"{choose.choice(PEOPLE)} {verb} in {here} on {choose.choice(DAYS)}"
        report = f"a man from {there} said"
        text = choose.choice([f"{event}, {report}.", f"Later, {report} {event[0].lower()}{event[1:]}."])
        examples += [labelled(text, verb, here), labelled(text, "said")]
    return examples


@pytest.fixture(scope="session")
def label():
    return labelled


@pytest.fixture(scope="session")
def examples():
    return invented(100, seed=1)


@pytest.fixture(scope="session")
def held_out(examples):
    return [example for example in invented(20, seed=2) if example not in examples]


@pytest.fixture(scope="session")
def parses(tmp_path_factory):
    return tmp_path_factory.mktemp("parses")
