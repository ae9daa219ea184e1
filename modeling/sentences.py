"""Splits English news text into sentences, by rule, fast enough to do on import."""

import re
from collections.abc import Iterator
from itertools import pairwise

from modeling.spans import MAX_SENTENCE_CHARACTERS, Span

# These lead into a name, so a capital after them starts nothing.
_TITLES = frozenset(
    """mr mrs ms messrs dr prof rev fr hon pres gov govs sen sens rep reps amb atty supt insp det gen maj col lt lieut
    capt cpt cmdr cdr adm brig sgt cpl pvt pfc spc sh mt mts ft vs v cf e.g i.e approx""".split()  # noqa: SIM905
)
# These may end a sentence too, and do if a word like "The" follows.
_ABBREVIATIONS = frozenset(
    """st ste jr sr inc corp co cos ltd bros dept univ assn ave blvd rd hwy no nos vol fig etc est
    jan feb mar apr jun jul aug sep sept oct nov dec ala ariz ark calif colo conn del fla ga ill ind kan kans ky la md
    mass mich minn miss mo mont neb nev okla ore pa tenn tex va vt wash wis wyo ont que""".split()  # noqa: SIM905
)
_OPENERS = frozenset(
    """a about according after all also although an and another as at because before both but by despite during earlier
    for he her here his how however i if in it its last later many meanwhile more most no nobody now officials on one
    other others our police several she since so some that the their then there these they this those three two we what
    when where while who why witnesses yet you""".split()  # noqa: SIM905
)
_STOP = re.compile(
    r"""[.!?…。！？؟] (?:
        (?<=[。！？؟])
        | (?<![.!?…]{2}) [.!?…]*+ ["'”’»)\]]*+ (?:[ ]?\[\d+\])*+  # with closing quotes and footnote numbers
          (?= \s++ ["'“‘«(\[¿¡]*+ (\w*) )  # the word that follows
    )""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|[^\W\d]")
_SPEECH_TAG = re.compile(r"\s+(?:[\w.]+ ){1,3}(?:said|asked|shouted|replied|added|wrote)[.,]")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*+\n\s*+|\u2029|\f")
_LINE_BREAK = re.compile(r"\n\s*+")
_BULLET = re.compile(r"(?:[-*•–]|\d\d?[.)]) ")
_NUMBERED = re.compile(r"\s*\d\d?")
_WRAPPED_WIDTHS = range(30, 135)
_JOINERS = frozenset({"a", "an", "and", "at", "by", "for", "from", "in", "near", "of", "on", "or", "the", "to", "with"})

has_letter = re.compile(r"[^\W\d_]").search


def split_sentences(text: str) -> list[Span]:
    """Each sentence's code points. Together they hold all but white space, and none is over the length limit.

    A dateline stays with its sentence, since it often says where the event was.
    """
    cuts = [0]
    for start, end in pairwise([0, *_block_ends(text), len(text)]) if "\n" in text else [(0, len(text))]:
        for stop in _STOP.finditer(text, start, end):
            if _ends_sentence(text, cuts[-1], stop):
                cuts.append(stop.end())
        cuts.append(end)
    spans: list[Span] = []
    for start, end in pairwise(cuts):
        while end - start > MAX_SENTENCE_CHARACTERS:
            cut = _forced_cut(text, start)
            _add(spans, text, start, cut)
            start = cut
        _add(spans, text, start, end)
    return spans


def unsplit(text: str) -> list[Span]:
    """In place of `split_sentences`, for text that is known to be one."""
    return [Span(0, len(text))]


def _add(spans: list[Span], text: str, start: int, end: int) -> None:
    if bare := text[start:end].lstrip():
        start = end - len(bare)
        end = start + len(bare.rstrip())
        # A stray quote or footnote number belongs to the sentence before it.
        is_stray = spans and not has_letter(bare) and text.count("\n", spans[-1].end, start) < 2
        if is_stray and end - spans[-1].start <= MAX_SENTENCE_CHARACTERS:
            start = spans.pop().start
        spans.append(Span(start, end))


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    following = stop[1]
    if following is None:
        return True
    if following[:1].islower() and not text.startswith(("al-", "el-"), stop.start(1)):
        return False
    if not following and (stop.end(1) == len(text) or text[stop.end(1)] in ".,;:-–—" or text[stop.end(1)].isspace()):
        return text.startswith("\n", stop.end())
    if stop[0][0] != ".":
        return len(stop[0]) == 1 or not _SPEECH_TAG.match(text, stop.end())  # "Who fired?" Ali asked.
    word = _LAST_WORD.search(text[max(start, stop.start() - 12) : stop.start()])[0]  # type: ignore[index]
    if stop[0][-1] != ".":
        return word.lower() not in _ABBREVIATIONS or stop[0][-1] != ")"  # Sen. Roe (D-Calif.) Tuesday said
    if word.lower() in _TITLES and (word[0].isupper() or word not in ("rep", "gen", "ft", "col")):
        return False
    is_abbreviation = word.lower() in _ABBREVIATIONS and (word[0].isupper() or word == "etc" or following.isdigit())
    if is_abbreviation or _INITIALS.fullmatch(word):
        return following.lower() in _OPENERS and not text.startswith(".", stop.end(1))
    return not _NUMBERED.fullmatch(text, start, stop.start())


def _block_ends(text: str) -> Iterator[int]:
    """The line breaks that end a sentence with or without a full stop: after paragraphs, headlines and list items."""
    for start, end in pairwise([0, *(gap.end() for gap in _PARAGRAPH_BREAK.finditer(text)), len(text)]):
        starts = [start, *(gap.end() for gap in _LINE_BREAK.finditer(text, start, end) if gap.end() < end)]
        lines = [text[first:last].strip() for first, last in pairwise([*starts, end])]
        width = max(map(len, lines))
        for position, (line, following) in zip(starts[1:], pairwise(lines), strict=True):
            if line and following and not _is_wrapped(line, following, width):
                yield position
        yield end


def _is_wrapped(line: str, following: str, width: int) -> bool:
    if _BULLET.match(following):
        return False
    if following[0].islower() or line[-1] in ",;-" or line.rsplit(maxsplit=1)[-1] in _JOINERS:
        return True
    # A line that was wrapped had no room for the next word. The margin allows for proportional type.
    return width in _WRAPPED_WIDTHS and len(line) + 1 + len(following.split(maxsplit=1)[0]) > 0.85 * width


def _forced_cut(text: str, start: int) -> int:
    limit = start + MAX_SENTENCE_CHARACTERS
    for separator in ("\n", "; ", ", ", " "):
        if (found := text.rfind(separator, start + MAX_SENTENCE_CHARACTERS // 2, limit)) >= 0:
            return found + 1
    return limit
