"""The fewest transfers, references, and which payment a bank row is."""

import random
from collections import Counter
from itertools import combinations

import pytest
from msgspec.structs import replace
from stdnum import iso11649

from kingas_domain.books.bank_check import Recorded
from kingas_domain.books.bank_matching import Owing, match_rows
from kingas_domain.books.bank_parties import Party
from kingas_domain.books.bank_rows import BankRow, facts_of, fingerprint, pair_off
from kingas_domain.books.fewest import fewest_transfers
from kingas_domain.books.ledger import Entry, EntrySource, Posting
from kingas_domain.books.references import reference_of, references_in, statement_named
from kingas_domain.books.sepa import epc_text
from kingas_domain.books.statements.contents import OrderedTransfer
from kingas_domain.books.statements.figures import Figures
from kingas_domain.settlement.results import clearing


def left_after(balances, transfers):
    left = Counter(balances)
    for payer, payee, amount in transfers:
        assert amount > 0 and balances[payer] < 0 < balances[payee]
        left.update({payer: amount, payee: -amount})
    return {party: amount for party, amount in left.items() if amount}


def random_balances(seed, parties, size):
    amounts = random.Random(seed).choices(range(-size, size + 1), k=parties - 1)
    return {f"u{place}": amount for place, amount in enumerate([*amounts, -sum(amounts)])}


def most_groups(amounts):
    if not amounts:
        return 0
    first, *rest = amounts
    return max(
        1 + most_groups([it for place, it in enumerate(rest) if place not in chosen])
        for size in range(len(amounts))
        for chosen in combinations(range(len(rest)), size)
        if first + sum(rest[place] for place in chosen) == 0
    )


def test_a_small_club_gets_the_fewest_transfers_that_trying_every_grouping_finds():
    for seed in range(150):
        balances = random_balances(seed, 2 + seed % 8, 12)
        owing = [amount for amount in balances.values() if amount]
        transfers = fewest_transfers(balances)
        assert left_after(balances, transfers) == {}
        assert len(transfers) == len(owing) - most_groups(owing), balances


def test_a_large_club_gets_fewer_transfers_than_largest_first_gives():
    balances = random_balances(1, 200, 3000)
    transfers = fewest_transfers(balances)
    assert left_after(balances, transfers) == {}
    assert len(transfers) < len(clearing(balances))


def test_a_reference_is_valid_and_is_found_however_a_bank_spaces_it():
    reference = reference_of("c1", 12, 3)
    assert iso11649.is_valid(reference) and reference.endswith("00120003")
    for written in (reference, f"už sausį {iso11649.format(reference).lower()} 2026", f"/ROC/{reference}/"):
        assert references_in(written) == [reference]
    assert references_in(reference[:-1] + "4") == []
    assert (statement_named("c1", reference), statement_named("c2", reference)) == (12, None)


def test_a_sepa_code_has_the_lines_of_the_standard_and_needs_euros():
    assert epc_text("Rūta\u2028Š", "LT12", 1250, "EUR", "RF18").split("\n") == [
        *("BCD", "002", "1", "SCT", "", "Rūta Š", "LT12", "EUR12.50", "", "RF18")
    ]
    assert epc_text("Rūta", "LT12", 1250, "PLN", "RF18") is None


def payment(number, day, *, paid_on=None, reverses=None, stream=None):
    source, at = EntrySource(stream or f"p{number}", 1, ""), f"2026-{day}T12:00:00.000Z"
    kind, postings = "reversal" if reverses else "payment", [Posting("a", 1), Posting("b", -1)]
    return Entry(number, at, kind, None, source, "EUR", postings, "", reverses, None, None, paid_on, None)


def test_a_payment_after_the_period_counts_only_if_it_was_for_older_debts():
    figures = Figures(None, "2026-01-31T22:00:00.000Z")
    for entry in (
        payment(1, "01-30"),
        payment(2, "02-01", stream="of a transfer"),
        payment(3, "02-01", paid_on="2026-01-31"),
        payment(4, "02-01", paid_on="2026-02-01"),
        payment(5, "02-02", reverses=1),
        payment(6, "02-02", reverses=4),
        payment(7, "02-02", reverses=3),
    ):
        figures.take(entry)
    assert figures.paying_old_debts({"of a transfer"}, "Europe/Vilnius") == (2, 3, 5, 7)


OLD, FIRST, SECOND, THIRD, PAID = (
    OrderedTransfer(payer, to, amount, reference_of("c1", statement, place))
    for place, (statement, payer, to, amount) in enumerate(
        [
            (1, "ona", "house", 500),
            (2, "ona", "house", 500),
            (2, "ruta", "house", 700),
            (2, "house", "jonas", 900),
            (2, "tomas", "house", 300),
        ]
    )
)
PARTIES = [
    Party("ona", ("Ona",), "LT1"),
    Party("ruta", ("Rūtelė", "Rūta Šimkutė"), None),
    Party("jonas", ("Jonas",), "LT3"),
    Party("tomas", ("Tomas",), None),
    Party("house", (), "LT0"),
    Party("ada", ("Ada",), "LT5"),
]
OWING = Owing("EUR", [FIRST, SECOND, THIRD, PAID], [OLD], {PAID.reference: 0}, "2026-02-01")


def row(amount, name="", iban="", text="", date="2026-02-03", currency="EUR", **more):
    return BankRow(1, date, amount, currency, name, iban, text, **more)


