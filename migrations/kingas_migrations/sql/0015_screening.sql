-- What each finished partija adds to a screening, as JSON. Any row may be deleted, and is then made again.
CREATE TABLE screening_tallies (
    partija text NOT NULL,
    method smallint NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (partija, method)
);
