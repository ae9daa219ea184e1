"""Bytes to text, a piece at a time."""

import codecs
from collections.abc import Iterable, Iterator

from charset_normalizer import from_bytes

from modeling.errors import SituateError

LENIENT = "lenient"
"""An encoding for corpora published with damaged bytes: UTF-8, and Windows-1252 for whatever is not."""

_ASCII = bytes(range(128))
_CURE = "Save the file as UTF-8, or name its encoding (--encoding, or the choice on the upload page)."


def _stray_bytes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error(LENIENT, _stray_bytes)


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
            yield text.replace("\0", " ")
        if decoder:
            yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise SituateError(f"{name}, line {line}: this is not {encoding} text. {_CURE}") from error


def _encoding_of(chunk: bytes, name: str) -> str:
    if chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # charset_normalizer is not asked about UTF-8: it takes some, such as a line with two emoji, for Windows-1252.
    valid = chunk.decode(errors="ignore").encode()
    if len(valid.translate(None, _ASCII)) >= 2 * (len(chunk) - len(valid)):
        return "utf-8"
    if from_bytes(chunk, cp_isolation=["cp1252"], threshold=0.6):  # symbols score up to 0.4; Arabic, Cyrillic over 1
        return "Windows-1252"
    raise SituateError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. {_CURE}")


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    if encoding == LENIENT:
        return codecs.getincrementaldecoder("utf-8")(LENIENT)
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as zlib
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError) as error:
        raise SituateError(f"“{encoding}” is not an encoding. Try utf-8, cp1252, cp1251 or cp1256.") from error
