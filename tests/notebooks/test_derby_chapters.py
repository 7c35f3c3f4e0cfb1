"""What the derby's chapters say is true for a reader's own numbers."""

import io
import re
from collections import Counter
from contextlib import redirect_stdout
from itertools import combinations

import pytest

from chapters import assert_the_checks_agree, code_cells, exercises_of
from horsesense import derby
from horsesense import notebook as nb
from horsesense.live.apps import find
from horsesense_book.chapters.cells import tags
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.dealing import hand_for
from support import FIXTURES, assert_within_noise, text_of

ASIDE = {"base": "0.10", "players": "6", "leftovers": "aside"}
FOUR = [7, 3, 10, 9]


def run(name, ids, **values):
    """What the set-up and then these cells print, and the names that they leave."""
    names = {}
    with redirect_stdout(io.StringIO()) as printed:
        for cell in code_cells(f"derby-{name}"):
            if cell.id in ids.split() or tags(cell) & {"parameters", "checks"}:
                exec(cell.source, names)
            if "parameters" in tags(cell):
                names |= values
    return " ".join(printed.getvalue().replace("#", "").split()), names


def test_the_kitty_allows_for_cards_that_are_set_aside():
    text, _ = run("kitty", "cell-3", **ASIDE)
    assert "opens at $3.82, and on average ends at $9.60" in text
    assert "between $5.80 and $14.20" in text
    assert "over deals that set 2 cards aside" in text
    assert "6 players get equal hands, and 2 cards" in str(Chapter("derby-kitty").worksheet(ASIDE))
    text, _ = run("kitty", "cell-3", **ASIDE | {"players": 4})
    assert "opens at $4.00, and on average ends at $9.78" in text
    assert "aside" not in text


def test_the_chapters_own_loop_sets_cards_aside():
    # 21 of the 44 cards pay nothing, which takes 21/44 of $10 off the kitty.
    values = {"board": [1] * 6, "scratches": FOUR, "players": 23, "leftovers": "aside"}
    text, names = run("kitty", "dice cell-13 cell-15 cell-17 cell-23", **values)
    assert names["exact"] == pytest.approx(10 * 23 / 44 + 0.25 * (6 + 4 + 9 + 16) / 21)
    assert_the_checks_agree(text)


