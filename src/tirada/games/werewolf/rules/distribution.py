"""The exact odds of a Storyteller pool."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from tirada.dice.exact.polynomials import power, series_power
from tirada.dice.odds import NEGLIGIBLE, Odds
from tirada.dice.result import Kind, Outcome
from tirada.games.werewolf.rules.successes import SIDES, Botch, Reckoning, Specialty
from tirada.language import Refusal

MAX_ODDS_DICE = 100


def odds(pool: int, reckoning: Reckoning) -> Odds:
    """The outcomes are exact and add up to 1, also where rerolled tens cut the totals short."""
    if pool > MAX_ODDS_DICE:
        raise Refusal("dice.odds.too_many", most=MAX_ODDS_DICE)
    lowest = -pool if reckoning.ones_cancel else 0
    nets, hands = _nets(pool, reckoning)
    weights: defaultdict[int, int] = defaultdict(int)
    for net, weight in enumerate(nets, lowest):
        if weight:
            weights[reckoning.total(net)] += weight

    if not reckoning.can_botch:
        botch = Fraction(0)
    elif reckoning.botch is Botch.MORE_ONES and reckoning.ones_cancel:
        botch = Fraction(sum(nets[:pool]), hands)
    else:
        misses = reckoning.difficulty - 1
        botch = Fraction(misses**pool - (misses - 1) ** pool, SIDES**pool)

    totals = {total: Fraction(weight, hands) for total, weight in weights.items()}
    nothing = totals.get(0, Fraction(0))
    outcomes = {
        Outcome.SUCCESS: 1 - nothing,
        Outcome.FAILURE: nothing - botch,
        Outcome.BOTCH: botch,
    }
    omitted = Fraction(hands - sum(nets), hands)
    return Odds(Kind.STORYTELLER, totals, outcomes, reckoning.difficulty, omitted)


def _nets(pool: int, reckoning: Reckoning) -> tuple[list[int], int]:
    """The weight of each net score from the lowest up, and the weight of all hands."""
    if reckoning.specialty is not Specialty.REROLL:
        die = [0, 0, 0, 0]  # from −1 to 2
        for face in range(1, SIDES + 1):
            die[0 if face == 1 and reckoning.ones_cancel else reckoning.worth(face) + 1] += 1
        return power(die if reckoning.ones_cancel else die[1:], pool), SIDES**pool

    # Every hand that could fail is listed, so that only successes are left out.
    needed = pool + 1 if reckoning.ones_cancel else 1
    scaled: list[int] = []
    hands, listed = SIDES**pool, 0
    for weight in _scaled_nets_with_rerolls(pool, reckoning):
        scaled.append(weight)
        listed += weight
        if len(scaled) >= needed and (hands - listed) * NEGLIGIBLE.denominator <= hands:
            break
        hands, listed = hands * SIDES, listed * SIDES
    last = len(scaled) - 1
    return [weight * SIDES ** (last - index) for index, weight in enumerate(scaled)], hands


def _scaled_nets_with_rerolls(pool: int, reckoning: Reckoning) -> Iterator[int]:
    """The chance of the k-th lowest net score, times 10**(pool + k).

    One die's chance of each further success is a tenth of the last, so at that scale its weights
    stay the same for ever.
    """
    misses, hits = reckoning.difficulty - 1, SIDES - reckoning.difficulty
    one_success = hits * SIDES + misses  # a hit below ten, or a ten and then a miss
    if reckoning.ones_cancel:
        return series_power([1, (misses - 1) * SIDES, one_success * SIDES], pool)
    return series_power([misses, one_success], pool)
