-- One ledger for all books. `book` is a club's id, or empty for the server's own. Rows move as they are.

DROP INDEX ledger_entries_by_partija, ledger_entries_by_time, ledger_entries_payments, ledger_postings_by_account,
    ledger_postings_by_currency, ledger_postings_payments, ledger_postings_contestable;
ALTER TABLE ledger_entries DROP CONSTRAINT ledger_entries_pkey, ADD book text COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE ledger_postings DROP CONSTRAINT ledger_postings_pkey, ADD book text COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE ledger_balances DROP CONSTRAINT ledger_balances_pkey, ADD book text COLLATE "C" NOT NULL DEFAULT '';

INSERT INTO ledger_entries
SELECT number, at, kind, partija, stream, seq, source_hash, currency, hash, reverses, revision, shuffle, paid_on,
    latest_ms, skew_ms, club
FROM club_ledger_entries;
INSERT INTO ledger_postings
SELECT number, place, kind, account, currency, amount, balance, contestable_until, club FROM club_ledger_postings;
INSERT INTO ledger_balances SELECT account, currency, amount, entry, club FROM club_ledger_balances;
DROP TABLE club_ledger_entries, club_ledger_postings, club_ledger_balances;

ALTER TABLE ledger_entries ALTER book DROP DEFAULT, ADD PRIMARY KEY (book, number);
CREATE INDEX ledger_entries_by_partija ON ledger_entries (book, partija, number) WHERE partija IS NOT NULL;
CREATE INDEX ledger_entries_by_time ON ledger_entries (book, latest_ms, number);
CREATE INDEX ledger_entries_payments ON ledger_entries (book, number) WHERE kind = 'payment';

ALTER TABLE ledger_postings ALTER book DROP DEFAULT, ADD PRIMARY KEY (book, number, place);
CREATE INDEX ledger_postings_by_account ON ledger_postings (book, account, number);
CREATE INDEX ledger_postings_by_currency ON ledger_postings (book, account, currency, number);
CREATE INDEX ledger_postings_payments ON ledger_postings (book, account, number) WHERE kind = 'payment';
CREATE INDEX ledger_postings_contestable ON ledger_postings (book, account, currency, contestable_until)
    INCLUDE (number, amount) WHERE contestable_until IS NOT NULL;

ALTER TABLE ledger_balances ALTER book DROP DEFAULT, ADD PRIMARY KEY (book, account, currency);
CREATE INDEX ledger_balances_by_account ON ledger_balances (account);
