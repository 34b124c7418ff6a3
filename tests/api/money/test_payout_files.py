"""Files as treasurers save them: each is read right, or refused with its row and its cause."""

from fractions import Fraction
from pathlib import Path

import pytest

from kingas_bankfiles.amounts import read_amount
from kingas_bankfiles.text import plain, read_text
from kingas_domain import Unreadable
from kingas_tools.reconcile.matching import match
from kingas_tools.reconcile.owed import Owed
from kingas_tools.reconcile.payouts import PayoutReader, read_rows

FIRST, SECOND, YEN = "abcdef" + "1" * 26, "abcdef" + "2" * 26, "3" * 32
NAMES = {"u1": "Žilvinas", "u2": "Rūta Šimkutė", "u3": "=1+1", "u4": "Ona", "u5": "ona", "u6": "Viso"}
PLAIN = "player,amount\nŽilvinas,1234.50\nRūta Šimkutė,-0.56\n"


def entry(partija, currency="EUR", **amounts):
    postings = [{"account": account, "amount": amount} for account, amount in amounts.items()]
    return {"partija": partija, "currency": currency, "postings": postings}


OWED = [entry(FIRST, u1=56, u2=-56), entry(SECOND, u1=20, u2=-8, u3=-12), entry(None, u1=-56, u2=56)]


def read(file, entries=OWED, *, named=None, currency=None, decimal_mark=None, encoding=None):
    payouts = PayoutReader(Owed(NAMES, entries), currency, decimal_mark)
    for row in read_rows(read_text(file.encode() if isinstance(file, str) else file, encoding), named or {}):
        payouts.take(row)
    return payouts


def paid(file, entries=OWED, **options):
    payouts = read(file, entries, **options)
    assert payouts.problems == []
    return [(payout.account, payout.amount, payout.currency) for payout in payouts.payouts]


@pytest.mark.parametrize(
    "file",
    [
        PLAIN,
        *(
            PLAIN.encode(name)
            for name in ("utf-8-sig", "cp1257", "utf-16", "utf-16-be", "utf-16-le", "utf-32")
        ),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",,\n")),
        *(PLAIN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        PLAIN.upper(),
        PLAIN + "\x1a",
        PLAIN.replace("Žilvinas", "Žilvinas\0") + ",-\n" * 20,
        PLAIN + "Iš viso už sausį,1233.94\n",
        "sep=;\nŽaidėjas;Suma;Valiuta\nžilvinas;1 234,50 €;eur\nRūta\u00a0 Šimkutė ;−0,56;€\n",
        "Sausio išmokos; 2026\n;;\nNr.;ZAIDEJAS:;Suma, €\n"
        "1;Žilvinas;1.234,5\n;;\n2;Rūta Šimkutė;(0,56)\n;Iš viso:;1233,94\n",
        'note,Amount (EUR),Player\n"a, b\nc","€1,234.50",Z\u030cilvinas\n,-.56,U2\nTotal,1233.94,\n',
        PLAIN + ",1233.94\nPrepared by the treasurer\n",
        "player,amount\nŽilvinas,1234.50\n\ufeffplayer,amount\nRūta Šimkutė,-0.5600000000000001",
    ],
)
def test_the_same_payouts_are_read_however_they_were_saved(file):
    assert paid(file) == [("u1", 123450, "EUR"), ("u2", -56, "EUR")]


