"""What a panel draws is the game that it played, and its tallies agree with the exact answers."""

import base64
import json
import math
import re
from collections import Counter
from random import Random
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from horsesense import Estimate, best_of, derby, horse
from horsesense._core.estimate import from_count
from horsesense._core.words import dollars
from horsesense.derby.exact.alone import Alone
from horsesense.live import panel
from horsesense.live.apps import find
from horsesense.live.apps.horse import maps
from horsesense.live.embed import still_html
from horsesense.live.kit import playing
from horsesense.live.kit.charts import Axis
from horsesense.live.kit.piles import Pile, Piles
from horsesense_book.website import front
from refresh import readme_picture
from support import ROOT, assert_within_noise, races, text_of
from visiting import Visit

PLAYABLE = ("best-of", "horse-map", "derby-odds", "derby-stopwatch", "derby-kitty")


@pytest.fixture(autouse=True, scope="module")
def seeded():
    """Batches have a set size, and their luck a seed."""
    with pytest.MonkeyPatch.context() as patch:
        luck = Random(1)
        patch.setattr(playing, "fresh_luck", lambda: luck)
        patch.setattr(playing, "_FIRST_SPELL", math.inf)
        patch.setattr(playing, "_SPELL", math.inf)
        yield


def page(visit):
    return BeautifulSoup(visit.html, "html.parser")


def play(visit, *presses):
    """Press, and ask for batches as the page does. The result is the commentary."""
    for games in presses:
        visit.do("play", games)
        while "data-to-play" in visit.html:
            visit.do("more")
    return text_of(str(page(visit).select_one(".hs-said [aria-live]")))


def scenes_of(frames):
    scene = {}
    for _, changes in frames:
        scene = scene | changes
        yield scene


def watch(visit):
    """Play one game, and return each scene of its film. The last is what the picture holds."""
    play(visit, 1)
    picture = page(visit).select_one("[data-film]")
    frames = json.loads(picture["data-film"])
    assert sum(wait for wait, _ in frames) < 12_000
    scenes = list(scenes_of(frames))
    drawn = {name: float(n) for name, n in re.findall(r"--(\w+):([\d.]+);", picture["style"])}
    drawn |= {part["data-says"]: part.text for part in picture.select("[data-says]")}
    assert scenes[-1].items() <= drawn.items()
    return scenes


def piles(visit):
    record = visit.params["_tally"]["record"]
    return {
        name: Counter({int(value): count for value, count in pile.items()})
        for name, pile in record.items()
    }


def refereed(start, scenes):
    """Follow a film's throws by the rules, and yield the race beside each scene."""
    race = start
    for scene in scenes[1:-1]:
        if race.started or race.rules.scratch_by == "dice":
            assert {scene["a"], scene["b"]} <= {1, 2, 3, 4, 5, 6}
            assert scene["a"] + scene["b"] == scene["rolled"]
        race = race.after(scene["rolled"])
        for number in derby.HORSES:
            out = number in race.scratches
            assert scene[f"out{number}"] == out
            assert scene[f"steps{number}"] == (0 if out else race.rolls.count(number))
        yield race, scene
    assert scenes[-1]["call"] == f"Horse {race.winner} wins!"


def visit_at(name, race, **others):
    return Visit(name, scratches=race.scratches, rolls=race.rolls, **vars(race.rules), **others)


@settings(max_examples=25)
@given(races().filter(lambda race: not race.winner))
def test_the_race_on_the_screen_is_the_one_in_the_tally(start):
    visit = visit_at("derby-odds", start)
    *_, (race, _) = refereed(start, watch(visit))
    assert piles(visit) == {str(race.winner): {0: 1}}
    assert page(visit).select_one(f"[data-says=count{race.winner}]").text == "1"


@settings(max_examples=25)
@given(races().filter(lambda race: not race.winner))
def test_the_pot_holds_what_the_throws_have_cost(start):
    visit = visit_at("derby-kitty", start, players=4)  # who leave no card over
    for race, scene in refereed(start, watch(visit)):
        assert scene["kitty"] == dollars(race.kitty)
    assert piles(visit) == {str(race.winner): {round(100 * race.kitty): 1}}
    assert len(page(visit).select(".hs-coins circle")) == scene["coins"] <= 168


