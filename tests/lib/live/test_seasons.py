"""Files that are opened in the scorekeeper: no attempt is lost, and none is counted twice."""

from contextlib import suppress

import pytest

from horsesense import InputError, horse
from horsesense.live.apps.scorekeeper.game import whole_season
from support import INPUTS
from visiting import Visit

LOG, SHOTS = "horse-log.csv", "horse-shots.csv"


def counts(visit):
    return {key: str(chance) for key, chance in whole_season(visit.params).chances.items()}


def opened(visit, *files):
    for file in files:
        visit.open(file)
        visit.do("accept")
        assert not visit.refused
    return counts(visit)


def log_of(results, day=""):
    """Ann and Bo take turns at one shot."""
    rows = (
        f"{('Ann', 'Bo')[n % 2]},rim,{'made' if result == '1' else 'missed'}{day and ','}{day}\n"
        for n, result in enumerate(results)
    )
    return f"player,shot,result{day and ',date'}\n{''.join(rows)}"


def both(ann, bo):
    return {("Ann", "rim"): ann, ("Bo", "rim"): bo}


@pytest.fixture
def played():
    visit = Visit("scorekeeper", players="Ann,Bo", shots="rim,12 of 14,5 of 10")
    visit.do("tap", "made", "made", "made", "missed")
    return visit


def test_the_logs_of_two_weeks_add_up_and_one_that_has_grown_adds_only_its_new_rows():
    visit, first, second = Visit("scorekeeper"), log_of("111000"), log_of("1011")
    assert opened(visit, first, second, first, second) == both("4 of 5", "2 of 5")
    assert "It adds 2 of its 8 attempts" in visit.open(log_of("11100011"))
    assert opened(visit, log_of("11100011"), visit.download(LOG)) == both("5 of 6", "3 of 6")
    assert opened(Visit("scorekeeper"), visit.download(LOG)) == both("5 of 6", "3 of 6")


def test_a_date_tells_two_days_apart_however_a_spreadsheet_writes_it():
    visit = Visit("scorekeeper")
    days = (log_of("10", day) for day in ("2026-06-01", "2026-06-08", "6/1/2026", "01.06.26"))
    assert opened(visit, *days) == both("2 of 2", "0 of 2")


def test_two_phones_can_swap_their_logs_again_and_again(played):
    other = Visit("scorekeeper")
    opened(other, played.download(LOG))
    played.do("tap", "missed")  # in the game of which the other has the start
    other.do("tap", "made", "missed")
    for _ in range(2):
        assert opened(other, played.download(LOG)) == opened(played, other.download(LOG))
    assert counts(played) == both("15 of 18", "6 of 13")


def test_a_game_that_is_undone_and_played_again_replaces_its_copy(played):
    other = Visit("scorekeeper")
    opened(other, played.download(LOG))
    played.do("undo", *[""] * 4)
    played.do("tap", *["missed"] * 4)
    assert "It corrects 1 game." in other.open(played.download(LOG))
    assert opened(other, played.download(LOG)) == both("12 of 16", "5 of 12")


def test_an_example_that_was_put_away_stays_away():
    mine, yours = Visit("scorekeeper"), Visit("scorekeeper")
    mine.do("remove", 5)
    yours.do("tap", "made")
    opened(mine, yours.download(LOG))
    assert "Bring back half court" in mine.do("ask")


def test_the_log_has_an_example_shot_that_was_taken_after_a_file_replaced_the_examples():
    visit = Visit("scorekeeper")
    visit.do("tap", "missed")
    visit.use("shot,Ann,Bo\nhook,.7,.1")
    visit.do("call", "half court")  # the game in play stays as it began
    visit.do("tap", "made")
    assert "Rival,half court,made" in visit.download(LOG).decode()


def test_the_wins_of_two_phones_add_up():
    mine, yours = (Visit("scorekeeper", word="a", players=pair) for pair in ("Ann,Bo", "Cy,Ann"))
    for phone in (mine, yours):
        phone.do("tap", "made", "missed")
    opened(mine, yours.download(LOG))
    assert "Won today: Cy 1, Ann 1, Bo 0" in mine.do("ask")


def test_a_second_phone_follows_a_correction_and_a_new_name(played):
    played.open(log_of("1100"))
    played.do("accept", "apart")
    other = Visit("scorekeeper")
    opened(other, played.download(LOG))
    played.do("undo", "", "")
    played.do("tap", "made")
    played.open(log_of("1100"))
    played.do("accept", "apart")
    played.do("rename:Ann", {"name": "Anne"})
    assert opened(other, played.download(LOG)) == both("15 of 18", "8 of 14")


def test_the_log_alone_carries_the_whole_season():
    visit = Visit("scorekeeper", players="Total,Me", shots="hook,70%,3 of 4\nhooks,5%,6%")
    visit.do("trick", "off the wall")
    visit.do("tap", "made", "missed")
    visit.do("new")
    other = Visit("scorekeeper")
    opened(other, visit.download(LOG) * 2)
    assert whole_season(other.params).outcomes == whole_season(visit.params).outcomes
    assert other.params["players"] == visit.params["players"]
    assert other.params["shots"] == visit.params["shots"]
    fresh = Visit("scorekeeper")
    assert "changes nothing" in fresh.open(fresh.download(LOG))