@pytest.mark.parametrize(
    ("cell", "amount"),
    [
        *(
            (cell, "0.56")
            for cell in ("0,56", "+0.56", ",56", "0,560", "EUR 0,56", "0,56 Eur", "'0.56", '="0.56"')
        ),
        *(
            (cell, "-0.56")
            for cell in ("−0,56", "– 0,56", "-€0.56", "€-0.56", "0,56-", "(0.56 €)", "€ (0.56)")
        ),
        *(
            (cell, "1234")
            for cell in ("1 234", "1\u202f234", "1'234", "1,234.00", "1234,000", "１２３４", "1,234E+03")
        ),
        *((cell, "1234567") for cell in ("1,234,567", "1.234.567", "1 234 567,00")),
        *((cell, "0") for cell in ("0", "-", "– €", "-0,00")),
    ],
)
def test_an_amount_is_read_exactly(cell, amount):
    assert read_amount(cell, None)[0] == Fraction(amount)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        *((f"u1;{cell}", "is ambiguous: it could be 1234") for cell in ("1,234", "-1.234 €")),
        *(
            (f"u1;{cell}", "is not an amount")
            for cell in ("abc", "1,2,3", "12 34", "--5", "(-5)", "5%", "5²")
        ),
        *(
            (f"u1;{cell}", "is not an amount")
            for cell in ("1E+999", "56 ct", "#REF!", "2026-01-05", "9" * 5000)
        ),
        ("u1;1,23E+11", "may have been rounded"),
        ("u1;0,567", "more decimals than EUR"),
        ("u1;5,5;JPY", "more decimals than JPY"),
        ("u1;5 €;USD", "different currencies"),
        ("u1;5;litai", "is not a currency"),
        ("u1;$5", "currency is not given"),
        ("u1;5;;abcdef", "2 partijas begin so"),
        ("Ona;5", "2 players have that name (u4, u5)"),
        ("Viso;5", "could be a player or a totals row"),
        *((f";{amount}", "but no player") for amount in (1, 5)),
        ("u1;5;EUR;;6", "more cells than the header"),
    ],
)
def test_a_row_that_needs_a_guess_is_refused_with_its_number_and_cause(row, cause):
    [problem] = read(f"Title\n\nplayer;amount;currency;partija\nu2;1\n{row}\n").problems
    assert problem.row == 5
    assert cause in problem.detail


def test_an_unquoted_decimal_comma_is_not_read_as_two_cells():
    assert [problem.row for problem in read("player,amount,note\nu1,0,56,\nu2,0,56,cash\n").problems] == [
        2,
        3,
    ]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "It is empty"),
        (b"PK\x03\x04...", "Save the sheet as CSV"),
        (b"player,amount\n\x81", "--encoding"),
        ("name;amount\nu1;5", "no header row with “player” or “Žaidėjas”. If"),
        ("player;amount;Suma\nu1;5;6", "two columns for the amount"),
        ('player,amount,note\nu1,5,"cash\nu2,6,\n', "Row 2 has a quote that is not closed"),
        ('player,amount,note\nu1,5\nu2,"6', "Row 3 has a quote that is not closed"),
        ('player;amount;a;b;c\nu1;5;"cash\nu2;6;"cash\n', "Row 2 has a cell that holds whole rows"),
        ('"January\nplayer;amount\nu1;5', "is a quote not closed"),
        ("player;amount;debit;credit\nu1;5;5;", "and also for debit and credit"),
        ("player;amount;Ženklas\nu1;5;D\nu2;5;K", "--direction-column"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(file, cause):
    with pytest.raises(Unreadable, match=cause):
        read(file)


@pytest.mark.parametrize(
    "file",
    [
        *(
            f"player;amount;{header}\nu1;0,56;{debit}\nu2;0,48;{credit}\nIš viso;0,08;\n"
            for header, debit, credit in [
                ("D/K", "D", "K"),
                ("d/c", "d", "c"),
                ("Dr / Cr", "Dr.", "Cr."),
                ("CdtDbtInd", "DBIT", "CRDT"),
                ("Credit/Debit Indicator", "Debit", "Credit"),
                ("Debeto/kredito požymis", "Debetas", "Kreditas"),
                ("Operacijos tipas", "D", "K"),
                ("Direction", "OUT", "IN"),
            ]
        ),
        "player;amount;D/K\nu1;-0,56;D\nu2;0,48;K",
        "player;amount;D/K\nu1;0,56;D\nu2;-0,48;K",
        "player;Debetas;Kreditas\nu1;0,56;\nu2;;0,48\n;0,56;0,48",
        "player;Credit amount;Debit amount\nu1;0,00;-0,56\nu2;0,48;0,00",
        "player,Paid out (EUR),Paid in (EUR)\nu1,0.56,-\nu2,0.02,0.50",
        "player;amount\nu1;0,56 D\nu2;0,48 K",
        "player;amount\nu1;0.56DR\nu2;€0.48 (Cr)",
        "player;amount\nu1;D 0,56 EUR\nu2;0,48 EUR K",
        "player;amount\nu1;0.56\nu2;0.48 CR",
        "player;amount;type\nu1;0.56;cash\nu2;-0.48;transfer",
    ],
)
def test_a_debit_is_paid_to_the_player_however_a_bank_writes_it(file):
    assert paid(file) == [("u1", 56, "EUR"), ("u2", -48, "EUR")]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("player;amount;D/K\nu1;1;D\nu2;1;X", "neither debit nor credit"),
        ("player;amount;D/K\nu1;1;D\nu2;1", "neither a debit nor a credit"),
        ("player;amount;D/K\nu1;1;D\nu2;1 CR;D", "both a debit and a credit"),
        ("player;amount;D/K\nu1;1;D\nu2;-1;D", "is ambiguous"),
        ("player;amount\nu1;1 DR\nu2;1", "is ambiguous"),
        ("player;debit;credit\nu1;1;\nu2;£1;€2", "different currencies"),
    ],
)
def test_a_direction_that_needs_a_guess_is_refused(file, cause):
    [problem] = read(file).problems
    assert (problem.row, cause in problem.detail) == (3, True)


