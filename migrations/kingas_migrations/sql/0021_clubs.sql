-- Every club adopts the safeguards: an event at the end of its stream says from where the rules of consent hold.
-- The body is canonical JSON, as a node would have written it, and its time is no earlier than the event before.
WITH next AS (
    SELECT id, seq + 1 AS seq, format(
        '{"at":"%s","data":{},"prev":"%s","sealed":null,"seq":%s,"stream":"%s","type":"safeguards_adopted"}',
        greatest(
            to_char(clock_timestamp() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') COLLATE "C",
            (SELECT e.body::json ->> 'at' FROM events e WHERE e.stream = s.id AND e.seq = s.seq)
        ),
        hash, seq + 1, id
    ) AS body
    FROM streams s WHERE kind = 'club'
), appended AS (
    INSERT INTO events (stream, seq, hash, body)
    SELECT id, seq, encode(sha256(convert_to(body, 'UTF8')), 'hex'), body FROM next
    RETURNING stream, seq, hash
), moved AS (
    UPDATE streams SET seq = appended.seq, hash = appended.hash FROM appended WHERE id = appended.stream
)
INSERT INTO outbox (stream, first_seq, last_seq) SELECT stream, seq, seq FROM appended ORDER BY stream;

-- A sheet that waits for confirmations now lapses. A node looks at each older one when its time is up.
UPDATE streams SET due_at = now() + interval '30 days' WHERE kind = 'sheet';

-- Where in the feed a result last changed, so that standings need fold only what is new.
ALTER TABLE club_results ADD position bigint NOT NULL DEFAULT 0;
CREATE INDEX club_results_by_change ON club_results (club, position);
