"""Bytes to text, a piece at a time."""

import codecs
import re
from collections.abc import Iterable, Iterator

import chardet

from modeling.errors import SituateError

LENIENT = "lenient"
"""An encoding for corpora published with damaged bytes: UTF-8, and Windows-1252 for whatever is not."""

_RECOGNISED = {"utf-8": "utf-8", "utf-8-sig": "utf-8", "utf-16": "utf-16", "cp1252": "Windows-1252"}
_ANOTHER_SCRIPT = re.compile(rb"(?<![A-Za-z])[\xc0-\xff]{3,}+(?![A-Za-z])")  # no Western word is all accents
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_CURE = "Save the file as UTF-8, or name its encoding (--encoding, or the choice on the upload page)."


def decode(chunks: Iterable[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """The text of each chunk. NUL, which databases refuse, becomes a space, so that offsets hold."""
    decoder = _decoder(encoding) if encoding else None
    line, at_start = 1, True
    try:
        for chunk in chunks:
            # ASCII fits every candidate, so the first chunk that is not decides.
            if decoder is None and not chunk.isascii():
                decoder = _decoder(encoding := _encoding_of(chunk, name))
            text = decoder.decode(chunk) if decoder else chunk.decode("ascii")
            if at_start:
                text, at_start = text.lstrip("\ufeff"), False
                if text.count("\0") > 4 + len(text) // 5:
                    raise SituateError(f"{name} is not a text file, or is UTF-16 without its mark. {_CURE}")
            line += text.count("\n")
            yield _storable(text, encoding)
        if decoder:
            yield _storable(decoder.decode(b"", final=True), encoding)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise SituateError(f"{name}, line {line}: this is not {encoding} text. {_CURE}") from error


def _storable(text: str, encoding: str | None) -> str:
    if encoding == LENIENT:
        text = _STRAY_BYTE.sub(lambda stray: bytes([ord(stray[0]) % 256]).decode("cp1252", "replace"), text)
    return text.replace("\0", " ")


def _encoding_of(chunk: bytes, name: str) -> str:
    found = chardet.detect(
        chunk, max_bytes=len(chunk), include_encodings=_RECOGNISED, no_match_encoding=None, compat_names=False
    )["encoding"]
    # Any bytes pass for Windows-1252, which must not garble a whole file of UTF-8 for one damaged byte.
    readable = chunk.decode(errors="ignore").encode()
    if found != "utf-16" and len(readable.translate(None, bytes(range(128)))) >= 2 * (len(chunk) - len(readable)):
        return "utf-8"
    if not found or (found == "cp1252" and _ANOTHER_SCRIPT.search(chunk)):
        raise SituateError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. {_CURE}")
    return _RECOGNISED[found]


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    if encoding == LENIENT:
        return codecs.getincrementaldecoder("utf-8")("surrogateescape")
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as zlib
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError) as error:
        raise SituateError(f"“{encoding}” is not an encoding. Try utf-8, cp1252, cp1251 or cp1256.") from error
