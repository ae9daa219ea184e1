"""Entity labels in CoNLL files, and where WNUT-16's are published."""

import re
from collections.abc import Iterator
from pathlib import Path

from modeling.downloads import Download
from modeling.entities.labels import OTHER, TYPES, LabelledPost, labelled_ranges
from modeling.errors import SituateError
from modeling.files import input_files
from modeling.files.columns import plain_name
from modeling.files.opening import Position
from modeling.progress import Progress, silent

_FOLDER = (
    "https://raw.githubusercontent.com/aritter/twitter_nlp/65f3d77134c40d920db8d431c5c6faef1c051c94/"
    "data/annotated/wnut16/data"
)
WNUT = {
    split: Download(f"wnut16.{split}.conll", f"{_FOLDER}/{split}", sha256)
    for split, sha256 in {
        "train": "5ec9db29c87fbf424860688fff08a485f6112137b930bb4799288399db9e153d",
        "dev": "d555eff2d24f05b032a17d892dda766f8e4dc0436404c17f4c1c6841472928fd",
        "test": "4d96d1908d4fdda27f3738bfb83d26e9b9e0996e22d8e0788de7c11c25af6896",
    }.items()
}
WNUT_CREDIT = "Ritter et al. 2011; Strauss et al. 2016"
MAX_WORDS = 1_000

_TYPES = {plain_name(name): name for name in (*TYPES, OTHER)} | {
    "musicartist": "BAND", "sportsteam": "SPORT-TEAM", "per": "PERSON", "loc": "GEO-LOC", "location": "GEO-LOC",
    "gpe": "GEO-LOC", "fac": "FACILITY", "corporation": "COMPANY", "misc": OTHER,
}  # fmt: skip
_LABEL = re.compile(r"([BIESLU])[-_](.+)", re.IGNORECASE)


def read_conll(path: Path | str, encoding: str | None = None, progress: Progress = silent) -> Iterator[LabelledPost]:
    """A word on each line with its label last, and a blank line after each post. Labels come out as strict BIO."""
    found = False
    for input_file in input_files(path, encoding, progress):
        words: list[str] = []
        labels: list[str] = []
        for number, line in enumerate(input_file.lines(), 1):
            cells = line.lstrip("\ufeff").split()
            if not cells and words:
                yield _post(words, labels)
                words, labels = [], []
            elif cells and not _is_remark(cells):
                position = Position(input_file.name, number)
                if len(cells) < 2:
                    raise position.error(
                        f"a line needs a word and its label, such as “Paris B-geo-loc”, not “{cells[0][:40]}”."
                    )
                if len(words) == MAX_WORDS:
                    raise position.error(f"this post has over {MAX_WORDS:,} words. Put a blank line after each post.")
                words.append(cells[0])
                labels.append(_label(cells[-1], position))
                found = True
        if words:
            yield _post(words, labels)
    if not found:
        raise SituateError(f"{Path(path).name} holds no labelled words.")


def _is_remark(cells: list[str]) -> bool:
    return cells[0] == "-DOCSTART-" or (cells[0] == "#" and cells[2:3] == ["="])


def _label(given: str, position: Position) -> str:
    if given.upper() == "O":
        return "O"
    if not (parts := _LABEL.fullmatch(given)):
        raise position.error(f"“{given[:40]}” is not a label. The last column must be O, or B- or I- and a type.")
    if not (kind := _TYPES.get(plain_name(parts[2]))):
        raise position.error(f"“{parts[2][:40]}” is not an entity type. Use {', '.join(TYPES)} or {OTHER}.")
    return f"{'B' if parts[1].upper() in 'BSU' else 'I'}-{kind}"


def _post(words: list[str], labels: list[str]) -> LabelledPost:
    for start, _, kind in labelled_ranges(labels):
        labels[start] = f"B-{kind}"
    return LabelledPost(words, labels)
