import json
import re

import ipywidgets
import pytest

from horsesense import InputError, horse
from horsesense._core.words import percent
from horsesense.live import panel
from horsesense.live.apps import PANELS, find
from horsesense.live.kit.panel import public
from support import AWKWARD
from visiting import Visit

# These hold what a panel has recorded. The page never sends them, and no manual lists them.
STRUCTURED = {"history", "offer", "game", "coach", "mode"}


def parameters_of(name):
    return [each for each in public(find(name).changed({}, {})) if each not in STRUCTURED]


@pytest.mark.parametrize("name", [name for name in PANELS if parameters_of(name)])
def test_any_value_of_any_parameter_is_answered_or_refused(name):
    visit = Visit(name)
    for parameter in parameters_of(name):
        for value in ("", "0", "1", "-1", "26", "0.99", "1e99", "nan", AWKWARD):
            before = visit.params
            shown = visit.do(parameter, value)
            assert not visit.refused or visit.params == before
            assert "nan%" not in shown


def test_parameters_are_traits():
    explorer = panel("best-of", p=0.7)
    box = ipywidgets.FloatText(0.7)
    seen = []
    explorer.observe(lambda change: seen.append(change.new), "p")
    ipywidgets.link((box, "value"), (explorer, "p"))
    box.value = 0.2
    assert "10.4%" in explorer._view["html"]
    explorer._on_event(None, {"id": "a", "name": "p", "value": "0.9"}, None)
    assert (seen, box.value, explorer._view["answered"]) == ([0.2, 0.9], 0.9, "a")
    with pytest.raises(InputError, match="chance"):
        explorer.p = 2
    assert explorer.p == 0.9
    with pytest.raises(InputError, match="did you mean 'need'"):
        panel("best-of", ned=1)


def test_need_and_of_push_each_other_along_from_python_too():
    explorer = panel("best-of")
    explorer.need = 5
    assert (explorer.need, explorer.of) == (5, 5)
    assert "5 of 5" in explorer._view["html"]
    explorer.of = 2
    assert (explorer.need, panel("best-of", need=4).of) == (2, 4)
    with pytest.raises(InputError, match="nobody can win"):
        panel("best-of", need=5, of=3)


def test_a_widget_changes_several_parameters_at_once():
    tracker = panel("tracker", scratches=[7, 3, 10, 9], rolls=[2, 2])
    with pytest.raises(InputError, match="after the finish"):
        tracker.rolls = [2, 2, 2, 2]
    tracker._on_event(None, {"id": "a", "name": "new", "value": "abandon"}, None)
    assert (tracker.scratches, tracker.rolls) == ([], [])


@pytest.mark.parametrize(
    ("edge", "said"),
    [
        (0, "evenly matched, call the easiest shot that can still be missed"),
        (0.1, "10 points better, call your surest shot: one that you never miss takes 1.0 turn."),
        (-0.1, f"10 points worse, call a shot that you make {1 - 0.1**0.5:.1%} of the time"),
    ],
)
def test_the_best_shot_depends_on_the_side_of_the_gap(edge, said):
    assert f"When you are {said}" in Visit("horse-gap").do("gap", edge)


def test_the_coach():
    visit = Visit("coach")
    assert "Call left-hand layup. Your chance to win is 72.6%" in visit.do("caller", 1)
    shown = visit.use(f"Shot\tMe\tRival\n{AWKWARD}\t7 of 10\t5 of 10\nthree\t30%\t40%")
    assert f"Call {AWKWARD}." in shown
    assert "90% interval" in visit.wait()
    edited = horse.Match([horse.Shot("a", 0.7, 0.5), horse.Shot("b", 0.95, 0.4)])
    expected = percent(horse.solve(edited).win_probability())
    shown = visit.edit({"Your chance on three": "95"})
    assert f"Call three. Your chance to win is {expected}" in shown
    assert "listed twice" in visit.do("edit", {"name:0": "THREE"})
    visit.use("a,1,1")
    assert "cannot end" in visit.do("caller", 2)


