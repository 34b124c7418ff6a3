"""Files in real banks' layouts, with invented people."""

import json
from pathlib import Path

import pytest

from kingas_bankfiles.statement import ReadingOptions, read_bank_statement

CASES = Path(__file__).parents[2] / "cases/banks"
EXPECTED = json.loads((CASES / "expected.json").read_bytes())
OWN, HERS, HIS = "LT357300010099900017", "LT577300010099910000", "LT647044060099911371"


def booked(data):
    return [row for row in read_bank_statement(data, "EUR", ReadingOptions()) if row.state == "booked"]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_saved_file_gives_its_payments(name):
    rows = booked((CASES / name).read_bytes())
    assert [(row.date, row.amount, row.currency, row.name or None, row.iban or None) for row in rows] == [
        (it["date"], it["amount"], it["currency"], it["name"], it["iban"]) for it in EXPECTED[name]
    ]
    assert all(it["text_has"] in row.text for row, it in zip(rows, EXPECTED[name], strict=True))


@pytest.mark.parametrize("name", ["ŽILVINAS ŠIMKUS", "ONA KAZLAUSKIENĖ"])
def test_one_row_in_windows_1257_keeps_its_letters_in_a_baltic_club(name):
    file = f"Date;Name;Amount;Description\r\n2026-02-03;{name};12,40;\r\n".encode("cp1257")
    [row] = read_bank_statement(file, "EUR", ReadingOptions(time_zone="Europe/Vilnius"))
    assert row.name == name


