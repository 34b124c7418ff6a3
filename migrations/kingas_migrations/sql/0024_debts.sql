-- What each pair of accounts owes each other, over the whole of a book. `payer` is the lower id, so `amount` may be
-- negative. `entry` is the last entry that posted to both.
CREATE TABLE ledger_debts (
    book     text COLLATE "C" NOT NULL,
    payer    text COLLATE "C" NOT NULL,
    payee    text COLLATE "C" NOT NULL,
    currency text COLLATE "C" NOT NULL,
    amount   bigint NOT NULL,
    entry    bigint NOT NULL,
    PRIMARY KEY (book, payer, payee, currency)
);

-- Two postings differ by the pair's debt times the number of the entry's postings.
INSERT INTO ledger_debts
SELECT book, one.account, other.account, one.currency, sum((other.amount - one.amount) / one.postings), max(number)
FROM (SELECT *, count(*) OVER (PARTITION BY book, number) AS postings FROM ledger_postings) AS one
    JOIN ledger_postings AS other USING (book, number)
WHERE one.account < other.account
GROUP BY book, one.account, other.account, one.currency;

CREATE INDEX ledger_postings_disputed ON ledger_postings (book, number)
    WHERE contestable_until = '9999-12-31T23:59:59.999Z';