def test_rows_are_shown_as_read_before_they_replace_anything():
    visit = Visit("coach")
    before = visit.params["shots"]
    shown = visit.open('shot,"Lee, Ann",Bo,Cy\ndunk,.7,.1,.5')
    assert "dunk 70% 10% no" in shown
    assert "dunk 10% 70% no" in visit.do("choose:1", "Bo")
    assert 'set aside the column "Lee, Ann"' in visit.do("choose:2", "Cy")
    assert visit.params["shots"] == before
    visit.do("accept")
    assert visit.params["players"] == ["Bo", "Cy"]
    assert visit.params["shots"] == [["dunk", "10%", "50%", False]]


@pytest.mark.parametrize("name", ["coach", "scorekeeper"])
def test_questions_about_rows_are_answered_before_they_are_used(name):
    def used():
        trial = Visit(name)
        trial.params = visit.params
        trial.do("accept")
        return trial.params["players"], trial.params["shots"][0][:3]

    visit = Visit(name)
    assert "could be a percentage or a count" in visit.open("shot,me,rival\ndunk,7,5")
    visit.do("accept")
    assert visit.refused
    visit.do("answer:for counts out of, say, 10", {"out_of": "15"})
    assert used() == (["You", "Rival"], ["dunk", "7 of 15", "5 of 15"])
    visit.do("afresh")
    visit.do("column:1", "me %")
    visit.do("column:2", "rival %")
    assert used() == (["You", "Rival"], ["dunk", "7%", "5%"])
    visit.do("read", "Kid,Spot,Hoops,Goes\nAl,rim,8,12\nDi,rim,7,13")
    answered = visit.do('answer:for makes in "Hoops" and attempts in "Goes"')
    assert used() == (["Al", "Di"], ["rim", "8 of 12", "7 of 13"])
    assert "Kid Spot Hoops Goes" in answered
    visit.open("shot,Łukasz,Bo\ndunk,70%,50%".encode("cp1250"))
    visit.do("encoding", "cp1250")
    assert used() == (["Łukasz", "Bo"], ["dunk", "70%", "50%"])
    assert "Łukasz" not in visit.do("decline")
    assert "copy the cells" in visit.open("PK\x03\x04\0")
    with pytest.raises(InputError, match="1 MB"):
        find(name).respond(visit.params, "open", None)


def test_a_letter_ends_the_coachs_run_of_matches():
    visit = Visit("coach", max_matches=3, matches=2)
    shown = visit.do("rival_letters", 1)
    solved = horse.solve(horse.Match(horse.EXAMPLE_SHOTS, horse.Rules(max_matches=3)))
    assert f"is {solved.win_probability(horse.Position((0, 1))):.1%}" in shown


@pytest.mark.exhaustive
def test_the_coach_gives_the_call_first_and_the_slow_answers_after():
    shots = [horse.Shot(f"s{n}", n / 10, 1 - n / 10, tries1=10, tries2=10) for n in range(1, 9)]
    match = horse.Match(shots, horse.Rules(2, no_repeats=True))
    visit = Visit("coach", shots=shots, letters=2)
    first = visit.do("no_repeats", True)
    assert f"Call {horse.solve(match).best_shot().name}." in first
    assert "interval" not in first
    later = visit.wait()
    assert horse.advise(match).sureness in later
    assert horse.advise(match, patient=True).coaching in later
    assert "Working out" not in later


def test_a_widget_gets_its_slow_answers_too():
    coach = panel("coach", shots="dunk,13 of 17,5 of 19")
    replies = []
    coach.send = replies.append
    while "data-more" in coach._view["html"]:
        coach._on_event(None, {}, None)
    assert "90% interval" in coach._view["html"]
    assert replies[-1] == {"done": None}


