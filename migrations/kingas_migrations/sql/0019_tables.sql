-- Release 0.1.0 stored no time for a partija in play without a clock, so nothing would ever end it.
-- A node looks at each of these once, and stores the right time.
UPDATE streams SET due_at = 'epoch'
WHERE kind = 'partija' AND due_at IS NULL
    AND NOT EXISTS (SELECT FROM scoreboards WHERE id = streams.id AND status NOT IN ('open', 'playing'));
