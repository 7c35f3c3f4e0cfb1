"""Giving people or shots other names, everywhere that the scorekeeper holds them."""

from dataclasses import dataclass, field

from horsesense._io.cells import same_name
from horsesense.live.apps.scorekeeper.season import Played, Season, season_of, together
from horsesense.live.kit.panel import Params


@dataclass(frozen=True)
class Renaming:
    """New names by the old ones. If a new name is in use already, the two become one."""

    people: dict[str, str] = field(default_factory=dict)
    shots: dict[str, str] = field(default_factory=dict)

    def changes(self, params: Params) -> Params:
        """The changes that put the new names in the season and in the game on show."""
        return self._season(season_of(params)).as_params() | {
            "players": [self._person(name) for name in params["players"]],
            "game": self._settings(params["game"]),
            "taps": [[self._shot(name), made] for name, made in params["taps"]],
            "call": self._shot(params["call"]),
            "_former": self._former_names(params["_former"]),
        }

    def _person(self, name: str) -> str:
        return self.people.get(name, name)

    def _shot(self, name: str) -> str:
        return self.shots.get(name, name)

    def _season(self, old: Season) -> Season:
        """Whatever is renamed is here afterwards, even if it joins one that was put away."""
        people = {self._person(name): is_here for name, is_here in old.people.items()}
        shots = {self._shot(name): is_here for name, is_here in old.shots.items()}
        starts = (
            ((self._person(who), self._shot(shot)), start)
            for (who, shot), start in old.starts.items()
        )
        return Season(
            people=people | dict.fromkeys(self.people.values(), True),
            shots=shots | dict.fromkeys(self.shots.values(), True),
            paint={self._shot(name) for name in old.paint},
            starts=together(starts),
            games=[self._game(game) for game in old.games],
        )

    def _game(self, game: Played) -> Played:
        rows = [[self._person(who), self._shot(shot), made] for who, shot, made in game["attempts"]]
        return game | {"winner": self._person(game["winner"]), "attempts": rows}

    def _settings(self, settings: Params) -> Params:
        if not settings:
            return {}
        players = [self._person(name) for name in settings["players"]]
        # The rows are gathered by name, since two shots that become one must have one row.
        rows = {self._shot(name): rest for name, *rest in settings["shots"]}
        shots = [[name, *rest] for name, rest in rows.items()]
        return settings | {"players": players, "shots": shots}

    def _former_names(self, former: Params) -> Params:
        """What each former name has become, so that old files still find their people and shots."""
        former = dict(former)
        for kind, new_names in (("people", self.people), ("shots", self.shots)):
            if new_names:
                until_now = former.get(kind, {}) | {same_name(name): name for name in new_names}
                former[kind] = {old: new_names.get(name, name) for old, name in until_now.items()}
        return former