def test_the_coach_is_remembered():
    visit = Visit("coach")
    visit.use("dunk,0.7,0.1")
    later = Visit("coach")
    assert "Call dunk." in later.do("restore:coach", visit.store["coach"])
    assert "could not be opened" in later.do("restore:coach", "[1]")


def test_an_edit_in_the_coach_is_for_the_shot_that_it_names():
    visit = Visit("coach", shots=[["a: b", "50%", "50%"], ["c", "40%", "40%"]], used=["c"])
    first = visit.field("Your chance on a: b")
    second = visit.field("Your chance on c")
    visit.do("remove", 0, 0)
    assert "no longer in the list" in visit.do("edit", {first: "10%"})
    assert "write 1% or 100%" in visit.do("edit", {second: "1"})
    visit.edit({"Name of c": "d"})
    assert visit.field("Your chance on d") == second
    assert (visit.params["shots"], visit.params["used"]) == ([["d", "40%", "40%", False]], ["d"])


def test_the_board_designer_shows_the_board_and_the_fees_that_it_was_given():
    visit = Visit("derby-board", board=[3, 6, 8, 11, 14, 16, 14, 11, 8, 6, 5], fees=[2, 5, 7, 9])
    visit.do("scratch_count", 3)
    assert 'aria-valuetext="3 steps and 5 steps"' in visit.html
    assert visit.params["fees"] == [2, 5, 7]
    visit.do("board", "4-6-8-10-12-13")
    assert "steps number 4, 6, 8, 10, 12, 13, 12," in visit.html
    assert "not '-6'" in visit.do("board", "4 -6 8 10 12 13")


@pytest.mark.parametrize("name", ["coach", "scorekeeper"])
def test_names_and_numbers_are_taken_together_or_not_at_all(name):
    visit = Visit(name, players="Ann,Bo", shots="layup,.9,.8\nthree,.3,.4")
    before = visit.params
    typed = {"Name of layup": "three", "Ann's chance on layup": "20%"}
    visit.edit(typed)
    assert visit.params == before
    assert '"three"' in visit.refused["edit:name:0"]
    assert visit.refused["edit:" + visit.field("Ann's chance on layup")] == ""
    visit.edit(typed | {"Name of three": "layup"})
    assert visit.params["shots"] == [["three", "20%", "80%", False], ["layup", "30%", "40%", False]]


def test_the_coachs_players_change_sides_with_their_chances():
    visit = Visit("coach", players="Ann,Bo", shots="layup,.2,.8")
    assert "to swap them" in visit.do("edit", {"player:1": "Bo"})
    visit.do("edit", {"player:1": "Bo", "player:2": "Ann"})
    assert (visit.params["players"], visit.params["shots"][0][1:3]) == (
        ["Bo", "Ann"],
        ["80%", "20%"],
    )


@pytest.mark.exhaustive
def test_one_file_gets_one_answer(cli, tmp_path):
    path = tmp_path / "shots.csv"
    path.write_text("layup,10 of 10,8 of 10\nthree,4 of 10,3 of 10")
    advice = horse.advise(horse.Match(horse.read_shots(path)))
    coach = Visit("coach", shots=path.read_text())
    keeper = Visit("scorekeeper", shots=path.read_text())
    assert str(advice.doubt) in coach.wait()
    assert str(advice.doubt) in cli("horse", path).stdout
    interval = json.loads(cli("horse", path, "--json").stdout)["win_interval"]
    assert interval == [advice.doubt.low, advice.doubt.high]
    low, high = re.search(r"is (\d+)% to >?(\d+)%", str(advice.doubt)).groups()
    assert re.search(f"could really be {low}% to >?{high}%. The call layup is", keeper.wait())
    surer = horse.doubt(horse.Match(horse.read_shots(path)), draws=5000, rng=1)
    assert abs(int(low) - 100 * surer.low) < 5
    assert int(low) % 5 == 0
