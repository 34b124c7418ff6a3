"""The rating, as a function of places."""

import random
from itertools import combinations, permutations

import pytest
from openskill.models import BradleyTerryFull

from kingas_domain.standings import Skill, places_of, rate


def some_skill(chance):
    return Skill(chance.uniform(0, 50), chance.uniform(0.5, 9))


def test_two_winners_share_the_best_rating():
    assert places_of([7, -9, 7, -5]) == (1, 4, 1, 3)
    first, last, also_first, third = (skill.rating for skill in rate([Skill()] * 4, (1, 4, 1, 3)))
    assert first == also_first > third > last
    assert Skill().rating == 0


def test_of_two_equal_players_the_higher_total_rates_higher_and_equal_totals_rate_alike():
    chance = random.Random(1)
    for _ in range(2000):
        pool = [some_skill(chance), some_skill(chance)]
        skills, totals = chance.choices(pool, k=4), chance.choices(range(-2, 3), k=4)
        rated = rate(skills, places_of(totals))
        for one, other in permutations(range(4), 2):
            if skills[one] == skills[other] and totals[one] >= totals[other]:
                assert rated[one].rating >= rated[other].rating
                assert (rated[one] == rated[other]) == (totals[one] == totals[other])


def test_whoever_the_others_are_a_higher_total_never_rates_lower():
    chance = random.Random(2)
    for _ in range(300):
        skills, others = [some_skill(chance) for _ in range(4)], chance.choices(range(-2, 3), k=3)
        ratings = [rate(skills, places_of([total, *others]))[0].rating for total in range(-3, 4)]
        assert all(lower <= higher for lower, higher in combinations(ratings, 2))


def test_without_ties_it_agrees_with_openskill():
    chance, model = random.Random(3), BradleyTerryFull(mu=25, sigma=25 / 3, beta=25 / 6, tau=25 / 300)
    for _ in range(200):
        skills, places = [some_skill(chance) for _ in range(4)], chance.sample(range(1, 5), 4)
        theirs = model.rate([[model.rating(skill.mu, skill.sigma)] for skill in skills], ranks=places)
        for ours, [expected] in zip(rate(skills, places), theirs, strict=True):
            assert (ours.mu, ours.sigma) == pytest.approx((expected.mu, expected.sigma))


def test_away_seats_come_last_in_the_order_of_their_totals():
    assert places_of([7, -9, 7, -5], away=[0]) == (4, 3, 1, 2)
    assert places_of([7, -9, 7, -5], away=[0, 1]) == (3, 4, 1, 2)
    assert places_of([7, -9, 7, -5], away=range(4)) == places_of([7, -9, 7, -5])
