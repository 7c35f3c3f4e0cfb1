"""What users stored with an earlier release opens whole. These fixtures never change."""

import json

import pytest

from horsesense import derby
from horsesense.derby.files.evening import from_link
from horsesense.live.apps import find
from horsesense.live.apps.tracker.state import mark
from support import FIXTURES, text_of
from visiting import Visit


@pytest.mark.parametrize("name", ["evening-v1.json", "link-v1.txt"])
def test_a_saved_evening_of_version_1(name):
    text = (FIXTURES / name).read_text().strip()
    evening = derby.load_evening(from_link(text) if name.startswith("link") else text)
    assert evening.totals() == {"Ann": 17, "<i>$1": -35, "Zoë": 15, "Dee": 3}
    assert evening.games[1].race.rules == derby.Rules("sprint", 0.05, (1, 3), "cards", False, 2)
    assert (evening.games[2].race.kitty, evening.games[2].table.lead) == (2.05, 2)
    assert derby.read_race(FIXTURES / "roll-log-v1.txt") == evening.games[2].race


def test_a_game_saved_without_players():
    saved = json.loads((FIXTURES / "no-players-v1.json").read_text())
    expected = derby.Evening([derby.Game(derby.Race((7, 3, 10, 9), (7, 4, 6, 7, 10)))])
    assert derby.load_evening(json.dumps(saved)) == expected
    for key in ("players", "hands", "lead"):
        del saved["races"][0][key]
    assert derby.load_evening(json.dumps(saved)) == expected


def test_a_coach_saved_in_version_1():
    coach = find("coach")
    params = coach.respond({}, "restore:coach", (FIXTURES / "coach-v1.json").read_text())
    assert "Call left-hand layup. Your chance to win is 68.1%" in text_of(coach.result(params))


def test_a_scorekeeper_saved_in_version_1():
    keeper = find("scorekeeper")
    text = (FIXTURES / "scorekeeper-v1.json").read_text(encoding="utf-8")
    params = keeper.respond(keeper.changed({}, {}), "restore:game", text)
    assert "Zoë's second try at free throw" in text_of(keeper.result(params))
    old = json.loads(text)["params"]
    for key in ("players", "word", "prove_it", "taps"):
        assert params[key] == old[key]
    assert json.loads(keeper.store(params)["game"])["version"] == 3
    # Two of its four attempts had been added to the counts.
    shots = keeper.respond(params, "new", "")["shots"]
    assert shots[1:3] == [old["shots"][1], ["free throw", "8 of 11", "60%", False]]
    undone = params
    for _ in old["history"]:
        undone = keeper.respond(undone, "undo", "")
    assert undone == keeper.changed({}, {})
    assert "Zoë's turn to match" in text_of(keeper.result(keeper.respond(params, "undo", "")))


def test_a_scorekeeper_saved_in_version_2_with_the_two_files_that_it_gave():
    saved = json.loads((FIXTURES / "scorekeeper-v2.json").read_text())
    visit = Visit("scorekeeper")
    shown = visit.do("restore:game", saved["game"])
    assert "Bo's turn to match three" in shown
    assert "The log holds 14 attempts." in shown
    counts = "Ann layup 4 of 4 22 of 25 Ann three 1 of 2 3 of 12 Bo layup 2 of 4 10 of 14"
    assert (
        f"Ann hook 0 of 2 a guess {counts} Cy hook 1 of 1 a guess Cy three 1 of 1 5 of 11" in shown
    )
    for file in ("shots", "log"):
        assert "here already, so it changes nothing" in visit.open(saved[file])
    # That release's files do not say how they overlap, so a new phone asks.
    other = Visit("scorekeeper")
    other.use(saved["shots"])
    assert "Do the counts here include its attempts already" in other.open(saved["log"])
    assert "Ann layup 4 of 4 22 of 25" in other.do("accept", "included")
    visit.do("undo", *[""] * 5)
    assert "Ann hook 0 of 2 7 of 27" in visit.do("decline")  # as before that shot was removed


def test_a_tracker_saved_with_its_history_and_a_question():
    tracker = find("tracker")
    params = tracker.changed({}, {})
    for key, text in json.loads((FIXTURES / "tracker-storage-v2.json").read_text()).items():
        params = tracker.respond(params, f"restore:{key}", text)
    # The question about names had not been answered, so nothing had changed.
    assert params["players"] == ["Ann", "Bo", "Cy", "Jon", "Ed"]
    assert "Ann +$1.90 Bo +$1.50 Cy −$0.87 Jon −$0.73 Ed −$1.80" in text_of(tracker.page(params))
    for _ in range(2):
        params = tracker.respond(params, "undo", "")
    assert "Correcting race 1" in text_of(tracker.page(params))


def test_an_evening_keeps_its_history_when_its_format_is_upgraded():
    stored = (FIXTURES / "evening-v1.json").read_text(encoding="utf-8")
    step = ["the stake", {"base": 0.05}]

    def history_after_restoring(mark_in_history):
        visit = Visit("tracker")
        visit.do("restore:game", stored)
        visit.do("restore:undo", json.dumps({"of": mark_in_history, "history": [step], "mode": {}}))
        return visit.params["history"]

    assert history_after_restoring(mark(stored)) == [step]
    assert history_after_restoring(mark("another evening")) == []
