-- What the feed's readers may ask of the store in statements of their own, without knowing its tables.

-- For max(), a planner that believes a table to be short would read all of it.
CREATE FUNCTION feed_head() RETURNS bigint LANGUAGE sql STABLE
    AS $$ SELECT coalesce((SELECT position FROM feed ORDER BY position DESC LIMIT 1), 0) $$;

-- An append that is committed has a ticket until the relay gives it a position. These are null if none waits.
CREATE FUNCTION first_unplaced() RETURNS bigint LANGUAGE sql STABLE
    AS $$ SELECT id FROM outbox ORDER BY id LIMIT 1 $$;
CREATE FUNCTION last_unplaced() RETURNS bigint LANGUAGE sql STABLE
    AS $$ SELECT id FROM outbox ORDER BY id DESC LIMIT 1 $$;

-- When the first append that a reader at this position lacks was decided, or null if it lacks none.
-- The time is cut out of the text, so that an event which is no JSON cannot fail a health check.
CREATE FUNCTION waiting_since(reached bigint) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT min((
        SELECT substring(body FROM '"at": ?"([-0-9]{10}T[:.0-9]{12}Z)"') FROM events
        WHERE stream = lacking.stream AND seq = lacking.first_seq
    )) FROM (
        SELECT stream, first_seq FROM feed WHERE position = reached + 1
        UNION ALL (SELECT stream, first_seq FROM outbox ORDER BY id LIMIT 1)
    ) AS lacking
$$;