def test_a_currency_is_not_taken_for_a_mark_and_an_option_names_the_direction_column():
    assert paid("player;amount\nu1;5 USD\nu1;DKK 5\nu1;5 CZK") == [
        ("u1", 500, c) for c in ("USD", "DKK", "CZK")
    ]
    assert paid("player;amount;Ženklas\nu1;5;K", named={"direction": "zenklas"}) == [("u1", -500, "EUR")]


def example(name):
    owed = Owed(
        {"u1": "Žilvinas", "u2": "Rūta", "u3": "Jonas", "u4": "Ona"},
        [entry(FIRST, u1=56, u2=-48, u3=-20, u4=12)],
    )
    payouts = PayoutReader(owed, None, None)
    for row in read_rows(
        read_text((Path(__file__).parents[2] / "cases/payouts" / name).read_bytes(), None), {}
    ):
        payouts.take(row)
    assert [item.status for item in match(payouts.payouts, owed)] == ["matches"] * 4
    return [note.detail for note in payouts.notes + payouts.problems]


def test_the_worked_example_as_banks_list_it():
    assert example("direction.csv") == []
    assert example("capitals.csv")[:2] == [
        "“ZILVINAS” is taken to be “Žilvinas”.",
        "“RUTA” is taken to be “Rūta”.",
    ]
    with pytest.raises(Unreadable, match="Row 5 has a quote that is not closed"):
        example("open-quote.csv")


@pytest.mark.parametrize(
    ("written", "accounts"), [("RUTA", "ab"), ("Ruta", "a"), ("RŪTA", "b"), ("MICHAL", "c"), ("Rita", "")]
)
def test_a_name_without_accents_means_every_account_that_it_fits(written, accounts):
    assert Owed({"a": "Ruta", "b": "Rūta", "c": "Michał"}, []).accounts_called(written) == list(accounts)


