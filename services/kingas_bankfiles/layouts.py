"""All that is known of how banks lay out a CSV or XLSX file. To teach the reader a bank, change only this.

Case, accents and the spaces around a slash do not count in a header. Of several headers for one column, the
first that the file has is taken.
"""

from kingas_bankfiles.headers import Variant


def _listed(names: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in names.split(";")) if names else ()


def _columns(**columns: str) -> dict[str, tuple[str, ...]]:
    return {column: _listed(names) for column, names in columns.items()}


def _bank(known_by: str, **columns: str) -> Variant:
    return Variant(tuple(tuple(each.split(" + ")) for each in _listed(known_by)), _columns(**columns))


# Headers that mean the same in any file. `name` and `iban` are the other party's, whichever way the money went.
HEADERS = _columns(
    date="date; Data; booking date; booked; booked on; completed date; date completed; date completed (UTC);"
    "operacijos data; nurašymo/įskaitymo data; užbaigimo data; transaction date; payment date; mokėjimo data;"
    "data ir laikas; date and time; date time; posting date; entry date; Datums; Kuupäev; Datum; Buchungsdatum;"
    "Buchungstag; value date; paid on; date (UTC); started date; date started (UTC); pradžios data; timestamp",
    amount="amount; Suma; suma ir valiuta; amount and currency; transaction amount; Summa; Betrag; Bedrag",
    currency="currency; Valiuta; payment currency; valiutos; currencies; ccy; Valūta; Valuuta; Währung;"
    "currency code; account currency; sąskaitos valiuta; transaction currency; operacijos valiuta",
    original_amount="orig. suma; orig. amount; orig amount; original amount",
    original_currency="orig. valiuta; orig. currency; orig currency; original currency",
    direction="D/K",
    debit="",
    credit="",
    name="counterparty name; counterparty; mokėtojo arba gavėjo pavadinimas; gavėjas/mokėtojas;"
    "mokėtojas/gavėjas; gavėjas/siuntėjas; kitos pusės pavadinimas; payer/payee; payee/payer; beneficiary/payer;"
    "payer/beneficiary; recipient/payer; sender/receiver name; partner name; correspondent; Saņēmējs/Maksātājs;"
    "partnera nosaukums; saaja/maksja nimi; Saaja/Maksja; kita šalis; name; vardas; vardas pavardė; pavadinimas;"
    "Naam; player; žaidėjas; member; narys",
    payer="payer; payer name; mokėtojas; mokėtojo pavadinimas; sender; sender name; debtor; from",
    payee="payee; payee name; gavėjas; gavėjo pavadinimas; beneficiary; beneficiary name; beneficiary's name;"
    "recipient; creditor; Empfänger; to",
    iban="counterparty iban; counterparty account; counterparty account number; counterparty account nbr;"
    "partner iban; gavėjo/mokėtojo sąskaita; mokėtojo/gavėjo sąskaita; gavėjo/siuntėjo sąskaitos nr.;"
    "kitos pusės sąskaitos nr.; mokėtojo/gavėjo sąskaitos numeris, paslaugų teikėjo pavadinimas ir kodas;"
    "sender/receiver account; correspondent account; saaja/maksja konto; partnera konts; evp/iban; iban;"
    "sąskaita; account number; Kontonummer; account; account no",
    payer_iban="payer iban; payer account; sender account; mokėtojo sąskaita; mokėtojo iban",
    payee_iban="payee iban; payee account; payee account number; beneficiary iban; beneficiary account;"
    "beneficiary's account; beneficiary account number; gavėjo sąskaita; gavėjo iban",
    reference="reference; payment reference; creditor reference; reference number; reference no; įmokos kodas;"
    "nuoroda; Viitenumber; refernces numurs; ref",
    text="details; mokėjimo paskirtis; paskirtis; paaiškinimai; detalės; details of payments; payment details;"
    "description; aprašymas; operacijos aprašymas; operacijos numeris ir paskirtis; purpose; purpose of payment;"
    "informācija saņēmējam; maksājuma mērķis; Selgitus; Verwendungszweck; Omschrijving; message; narrative; text;"
    "memo; note",
    state="state; status; būsena; statusas; valstija",
    kind="operacijos/balanso tipas; ieraksta tips; Reatüüp; row type",
    # The bank's own number for a payment. A number that merely counts a file's rows must not be listed.
    number="record id; įrašo nr.; archiving code; archive code; arhīva kods; Arhiveerimistunnus; transakcijos kodas;"
    "transakcijas numurs; operacijos eilutė (identifikatorius); pervedimo nr.; transfer no.; transferwise id;"
    "transaction id",
    # Where money that came in has its amount in other columns than money that left.
    amount_in="",
    currency_in="",
)

