"""A file as a season, with its people and shots under the names that they have here."""

from horsesense._io.cells import same_name
from horsesense.horse.files.everybody import Everybody
from horsesense.horse.files.players import seats_of
from horsesense.horse.rules import UNNAMED
from horsesense.live.apps.scorekeeper.season import Season, as_known, together
from horsesense.live.kit.panel import Params


def _in_shared_games(ours: Season, file: Everybody) -> tuple[dict[str, str], dict[str, str]]:
    """Our names for the file's people, and for its shots, going by the games that both have."""
    our_attempts = {game["id"]: game["attempts"] for game in ours.games}
    people: dict[str, str] = {}
    shots: dict[str, str] = {}
    for occasion, attempts in file.attempts.items():
        copies = zip(attempts, our_attempts.get(occasion.id, ()), strict=False)
        for (their_person, their_shot, _), (our_person, our_shot, _) in copies:
            people.setdefault(their_person, our_person)
            shots.setdefault(their_shot, our_shot)
    # A name that the file uses too cannot be our spelling of another of its names.
    in_the_file = {*file.people, *file.paint}
    return (
        {theirs: here for theirs, here in people.items() if here not in in_the_file},
        {theirs: here for theirs, here in shots.items() if here not in in_the_file},
    )


def _our_name(
    name: str, known: dict[str, bool], former: dict[str, str], shared: dict[str, str]
) -> str:
    """The name itself if it is known, or what it was renamed to, or what a shared game calls it."""
    if as_known(name, known) in known:
        return as_known(name, known)
    return as_known(former.get(same_name(name)) or shared.get(name, name), known)


def _our_people(
    params: Params, ours: Season, file: Everybody, shared: dict[str, str]
) -> dict[str, str]:
    """Our name for each of the file's people. Words such as "me" and "rival" mean the pair."""
    former = params["_former"].get("people", {})
    people = {}
    for name, side in zip(file.people, seats_of(file.people), strict=True):
        people[name] = _our_name(name, ours.people, former, shared)
        is_nobody_here = name in UNNAMED or people[name] not in ours.people
        if side and is_nobody_here and not file.is_saved_log:
            unnamed = _our_name(UNNAMED[side - 1], ours.people, former, shared)
            people[name] = unnamed if unnamed in ours.people else params["players"][side - 1]
    return people


def in_our_names(params: Params, ours: Season, file: Everybody) -> Season:
    """The file as a season, whose games are marked as `opened`."""
    shared_people, shared_shots = _in_shared_games(ours, file)
    people = _our_people(params, ours, file, shared_people)
    former_shots = params["_former"].get("shots", {})
    shots = {name: _our_name(name, ours.shots, former_shots, shared_shots) for name in file.paint}
    starts = (((people[who], shots[shot]), start) for (who, shot), start in file.records.items())
    games = []
    for occasion, attempts in file.attempts.items():
        rows = [[people[who], shots[shot], made] for who, shot, made in attempts]
        winner = people.get(file.winners.get(occasion, ""), "")
        games.append(occasion._asdict() | {"attempts": rows, "winner": winner, "opened": True})
    return Season(
        people=dict.fromkeys(people.values(), True),
        shots=dict.fromkeys(shots.values(), True),
        paint={shots[name] for name, in_paint in file.paint.items() if in_paint},
        starts=together(starts),
        games=games,
    )
