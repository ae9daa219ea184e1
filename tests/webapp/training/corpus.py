"""Invented sentences, varied enough not to count as near-duplicates of one another."""

import json
import random

WHO = "Rebels Soldiers Police Militants Protesters Guards Jets Gunmen Farmers Students Troops Miners".split()  # noqa: SIM905
DID = "attacked seized burned entered raided shelled blocked looted searched surrounded bombed closed".split()  # noqa: SIM905
WHICH = "old small large empty new busy rural private".split()  # noqa: SIM905
WHAT = "market bridge school depot clinic village factory station prison convoy hotel farm".split()  # noqa: SIM905
WHERE = "Aleppo Mosul Kabul Nairobi Lagos Cairo Kandahar Baghdad Damascus Tripoli Karachi Bamako".split()  # noqa: SIM905


def rows(count, seed=0):
    """Each row's text, verb, and place or None."""
    chance = random.Random(seed)
    for number in range(count):
        who, did, which, what, where = (chance.choice(words) for words in (WHO, DID, WHICH, WHAT, WHERE))
        place = where if number % 3 else None
        yield f"{who} {did} {number + 2} {which} {what}s{f' in {where}' if place else ''}.", did, place


def write(path, labelled=140, gold=20):
    """A label file in which Ann answered everything, and left out the place of two gold sentences."""

    def span(text, words):
        return [text.index(words), text.index(words) + len(words)]

    with path.open("w") as file:
        for number, (text, verb, place) in enumerate(rows(gold + labelled)):
            right = {"verb": span(text, verb), "locations": [span(text, place)] if place else []}
            given = right | {"locations": []} if number in (1, 2) else right
            row = {"text": text, "source": "wire", "answers": [{"annotator": "Ann", "events": [given]}]}
            print(json.dumps(row | ({"gold": {"use": "test", "events": [right]}} if number < gold else {})), file=file)
    return path
