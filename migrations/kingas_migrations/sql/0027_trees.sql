-- Each book's Merkle tree: the hash of every whole subtree, which has `leaves` leaves and ends with entry `last`.
CREATE TABLE ledger_tree (
    book   text COLLATE "C" NOT NULL,
    last   bigint NOT NULL,
    leaves bigint NOT NULL,
    hash   text NOT NULL,
    PRIMARY KEY (book, last, leaves)
);

-- A damaged hash must not stop the upgrade. It leaves a gap, which the audit and a rebuild deal with.
INSERT INTO ledger_tree
WITH RECURSIVE tree (book, last, leaves, hash) AS (
    SELECT book, number, 1::bigint, sha256('\x00'::bytea || decode(hash, 'hex'))
    FROM ledger_entries WHERE hash ~ '^[0-9a-f]{64}$'
    UNION ALL
    SELECT book, last, 2 * leaves, sha256('\x01'::bytea || left_hash || hash)
    FROM (SELECT *, lag(hash) OVER (PARTITION BY book ORDER BY last) AS left_hash FROM tree) AS pairs
    WHERE last % (2 * leaves) = 0 AND left_hash IS NOT NULL
)
SELECT book, last, leaves, encode(hash, 'hex') FROM tree;

-- An old signing key's word that `key` follows it.
CREATE TABLE key_vouchers (
    key        text NOT NULL,
    vouched_by text NOT NULL,
    signature  text NOT NULL,
    PRIMARY KEY (key, vouched_by)
);
