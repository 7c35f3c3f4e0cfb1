"""What the package is measured against: plain Python loops, and icepool."""

from random import Random

from horsesense.derby import HORSES, WAYS, Evening, Game, Race, Rules, Table

DICE = [a + b for a in range(1, 7) for b in range(1, 7)]


def plain_races(games):
    """The mean kitty, with one call of the generator for each roll."""
    choice = Random(1).choice
    lanes = dict(zip(HORSES, Rules().board, strict=True))
    total = 0
    for _ in range(games):
        fees = {}
        left = dict(lanes)
        bases = 40  # what the cards of the scratched horses pay
        while len(fees) < 4:
            fees.setdefault(choice(DICE), len(fees) + 1)
        while True:
            horse = choice(DICE)
            if horse in fees:
                bases += fees[horse]
            else:
                left[horse] -= 1
                if not left[horse]:
                    break
        total += bases
    return 0.25 * total / games


def evening_by_hand(players, rules, races, random):
    """An evening as the tracker would hold it."""
    names = [f"seat {n}" for n in range(1, players + 1)]
    start = Race(rules=rules)
    tables = (Table(names, lead=race % players).dealt(rules, random) for race in range(races))
    return Evening([Game(start.play(random, to_finish=True), table) for table in tables])


def plain_grid(chances, games, max_turns):
    """Mean turns, by p2 and then by p1."""
    random = Random(1).random

    def turns(p1, p2):
        count, letters = 1, 0
        while letters < 5:
            if random() >= p1:
                if count == max_turns:
                    break
                count += 1
            elif random() >= p2:
                letters += 1
        return count

    return [[sum(turns(p1, p2) for _ in range(games)) / games for p1 in chances] for p2 in chances]


def icepool_chain(race):
    """Win chances from the race as a Markov chain over every position."""
    import icepool

    horses = list(race.steps_left)
    die = icepool.Die({index: WAYS[horse] for index, horse in enumerate(horses)})

    def move(left, index):
        if 0 in left:
            return left
        if left[index] == 1:  # all that matters now is who won
            return tuple(int(i != index) for i in range(len(left)))
        return (*left[:index], left[index] - 1, *left[index + 1 :])

    start = tuple(race.steps_left.values())
    ends = icepool.map(move, start, die, repeat=sum(start) - len(start) + 1, star=False)
    return {horses[left.index(0)]: float(ends.probability(left)) for left in ends}


def icepool_pools(race):
    """The same from dice pools: who is one step short after n moves, while nobody has finished."""
    import icepool

    left = race.steps_left
    die = icepool.Die({horse: WAYS[horse] for horse in left})

    class OneShort(icepool.MultisetEvaluator):
        def next_state(self, state, order, horse, count):
            if state == (0,) or count >= left[horse]:
                return (0,)
            short = state or ()
            return (*short, horse) if count == left[horse] - 1 else short

    wins = dict.fromkeys(left, 0.0)
    evaluator = OneShort()
    for moves in range(1, sum(left.values()) - len(left) + 1):
        short = evaluator(die.pool(moves))
        for horses in short:
            for horse in set(horses) - {0}:
                wins[horse] += float(short.probability(horses) * die.probability(horse))
    return wins
