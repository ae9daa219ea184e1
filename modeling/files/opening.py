"""Opens a file, a compressed file, a zip or a folder as the files inside it."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from modeling.errors import SituateError
from modeling.files import limits
from modeling.files.decoding import decode
from modeling.progress import Progress, portion, silent

_CHUNK_BYTES = 1 << 18
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
    NotImplementedError,
)
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\(\xb5/\xfd": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),  # as Reddit's dumps
}
_UNREADABLE = {
    rb"%PDF-": "a PDF. Save its text as a .txt file",
    rb"\{\\rtf": "rich text. Save it as plain text",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .xlsx, CSV or plain text",
    rb"(?s).{257}ustar[\0 ]": "a tar archive. Unpack it, or pack its files as a zip",
    rb"PK\x03\x04": "an archive or Office file inside an archive. Unpack it first",
}
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|(thumbs\.db|desktop\.ini)$)", re.IGNORECASE)
_JSON_START = re.compile(r'\s*(\[\s*(\{|\]\s*$|"[^"\n]*"\s*,)|\{\s*")')


class Position(NamedTuple):
    """Where a record is. `item` counts the records of a JSON array, which may all be on one line."""

    file: str
    line: int
    item: int | None = None

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" + (f", record {self.item}" if self.item else "")

    def error(self, problem: object) -> SituateError:
        return SituateError(f"{self}: {problem}")


@dataclass
class InputFile:
    """One file's content. It can be read any number of times, until the next member is asked for."""

    name: str
    open_stored: Callable[[], IO[bytes]]
    stored_bytes: int
    encoding: str | None
    progress: Progress

    @property
    def suffix(self) -> str:
        return PurePosixPath(re.sub(r"\.(gz|bz2|xz|zst)$", "", self.name.lower())).suffix

    @property
    def is_workbook(self) -> bool:
        with self._reading(), self.open_stored() as stored:
            if not stored.read(4).startswith(_ZIP):
                return False
            with zipfile.ZipFile(stored) as archive:
                return "xl/workbook.xml" in archive.namelist()

    @property
    def is_json(self) -> bool:
        return self.suffix in (".json", ".jsonl", ".ndjson") or bool(_JSON_START.match(self.head))

    @cached_property
    def head(self) -> str:
        """The start of the text, to recognise a layout by."""
        return next(self.text(), "")

    def text(self) -> Iterator[str]:
        """The text in pieces, which end anywhere."""
        return decode(self._chunks(), self.name, self.encoding)

    def lines(self) -> Iterator[str]:
        """Each line with its line end, whichever of the three kinds that is."""
        rest, count = "", 0
        for piece in self.text():
            lines = io.StringIO(rest + piece, newline="").readlines()
            rest = lines.pop() if lines and not lines[-1].endswith("\n") else ""
            count += len(lines)
            yield from lines
            if len(rest) > limits.MAX_RECORD_CHARACTERS:
                raise Position(self.name, count + 1).error(
                    f"the line is longer than the limit of {limits.MAX_RECORD_CHARACTERS:,} characters. "
                    "Put each record on a line of its own."
                )
        if rest:
            yield rest

    def _chunks(self) -> Iterator[bytes]:
        with ExitStack() as stack:
            with self._reading():
                stream = stored = stack.enter_context(self.open_stored())
                magic = stored.read(10)
                stored.seek(0)
            for pattern, unpack in _COMPRESSIONS.items():
                if re.match(pattern, magic):
                    stream = stack.enter_context(unpack(stored))
            unpacked = 0
            while chunk := self._next_chunk(stream):
                for pattern, what in () if unpacked else _UNREADABLE.items():
                    if re.match(pattern, chunk):
                        raise SituateError(f"{self.name} is {what}.")
                unpacked += len(chunk)
                check_unpacked_size(self.name, unpacked, stored.tell())
                self.progress(f"Reading {self.name}", min(1.0, stored.tell() / max(1, self.stored_bytes)))
                yield chunk

    def _next_chunk(self, stream: IO[bytes]) -> bytes:
        with self._reading():
            chunk = bytearray(stream.read(_CHUNK_BYTES))
            # Ends on a whole character, as recognising the encoding needs.
            while chunk and chunk[-1] > 127 and len(chunk) < _CHUNK_BYTES + 20_000 and (byte := stream.read(1)):
                chunk += byte
            return bytes(chunk)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise _unreadable(self.name, error) from error


def input_files(path: Path | str, encoding: str | None = None, progress: Progress = silent) -> Iterator[InputFile]:
    """The file itself, or each file of a zip or folder in order of name, without the system's clutter."""
    path = Path(path)
    with ExitStack() as stack:
        try:
            found = _contents(path, stack)
        except _DAMAGE as error:
            raise _unreadable(path.name, error) from error
        if not found:
            raise SituateError(f"{path.name} holds no files.")
        done, total = 0, max(1, sum(size for _, _, size in found))
        for name, open_stored, size in found:
            yield InputFile(name, open_stored, size, encoding, portion(progress, done / total, (done + size) / total))
            done += size


def check_unpacked_size(name: str, unpacked: int, packed: int, limit: int | None = None) -> None:
    limit = limit or limits.MAX_UNPACKED_BYTES
    if unpacked > limit:
        raise SituateError(f"{name} unpacks to more than the limit of {limit / 10**9:g} GB. Split it into parts.")
    if unpacked > max(limits.RATIO_APPLIES_FROM_BYTES, packed * limits.MAX_COMPRESSION_RATIO):
        raise SituateError(
            f"{name} unpacks to more than {limits.MAX_COMPRESSION_RATIO} times its size, which real text never does. "
            "If it is what you meant to import, unpack it first."
        )


def _contents(path: Path, stack: ExitStack) -> list[tuple[str, Callable[[], IO[bytes]], int]]:
    if path.is_dir():
        files = {file.relative_to(path).as_posix(): file for file in sorted(path.rglob("*")) if file.is_file()}
        return [_plain(name, file) for name, file in files.items() if not _CLUTTER.search(name)]
    if path.exists() and not path.is_file():
        raise SituateError(f"{path} is a pipe or a device. Save its content as a file first.")
    with path.open("rb") as stored:
        if not stored.read(4).startswith(_ZIP):
            return [_plain(path.name, path)]
    archive = stack.enter_context(zipfile.ZipFile(path))
    entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
    names = archive.namelist()
    if "xl/workbook.xml" in names:
        return [_plain(path.name, path)]
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise SituateError(f"{path.name} is in an office format that Situate cannot read. Save it as .xlsx or text.")
    if any(entry.flag_bits & 1 for entry in entries):
        raise SituateError(f"{path.name} is protected by a password. Pack it again without one.")
    check_unpacked_size(path.name, sum(entry.file_size for entry in entries), path.stat().st_size)
    return [
        (entry.filename, partial(archive.open, entry), entry.file_size)
        for entry in entries
        if entry.filename and not entry.is_dir() and not _CLUTTER.search(entry.filename)
    ]


def _plain(name: str, file: Path) -> tuple[str, Callable[[], IO[bytes]], int]:
    return name.encode(errors="replace").decode(), lambda: file.open("rb"), file.stat().st_size


def _unreadable(name: str, error: Exception) -> SituateError:
    if isinstance(error, FileNotFoundError | PermissionError):
        return SituateError(f"Could not open {error.filename}: {error.strerror}. Check the path.")
    return SituateError(f"{name} is damaged or incomplete ({error}). Download or save it again.")
