"""What a file would do to the season, shown before the reader takes it."""

from horsesense._core.words import counted
from horsesense._display.markup import Html, join, table, tag
from horsesense.horse.files.everybody import Everybody
from horsesense.live.apps.scorekeeper.opening import opened
from horsesense.live.apps.scorekeeper.season import Season
from horsesense.live.kit.controls import button, note
from horsesense.live.kit.panel import Params

_MOST_ROWS = 24


def _changes(ours: Season, ways: dict[str, Season]) -> Html:
    """A table of the chances that a file would change, with a column for each way to take it."""
    keys = dict.fromkeys(key for season in ways.values() for key in season.chances)
    rows = []
    for key in keys:
        chances = [str(season.chances.get(key, "–")) for season in (ours, *ways.values())]
        if len(set(chances)) > 1:
            rows.append((*key, *chances))
    shown = table(("Player", "Shot", "Now", *ways), rows[:_MOST_ROWS], words=2)
    more = f"There are {len(rows) - _MOST_ROWS:,} more." if len(rows) > _MOST_ROWS else None
    return join(shown if rows else None, note(more))


def _corrected_games(before: Season, after: Season) -> int:
    """How many games have changed, other than by growing longer."""
    pairs = zip(before.games, after.games, strict=False)
    return sum(new["attempts"][: len(old["attempts"])] != old["attempts"] for old, new in pairs)


def _summary(file: Everybody, ours: Season, if_added: Season, if_included: Season) -> str:
    said = file.reading
    if if_added == if_included == ours:
        said += " All of it is here already, so it changes nothing."
    elif file.attempts and if_added == if_included:
        new = if_added.attempt_count - ours.attempt_count
        in_the_file = sum(len(attempts) for attempts in file.attempts.values())
        said += f" It adds {new:,} of its {in_the_file:,} attempts."
    if corrected := _corrected_games(ours, if_added):
        said += f" It corrects {counted(corrected, 'game')}."
    return said


def preview(params: Params, ours: Season, file: Everybody) -> tuple[Html, list[Html]]:
    """What would change, and the buttons that take the file. There are two if it matters how."""
    if_added, _ = opened(params, file, included=False)
    if_included, _ = opened(params, file, included=True)
    summary = tag("p", _summary(file, ours, if_added, if_included))
    if if_added == if_included:
        changes = _changes(ours, {"Then": if_added})
        return join(summary, changes), [button("accept", "Use these shots")]
    if file.attempts:
        asked = "Do the counts here include its attempts already, or should those be added?"
    else:
        asked = "Do its counts include the attempts that are logged here, or should those be added?"
    changes = _changes(ours, {"If included": if_included, "If added": if_added})
    answers = [
        button("accept", "They are included", "included"),
        button("accept", "Add them", "apart"),
    ]
    return join(summary, tag("p", tag("b", asked)), changes), answers
