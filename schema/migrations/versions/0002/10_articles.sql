SET LOCAL search_path = newsrake_data;

-- Null until an article of the first release has been redone.
ALTER TABLE keyphrases ADD tag text, ADD kind text;
ALTER TABLE articles ADD features_version integer NOT NULL DEFAULT 1;

-- A hash index reads all the pages of a phrase to add one use of it, so a common phrase cost ever more to store.
DROP INDEX keyphrases_by_phrase;
CREATE INDEX keyphrases_by_phrase ON keyphrases (phrase text_pattern_ops);

-- An article has up to a hundred terms, and a row for each would cost more than the rest of it does.
CREATE TABLE article_terms (
    article_id bigint PRIMARY KEY,
    terms text[] COLLATE "C" NOT NULL,
    weights double precision[] NOT NULL
);
ALTER TABLE article_terms ALTER terms SET STORAGE MAIN, ALTER weights SET STORAGE MAIN, SET (toast_tuple_target = 8000);
INSERT INTO article_terms
SELECT article_id, array_agg(term ORDER BY rank), array_agg(weight ORDER BY rank) FROM terms GROUP BY 1;

CREATE OR REPLACE VIEW newsrake.terms AS
SELECT article_id, t.rank::integer, t.term, t.weight
FROM article_terms, unnest(terms, weights) WITH ORDINALITY AS t (term, weight, rank);
DROP TABLE terms;

CREATE OR REPLACE FUNCTION forget_article() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM newsrake_data.keyphrases WHERE article_id = OLD.id;
    DELETE FROM newsrake_data.article_terms WHERE article_id = OLD.id;
    -- The addresses stay, so that the article is not ingested again.
    WITH removed AS (
        UPDATE newsrake_data.urls
        SET state = 'skipped', reason = 'removed', detail = NULL, article_id = NULL, entry = NULL, lease = NULL,
            next_attempt_at = NULL
        WHERE article_id = OLD.id RETURNING id
    )
    DELETE FROM newsrake_data.pages WHERE url_id = ANY (ARRAY(SELECT id FROM removed));
    PERFORM newsrake_data.release_copies(OLD.id);
    RETURN NULL;
END $$;

-- The first release did not record why an article was updated. Taking it for news makes a consumer miss nothing.
ALTER TABLE changes ADD cause text NOT NULL DEFAULT 'publisher' CHECK (cause IN ('publisher', 'redo', 'operator'));
UPDATE changes SET cause = 'operator' WHERE kind = 'deleted';

-- A transaction of the pipeline lists in `newsrake.revised` the articles whose publisher has changed them, between commas.
CREATE OR REPLACE FUNCTION record_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    revised text := nullif(current_setting('newsrake.revised', true), '');
BEGIN
    PERFORM pg_advisory_xact_lock(1852143475, 3);
    INSERT INTO newsrake_data.changes (article_id, kind, cause) VALUES (
        coalesce(NEW.id, OLD.id),
        CASE TG_OP WHEN 'INSERT' THEN 'created' WHEN 'UPDATE' THEN 'updated' ELSE 'deleted' END,
        CASE WHEN TG_OP = 'INSERT' OR strpos(revised, ',' || NEW.id || ',') > 0 THEN 'publisher'
            WHEN revised IS NULL THEN 'operator' ELSE 'redo' END
    );
    PERFORM pg_notify('newsrake_changes', '');
    RETURN NULL;
END $$;

-- An earlier issue that gives up its address to the next one looks the same as before.
DROP TRIGGER changed ON articles;
CREATE CONSTRAINT TRIGGER changed AFTER INSERT OR DELETE ON articles
DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION record_change();
CREATE CONSTRAINT TRIGGER rewritten AFTER UPDATE ON articles DEFERRABLE INITIALLY DEFERRED FOR EACH ROW
WHEN (NEW.key <> OLD.key || '#' || OLD.id) EXECUTE FUNCTION record_change();

-- For results that change without their article's row. Call it last: its lock holds up every other commit.
CREATE FUNCTION announce(ids bigint[], cause text) RETURNS void LANGUAGE sql AS $$
    SELECT pg_advisory_xact_lock(1852143475, 3);
    INSERT INTO newsrake_data.changes (article_id, kind, cause) SELECT unnest(ids), 'updated', announce.cause;
    SELECT pg_notify('newsrake_changes', '');
$$;
