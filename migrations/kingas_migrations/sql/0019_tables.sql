-- Release 0.1.0 stored no time for a partija in play without a clock, so nothing would ever end it.
-- A node looks at each of these once, and stores the right time.
UPDATE streams SET due_at = 'epoch'
WHERE kind = 'partija' AND due_at IS NULL
    AND NOT EXISTS (SELECT FROM scoreboards WHERE id = streams.id AND status NOT IN ('open', 'playing'));

-- The rating that follows rulings is in `ratings`, and is the only one.
ALTER TABLE standings DROP rating;
UPDATE standings SET document = (document::jsonb - 'mu' - 'sigma')::text;

-- Every read model keeps who played in the scoreboard's form: `seats` and `club`.
CREATE FUNCTION pg_temp.with_lineup(stream text, document jsonb) RETURNS text LANGUAGE sql AS $$
    SELECT (document - 'players' - 'in_a_club' || jsonb_build_object(
        'club', coalesce(document ->> 'club', (SELECT club FROM streams WHERE id = stream)),
        'seats', (
            SELECT jsonb_agg(
                CASE WHEN player IS NOT NULL THEN jsonb_build_object('seat', n - 1, 'player', player, 'entropy', '') END
                ORDER BY n)
            FROM jsonb_array_elements_text(document -> 'players') WITH ORDINALITY AS seat(player, n))
    ))::text
$$;
UPDATE standing_sources SET document = pg_temp.with_lineup(id, document::jsonb);
UPDATE rating_sources SET document = pg_temp.with_lineup(id, document::jsonb);
UPDATE club_results SET document = pg_temp.with_lineup(id, document::jsonb);
UPDATE ledger_sources SET document = pg_temp.with_lineup(id, document::jsonb);
DROP FUNCTION pg_temp.with_lineup;

-- When a missed first move made a club's partija void. Screening counts who is behind those.
ALTER TABLE club_results ADD missed_at text COLLATE "C";
CREATE INDEX club_results_missed ON club_results (club, missed_at) WHERE missed_at IS NOT NULL;
