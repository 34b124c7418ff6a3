-- Analyses of scored deals, as JSON. Any row may be deleted, and is then made again when it is asked for.
CREATE TABLE analyses (
    partija text NOT NULL,
    deal smallint NOT NULL,
    method smallint NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (partija, deal, method)
);
