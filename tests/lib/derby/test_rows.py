"""A tally on one line, where "winners" or "counts" may be a label or a part of the name."""

import pytest

from horsesense import InputError
from horsesense.derby import HORSES
from horsesense.derby.files.rows import could_be_winners, under_heading
from horsesense.derby.tally import row_tally

COUNTS = [3, 1, 0, 2, 0, 0, 0, 0, 1, 0, 3]
EITHER = [3, 2, 4, 2, 2, 3, 5, 2, 2, 4, 6]  # eleven counts, or the winners of eleven races
NAMES = [
    "The Winners",
    "Winners",
    "Bread Winners",
    "Winners' Circle",
    "Team 2 Winners",
    "Counts of Monte Cristo",
    "The Counts",
]
SEPARATORS = [(": ", ", "), (", ", ", "), (",", ","), ("\t", "\t"), (" ", " ")]


def written(numbers, between=", "):
    return between.join(map(str, numbers))


def tally_of(winners):
    return [winners.count(horse) for horse in HORSES]


@pytest.mark.parametrize(("after_name", "between"), SEPARATORS)
@pytest.mark.parametrize("name", NAMES)
def test_a_name_may_hold_either_word(name, after_name, between):
    assert row_tally(name + after_name + written(COUNTS, between)) == (name, COUNTS)


@pytest.mark.parametrize(("after_name", "between"), SEPARATORS)
@pytest.mark.parametrize("name", NAMES)
def test_under_such_a_name_numbers_that_could_be_either_are_asked_about(name, after_name, between):
    line = name + after_name + written(EITHER, between)
    if "Winners" in name:
        with pytest.raises(InputError, match="part of a name, or are these each race’s winner"):
            row_tally(line)
    else:
        assert row_tally(line) == (name, EITHER)
        assert could_be_winners(line, EITHER)


@pytest.mark.parametrize("name", NAMES)
def test_a_label_after_the_name_or_a_heading_is_the_answer(name):
    as_counts = f"{name}: counts {written(EITHER)}"
    assert row_tally(as_counts) == (name, EITHER)
    assert not could_be_winners(as_counts, EITHER)
    assert row_tally(f"{name}: winners {written(EITHER)}") == (name, tally_of(EITHER))
    assert row_tally(under_heading(f"{name},{written(EITHER, ',')},35", 1)) == (name, EITHER)


@pytest.mark.parametrize(
    ("start", "winners"),
    [
        ("winners ", EITHER),
        ("The winners were ", EITHER),
        ("Ann: Winners: ", EITHER),
        ("Winners: ", [2, 12, 7]),
        ("Table 4 winners ", EITHER[:10]),
    ],
)
def test_winners_that_cannot_be_counts_are_not_asked_about(start, winners):
    _, wins = row_tally(start + written(winners))
    assert wins == tally_of(winners)


def test_empty_cells_under_such_a_name_are_not_lost():
    assert row_tally("Counts,3,1,,2,,,,,1,,3") == ("", COUNTS)
    assert row_tally(under_heading("Winners,,2,,,,,,,,,3", 1)) == ("Winners", [0, 2, *[0] * 8, 3])


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f"The Winners: {written(EITHER[:10])}, 1", "part of a name"),  # a slip for 11 or 12?
        ("Winners,3,,,2,,,,,2,,3", "part of a name"),
        (f"Counts,{written(COUNTS[:10], ',')}", "this has 10"),
    ],
)
def test_a_slip_under_such_a_name_gives_no_tally(line, said):
    with pytest.raises(InputError, match=said):
        row_tally(line)