# Banks whose headers would mislead. Each is known by a set of headers, and replaces some columns' lists.
BANKS = {
    # Its account is the statement's own, and a column without a header tells balances from payments.
    "Swedbank": _bank(
        "account no + beneficiary + details; account no + record id; sąskaitos nr. + paaiškinimai",
        iban="beneficiary's account; beneficiary account; gavėjo sąskaita",
        kind="row type;",
    ),
    # It has each amount as it was sent, and as it was booked. Of two `account no`, the first is the other party's.
    "SEB": _bank(
        "suma sąskaitos valiuta + sąskaitos valiuta; amount in account currency + account currency;"
        "summa konta valūtā + konta valūta",
        amount="suma sąskaitos valiuta; amount in account currency; summa konta valūtā",
        currency="sąskaitos valiuta; account currency; konta valūta",
        number="transakcijos kodas; transaction code; transakcijas numurs",
    ),
    "SEB, short": _bank("operacijos aprašymas + suma sąskaitos valiuta", amount="suma sąskaitos valiuta"),
    "Luminor": _bank(
        "suma nac. valiuta (debetas); suma nac. valiuta (kreditas)",
        amount="",
        currency="",
        debit="suma nac. valiuta (debetas)",
        credit="suma nac. valiuta (kreditas)",
    ),
    "Citadele": _bank(
        "debit in transaction currency; credit in transaction currency",
        debit="debit in transaction currency",
        credit="credit in transaction currency",
        currency="transaction currency; currency",
    ),
    "Citadele, raw": _bank(
        "ofs.date + ofs.amount",
        date="ofs.date",
        amount="ofs.amount",
        direction="sign",
        name="ofs.cnp.name",
        iban="",
        text="ofs.narrative",
    ),
    # Its `payer` is whoever sent the payment from this account.
    "Revolut Business": _bank("date started (UTC) + id", payer="", iban="", number="id"),
    "Revolut, with parties": _bank("amount (base currency)", amount="amount; amount (base currency)"),
    "Wise's history": _bank(
        "source amount (after fees) + target amount (after fees)",
        date="finished on; created on",
        amount="source amount (after fees)",
        currency="source currency",
        amount_in="target amount (after fees)",
        currency_in="target currency",
        payer="source name",
        payee="target name",
        number="id",
    ),
    # Its `counterparty` is an IBAN, and its `account` is the statement's own.
    "bunq": _bank(
        "interest date + counterparty; rentedatum + tegenpartij",
        name="name; Naam",
        iban="counterparty; Tegenpartij",
    ),
}

# What the column `kind`, or the direction, says of a row that is no payment: a balance, a turnover, an exchange.
NOT_PAYMENTS = frozenset(_listed("10; 82; 86; likutispr; likutispb; neutral"))

# A cell that has one of the first words, and otherwise only numbers and the second, names a balance or a total.
SUMMARY_WORDS = frozenset(
    _listed(
        "balance; turnover; turnovers; total; totals; subtotal; sum; likutis; apyvarta; viso; atlikums;"
        "apgrozijums; kopa; algsaldo; loppsaldo; saldo; kaive; kokku; остаток; оборот; обороты; итого"
    )
)
SUMMARY_QUALIFIERS = frozenset(
    _listed(
        "opening; closing; starting; start; beginning; ending; end; initial; final; available; booked; account;"
        "grand; sub; debit; debits; credit; credits; period; brought; carried; forward; at; as; of; on; the; for;"
        "pradinis; galutinis; pradziai; pradzioje; pabaigai; pabaigoje; laikotarpio; dienos; saskaitos; is;"
        "disponuojamas; debeto; kredito; debetas; kreditas; sakuma; beigu; debeta; kredita; начальный; конечный"
    )
)

# Patterns for how a status begins. A row whose status fits none of them is doubted.
STATES = {
    "pending": "pend|pdng|declin|fail|cancel|reject|reserv|rezerv|hold|on hold|process(ing)|in progress|schedul"
    "|atmest|atsaukt|laukia|vykdom|neivykd",
    "refunded": "refund|return|revers|revert|charge ?back|charged back|bounce|grazin|storn",
    "booked": "$|complete|book|paid$|done|ok$|settled|executed|posted|cleared|processed|success|received|sent$"
    "|ivykd|atlikt|uzbaigt|baigt|apmoketa|sumoketa|gauta|patvirtint",
}

# Patterns for a description that names the other party, by the way that the money went.
_UNTIL = r"(?P<name>[^\n,;|:]+?)\s*(?=$|[\n,;|]|[A-Z]{2}\d\d|(?i:with reference|mokėtojas|gavėjas|mokėjimo|paskirtis))"
PAYER_IN_TEXT = (
    rf"(?i:\b(?:mok[ėe]tojas|siunt[ėe]jas|payer|sender)):\s*{_UNTIL}",
    rf"^(?:(?:Payment|Transfer|Money added|Received money) from|From|Mokėjimas nuo|Pervedimas nuo) {_UNTIL}",
)
PAYEE_IN_TEXT = (
    rf"(?i:\b(?:gav[ėe]jas|lėšų nurašymas|payee|beneficiary|recipient)):\s*{_UNTIL}",
    rf"^(?:(?:Payment|Transfer|Sent money) to|To) {_UNTIL}",
)
PURPOSE_IN_TEXT = r"(?is:(?:paskirtis:|with reference)\s*(.+))"
# A pattern for the lines above the header, where they give the account's currency.
CURRENCY_IN_TITLE = (
    r"(?:(?i:currency|valiuta|valūta|valuuta)|\b[A-Z]{2}\d\d[A-Z0-9]{11,30})\W{1,5}([A-Z]{3})\b"
)
