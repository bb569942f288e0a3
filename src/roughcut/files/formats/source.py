"""From a path or standard input to unpacked bytes, and from bytes to UTF-8."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from roughcut.errors import RoughcutError, option
from roughcut.files.limits import check_bytes
from roughcut.words import Note

Stream = IO[bytes] | gzip.GzipFile

GZIP = b"\x1f\x8b"
PIECE = 1 << 18
TELLING_LINES = 2_000
WORD = rb"[@-\xff]{3,}|[\x80-\xff]{2}"  # Signs and units, such as £, °C or m³, belong to no language.
RARE_ENCODINGS = [f"iso8859-{part}" for part in (3, 4, 10, 13, 14, 16)]  # Short Western words would pass for these.


def load(path: Path) -> bytes:
    with _raw(path) as file:
        if str(path) != "-" and path.is_file():
            check_bytes(path.stat().st_size)
            data = file.read()
        else:
            data = drain(file)
        return _unpack(data) if data.startswith(GZIP) else data


@contextmanager
def opened(path: Path) -> Iterator[Stream]:
    """A file or standard input, unpacked as it is read."""
    with _raw(path) as file:
        yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file


@contextmanager
def _raw(path: Path) -> Iterator[Any]:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise RoughcutError(f"The gzip file is damaged or cut short ({error}). Fetch or pack it again.") from error
    except OSError as error:
        raise RoughcutError(f"Cannot read {str(path)!r}: {error.strerror}.") from error


def pieces(stream: Stream) -> Iterator[bytes]:
    """A stream of unknown length, up to the size limit."""
    size = 0
    while piece := stream.read(PIECE):
        size += len(piece)
        check_bytes(size)
        yield piece


def drain(stream: Stream) -> bytes:
    return b"".join(pieces(stream))


def _unpack(packed: bytes) -> bytes:
    # A first pass keeps nothing, so a file past the limit is refused without the memory to hold it.
    size = sum(map(len, pieces(gzip.GzipFile(fileobj=io.BytesIO(packed)))))
    return gzip.GzipFile(fileobj=io.BytesIO(packed)).read(size)


def guess_encoding(data: bytes) -> tuple[str | None, list[Note]]:
    """None for UTF-8, or an encoding with a note that it is an assumption."""
    if _is_utf8(data):
        return None, []
    encoding = _detect(data)
    return encoding, [Note("file.encoding", encoding=encoding)]


def as_utf8(data: bytes, encoding: str | None, before: int = 0) -> tuple[bytes, list[Note]]:
    """Text as UTF-8 without a mark, and any note on its encoding. The file has `before` lines ahead of it."""
    encoding, notes = (encoding, []) if encoding else guess_encoding(data)
    if encoding is not None:
        try:
            data = data.decode(encoding).encode()
        except LookupError as error:
            raise RoughcutError(f"There is no encoding {encoding!r}. Try 'utf-8', 'gbk' or 'cp1252'.") from error
        except UnicodeError as error:
            row = before + data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise RoughcutError(f"Row {row} is not {encoding} text. Set {option('encoding')}.") from error
    if b"\0" in data:
        raise RoughcutError(
            f"The file is not text, or in any format that Roughcut reads. If it is text, set {option('encoding')}."
        )
    return data.removeprefix(codecs.BOM_UTF8), notes


def _is_utf8(data: bytes) -> bool:
    try:
        return b"\0" not in data[:PIECE] and (data.isascii() or bool(data.decode()))
    except UnicodeDecodeError:
        return False


def _detect(data: bytes) -> str:
    import chardet

    # Words of plain ASCII drown the others, and so do lines that differ only in it. UTF-16 needs its bytes in pairs.
    telling = islice((line for line in io.BytesIO(data) if not line.isascii()), TELLING_LINES)
    distinct = {line.translate(None, bytes(range(128))): line for line in telling}
    words = [word for word in re.findall(WORD, b"".join(distinct.values())) if not word.isascii()]
    sample = data[:PIECE] if b"\0" in data[:PIECE] else b" ".join(dict.fromkeys(words))
    found = chardet.detect(
        sample,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        exclude_encodings=RARE_ENCODINGS,
        empty_input_encoding="cp1252",
        prefer_superset=True,
        compat_names=False,
    )
    return (found["encoding"] or "utf-8").lower()


def lines(data: bytes) -> Iterator[str]:
    """The lines of UTF-8 text, whatever their ends."""
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")


def content_lines(data: bytes, comment: str) -> Iterator[tuple[int, str]]:
    """The numbered and trimmed lines that are neither blank nor comments."""
    for number, line in enumerate(lines(data), 1):
        if (line := line.strip()) and not line.startswith(comment):
            yield number, line


def count(data: bytes, character: str) -> int:
    """Like `bytes.count`, and several times as fast because each piece stays in the cache."""
    if character.encode() not in data:
        return 0
    codes, code = np.frombuffer(data, np.uint8), ord(character)
    return sum(int(np.count_nonzero(codes[at : at + PIECE] == code)) for at in range(0, len(data), PIECE))


def count_lines(data: bytes) -> int:
    return max(count(data, "\n"), count(data, "\r"))
