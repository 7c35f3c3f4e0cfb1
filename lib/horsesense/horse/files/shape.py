"""Which columns name the player and the shot, and which hold whose figures."""

import re
from collections import Counter
from typing import NamedTuple

from horsesense._core.checks import InputError
from horsesense._io.cells import comma_list, few, is_figure, same_name, words_of
from horsesense.horse.files.columns import MEASURES, Column, names_a_shot, seat_of
from horsesense.horse.files.layout import Layout
from horsesense.horse.files.values import OUTCOMES, Source


class Shape(NamedTuple):
    """Where there is no column for `who`, or for the `shot`, the names of the `sources` say it."""

    who: Column | None
    shot: Column | None
    paint: Column | None
    sources: dict[str, Source]


def _parted(layout: Layout) -> tuple[list[Column], list[Column]]:
    """The columns of words, and those of values."""
    kept = [c for c in layout.columns if c.role not in ("skipped", "paint")]
    return [c for c in kept if not c.valued], [c for c in kept if c.valued]


def _is_flag(column: Column) -> bool:
    return not any(map(is_figure, column.cells - OUTCOMES.keys()))


def _guess(layout: Layout, doubt: str) -> InputError:
    """The question for a table whose titles do not say what it holds."""
    words, values = _parted(layout)
    if not values:
        return InputError("no column holds figures, or results such as made and missed")
    words = ([c for c in words if c.role != "other"] or words)[:2]
    values = sorted(sorted(values, key=lambda c: c.role != "other")[-2:], key=lambda c: c.index)
    words.sort(key=lambda c: (c.role != "player", any(map(names_a_shot, c.cells))))
    log = {c: "-" for c in layout.columns if c.role != "paint"}
    pair = log | dict(zip(words[-1:] + values, ("shot", "me", "rival"), strict=False))
    flags = [c for c in values if c.cells and _is_flag(c)][-1:]
    log |= zip(words, ("player", "shot"), strict=False)
    log |= zip(flags or values, ("made", "attempts"), strict=False)
    answers = {"if each row is one player's": log}
    if flags and "miss" in flags[0].title.casefold():
        answers["if 1 is a miss"] = log | {flags[0]: "missed"}
    return layout.question(doubt, answers | ({"if it has two": pair} if values[1:] else {}))


def _title_by_place(layout: Layout) -> None:
    """With no header, a name is followed by two chances, and perhaps by the paint."""
    if (last := layout.columns[-1]).index > 2 and _is_flag(last) and _parted(layout)[1][1:]:
        last.role = "paint"
    words, values = _parted(layout)
    if len(values) != 2 or not words or (words[1:] and values[0].is_whole):
        raise _guess(layout, "there is no header to say what the columns hold")
    words[0].role, values[0].owner, values[1].owner = "shot", "player 1", "player 2"


def _name_by_cells(layout: Layout, wanted: set[str]) -> None:
    """A title that the cells or the shape contradict is somebody's name."""
    labelled = not all(c.valued for c in layout.columns)
    values = [c for c in layout.columns if c.valued and c.cells and c.title.strip("-#")]
    above = wanted.difference(*(map(same_name, c.cells) for c in layout.columns if not c.valued))
    for c in values:
        is_label = c.role in ("player", "name", "kind") and labelled and (c.index or not c.is_whole)
        is_label = is_label or (c.role in ("shot", "attempts") and labelled and not c.is_whole)
        if words_of(c.title) == ["shots"] and c.is_whole and labelled and c.index:
            c.role = "attempts"
        elif is_label or same_name(c.name) in above or (c.role == "paint" and not _is_flag(c)):
            c.take_as_name()
    pair = [c for c in values if c.role != "paint"]
    if len(pair) == 2 and labelled and not layout.titled("player") and any(c.owner for c in pair):
        for c in pair:
            counts = c.is_whole and (c.role != "other" or re.match(r"(?i)total|count", c.title))
            if c.title.endswith(" N") or not (c.owner or counts or c.role == "chance"):
                c.take_as_name()
    owners = Counter(same_name(c.owner) for c in layout.titled(*MEASURES))
    for c in layout.titled("tally"):
        alone = c.owner and owners[same_name(c.owner)] == 1
        c.role = "chance" if alone else "attempts"
        # N counts attempts beside "made" or "me", or if it is round. Elsewhere it is an initial.
        counts = any(x.role == "made" or seat_of(x.owner) for x in values)
        counts = counts or (c == values[-1] and all(n.endswith(("0", "5")) for n in c.cells))
        if c.name.endswith("N") and (alone or c.out_of or not (counts and c.is_whole)):
            c.take_as_name()


def _shot_of_log(layout: Layout, who: Column) -> Column | None:
    for role in ("shot", "kind", "name"):
        if wordy := [c for c in layout.titled(role) if c != who and not c.valued]:
            return layout.one_of(wordy, "shot")
    numbered = layout.titled("shot", "kind", "distance")[:1]
    doubtful = [c for c in _parted(layout)[0] if c.owner and len(c.cells) > 1]
    for c in numbered:  # a number that no player has twice may only count the attempts
        pairs = {(cells[who.index], cells[c.index]) for _, cells in layout.body}
        counts_up = {"1", "2"} <= c.cells and len(pairs) == len(layout.body)
        doubtful += [c] * (counts_up and words_of(c.title) == ["shot"])
    if not doubtful:
        return next(iter(numbered), None)
    skipped = dict.fromkeys(numbered + doubtful, "-")
    answers = {f"for {c}": skipped | {c: "spot"} for c in list(skipped)[:3]}
    raise layout.question("cannot tell what names the shots", answers | {"for one shot": skipped})


