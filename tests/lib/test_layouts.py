"""Known shots and rolls, written in many layouts, come back as the truth or as a question.

With `plain`, only what the manual describes is written, and the result must be the truth. Without
it, names, shots, titles and notes also come from the reader's own words. One of the options that a
question offers must then lead to the truth.
"""

import csv
import io
from random import Random

import pytest

from asking import results
from horsesense import derby, horse

CASES = 400
PEOPLE = ["Ann", "Bo", "Mary", "Julie", "Marco", "Zoë", "Augusto", "Mary Ann", "O'Neil"]
ODD_PEOPLE = [
    *("May", "June", "Miss", "Chance", "Key", "N", "Dice", "Dec", "Kid", "Miss Lee", "Sam N"),
    *("Student", "Hit Man", "Rate", "Paint", "Day", "Made Ito"),
]
ODD_SPOTS = [
    "paint",
    "key",
    "made it",
    "near miss",
    "spot",
    "total eclipse",
    "tries again",
    "hit",
    "A",
]
ODD_TITLES = [
    "Percentages from 200 attempts",
    "Week 3 out of 12",
    "Hit rate",
    "Misses hurt",
    "Court 40",
]
SPOTS = [
    "layup",
    "corner, left",
    "15 ft jumper",
    "Mean hook",
    "3-pointer",
    "café",
    "top of the key",
]
TITLES = ["Driveway", "Summer 2026", "Friday, at Grandma's", "As of 2026-06-01", "# notes: 2 hoops"]


def pool(usual, odd, plain):
    """What to choose from."""
    return usual if plain else usual + odd


def saved(random, rows, path):
    """Write the rows with any separator, quoting, line end and encoding."""
    separator = random.choice(",;\t")
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    end = random.choice(["\n", "\r\n", "\r"])
    encoding = random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def with_extras(random, header, rows, plain, numbers=True):
    """A table with up to two stray columns, and up to two titles above it."""
    extras = {
        "notes": lambda n: random.choice(["", "windy, cold", "2 hands"]),
        "date": lambda n: "3/14/2026",
        "#": lambda n: n + 1,
    }
    if numbers and not plain:
        numbered = ["level", "2025", "", "count", "x", "games missed", "shot clock", "rate of fire"]
        extras |= dict.fromkeys(numbered, lambda n: random.randint(1, 60))
    for title in random.sample(list(extras), random.randint(0, 2)):
        at = random.randint(0, len(header))
        header = [*header[:at], title, *header[at:]]
        rows = [[*row[:at], extras[title](n), *row[at:]] for n, row in enumerate(rows)]
    header = [random.choice([str, str.title])(t) if t.islower() else t for t in header]
    titles = random.sample(pool(TITLES, ODD_TITLES, plain), random.randint(0, 2))
    return [[title] for title in titles] + [header, *rows]


