-- Ratings that follow rulings. The new projection starts at the beginning of the feed, so it rates what an
-- earlier release has stored. Nodes of that release go on reading and writing `standings`.

INSERT INTO checkpoints (projection) VALUES ('ratings');

-- Each shuffled partija, with the skills that its players brought to it.
CREATE TABLE rating_sources (
    id       text COLLATE "C" PRIMARY KEY,
    -- The feed position of its first settlement. Null until then, and for a partija that is not rated.
    position bigint,
    document text NOT NULL
);
CREATE INDEX rating_sources_in_order ON rating_sources (position) WHERE position IS NOT NULL;

CREATE TABLE ratings (
    id       text COLLATE "C" PRIMARY KEY,
    rating   double precision NOT NULL,
    document text NOT NULL
);
CREATE INDEX ratings_by_rating ON ratings (rating, id);