@pytest.mark.parametrize(("answer", "ann"), [("included", "3 of 4"), ("apart", "5 of 8")])
def test_a_log_with_one_result_changed_is_asked_about(answer, ann):
    visit = Visit("scorekeeper")
    opened(visit, log_of("10100000"))
    assert "include its attempts already" in visit.open(log_of("10101000"))
    visit.do("accept", answer)
    assert counts(visit)["Ann", "rim"] == ann


def test_a_log_that_has_been_sorted_since_is_asked_about():
    visit, log = Visit("scorekeeper"), log_of("10110001")
    before = opened(visit, log)
    header, *rows = log.splitlines()
    assert "include its attempts already" in visit.open("\n".join([header, *sorted(rows)]))
    visit.do("accept", "included")
    assert counts(visit) == before


def test_a_log_that_is_here_exactly_is_not_taken_for_a_copy_of_a_similar_one():
    visit, first, second = Visit("scorekeeper"), log_of("10100000"), log_of("10101000")
    opened(visit, first)
    visit.open(second)
    visit.do("accept", "apart")
    for file in (first, second):
        assert "changes nothing" in visit.open(file)


def test_a_correction_that_shortens_a_game_reaches_the_other_phone(played):
    other, start = Visit("scorekeeper"), played.download(LOG)
    played.do("tap", "missed")
    whole = opened(other, played.download(LOG))
    assert opened(other, start) == whole
    played.do("undo", *[""] * 4)
    played.do("tap", "missed")
    assert "It corrects 1 game." in other.open(played.download(LOG))
    assert opened(other, played.download(LOG)) == both("13 of 15", "5 of 11")


def test_a_download_does_not_bring_back_taps_that_were_undone(played):
    log = played.download(LOG)
    played.do("undo", "", "")
    played.do("tap", "missed")
    played.do("new")
    assert opened(played, log) == both("13 of 16", "6 of 11")


def test_old_downloads_follow_a_new_name(played):
    files = played.download(LOG), played.download(SHOTS)
    played.do("rename:Ann", {"name": "Anne"})
    played.edit({"Name of rim": "layup"})
    assert opened(played, *files) == {("Anne", "layup"): "14 of 16", ("Bo", "layup"): "6 of 12"}


@pytest.mark.parametrize(
    ("answer", "ann", "bo"), [("included", "20 of 30", "6 of 12"), ("apart", "22 of 32", "7 of 14")]
)
def test_counts_that_may_or_may_not_include_the_log_are_asked_about(played, answer, ann, bo):
    shown = played.open("shot,Ann,Bo\nrim,20 of 30,6 of 12")
    assert "Ann rim 14 of 16 20 of 30 22 of 32" in shown
    assert "Say whether" in played.do("accept")
    played.do("accept", answer)
    assert counts(played) == both(ann, bo)


def test_a_stranger_s_log_that_happens_to_match_a_starting_count_is_asked_about():
    visit = Visit("scorekeeper", players="Ann,Bo", shots="rim,2 of 2,1 of 2")
    assert "include its attempts already" in visit.open(log_of("1110"))


def test_the_library_reads_a_log_that_has_percentages(tmp_path):
    visit = Visit("scorekeeper", players="Ann,Bo", shots="rim,70%,5 of 10\nhook,5%,6%")
    visit.do("tap", "made", "missed")
    (path := tmp_path / LOG).write_bytes(visit.download(LOG))
    assert horse.read_shots(path) == (horse.Shot("rim", 1, 5 / 11, False, 1, 11),)


def test_a_new_season_can_have_the_old_one_back(played):
    before, log = counts(played), played.download(LOG)
    played.do("clear_log")
    assert opened(played, log) == before
    played.do("clear_log")
    played.do("tap", "missed")
    assert opened(played, log) == both("14 of 17", "6 of 12")


def test_a_mistake_about_anybody_is_asked_about():
    rows = "shot,Ann,Bo,Cy\nlayup,9/10,8/10,12/10\nthree,3/10,4/10,1/10"
    assert "Line 2: Cy's entry" in Visit("scorekeeper").open(rows)


def test_an_answer_about_bare_numbers_holds_for_those_who_are_not_playing():
    visit = Visit("scorekeeper")
    visit.open("shot,Ann,Bo,Cy\nlayup,9,8,1\nthree,3,4,0")
    assert "Cy layup – 1 of 10" in visit.do("answer:for counts out of, say, 10", {"out_of": "10"})


@pytest.mark.parametrize("path", sorted(INPUTS.glob("shots-*.csv")), ids=lambda path: path.stem)
def test_the_scorekeeper_reads_what_the_library_reads_and_its_own_files_say_the_same(path):
    shots, visit = None, Visit("scorekeeper")
    with suppress(InputError):
        shots = horse.read_shots(path)
    visit.open(path.read_bytes())
    visit.do("accept")
    if shots:
        found, (one, two) = whole_season(visit.params).chances, shots.players
        for shot in shots:
            assert found[one, shot.name] == pytest.approx((shot.p1, shot.tries1))
            assert found[two, shot.name] == pytest.approx((shot.p2, shot.tries2))
    before = counts(visit)
    for file in (SHOTS, LOG):
        assert opened(Visit("scorekeeper"), visit.download(file)) == before
        assert opened(visit, visit.download(file)) == before