def test_a_coin_is_a_quarter():
    scenes = watch(Visit("derby-kitty"))
    assert all(dollars(scene["coins"] / 4) == scene["kitty"] for scene in scenes)


@pytest.mark.parametrize("steps", [1, 3, 10])
def test_the_stopwatch_stops_on_each_horses_last_step(steps):
    visit = Visit("derby-stopwatch", board="proportional", steps=steps)
    scenes = watch(visit)
    rolls = [scene["a"] + scene["b"] for scene in scenes[1:-1]]
    for number, lane in ((2, steps), (7, 6 * steps)):
        time = [n for n, total in enumerate(rolls, 1) if total == number][lane - 1]
        assert piles(visit)[str(number)] == {time: 1}
        assert [scenes[n][f"steps{number}"] for n in (time - 1, time, -1)] == [lane - 1, lane, lane]
        assert scenes[time][f"time{number}"].startswith(f"{time} roll")
    first = int(re.search(r"all eleven took (\d+)", play(visit))[1])
    rules = derby.Rules([steps * ways for ways in range(1, 7)], fees=())
    winner = derby.Race((), rolls[:first], rules).winner
    assert scenes[first - 1]["call"] == "Against the clock"
    won = winner in (2, 7)
    assert scenes[first]["call"] == (f"{winner} beat all ten rivals!" if won else "Too slow to win")


def test_the_marks_of_a_game_of_horse_add_up_to_its_turns():
    for _ in range(10):
        visit = Visit("horse-map", other_p1=0.5)
        scenes = watch(visit)
        for shot in "AB":
            marks = page(visit).select(f'[style*="var(--calls{shot})"]')
            misses = [mark for mark in marks if not mark.select("circle, rect")]
            assert "".join(mark.text for mark in marks) == "HORSE"
            assert marks[-1].text == "E"
            assert piles(visit)[shot] == {1 + len(misses): 1}
            assert scenes[-1][f"calls{shot}"] == len(marks)
            assert scenes[-1][f"turn{shot}"].startswith(f"{1 + len(misses)} turn")
        (a,) = piles(visit)["A"]
        (b,) = piles(visit)["B"]
        assert ["quicker" in scenes[-1][f"turn{shot}"] for shot in "AB"] == [a < b, b < a]


def test_the_shots_of_best_of_decide_its_games():
    for _ in range(10):
        visit = Visit("best-of", need=3, of=5)
        ending = watch(visit)[-1]
        made = [len(page(visit).select(f'[style*="var(--{s})"] circle')) for s in ("one", "many")]
        won = [made[0] >= 1, made[1] >= 3]
        assert [ending["onesays"] == "won", ending["manysays"] == "won"] == won
        assert visit.params["_tally"]["record"]["trail"] == [[1, *won]]


@pytest.mark.parametrize(
    "race",
    [
        derby.Race(),
        derby.Race((7, 3, 10, 9), (4, 4, 6)),
        derby.Race((2,), rules=derby.Rules("sprint", fees=(1, 2), scratch_by="cards")),
    ],
)
def test_the_wins_close_in_on_the_exact_odds(race):
    visit = visit_at("derby-odds", race)
    visit.do("horse", 12)
    said = play(visit, 1000, 1000, 1000, 100)
    wins = {
        number: int(page(visit).select_one(f"[data-says=count{number}]").text.replace(",", ""))
        for number in derby.HORSES
    }
    exact = derby.forecast(race).win
    assert sum(wins.values()) == 3100
    assert_within_noise((from_count(wins[number], 3100), exact[number]) for number in wins)
    assert f"Your horse, 12, has won {wins[12]:,} of 3,100." in said
    assert f"Its exact chance is {exact[12]:.1%}." in said


