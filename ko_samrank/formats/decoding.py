"""Opening a file as text: gzip, and the encodings that Korean files come in."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from ko_samrank.errors import DocumentError, KoSamrankError, OptionError, first_line

# Stands for bytes that do not decode, so that one bad record does not end the file. No codec gives it otherwise.
_UNDECODED = "\udcff"
codecs.register_error("ko_samrank_mark", lambda error: (_UNDECODED, cast(UnicodeDecodeError, error).end))

GARBLED = "the text is garbled by a wrong encoding; export it again, or correct --encoding"

_SAMPLE_BYTES = 1 << 18
_FEW_STRAY_BYTES = 10
# Korean that was once decoded as Latin-1 or lost to U+FFFD, and then saved again.
_HIGH = "\x80-\xbf\u0152-\u0192\u02c6\u02dc\u2013-\u203a\u20ac\u2122"
_MOJIBAKE = re.compile(f"(?:[ê-í][{_HIGH}\ufffd]{{1,2}}){{2}}|(?:[°-È][¡-þ]){{3}}|占쏙옙|\ufffd{{2}}")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as raw:
            is_gzip = raw.read(2) == b"\x1f\x8b"
            raw.seek(0)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if is_gzip else raw
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or first_line(error)
        raise KoSamrankError(f"{path} cannot be read ({cause}): check the path, or get the file again.") from error


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[IO[str]]:
    with open_bytes(path) as raw:
        text = io.TextIOWrapper(raw, encoding=encoding, errors="ko_samrank_mark", newline="")
        try:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
        except UnicodeError as error:  # UTF-16 without its byte order mark
            raise KoSamrankError(f"{path} is not {encoding} ({first_line(error)}): correct --encoding.") from error


def read_text(path: Path, encoding: str | None = None, *, name: str = "", most_characters: int | None = None) -> str:
    """A whole file, refused if any of it does not decode."""
    encoding = choose_encoding(path, encoding, name)
    with open_text(path, encoding) as file:
        text = file.read(-1 if most_characters is None else most_characters + 1)
    if most_characters is not None and len(text) > most_characters:
        raise DocumentError(f"{name or path}: over the limit of {most_characters:,} characters; split it into parts.")
    if fault := decoding_fault(text, encoding):
        raise DocumentError(f"{name or path}: {fault}.")
    return text


def decoding_fault(text: str, encoding: str) -> str:
    if _UNDECODED in text:
        return f"some bytes are not valid {encoding}; save the file as UTF-8, or name its encoding with --encoding"
    return ""


def without_marks(text: str) -> str:
    return text.replace(_UNDECODED, "\ufffd")


def is_garbled(text: str) -> bool:
    """Whether a text is mostly the debris of a wrong decoding. An article may quote a little of it."""
    # UTF-8 read as CP949 is full of syllables that Korean does not use; EUC-KR spells each out after a filler.
    unused_syllables = text.encode("euc-kr", "ignore").count(b"\xa4\xd4")
    if unused_syllables >= max(3, 0.15 * len(text)):
        return True
    return sum(len(match[0]) for match in _MOJIBAKE.finditer(text)) > 0.1 * len(text)


def plain_suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def check_encoding(encoding: str | None) -> None:
    try:
        "".encode("utf-8" if encoding is None else encoding)
    except LookupError as error:
        raise OptionError(f"There is no encoding {encoding!r}: use one such as utf-8, cp949 or utf-16.") from error


def choose_encoding(path: Path, encoding: str | None, name: str = "") -> str:
    if encoding is not None:
        check_encoding(encoding)
        return encoding
    with open_bytes(path) as raw:
        head = raw.read(4096)
        if head.startswith(codecs.BOM_UTF8):
            return "utf-8"
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return "utf-16"
        even, odd = head[0::2].count(0), head[1::2].count(0)
        if max(even, odd) > max(1, len(head) / 30) and min(even, odd) < max(even, odd) / 2:
            return "utf-16-le" if odd > even else "utf-16-be"
        raw.seek(0)
        sample = bytearray()
        while len(sample) < _SAMPLE_BYTES and (line := raw.readline(_SAMPLE_BYTES)):
            if not line.isascii():
                sample += line
    return _utf8_or_cp949(name or str(path), bytes(sample))


def _utf8_or_cp949(name: str, sample: bytes) -> str:
    as_utf8 = sample.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd") - sample.count("\ufffd".encode())
    # CP949 bytes often pass for two-byte UTF-8 by chance, but seldom for the three bytes of Hangul.
    if broken <= sum("\u0800" <= character < "\ufffd" for character in as_utf8):
        return "utf-8"
    # Chinese and Western bytes also decode as CP949, but into Hanja and into syllables that Korean hardly uses.
    letters = [c for c in sample.decode("cp949", "replace") if not c.isascii() and (c.isalpha() or c == "\ufffd")]
    common = sum("가" <= c <= "힣" and len(c.encode("euc-kr")) == 2 for c in letters)
    if common >= 0.8 * len(letters):
        return "cp949"
    if broken <= _FEW_STRAY_BYTES:  # their records will be refused one by one
        return "utf-8"
    raise DocumentError(f"{name}: not Korean text in UTF-8, CP949 or UTF-16; name its encoding with --encoding.")