def _sources(measures: list[Column]) -> dict[str, Source]:
    """Each owner's columns. Attempts that are nobody's are everybody's."""
    groups, spelled = dict[str, list[Column]](), dict[str, str]()
    shared = [c for c in measures if c.role == "attempts" and not (c.owner or c.is_side_line)]
    nameless = not any(c.owner for c in measures)
    for index, c in enumerate(measures):
        owner = c.owner
        if nameless:  # the same titles twice
            owner = f"player {[x.title for x in measures[: index + 1]].count(c.title)}"
        elif c in shared and shared[1:] and index:  # Ann, of, Bo, of
            owner = measures[index - 1].owner
        if owner:
            groups.setdefault(spelled.setdefault(same_name(owner), owner), []).append(c)
    for columns in groups.values():
        if len(shared) == 1 and not any(c.role == "attempts" for c in columns):
            columns += shared
    return {n: Source(g) for n, g in groups.items() if any(c.role != "attempts" for c in g)}


def _is_turned(layout: Layout, name: Column, above: list[str], wanted: set[str]) -> bool:
    """Whether the rows are players and the columns shots. The first sign either way decides."""
    below = sorted(name.cells)
    for turned, upright in (
        (False, len(below) < 2 or name.role in ("shot", "kind", "distance")),
        (wanted <= set(map(same_name, below)), wanted <= set(map(same_name, above))),
        ({1, 2} <= set(map(seat_of, below)), any(seat_of(a) and not a.isdigit() for a in above)),
        (any(map(names_a_shot, above)), 2 * sum(map(names_a_shot, below)) > len(below)),
        (name.role == "player", any(map(names_a_shot, below)) and name.role != "player"),
        (False, len(above) == 2 and (len(below) > 2 or bool(name.owner))),
    ):
        if turned != upright:
            return turned
    answers = {"for shots": {name: "shot"}, "for players": {name: "player"}}
    raise layout.question(f"cannot tell whether {few(below)} are shots or players", answers)


def find_shape(layout: Layout, players: object) -> Shape:
    """How a table is arranged. This gives `layout` its columns' final roles."""
    wanted = set() if players is None else set(map(same_name, comma_list(players)))
    if any(c.title for c in layout.columns):
        _name_by_cells(layout, wanted)
    else:
        _title_by_place(layout)
    paint = next(iter(layout.titled("paint")), None)
    if paint and re.search(r"(?i)\b(not|non|out|outside)\b|^no\b", paint.title):
        answers = {"if it is in the paint": {paint: "paint"}, "to skip it": {paint: "-"}}
        raise layout.question(f"cannot tell what yes means in {paint}", answers)
    words, values = _parted(layout)
    measures = [c for c in values if c.role in MEASURES and (c.title or c.owner) and c.cells]
    own = [c for c in measures if not c.owner]
    named = layout.titled("player") or layout.titled("name")[:1]
    results = [c for c in own if c.role != "attempts"]
    if named and results and len(set(map(str, own))) == len(own):
        who = layout.one_of([c for c in named if c in words] or named, "player")
        shot = _shot_of_log(layout, who)
        counted = own != results or any(c.role == "missed" for c in own) or not measures[1:]
        repeats = len(who.cells) < len(layout.body)
        if shot or ((counted or repeats) and not any(map(names_a_shot, who.cells))):
            return Shape(who, shot, paint, {"shot": Source(own)})
    if own != measures or (named and own == results):
        for c in (c for c in results if named or not c.is_side_line):
            c.take_as_name()  # beside Ann, Chance is a player, and beside layup, FT is a shot
    spots = sorted(layout.titled("shot", "name", "kind"), key=lambda c: c.valued)
    unknown = sorted(words, key=lambda c: (c.role == "other", -len(c.cells)))
    name = next(iter(spots + unknown + layout.titled("distance", "player")), None)
    # A column of mistakes is still a player's, and its first mistake will be named.
    spoilt = [c for c in layout.titled(*MEASURES) if c.owner and c != name]
    sources, in_rows = _sources(measures), set(layout.titled("player")) - {name}
    if name and name.owner and len(name.cells) < len(layout.body):  # a log, in other words?
        in_rows |= {c for c in words if c.owner} - {name}
    if len(sources) < 2 and len(spoilt) == 2 and not (own or in_rows):
        sources = _sources(spoilt)
    if not wanted and len(grouped := {n: s for n, s in sources.items() if s.columns[1:]}) == 2:
        sources = {n: s for n, s in sources.items() if n in grouped or not s.main.is_whole}
    if name and sources and not in_rows.intersection(words):
        name.role = "player" if _is_turned(layout, name, list(sources), wanted) else "shot"
        if name.role == "player":
            return Shape(name, None, paint, sources)
        if len(sources) > 1:
            return Shape(None, name, paint, sources)
    raise _guess(layout, "only one player is in the file, or the titles do not say who has what")