def way_of_writing(random, plain):
    """A form for makes out of 20: its name, its columns' titles, and what writes their cells."""
    forms = {
        "fraction": ([""], lambda m: [m / 20]),
        "comma": ([""], lambda m: [str(m / 20).replace(".", ",")]),
        "percent": ([""], lambda m: [f"{5 * m}%"]),
        "signed": ([random.choice(["%", "FG%", "(percent)"])], lambda m: [5 * m]),
        "count": ([""], lambda m: [random.choice(["{}/20", "{} of 20", "{}-20"]).format(m)]),
        "out of": (["(out of 20)"], lambda m: [m]),
        "two": (["made", "attempts"], lambda m: [m, 20]),
        "misses": (["made", "missed"], lambda m: [m, 20 - m]),
        "box": (["FGM", "FGA", "FG%"], lambda m: [m, 20, f"{m / 20:.3f}"]),
        "attempts": ([], None),  # has a row for each attempt instead
    }
    form = random.choice(pool(list(forms), ["bare", "rate"], plain))
    if form == "bare":  # small counts out of 10, with nothing to say so
        return form, [""], lambda m: [m // 2]
    if form == "rate":
        return form, [random.choice(["", "hit rate", "chance"])], lambda m: [5 * m]
    return form, *forms[form]


def row_for_each_attempt(random, made):
    words = [("made", "missed"), ("TRUE", "FALSE"), ("1", "0"), ("y", "n")]
    make, miss = random.choice(words)
    header = ["player", "spot", random.choice(["made", "result", "Make/Miss", "Did it go in?"])]
    rows = []
    for (who, spot), makes in made.items():
        rows += [[who, spot, make if attempt < makes else miss] for attempt in range(20)]
    return header, rows


def row_for_each_spot(people, spots, made, titles, write):
    header = ["shot", *(f"{who} {title}".strip() for who in people for title in titles)]
    rows = [[spot, *(cell for who in people for cell in write(made[who, spot]))] for spot in spots]
    return header, rows


def row_for_each_person(random, people, spots, made, title, write, plain):
    corners = ["player"]
    # People who are named like places on the court need a title that says that they are people.
    if not plain and not {"Key", "Paint"} & set(people):
        corners += ["name", ""]
    header = [random.choice(corners), *(f"{spot} {title}".strip() for spot in spots)]
    rows = [[who, *(write(made[who, spot])[0] for spot in spots)] for who in people]
    return header, rows


def shot_table(random, plain):
    """The rows of a file, the pair to read, whether they must be named, and their true chances."""
    people = random.sample(pool(PEOPLE, ODD_PEOPLE, plain), random.randint(2, 3))
    spots = random.sample(pool(SPOTS, ODD_SPOTS, plain), random.randint(1, 4))
    made = {(who, spot): random.randint(0, 20) for who in people for spot in spots}
    form, titles, write = way_of_writing(random, plain)
    if form == "bare":
        made = {key: max(m - m % 2, 4) for key, m in made.items()}
    turned = False
    if form == "attempts":
        header, rows = row_for_each_attempt(random, made)
    elif titles[0] in ("made", "FGM") and random.random() < 0.5:
        header = ["player", "zone", *titles]
        rows = [[who, spot, *write(m)] for (who, spot), m in made.items()]
    else:
        header, rows = row_for_each_spot(people, spots, made, titles, write)
        # As a title, "spot" is the column of shots, so no shot has that name in a turned table.
        turned = len(titles) == 1 and random.random() < 0.3 and "spot" not in spots
        if turned:
            header, rows = row_for_each_person(random, people, spots, made, titles[0], write, plain)
    pair = random.sample(people, 2) if len(people) > 2 else people
    truth = [tuple(made[who, spot] / 20 for who in pair) for spot in spots]
    # Nothing tells a stray column of numbers from a shot in a turned table.
    rows = with_extras(random, header, rows, plain, numbers=not turned)
    return rows, pair, len(people) > 2, truth


def roll_table(random, plain):
    """The rows of a file, and the rolls that it holds."""
    dice = [(random.randint(1, 6), random.randint(1, 6)) for _ in range(random.randint(3, 9))]
    rolls = [a + b for a, b in dice]
    people = random.sample(pool(PEOPLE, ODD_PEOPLE, plain), 2)
    turns = [[people[n % 2], roll] for n, roll in enumerate(rolls)]
    with_totals = [(a, b, a + b) for a, b in dice]
    with_names = [[f"{name} {roll}"] for name, roll in turns]
    tables = [
        (["player", "roll"], turns),
        (["die 1", "die 2"], dice),
        (["die 1", "die 2", "total"], with_totals),
        (["dice", "sum"], [(f"{a}, {b}", a + b) for a, b in dice]),
    ]
    lists = [
        [[roll] for roll in rolls],
        [["rolls: " + random.choice(" -").join(map(str, rolls))]],
        [[f"{a}+{b}"] for a, b in dice],
        [[f"{n}. {roll}"] for n, roll in enumerate(rolls, 1)],
        with_names,
    ]
    if not plain:
        heading = random.choice(["Round 2", "Table 4", "Players: 5"])
        lists += [dice, [[f"{a}-{b}"] for a, b in dice], with_totals, [[heading], *with_names]]
    if random.random() < 0.4:
        return with_extras(random, *random.choice(tables), plain), rolls
    titles = [[title] for title in random.sample(TITLES, random.randint(0, 2))]
    return titles + random.choice(lists), rolls


def shot_case(seed, plain, folder):
    random = Random(seed)
    rows, pair, must_name, truth = shot_table(random, plain)
    path = saved(random, rows, folder / "s.csv")

    def read(**options):
        if "players" in options:  # the message's pair is only an example
            options["players"] = pair
        return [(s.p1, s.p2) for s in horse.read_shots(path, **options)]

    return read, {"players": pair} if must_name else {}, truth, rows


def roll_case(seed, plain, folder):
    random = Random(seed)
    rows, truth = roll_table(random, plain)
    path = saved(random, rows, folder / "r.csv")

    def read(**options):
        return list(derby.read_race(path, fees=[], board=[60] * 6, **options).rolls)

    return read, {}, truth, rows


@pytest.mark.parametrize("case", [shot_case, roll_case])
def test_what_the_manual_describes_is_read_at_once(tmp_path, case):
    for seed in range(CASES):
        read, options, truth, rows = case(seed, True, tmp_path)
        assert results(read, 0, **options) == [truth], (seed, rows[:6])


@pytest.mark.parametrize("case", [shot_case, roll_case])
def test_odd_words_are_read_rightly_or_have_an_answer_that_is(tmp_path, case):
    at_once = 0
    for seed in range(CASES):
        read, options, truth, rows = case(seed, False, tmp_path)
        at_once += len(results(read, 0, **options))
        assert truth in results(read, 3, **options), (seed, rows[:6])
    assert at_once > CASES / 2
