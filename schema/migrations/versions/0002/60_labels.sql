SET LOCAL search_path = newsrake_data;

CREATE TABLE classifiers (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text COLLATE "C" NOT NULL UNIQUE,
    version integer NOT NULL DEFAULT 1,
    trained_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    labelling_at timestamptz DEFAULT clock_timestamp(),  -- when stored articles were last worked on; null once all are done
    features_version integer NOT NULL,
    language text,
    report json NOT NULL,
    model bytea NOT NULL  -- compressed arrays of numbers and text
);
ALTER TABLE classifiers ALTER model SET STORAGE EXTERNAL;

-- One row for each article and classifier, with empty arrays where the classifier keeps to another language.
-- No foreign key names the classifier: every worker would lock its one row, and fail when it is removed.
CREATE TABLE article_labels (
    article_id bigint NOT NULL REFERENCES articles ON DELETE CASCADE,
    classifier_id integer NOT NULL,
    version integer NOT NULL,
    labels text[] NOT NULL,
    scores double precision[] NOT NULL,
    chosen boolean[] NOT NULL,
    PRIMARY KEY (article_id, classifier_id)
);

-- The shared lock holds nobody up. It marks the transactions that may have seen an older version, so that `train` can
-- wait for them. The query must come after it, in a statement of its own, to see all that was committed before.
CREATE FUNCTION classifier_versions() RETURNS TABLE (id integer, trained_at timestamptz) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(1852143475, 20);
    RETURN QUERY SELECT c.id, c.trained_at FROM newsrake_data.classifiers c ORDER BY c.name;
END $$;

CREATE VIEW newsrake.labels AS
SELECT article_id, c.name AS classifier, l.rank::integer, l.label, l.score, l.chosen, a.version
FROM article_labels a JOIN classifiers c ON c.id = a.classifier_id,
    unnest(a.labels, a.scores, a.chosen) WITH ORDINALITY AS l (label, score, chosen, rank);

SET LOCAL search_path = newsrake;

COMMENT ON VIEW labels IS 'Each article''s five likeliest labels by each classifier.';
COMMENT ON COLUMN labels.article_id IS 'The article.';
COMMENT ON COLUMN labels.classifier IS 'The name that the classifier was trained under.';
COMMENT ON COLUMN labels.rank IS '1 for the likeliest.';
COMMENT ON COLUMN labels.label IS 'The label, as most of its examples spell it.';
COMMENT ON COLUMN labels.score IS 'The probability that the label applies, from 0 to 1.';
COMMENT ON COLUMN labels.chosen IS
    'The classifier stands by the label. None is chosen when it is unsure, or when the article fits no label.';
COMMENT ON COLUMN labels.version IS 'The version of the classifier, which rises by one each time it is trained.';