@pytest.mark.parametrize("rules", [{}, {"leftovers": "aside", "repeat_fee": True, "base": 0.1}])
def test_the_kitties_close_in_on_their_exact_distribution(rules):
    visit = Visit("derby-kitty", players=9, **rules)
    play(visit, 1000, 1000, 1000)
    exact = derby.kitty_distribution(derby.Race(rules=derby.Rules(**rules)), players=9)
    kitties = {int(h): [c / 100 for c in pile.elements()] for h, pile in piles(visit).items()}
    every = [kitty for each in kitties.values() for kitty in each]
    median = exact.quantile(0.5)
    assert_within_noise(
        [
            *((Estimate.of(each), exact.mean(winner)) for winner, each in kitties.items()),
            (Estimate.of(every), exact.mean()),
            (
                Estimate.of(k <= median for k in every),
                exact.chances()[exact.amounts <= median].sum(),
            ),
        ]
    )
    assert dollars(exact.mean(7)) in text_of(visit.html)


def test_the_finishing_times_close_in_on_their_curves():
    visit = Visit("derby-stopwatch")
    said = play(visit, 1000, 1000)
    field = derby.forecast(derby.Race(rules=derby.Rules(fees=())))
    pairs = []
    for alone in (Alone(2, 3), Alone(7, 16)):
        times = list(piles(visit)[str(alone.horse)].elements())
        pairs.append((Estimate.of(times), alone.mean))
        pairs.append((Estimate.of((t - alone.mean) ** 2 for t in times), alone.deviation**2))
        pairs.append((Estimate.of(t <= 70 for t in times), sum(map(alone.chance, range(71)))))
        won = piles(visit)[f"{alone.horse} won"].total()
        pairs.append((from_count(won, 2000), field.win[alone.horse]))
        assert f"orse {alone.horse} won {won}" in said
    assert_within_noise(pairs)


@given(st.sampled_from(derby.HORSES), st.integers(1, 6))
def test_a_horse_alone_against_a_count_of_its_positions(number, steps):
    alone = Alone(number, steps)
    hit = derby.WAYS[number] / 36
    at = [1.0] + [0.0] * (steps - 1)
    for rolls in range(1, 40):
        assert alone.chance(rolls) == pytest.approx(at[-1] * hit)
        at = [(1 - hit) * now + hit * behind for now, behind in zip(at, [0, *at], strict=False)]


def test_the_turns_close_in_on_the_formula_however_they_are_played():
    singly = Visit("horse-map")
    together = Visit("horse-map")
    map_panel = find("horse-map")
    for _ in range(400):
        singly.params = map_panel.respond(singly.params, "play", "1")
    play(together, 1000, 1000)
    assert_within_noise(
        (Estimate.of(piles(visit)[shot].elements()), horse.expected_turns(*chances))
        for visit in (singly, together)
        for shot, chances in (("A", (0.6, 0.6)), ("B", (0.2, 0)))
    )


def test_the_wins_of_best_of_close_in_and_start_again_with_new_settings():
    visit = Visit("best-of", p=0.3)
    assert "In 1,101 games" in play(visit, 1, 100, 1000)
    played, one, many = visit.params["_tally"]["record"]["trail"][-1]
    exact = best_of.win_probability(0.3)
    assert_within_noise([(from_count(one, played), 0.3), (from_count(many, played), exact)])
    assert "1,101" not in visit.do("p", 0.5) + visit.do("p", 0.3)


def test_games_that_would_not_end_are_given_up_and_say_so():
    visit = Visit("horse-map", p1=0.01, p2=0.99, other_p1=0, letters=1)
    assert re.search(r"A took at least [\d.]+ turns, and shot B never wins", play(visit, 100))


@pytest.mark.parametrize("name", PLAYABLE)
def test_many_games_come_in_batches_and_are_told_once(name):
    visit = Visit(name)
    said = []
    visit.do("play", 100)
    while more := page(visit).select_one("[data-to-play]"):
        assert visit.params["_tally"]["played"] + int(more["data-to-play"]) == 100
        said.append(page(visit).select_one(".hs-said [aria-live] [aria-hidden]").text)
        assert "data-film" not in visit.html
        visit.do("more")
    assert said == ["Playing…"] * 3
    assert "100" in play(visit)
    visit.do("more")
    assert visit.params["_tally"]["played"] == 100
    visit.do("again")
    assert visit.params["_tally"] is None


