"""Finding one wire story at several publishers, by MinHash over runs of words.

Publishers add and cut whole passages, which spares most long runs of words. Stories made from one template differ
every few words, which spares few, and they differ in their numbers.
"""

import hashlib
import re
import struct
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ingest.article.model import Article
from ingest.text import patterns

MIN_WORDS = 40
MAX_CHARACTERS = 30_000
RUN_WORDS = 7
BANDS = 6
HASHES = 128
NUMBER_BITS = 128

# Of the shorter story's runs, of both stories' runs, and of the numbers in the story that has fewer.
MIN_CONTAINED = 0.62
MIN_RESEMBLANCE = 0.3
MIN_SHARED_NUMBERS = 0.6
# A routine brief differs from the last one in only a word or two, so a brief must match more closely.
BRIEF_RUNS = 70
MIN_CONTAINED_BRIEF = 0.82

# Scripts that are written without spaces count each character as a word.
UNSPACED = re.compile(f"({patterns.UNSPACED.pattern})")
WIDE_PUNCTUATION = re.compile(r"[\x80-\xbf\u2000-\u206f\u3000-\u303f]")
TO_LOWER_CASE_WORDS = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256)).lower()
ALL_BUT_DIGITS_TO_SPACE = bytes(code if code in b"0123456789" else 32 for code in range(256))
ASCII = bytes(range(128))
SKETCH = struct.Struct(f"<H{NUMBER_BITS // 8}s{HASHES}s")

# Stored fingerprints depend on these, so they come from a fixed digest and not from a random generator.
MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"newsrake").digest(4 * HASHES), "<u4")[:, None] | np.uint32(1)
MIXER = np.uint64(0x9E3779B97F4A7C15)
MIXER_POWERS = np.full(RUN_WORDS, MIXER).cumprod()


@dataclass(frozen=True, slots=True)
class Fingerprint:
    bands: tuple[int, ...]
    """Signed 64-bit keys. Two copies of a story nearly always share one, and other stories hardly ever."""
    sketch: bytes
    """What `same_story` compares."""


def fingerprint(article: Article) -> Fingerprint | None:
    """Return None for an article too short to judge. The headline is left out, since each publisher writes its own."""
    text = _plain(f"{article.lead} {article.body}"[:MAX_CHARACTERS])
    words = text.split()
    if len(words) < MIN_WORDS:
        return None
    runs = _runs(np.fromiter(map(crc32, words), np.uint64, len(words)))
    minima = (MULTIPLIERS * runs).min(axis=1)
    pairs = minima[: 2 * BANDS].astype("<u4").view("<u8")
    numbers = 0
    for number in text.translate(ALL_BUT_DIGITS_TO_SPACE).split():
        numbers |= 1 << crc32(number) % NUMBER_BITS
    marks = (minima >> 8).astype(np.uint8)
    return Fingerprint(
        bands=tuple((pairs * MIXER + np.arange(BANDS, dtype=np.uint64)).view(np.int64).tolist()),
        sketch=SKETCH.pack(len(runs), numbers.to_bytes(NUMBER_BITS // 8), marks.tobytes()),
    )


def same_story(a: bytes, b: bytes) -> bool:
    if len(a) != SKETCH.size or len(b) != SKETCH.size:
        return False
    (size_a, numbers_a, marks_a), (size_b, numbers_b, marks_b) = SKETCH.unpack(a), SKETCH.unpack(b)
    resemblance = (int.from_bytes(marks_a) ^ int.from_bytes(marks_b)).to_bytes(HASHES).count(0) / HASHES
    shared_runs = resemblance * (size_a + size_b) / (1 + resemblance)
    shorter = min(size_a, size_b)
    needed = shorter * (MIN_CONTAINED_BRIEF if shorter < BRIEF_RUNS else MIN_CONTAINED)
    if resemblance < MIN_RESEMBLANCE or shared_runs < needed:
        return False
    bits_a, bits_b = int.from_bytes(numbers_a), int.from_bytes(numbers_b)
    fewest = min(bits_a.bit_count(), bits_b.bit_count())
    # A dateline and a credit can account for a few numbers.
    return fewest < 4 or (bits_a & bits_b).bit_count() >= MIN_SHARED_NUMBERS * fewest


def _plain(text: str) -> bytes:
    """Return the words alone, the same whatever a publisher's style of quotes, dashes and capitals."""
    data = text.encode()
    # The patterns and `lower` are slow, so they see only the characters that they could change.
    if wide := data.translate(None, ASCII).decode():
        for mark in set(WIDE_PUNCTUATION.findall(wide)):
            data = data.replace(mark.encode(), b"" if mark == "\xad" else b" ")
        if UNSPACED.search(wide):
            data = " ".join(UNSPACED.split(data.decode())).encode()
        if wide != wide.lower():
            data = data.decode().lower().encode()
    return data.translate(TO_LOWER_CASE_WORDS)


def _runs(words: NDArray[np.uint64]) -> NDArray[np.uint32]:
    """Return the distinct hashes of each run of RUN_WORDS words."""
    runs = (np.convolve(words, MIXER_POWERS, "valid") >> np.uint64(32)).astype(np.uint32)
    runs.sort()
    is_first = np.ones(len(runs), bool)
    is_first[1:] = runs[1:] != runs[:-1]
    distinct: NDArray[np.uint32] = runs[is_first]
    return distinct