@pytest.mark.exhaustive
def test_a_report_agrees_with_itself_about_cards_that_are_set_aside(cli, tmp_path):
    options = [word for pair in ASIDE.items() for word in ("-p", *pair)]
    assert (
        cli("report", "derby-kitty", *options, "--code", "-o", tmp_path / "r.html").exit_code == 0
    )
    text = text_of((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert "on average ends at $9.60" in text
    assert "Its median is $9.40" in text
    assert not re.search(r"\$9\.78|all dealt", text)
    assert_the_checks_agree(text)


@pytest.mark.parametrize(
    ("name", "ids", "values", "said"),
    [
        ("kitty", "cell-3", {"base": 0}, "No other total is possible."),
        (
            "kitty",
            "cell-3",
            {"fees": [1], "scratches": [2], "board": [1] * 6},
            "nine times in ten it is just $1.00",
        ),
        ("kitty", "cell-49", ASIDE, "Every card is dealt."),
        ("kitty", "cell-47", {"fees": [5, 5]}, "with fees of 1, 2, 3 and 4 bases."),
        ("odds", "scratch-favourites", {"board": "by-twos"}, "4 0 5 7 6 84 7 210"),
        ("odds", "cell-50", {"scratches": FOUR, "rolls": [8]}, "From the start, horse 8 has 14"),
        ("odds", "cell-54", {"board": "short"}, "the lanes 3, 4, 5, 6, 7, 8, 7"),
        ("odds", "cell-56", {"scratches": [2, 12, 3, 4]}, "with 2, 12, 3 and 4 scratched"),
        ("race", "cell-3", {"scratches": []}, "Before the game begins"),
        ("race", "cell-3", {"leftovers": "aside"}, "if every card is held"),
        ("board", "cell-35", {"scratch_by": "cards"}, "Four horses are scratched, by dice."),
    ],
)
def test_the_words_follow_the_parameters(name, ids, values, said):
    assert said in run(name, ids, **values)[0]
    assert said not in run(name, ids)[0]


def test_a_finished_race_has_outsiders_with_no_chance_who_were_not_scratched():
    finished = {"scratches": FOUR, "rolls": [2, 2, 2]}
    _, names = run("odds", "cell-3", **finished)
    assert (names["outlook"].favourites, names["outlook"].outsiders) == ([2], [4, 5, 6, 8, 11, 12])
    odds = find("derby-odds")
    assert odds.page(odds.changed({}, finished)).count(">scratched<") == len(FOUR)


@pytest.mark.parametrize(
    ("values", "right"), [({"fees": [0, 2, 0, 4]}, "6/36"), ({"base": 0}, "0%")]
)
def test_a_scratched_horse_without_a_fee_costs_nothing(values, right, capsys):
    text, names = run("race", "costly-roll", **values)
    assert "is free" in text
    names["q1"].check(right)
    assert capsys.readouterr().out.startswith("Right")


@pytest.mark.exhaustive
def test_the_report_says_what_to_bring(cli, tmp_path):
    options = ["-p", "base", "0.10", "-p", "players", "6", "-p", "races", "12"]
    assert cli("report", "derby-kitty", *options, "-o", tmp_path / "r.html").exit_code == 0
    text = text_of((tmp_path / "r.html").read_text(encoding="utf-8"))
    tonight = derby.simulate_evenings(6, derby.Rules(base=0.1), races=12, games=8333, rng=2024)
    assert str(tonight) in text
    assert f"{nb.dollars(tonight.to_bring())} is enough on 19 evenings in 20" in text


@pytest.mark.exhaustive
def test_the_report_of_an_evening_has_its_debts_under_a_heading_of_their_own(cli, tmp_path):
    saved, report = FIXTURES / "evening-v1.json", tmp_path / "night.html"
    assert cli("report", "derby-race", "-p", "evening", saved, "-o", report).exit_code == 0
    sections = map(text_of, report.read_text(encoding="utf-8").split("<h2>"))
    (debts,) = [text for text in sections if str(derby.read_evening(saved)) in text]
    assert debts.startswith("Who is up, and who is down")


def test_what_the_prose_says_of_longer_and_cheaper_evenings():
    def bring(base, races):
        return derby.simulate_evenings(5, derby.Rules(base=base), races=races, rng=1).to_bring()

    assert bring(0.5, 10) / bring(0.25, 10) == pytest.approx(2, abs=0.01)
    assert bring(0.25, 20) / bring(0.25, 5) == pytest.approx(2, abs=0.15)


@pytest.mark.exhaustive
def test_what_the_prose_says_of_the_by_twos_board():
    by_twos = derby.Board.rated(derby.Rules("by-twos"))
    assert max(by_twos.steps) == 14
    assert by_twos.spread - derby.fairest_boards(16)[0].spread < 0.005


@pytest.mark.exhaustive
def test_no_answer_on_the_odds_serves_a_third_of_a_class():
    chapter = Chapter("derby-odds")
    sheets = [chapter.worksheet(hand_for(chapter, f"Pupil {n}", "0")) for n in range(200)]
    for same_exercise in zip(*(sheet.exercises for sheet in sheets), strict=True):
        answers = Counter(f"{each.answer:.2g}" for each in same_exercise)
        assert max(answers.values()) < len(sheets) / 3


@pytest.mark.exhaustive
def test_the_computers_exercises_on_the_odds_agree_with_simulated_races():
    def wins(board):
        return derby.simulate_races(derby.Race(FOUR, rules=derby.Rules(board)), rng=1).win

    longer, outsider = exercises_of("derby-odds", {})[3:5]
    assert_within_noise([(wins([6, 12, 16, 22, 28, 32])[2], longer.answer)])
    for steps, leads in ((outsider.answer, True), (outsider.answer + 1, False)):
        win = wins([3, 6, 8, 11, steps, 16, 14, 11, 8, 6, 3])
        assert (max(win, key=win.get) == 6) == leads


def test_what_the_prose_says_of_the_books_race():
    moments = run("race", "cell-25")[1]["finished"].history()
    before, after = (derby.forecast(moment).win[12] for moment in moments[11:13])
    assert after / before == pytest.approx(2, abs=0.25)


def test_what_the_prose_says_of_the_standard_board():
    rest = combinations(range(3, 12), 2)
    leaders = [nb.ranked(derby.forecast(derby.Race((2, 12, *two))).win)[0] for two in rest]
    assert sum(bool({4, 10} & set(each)) for each in leaders) == len(leaders) - 1
    values = derby.card_values()
    assert nb.ranked(values)[0] == [2, 12]
    assert [horse for horse in values if values[horse] < 0] == [6, 7, 8]
    one_step = derby.Race(rules=derby.Rules([1] * 6))
    assert nb.ranked(derby.forecast(one_step).win)[0] == [6, 8]