# In each, Ona pays 12.40 for "Sausis" on 3 February, and Jonas is paid 5.60 the day after.
WITH_IBANS = {
    "SEB": f""""SĄSKAITOS  ({OWN}) IŠRAŠAS (UŽ LAIKOTARPĮ: 2026-02-01-2026-02-28)";
DOK NR.;DATA;VALIUTA;SUMA;MOKĖTOJO ARBA GAVĖJO PAVADINIMAS;SĄSKAITA;MOKĖJIMO PASKIRTIS;TRANSAKCIJOS KODAS;\
DOKUMENTO DATA;TRANSAKCIJOS TIPAS;NUORODA;DEBETAS/KREDITAS;SUMA SĄSKAITOS VALIUTA;SĄSKAITOS NR;SĄSKAITOS VALIUTA;
1;2026-02-03;USD;14,00;Ona;{HERS};Sausis;RO1;2026-02-02;Pervedimas;;C;12,40;{OWN};EUR;
2;2026-02-04;EUR;5,60;Jonas;{HIS};;RO2;2026-02-04;Pervedimas;;D;5,60;{OWN};EUR;""",
    "SEB in English": f"""DATE;CURRENCY;AMOUNT;COUNTERPARTY;ACCOUNT NO;DETAILS OF PAYMENTS;DEBIT/CREDIT;\
AMOUNT IN ACCOUNT CURRENCY;ACCOUNT NO;ACCOUNT CURRENCY;
2026-02-03;EUR;12,40;Ona;{HERS};Sausis;C;12,40;{OWN};EUR;
2026-02-04;EUR;5,60;Jonas;{HIS};;D;5,60;{OWN};EUR;""",
    "SEB, short": f"""Nurašymo / įskaitymo data;Operacijos aprašymas;Suma sąskaitos valiuta
2026-02-03;Mokėtojas: Ona, {HERS}, Paskirtis: Sausis;+12,40 EUR
2026-02-04;Lėšų nurašymas: Jonas, {HIS};-5,60 EUR""",
    "Swedbank's workbook": f"""Sąskaitos Nr.;Data;Gavėjas / Siuntėjas;Gavėjo / Siuntėjo sąskaitos nr.;Detalės;\
Operacijos tipas;Suma
{OWN};2026-02-03;Ona;{HERS};Sausis;įplaukos;12.40
{OWN};2026-02-04;Jonas;{HIS};;išlaidos;5.60""",
    "Šiaulių bankas, on one line": f"""Sąskaitos Nr.;Data;Mokėjimo paskirtis;Debetas;Kreditas
{OWN};2026-02-01;Likutis laikotarpio pradžioje;0;50
{OWN};2026-02-03;MOKĖTOJAS: Ona {HERS} Mokėjimo paskirtis: Sausis;0;12.40
{OWN};2026-02-04;GAVĖJAS: Jonas {HIS};5.60;0""",
    "LHV": f"""Kliendi konto;Kuupäev;Saaja/maksja konto;Saaja/maksja nimi;Deebet/Kreedit (D/C);Summa;Selgitus;Valuuta
{OWN};03.02.2026;{HERS};Ona;C;12.40;Sausis;EUR
{OWN};04.02.2026;{HIS};Jonas;D;-5.60;;EUR""",
    "Paysera": f"""Tipas,Pervedimo nr.,Data ir laikas,Gavėjas / Mokėtojas,EVP / IBAN,Suma ir valiuta,Valiutos,\
Paskirtis,Kreditas / Debetas,Likutis
Pervedimas,1,2026-02-03 10:00:00 +0200,Ona,{HERS},12.40,EUR,Sausis,K,12.40
Pervedimas,2,2026-02-04 10:00:00 +0200,Jonas,{HIS},-5.60,EUR,,D,6.80""",
    "N26": f"""Booking Date,Value Date,Partner Name,Partner Iban,Type,Payment Reference,Account Name,Amount (EUR),\
Original Amount,Original Currency
2026-02-03,2026-02-02,Ona,{HERS},Credit Transfer,Sausis,Main Account,12.4,12.4,USD
2026-02-04,2026-02-04,Jonas,{HIS},Debit Transfer,,Main Account,-5.6,,""",
    "bunq": f"""Date,Interest Date,Amount,Account,Counterparty,Name,Description
2026-02-03,2026-03-01,"12,40",{OWN},{HERS},Ona,Sausis
2026-02-04,2026-03-01,"-5,60",{OWN},{HIS},Jonas,""",
    "a name with its IBAN": f"""Date;Counterparty;Amount;Details
2026-02-01;Opening balance;50;
2026-02-03;Ona | {HERS};12.40;Sausis
2026-02-04;Jonas (LT64 7044 0600 9991 1371 SEB);-5.60;""",
}
WITHOUT_IBANS = {
    "Swedbank in Latvia": f"""Klienta konts;Ieraksta tips;Datums;Saņēmējs/Maksātājs;Informācija saņēmējam;Summa;Valūta;\
Debets/Kredīts;Arhīva kods
{OWN};10;01.02.2026;;Sākuma atlikums;50,00;EUR;K;
{OWN};20;03.02.2026;Ona;Sausis;12,40;EUR;K;1
{OWN};20;04.02.2026;Jonas;;5,60;EUR;D;2
{OWN};82;28.02.2026;;Apgrozījums;5,60;EUR;D;""",
    "Citadele": f"""Account Nr;Date;Correspondent;Details;Credit in transaction currency;Debit in transaction currency
{OWN};03.02.2026;Ona;Sausis;12.40;
{OWN};04.02.2026;Jonas;;;5.60""",
    "Citadele, raw": f"""IBAN;OFS.DATE;OFS.CNP.NAME;OFS.NARRATIVE;OFS.AMOUNT;SIGN
{OWN};20260203;Ona;Sausis;12.40;CR
{OWN};20260204;Jonas;;-5.60;DR""",
    "Revolut": """Type,Product,Started Date,Completed Date,Description,Amount,Fee,Currency,State,Balance
TOPUP,Current,2026-02-02 23:00:00,2026-02-03 9:00:00,"Payment from Ona, Sausis",12.40,0.00,EUR,COMPLETED,12.40
CARD_PAYMENT,Current,2026-02-03 10:00:00,,Kavinė,-2.00,0.00,EUR,REVERTED,
TRANSFER,Current,2026-02-04 10:00:00,2026-02-04 10:00:01,To Jonas,-5.60,0.00,EUR,COMPLETED,6.80""",
    "Revolut Business": """Date started (UTC),Date completed (UTC),ID,Type,State,Description,Reference,Payer,\
Orig currency,Orig amount,Payment currency,Amount,Total amount,Account,Beneficiary IBAN
2026-02-02,2026-02-03,a,TOPUP,COMPLETED,Money added from Ona,Sausis,,USD,14,EUR,12.40,12.40,EUR Main,
2026-02-04,2026-02-04,b,TRANSFER,COMPLETED,To Jonas,,Iždininkas,EUR,5.60,EUR,-5.60,-5.60,EUR Main,""",
    "Wise": """TransferWise ID,Date,Amount,Currency,Description,Payment Reference,Running Balance,Payer Name,Payee Name
TRANSFER-1,03-02-2026,12.40,EUR,Received money from Ona with reference Sausis,Sausis,12.40,Ona,
TRANSFER-2,04-02-2026,-5.60,EUR,Sent money to Jonas,,6.80,,Jonas""",
    "Wise's history": """ID,Status,Direction,Created on,Finished on,Source name,Source amount (after fees),\
Source currency,Target name,Target amount (after fees),Target currency,Reference
T-1,COMPLETED,IN,2026-02-02 10:00:00,2026-02-03 10:00:00,Ona,14.00,USD,Klubas,12.40,EUR,Sausis
B-2,COMPLETED,NEUTRAL,2026-02-03 10:00:00,2026-02-03 10:00:00,Klubas,1.00,EUR,Klubas,1.10,USD,
T-3,COMPLETED,OUT,2026-02-04 10:00:00,2026-02-04 10:00:00,Klubas,5.60,EUR,Jonas,4.90,GBP,""",
}


@pytest.mark.parametrize("bank", WITH_IBANS | WITHOUT_IBANS)
def test_each_banks_layout_gives_the_same_payments(bank):
    text = (WITH_IBANS | WITHOUT_IBANS)[bank]
    rows = read_bank_statement(text.encode(), "EUR", ReadingOptions(date_order="dmy"))
    hers, his = (HERS, HIS) if bank in WITH_IBANS else ("", "")
    assert [(row.date, row.amount, row.currency, row.name, row.iban, row.state) for row in rows] == [
        ("2026-02-03", 1240, "EUR", "Ona", hers, "booked"),
        ("2026-02-04", -560, "EUR", "Jonas", his, "booked"),
    ]
    assert "Sausis" in rows[0].text


@pytest.mark.parametrize(
    "text",
    [
        f"Account;{OWN} USD\nDate;Name;IBAN;Amount\n2026-02-03;Ona;{OWN};5",
        "Valiuta: USD\nData;Suma\n2026-02-03;5",
        "Data;Suma;Ekvivalentas;C/D;Orig. suma;Orig. valiuta\n20260203;5;4.60;C;5;USD",
    ],
)
def test_a_currency_and_an_own_account_that_are_given_elsewhere_are_heeded(text):
    assert [(row.amount, row.currency, row.iban) for row in booked(text.encode())] == [(500, "USD", "")]
