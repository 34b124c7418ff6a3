-- What a frontend may do for a player, who holds a club's key, and how fresh a sign-in is.

-- An erasure now removes each part of a player's data itself.
DROP FUNCTION erase_credentials, erase_from_statements CASCADE;

-- `frontend` is the name that a frontend's players are kept under. `holders` is the member who made a club's key.
ALTER TABLE staff_keys ADD frontend text, ADD holders text[] NOT NULL DEFAULT '{}';
UPDATE staff_keys SET frontend = coalesce(club || '/', '') || name WHERE role = 'frontend';
CREATE INDEX staff_keys_by_frontend ON staff_keys (frontend, number) WHERE frontend IS NOT NULL;
-- Each change of a club now looks at its live keys.
DROP INDEX staff_keys_by_club;
CREATE INDEX staff_keys_by_club ON staff_keys (club) WHERE club IS NOT NULL AND NOT revoked;

-- Nobody noted who made an older key, so it counts as held by everyone who has been the club's owner.
UPDATE staff_keys SET holders = ARRAY(
    SELECT DISTINCT coalesce(data ->> 'created_by', data ->> 'player')
    FROM (SELECT body::jsonb ->> 'type', body::jsonb -> 'data' FROM events WHERE stream = club) AS e(type, data)
    WHERE type = 'club_created' OR (type = 'roles_changed' AND data -> 'roles' ? 'owner')
) WHERE club IS NOT NULL;

-- If one of those is an owner no longer, or is suspended, the key may be in the wrong hands.
WITH latest AS (
    SELECT DISTINCT ON (stream, data ->> 'player', type = 'suspension_changed') stream, data ->> 'player' AS player,
        type = 'member_left' OR data -> 'suspended' = 'true' OR NOT data -> 'roles' ? 'owner' AS is_no_owner
    FROM events, LATERAL (SELECT body::jsonb ->> 'type', body::jsonb -> 'data') AS e(type, data)
    WHERE stream = ANY(ARRAY(SELECT club FROM staff_keys WHERE club IS NOT NULL))
        AND type IN ('member_left', 'suspension_changed', 'roles_changed')
    ORDER BY stream, data ->> 'player', type = 'suspension_changed', seq DESC
), ended AS (
    UPDATE staff_keys SET revoked = true
    WHERE EXISTS (SELECT FROM latest WHERE stream = club AND player = ANY(holders) AND is_no_owner) RETURNING id
)
DELETE FROM tokens WHERE owner IN (TABLE ended);

-- `via` is the `actor` of the frontend that got the token. `proved_at` is when its holder last proved who they are.
ALTER TABLE tokens ADD via text, ADD proved_at timestamptz;
CREATE INDEX tokens_via ON tokens (via) WHERE via IS NOT NULL;

-- An older token that may be any of several frontends' counts as a linked one's, which is allowed less.
UPDATE tokens t SET via = (
    SELECT actor FROM staff_keys k WHERE role = 'frontend' AND k.club IS NOT DISTINCT FROM t.club
    ORDER BY k.frontend IN (SELECT frontend FROM frontend_links WHERE player = t.owner) DESC,
        k.frontend IN (SELECT frontend FROM players WHERE id = t.owner AND frontend IS NOT NULL) DESC, number
    LIMIT 1
) WHERE t.method = 'frontend' OR t.club IS NOT NULL;

-- A club's tokens end with the last of the keys that could have made them.
DELETE FROM tokens WHERE club IS NOT NULL AND via NOT IN (SELECT actor FROM staff_keys WHERE NOT revoked);

-- What a player has said that a frontend may do. `via` is its `actor`.
CREATE TABLE allowances (
    player text COLLATE "C" NOT NULL,
    via    text NOT NULL,
    allow  text[] NOT NULL,
    PRIMARY KEY (player, via)
);

-- Null for a code that a device may redeem too.
ALTER TABLE link_codes ADD allow text[];

-- True while the club that made the account may still have a way into it: until a first password or passkey.
ALTER TABLE players ADD kept_by_club boolean NOT NULL DEFAULT false;
UPDATE players p SET kept_by_club = true
WHERE id NOT IN (SELECT player FROM passwords UNION SELECT player FROM passkeys) AND (
    NOT claimed
    OR id IN (SELECT player FROM recoveries WHERE issuer_role = 'player')
    OR frontend IN (SELECT frontend FROM staff_keys WHERE club IS NOT NULL)
);

-- Wrong guesses are now forgotten slowly, by `full_at`, and each makes the wait until `next_at` longer.
ALTER TABLE guesses ADD next_at timestamptz;
