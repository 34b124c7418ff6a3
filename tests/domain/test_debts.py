"""Debts between pairs, and the transfers that clear them."""

import random
from collections import Counter

from msgspec.structs import replace

from kingas_domain.books.debts import Debt, Debts, debts_in
from kingas_domain.books.ledger import Entry, EntrySource, Posting
from kingas_domain.books.netting import transfers_for, without_circles
from kingas_domain.books.sepa import epc_text
from kingas_domain.books.statements.contents import FORMAT, Contents, sign, with_references
from kingas_domain.books.statements.figures import Figures
from kingas_domain.chain import Head
from kingas_domain.proof.verifier.statement import StatementFile, verify_statement
from kingas_domain.receipt import Signer
from kingas_domain.timestamps import from_ms

SIGNER = Signer(bytes(32))


class Books:
    """A club's ledger and statements, with a millisecond for each entry."""

    def __init__(self):
        self.entries, self.last = [], None

    def post(self, kind, amounts, reverses=None):
        number, postings = len(self.entries) + 1, [Posting(*it) for it in amounts.items()]
        source, revision = EntrySource(f"s{number}", 1, ""), 1 if len(postings) == 4 else None
        entry = Entry(
            number,
            from_ms(number),
            kind,
            None,
            source,
            "EUR",
            postings,
            "",
            reverses,
            revision,
            None,
            None,
            None,
        )
        self.entries.append(entry)
        return entry

    def play(self, **totals):
        return self.post("settlement", {who: 4 * it - sum(totals.values()) for who, it in totals.items()})

    def pay(self, payer, to, amount):
        return self.post("payment", {payer: amount, to: -amount})

    def owe(self, payer, to, amount):
        return self.pay(to, payer, amount)

    def reverse(self, entry):
        self.post("reversal", {it.account: -it.amount for it in entry.postings}, entry.number)

    def close(self, way="opponents"):
        before, number = from_ms(len(self.entries) + 1), self.last.number + 1 if self.last else 1
        figures = Figures(self.last, before)
        for entry in self.entries:
            figures.take(entry)
        (debts, cancelled), netted = figures.debts(()), figures.netted(way, figures.played)
        transfers = with_references("c", number, transfers_for(debts, way, netted))
        checkpoint = SIGNER.receipt("ledger:c", Head(len(self.entries), "0" * 64), before)
        self.last = Contents(
            *(FORMAT, "t", "c", number, "EUR", "UTC", None, before, before, "", way, checkpoint),
            *(figures.balances(()), figures.corrections(), (), transfers, {}, None, debts, cancelled, netted),
        )
        assert fault_of(self.last) is None
        return {(it.payer, it.to): it.amount for it in transfers}


def fault_of(contents):
    verdict = verify_statement(StatementFile(contents, sign(SIGNER, contents), {}, {}))
    return None if verdict.ok else verdict.checks[-1].detail


def balances_of(debts):
    found = Counter()
    for it in debts:
        found.update({it.payer: -it.amount, it.to: it.amount})
    return {who: amount for who, amount in found.items() if amount}


def test_a_partija_makes_each_pair_owe_the_difference_of_their_totals():
    entry = Books().play(a=14, b=-12, c=-5, d=3)
    assert Debts(debts_in(entry.postings)).listed() == (
        *(Debt("b", "a", 26), Debt("b", "c", 7), Debt("b", "d", 15)),
        *(Debt("c", "a", 19), Debt("c", "d", 8), Debt("d", "a", 11)),
    )


def test_cancelling_circles_keeps_every_balance_and_raises_no_debt():
    before = after = 0
    for seed in range(20):
        chance, books = random.Random(seed), Books()
        for _ in range(30):
            books.play(**{who: chance.randint(-40, 40) for who in chance.sample("abcdefghijkl", 4)})
        debts = Debts(debt for entry in books.entries for debt in debts_in(entry.postings))
        left = without_circles(debts.listed())
        assert balances_of(left) == balances_of(debts.listed())
        assert all(0 < it.amount <= debts.between(it.payer, it.to) for it in left)
        assert without_circles(left) == left
        assert without_circles(debts.listed(), "a") == [it for it in left if "a" in (it.payer, it.to)]
        before, after = before + len(debts.listed()), after + len(left)
    assert after < 0.6 * before


def test_a_circle_stays_cancelled_when_two_of_it_play_again():
    books = Books()
    for payer, to in ("ab", "bc", "ca"):
        books.owe(payer, to, 10)
    assert books.close() == {}
    books.owe("b", "a", 10)
    assert books.close() == {("b", "a"): 10}


def test_undoing_a_false_payment_gives_back_the_claim_that_it_had_cancelled():
    books = Books()
    books.owe("friend", "honest", 10)
    false = books.pay("cheat", "honest", 10)
    books.pay("friend", "cheat", 10)
    assert books.close() == books.close() == {}
    books.reverse(false)
    assert books.close() == {("friend", "honest"): 10, ("cheat", "friend"): 10}


def test_transfers_that_were_netted_and_paid_do_not_come_back():
    books = Books()
    books.play(a=14, b=-12, c=-5, d=3)
    assert books.close("members") == {("b", "a"): 48, ("c", "a"): 8, ("c", "d"): 12}
    books.last = replace(books.last, debts=None, netted=())
    books.pay("b", "a", 48)
    assert books.close() == {("c", "a"): 8, ("c", "d"): 12}


def test_only_those_who_play_under_netting_are_netted():
    books = Books()
    books.owe("honest", "friend", 10)
    books.owe("friend", "other", 10)
    kept = books.close()
    books.play(cheat=3, x=-1, y=-1, z=-1)
    assert books.close("house") == kept | {("house", "cheat"): 12} | {(it, "house"): 4 for it in "xyz"}


def test_a_transfer_above_its_pairs_debt_is_a_fault():
    books = Books()
    books.play(a=14, b=-12, c=-5, d=3)
    books.close("members")
    assert "above what its payer owes" in fault_of(replace(books.last, settles_with="opponents"))
    assert "above what its payer owes" in fault_of(replace(books.last, netted=("house", "c", "d")))


def test_an_account_outside_the_eea_gets_no_code_since_that_needs_a_bic():
    codes = {
        country: epc_text("Ona", f"{country}12", 1, "EUR", "RF18") for country in ("LT", "NO", "GB", "CH")
    }
    assert [country for country, code in codes.items() if code] == ["LT", "NO"]