@pytest.mark.parametrize(
    ("given", "by", "doubt", "parties", "transfer"),
    [
        (row(700, "Somebody", "LT5", SECOND.reference), "reference", None, ("ruta", "house"), SECOND),
        (row(-900, text=THIRD.reference), "reference", None, ("house", "jonas"), THIRD),
        (row(500, text=OLD.reference), "reference", None, ("ona", "house"), FIRST),
        (row(400, text=FIRST.reference), "reference", "other_amount", ("ona", "house"), FIRST),
        (row(600, text=FIRST.reference), "reference", "other_amount", ("ona", "house"), None),
        (row(-500, text=FIRST.reference), "reference", "wrong_direction", ("house", "ona"), None),
        (row(300, text=PAID.reference), "reference", "already_paid", ("tomas", "house"), None),
        (row(1200, text=FIRST.reference + SECOND.reference), "reference", "ambiguous", None, None),
        (row(500, "ONA ONAITĖ", "LT1", date="2026-02-01"), "iban", None, ("ona", "house"), FIRST),
        (row(500, "Petras Petraitis", "LT1"), "iban", "other_name", ("ona", "house"), FIRST),
        (row(700, "Rūta Šimkutė", "LT1"), "iban", "other_name", ("ruta", "house"), SECOND),
        (
            row(500, text=FIRST.reference, state="unclear"),
            "reference",
            "unclear_state",
            ("ona", "house"),
            FIRST,
        ),
        (row(500, text=FIRST.reference, state="refunded"), None, "returned", None, None),
        (row(500, iban="LT1", date="2026-01-31"), "iban", "too_early", ("ona", "house"), FIRST),
        (row(100, iban="LT5"), "iban", "no_transfer", ("ada", "house"), None),
        (row(900, iban="LT0"), None, "unknown", None, None),
        (row(700, "SIMKUTE RUTA"), "name", None, ("ruta", "house"), SECOND),
        (row(701, "SIMKUTE RUTA"), "name", "other_amount", ("ruta", "house"), None),
        (row(300, "Tomas"), "name", "already_paid", ("tomas", "house"), None),
        (row(500, "ONA KAZLAUSKIENĖ"), "name", "part_of_name", ("ona", "house"), FIRST),
        (row(501, "ONA KAZLAUSKIENĖ"), None, "unknown", None, None),
        (row(500, text=FIRST.reference, currency="PLN"), None, "other_currency", None, None),
        (row(500, text=FIRST.reference, state="pending"), None, "pending", None, None),
        (row(500, text=reference_of("c2", 2, 1)), None, "unknown", None, None),
    ],
)
def test_a_row_matches_by_reference_then_iban_then_name_and_amount(given, by, doubt, parties, transfer):
    [match] = match_rows([given], PARTIES, OWING)
    assert (match.by, match.doubt, match.parties) == (by, doubt, parties)
    assert match.reference == (transfer and transfer.reference)


def test_a_transfer_goes_to_the_row_with_its_reference_wherever_that_stands():
    matches = match_rows([row(500, "Ona"), *[row(500, text=FIRST.reference)] * 2], PARTIES, OWING)
    assert [match.doubt for match in matches] == ["already_paid", None, "already_paid"]


@pytest.mark.parametrize("victims_iban", ["LT1", None])
@pytest.mark.parametrize("typed", ["Tomas", "Ona Onaitė"])
def test_typing_anothers_bank_details_does_not_get_one_their_payment(typed, victims_iban):
    parties = [Party("ona", ("Ona",), victims_iban), Party("tomas", ("Tomas", typed), "LT1")]
    owing = Owing("EUR", [replace(PAID, amount=500), FIRST])
    [match] = match_rows([row(500, "ONA ONAITĖ", "LT1")], parties, owing)
    assert match.parties == ("ona", "house")


def test_parts_add_up_and_one_that_was_recorded_by_hand_is_not_counted_again():
    parts = [row(250, text=FIRST.reference)] * 3
    assert [it.doubt for it in match_rows(parts, PARTIES, OWING)] == ["other_amount", None, "already_paid"]
    owing = replace(OWING, left={FIRST.reference: 250}, by_hand=[Recorded("p1", "ona", "house", 250)])
    assert [it.doubt for it in match_rows(parts[:2], PARTIES, owing)] == ["already_paid", None]


def test_of_a_payers_equal_transfers_the_one_to_the_files_holder_is_meant():
    transfers = [replace(SECOND, to="jonas"), replace(FIRST, payer="ruta", to="ada", amount=700)]
    owing, rows = Owing("EUR", transfers), [row(700, "Rūtelė")]
    assert match_rows(rows, PARTIES, owing)[0].doubt == "ambiguous"
    [match] = match_rows(rows, PARTIES, replace(owing, holders=frozenset({"ada"})))
    assert (match.doubt, match.parties) == (None, ("ruta", "ada"))


def test_a_row_keeps_its_facts_in_another_format_and_after_a_refund():
    facts = facts_of(row(500, "Rūta Šimkutė", "LT1", "Už sausį"))
    assert facts_of(row(500, "SIMKUTE RUTA", "", "UZ SAUSI.", state="refunded")) == facts
    others = [row(500, "Ona", "LT1", "Už sausį"), row(-500, "Rūta Šimkutė", "LT1", "Už sausį")]
    assert facts not in map(facts_of, others)
    # The ids of stored payments follow from it.
    assert fingerprint(facts, 1) == "1c7bce1aeab8efcdae5be47facd1dba0"


def test_equal_rows_are_one_payment_unless_one_numbering_tells_them_apart():
    a, b, other = ("camt", "A"), ("camt", "B"), ("csv", "1")
    assert pair_off([b, a], [a]) == [None, 0]
    assert pair_off([b], [a, None]) == [1]
    assert pair_off([other, None, None], [a, b]) == [0, 1, None]