@pytest.mark.parametrize("name", PLAYABLE[1:])
def test_the_answer_waits_until_the_reader_has_played_or_asks(name):
    def revealed(visit):
        return {part["data-exact"] for part in page(visit).select("[data-exact]")}

    played = Visit(name)
    asked = Visit(name)
    played.do("again")
    assert revealed(played) == {"hidden"}
    assert not [p for p in page(played).select("svg[aria-label]") if "Exact" in p["aria-label"]]
    play(played, 1)
    asked.do("exact", True)
    assert revealed(played) == revealed(asked) == {"shown"}


def test_the_reader_is_told_of_a_bet_that_was_made_before_the_race():
    sure = {"board": [1] + [60] * 10, "fees": [1], "scratches": [7]}
    for number, words in ((2, "You win!"), (3, "You lose."), (7, "Scratched!")):
        assert play(Visit("derby-odds", horse=number, **sure), 1).startswith(words)
    late = Visit("derby-odds", **sure)
    play(late, 1)
    assert "You win" not in late.do("horse", 2)


def test_a_tally_outlasts_a_change_of_horse_but_not_of_the_race():
    visit = Visit("derby-odds")
    play(visit, 100)
    assert "of 100." in visit.do("horse", 4)
    visit.do("play", 1000)
    visit.do("toggle", 4)
    assert "data-to-play" not in visit.html
    assert "has won 0 of 100. Its exact chance is 0%" in play(visit, 100)


def test_rules_that_leave_no_race_say_why_and_can_be_put_right():
    visit = Visit("derby-odds", scratches=[7, 3, 10, 9])
    assert "one too many" in visit.do("scratch_count", 2)
    visit.do("play", 1)
    assert "one too many" in visit.refused["play"]
    visit.do("clear")
    assert "won race 1." in play(visit, 1)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("derby-odds", {"scratches": [7, 3, 10, 9], "rolls": [2, 2, 2]}),
        ("derby-kitty", {"scratches": [7, 3, 10, 9], "rolls": [2, 2, 2]}),
        ("derby-kitty", {"base": 0}),
        ("derby-kitty", {"fees": [], "board": [1] * 6}),
        ("derby-kitty", {"base": 1000, "fees": [20] * 4, "board": [60] * 6, "decks": 2}),
        ("derby-stopwatch", {"board": [60, 1, 1, 1, 1, 1]}),
        ("derby-stopwatch", {"board": [1] * 6}),
        ("horse-map", {"p1": 1, "p2": 1, "other_p1": 0}),
        ("horse-map", {"p1": 1, "p2": 0, "letters": 26}),
        ("best-of", {"of": 101, "need": 51}),
    ],
)
def test_games_at_the_edges_are_drawn(name, params):
    visit = Visit(name, **params)
    watch(visit)
    play(visit, 100)
    assert visit.params["_tally"]["played"] == 101
    assert not re.search(r"\b(nan|inf)\b", visit.html)


def test_a_pile_stands_where_its_values_are_and_loses_no_game():
    pile = Pile("x", "blue", {3: 2, 4: 1, 50: 1, 60: 2}, 3.5)
    chart = Piles(Axis("", 0, 10), [pile], top=0, row=50, room=50)
    html = chart.html(str, revealed=True)
    blocks = [(float(x), float(w)) for x, w in re.findall(r"M([\d.]+) [\d.]+v-7.0h([\d.]+)", html)]
    middles = [x + width / 2 for x, width in blocks]
    assert middles == pytest.approx([chart.x(n) for n in (3, 3, 4, 11, 11, 11)], abs=0.2)
    assert f"M{chart.x(3.5)} " in html
    assert ">more<" in html


