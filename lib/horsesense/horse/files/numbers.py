"""What bare numbers mean. It is what the whole file shows, and a doubt becomes a question."""

import re

from horsesense._core.checks import InputError
from horsesense._io.cells import DATE
from horsesense.horse.files.columns import Column
from horsesense.horse.files.layout import Layout
from horsesense.horse.files.values import Source, bare, count_in

Cells = list[tuple[int, list[str], Source]]  # a line, its cells, and the columns to read

_PERCENT = r"(?<![\d ])\s*%|^%|[a-z] %|percent|\bpct\b"
_RATE = rf"{_PERCENT}|\b(rates?|accuracy|chances?)\b"
_COUNTS = (
    r"(?<!\d )\bout of (\d{1,4})\b|(?:^|[(:,.] ?|- )(\d{1,4}) (?:tries|attempts)\W*$"
    r"|\b(\d{1,4}) (?:(?:tries|attempts|shots) (?:\w+ )?)?(?:each|per)\b"
)


def _from_notes(layout: Layout, entries: Cells) -> list[int]:
    """Apply a note such as "out of 10". The result is the numbers in the notes that are left."""
    stated, loose = [], []
    for _, cells in layout.notes:
        text = re.sub(rf"{DATE}|\b(19|20)\d\d\b|\d+ ?%", "", " ".join(cells).casefold().strip())
        if (said := re.search(_COUNTS, text)) and not re.search(_RATE, text):
            stated.append(int(said[1] or said[2] or said[3]))
        elif "out of" in text or not re.search(_PERCENT, text):
            loose += [int(number) for number in re.findall(r"\b\d{1,4}\b", text)]
    numbers = [bare(cells[source.main.index]) or 0 for _, cells, source in entries]
    if len(set(stated)) != 1:
        return stated + loose
    if all(number % 1 == 0 and number <= stated[0] for number in numbers):
        for _, _, source in entries:
            source.out_of = source.out_of or stated[0]
    return []


def _could_be_attempts(layout: Layout, entries: Cells, chosen: bool) -> list[Column]:
    """The unused columns whose whole numbers are never less than the players'."""
    read = {c for _, _, s in entries for c in s.columns if not (c == s.attempts and s.main.unit)}
    found, made = [], [bare(cells[source.main.index]) or 0 for _, cells, source in entries]
    for c in layout.columns:
        if c.is_whole and c not in read and c.role not in ("skipped", "distance", "shot"):
            tries = [bare(cells[c.index]) or 0 for _, cells, _ in entries]
            plays = chosen and c.owner and len(c.cells) > 1 and any(n % 10 for n in tries)
            if not plays and all(m <= n < 1900 for m, n in zip(made, tries, strict=True)):
                found.append(c)
    return found


def are_percentages(layout: Layout, entries: Cells, chosen: bool) -> bool:
    """Whether bare numbers are percentages. The two may have been `chosen` from a group."""
    entries = [entry for entry in entries if not entry[2].single]
    noted = _from_notes(layout, entries)
    texts = [(line, cells[source.main.index], source) for line, cells, source in entries]
    open_ = [(line, text, s) for line, text, s in texts if not s.counts_makes(text)]
    found = [(line, value, s) for line, text, s in open_ if (value := bare(text)) is not None]
    above = next((f for f in found if f[1] > 1), None)
    below = next((f for f in found if 0 < f[1] < 1), None)
    if above and below:
        raise InputError(
            f"line {above[0]} has {above[1]:g}, which is above 1 and so a percentage, but line "
            f"{below[0]} has {below[1]:g}, a fraction; write them all one way, or add % signs"
        )
    signs = any("%" in text or s.main.unit == "%" for _, text, s in open_)
    if (one := next((f for f in found if f[1] == 1), None)) and signs and not (above or below):
        raise InputError(f"line {one[0]} has 1 among percentages; write 1% or 100%")
    unsaid = [f for f in found if f[1] >= 1 and f[2].main.unit != "%"]
    if not unsaid or any(value % 1 for _, value, _ in found):
        return above is not None

    line, least, _ = min(unsaid, key=lambda f: f[1])
    most, mains = max(f[1] for f in unsaid), {f[2].main for f in unsaid}
    counts = [count[1] for _, text, _ in open_ if (count := count_in(text))]
    counts += [s.out_of or 0 for _, text, s in texts if s.counts_makes(text)]
    totals, columns = [n for n in [max(counts, default=0)] if n >= least], []
    is_count = any(c.role != "chance" and not c.unit for c in mains)
    if is_count or (above and not all("%" in str(c.cells) for c in mains)):
        columns = _could_be_attempts(layout, entries, chosen)
        totals += [count for count in noted if count >= most][:1]
        if is_count or most <= (20 if len(unsaid) > 2 else 10):
            totals.append(next((n for n in (10, 20, 50) if n >= most), 100))
    if not totals and not columns:
        return above is not None

    def titled(ending: str) -> dict[Column, str]:
        named = {c: f"{c.owner} missed" if c.role == "missed" else c.owner for c in mains}
        return {c: f"{name or 'made'} {ending}".strip() for c, name in named.items()}

    answers = {f"for counts out of {c}": titled("") | {c: "attempts"} for c in columns[:2]}
    answers |= {f"for counts out of, say, {n}": titled(f"out of {n}") for n in totals}
    if all(re.search(r"\(\d+\)", c.title) for c in mains):
        answers = {"for counts": {c: c.title.replace("(", "(out of ") for c in mains}}
    doubt = f"line {line} has {least:g}, which could be a percentage or a count"
    raise layout.question(doubt, answers | {"for percentages": titled("%")})