def test_options_settle_what_a_file_leaves_open():
    both = [*OWED, entry(YEN, "JPY", u1=1234, u4=-1234)]
    assert "EUR or JPY" in read("player;amount\nu1;5", both).problems[0].detail
    assert paid(f"player;amount;partija\nu1;5;{YEN}\nu2;5\nu1;¥5", both) == [
        *(("u1", 5, "JPY"), ("u2", 500, "EUR"), ("u1", 5, "JPY"))
    ]
    assert paid("player;amount\nu1;1,234", both, currency="JPY", decimal_mark=".") == [("u1", 1234, "JPY")]
    assert paid("player;amount\nu1;1,230", decimal_mark=",") == [("u1", 123, "EUR")]
    named = {"player": "Narys", "amount": "išmokėta"}
    assert paid("Narys;Suma;Išmokėta\n'=1+1;9;5".encode("cp775"), named=named, encoding="cp775") == [
        ("u3", 500, "EUR")
    ]


def test_rows_that_are_left_out_are_noted():
    notes = read("player;amount\nu1;5\nu2;\nTotal;6\n").notes
    assert [(note.row, note.detail) for note in notes] == [
        (3, "Left out: “u2” has no amount."),
        (4, "Left out as a totals row, but “6” is not the sum of the rows above."),
    ]


def results(*rows):
    payouts = read("\n".join(["player;amount;partija", *rows])).payouts
    return {(i.status, i.player, i.partija, i.owed, i.paid) for i in match(payouts, Owed(NAMES, OWED))}


def test_without_partijas_each_player_is_held_against_their_total():
    assert results("u1;0,38", "u1;0,38", "u2;-0,60", "Petras;1", "u4;1", "u5;0") == {
        ("matches", "u1", None, 76, 76),
        ("differs", "u2", None, -64, -60),
        ("missing", "u3", None, -12, None),
        ("unknown", None, None, None, 100),
        ("unknown", "u4", None, None, 100),
        ("matches", "u5", None, None, 0),
    }


def test_a_sheet_is_known_by_its_link():
    sheet = "sh" + "0a" * 12
    file = f"player;amount;partija\nu1;0,56;https://club.example/#/sheets/{sheet}"
    assert [it.partija for it in read(file, [entry(sheet, u1=56, u2=-56)]).payouts] == [sheet]


def test_with_partijas_each_is_held_apart_and_a_row_without_one_covers_the_rest():
    rows = [
        f"u1;0,56;{FIRST}",
        f"u1;0,56;{FIRST[:8]}",
        f"u2;-0,56;https://club.example/replay/{FIRST.upper()}",
    ]
    assert results(*rows, "u2;-0,08", f"u3;-0,12;{FIRST}", "u3;-0,12;second") == {
        ("paid_twice", "u1", FIRST, 56, 112),
        ("missing", "u1", SECOND, 20, None),
        ("matches", "u2", FIRST, -56, -56),
        ("matches", "u2", None, -8, -8),
        ("unknown", "u3", FIRST, None, -12),
        ("unknown", "u3", "second", None, -12),
        ("missing", "u3", SECOND, -12, None),
    }


@pytest.mark.parametrize(
    ("cents", "status"),
    [
        *((cents, "paid_twice") for cents in ([76, 76, 76], [56, 20, 56], [38, 38, 38], [56, 20, 56, 20])),
        *((cents, "differs") for cents in ([50, 50], [76, 10], [0, 0, 70])),
    ],
)
def test_a_repeated_row_is_paid_twice_only_if_the_repeat_explains_the_difference(cents, status):
    assert (status, "u1", None, 76, sum(cents)) in results(*(f"u1;0,{amount:02}" for amount in cents))


def test_a_partija_paid_by_itself_and_again_in_the_total_does_not_match():
    assert ("differs", "u1", None, 20, 76) in results(f"u1;0,56;{FIRST}", "u1;0,76")


@pytest.mark.parametrize("between", ["", "\u200b"])
def test_a_run_of_accents_is_cut_before_it_is_sorted(between):
    accents = f"\u0301{between}\u0316" * 1000
    assert plain(f"x{accents}") == "x" + "\u0316" * 15 + "\u0301" * 15
    assert paid(f"player,amount\nZ{accents}ilvinas,0.56\n") == [("u1", 56, "EUR")]