@pytest.mark.parametrize("name", ["tally", "streaks"])
def test_the_words_speak_of_no_dots_once_those_have_merged_into_bars(name):
    visit = Visit(name)
    said = play(visit, *[1000] * 8)
    assert not page(visit).select("[data-dots]")
    assert "on the line or beyond it" in said
    assert "dots" not in said


@pytest.mark.parametrize(
    "name", [*PLAYABLE, "derby-board", "derby-dice", "tally", "pool", "streaks", "what-if"]
)
def test_a_still_is_the_same_each_time_and_has_its_answer(name):
    params = panel(name)._params()
    still = still_html(name, params)
    assert still == still_html(name, params)
    images = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]+)', still)
    assert images
    for image in images:
        assert ElementTree.fromstring(base64.b64decode(image)).tag.endswith("svg")
    assert not re.search(r'<svg|<button|<input|data-exact="hidden"', still)


def test_the_board_to_beat_is_the_fairest_and_is_kept_back():
    fairest = derby.fairest_boards(9)[0]
    lanes = ", ".join(map(str, fairest.steps[:6]))
    designer = panel("derby-board", max_steps=9)
    assert f"The target is {100 * fairest.spread:.2f} points" in designer._view["html"]
    assert lanes not in designer._view["html"]
    designer.fairest = True
    assert f"It is {lanes}." in designer._view["html"]
    designer.board = fairest.steps
    assert "You have found the fairest board" in designer._view["html"]
    designer.board = "by-twos"
    assert "You have beaten the fairest board with lanes of up to 9" in designer._view["html"]

    on_the_site = Visit("derby-board", **designer._params())
    assert "was fairest with 4 scratches by dice" in on_the_site.do("scratch_by", "cards")
    designer.scratch_by = "cards"
    by_cards = derby.fairest_boards(9, derby.Rules(scratch_by="cards"))[0]
    assert designer._fairest["board"] == list(by_cards.steps)


def test_the_board_keeps_its_scale_while_a_lane_is_dragged():
    visit = Visit("derby-board", board=[3, 6, 8, 11, 14, 40])
    visit.do("pair:7", 30)
    assert {handle["max"] for handle in page(visit).select(".hs-handles input")} == {"40"}
    visit.do("preset", "sprint")
    assert {handle["max"] for handle in page(visit).select(".hs-handles input")} == {"20"}


@pytest.mark.exhaustive
def test_the_front_pages_recording_is_honest():
    recording = front.recording()
    exact = derby.forecast().win
    for winner, frames in recording["films"]:
        *_, (race, _) = refereed(derby.Race(), list(scenes_of(frames)))
        assert race.winner == winner
    for winners in (recording["winners"], [winner for winner, _ in recording["films"]]):
        assert_within_noise((from_count(winners.count(h), len(winners)), exact[h]) for h in exact)


def test_the_readme_shows_the_race_as_it_is_drawn_now():
    assert (ROOT / "book" / "race.svg").read_bytes() == readme_picture()
    assert ElementTree.fromstring(readme_picture()).tag.endswith("svg")


def test_the_dice_close_in_on_their_chances():
    visit = Visit("derby-dice")
    play(visit, 1000, 1000, 1000)
    totals = piles(visit)["totals"]
    assert_within_noise((from_count(totals[n], 3000), derby.WAYS[n] / 36) for n in derby.HORSES)
    last = watch(visit)[-1]
    assert piles(visit)["totals"] - totals == {last["a"] + last["b"]: 1}


def test_the_simulated_map_scatters_around_the_exact_one():
    (job := maps.simulation(3)).advance()
    middles = [(n + 0.5) / maps.SQUARES for n in range(maps.SQUARES)]
    exact = {
        (across, up): horse.expected_turns(p1, p2, 3)
        for across, p1 in enumerate(middles)
        for up, p2 in enumerate(middles)
    }
    ratios = [job.result[square] / turns for square, turns in exact.items() if turns < 15]
    assert_within_noise([(Estimate.of(ratios), 1)])
    assert max(ratios) > 1.1
    assert not [square for square in job.result if exact[square] > 60]
