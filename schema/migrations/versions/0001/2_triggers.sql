-- Whatever writes or deletes an article, even by hand, its counts and its change record follow in the same transaction.

CREATE FUNCTION newsrake_data.count_article() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' AND OLD.duplicate_of IS NULL THEN
        INSERT INTO newsrake_data.pending_tallies (language, added, tally) VALUES (OLD.language, false, OLD.tally);
    END IF;
    IF TG_OP <> 'DELETE' AND NEW.duplicate_of IS NULL THEN
        INSERT INTO newsrake_data.pending_tallies (language, added, tally) VALUES (NEW.language, true, NEW.tally);
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER counted AFTER INSERT OR DELETE ON newsrake_data.articles
FOR EACH ROW EXECUTE FUNCTION newsrake_data.count_article();

CREATE TRIGGER recounted AFTER UPDATE ON newsrake_data.articles FOR EACH ROW
WHEN ((OLD.language, OLD.tally, OLD.duplicate_of IS NULL) <> (NEW.language, NEW.tally, NEW.duplicate_of IS NULL))
EXECUTE FUNCTION newsrake_data.count_article();

-- This runs at commit, and its lock is held until the commit is visible, so cursors are in commit order. Unlike
-- transaction ids, they are not held back by a long transaction and they survive a dump and restore.
CREATE FUNCTION newsrake_data.record_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(1852143475, 3);
    INSERT INTO newsrake_data.changes (article_id, kind) VALUES (
        coalesce(NEW.id, OLD.id),
        CASE TG_OP WHEN 'INSERT' THEN 'created' WHEN 'UPDATE' THEN 'updated' ELSE 'deleted' END
    );
    PERFORM pg_notify('newsrake_changes', '');
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER changed AFTER INSERT OR UPDATE OR DELETE ON newsrake_data.articles
DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION newsrake_data.record_change();

-- The oldest copy of a story takes the original's place.
CREATE FUNCTION newsrake_data.release_copies(original bigint) RETURNS void LANGUAGE sql AS $$
    UPDATE newsrake_data.articles SET duplicate_of = nullif(heir.id, articles.id)
    FROM (SELECT min(id) AS id FROM (SELECT id FROM newsrake_data.articles WHERE duplicate_of = original OFFSET 0) c) heir
    WHERE duplicate_of = original
$$;

CREATE FUNCTION newsrake_data.forget_article() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM newsrake_data.keyphrases WHERE article_id = OLD.id;
    DELETE FROM newsrake_data.terms WHERE article_id = OLD.id;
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

CREATE TRIGGER forgotten AFTER DELETE ON newsrake_data.articles
FOR EACH ROW EXECUTE FUNCTION newsrake_data.forget_article();

-- Whether none of a feed's last ten finished addresses gave an article.
CREATE FUNCTION newsrake_data.barren(feed integer) RETURNS boolean
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT count(*) FILTER (WHERE article_id IS NULL AND reason <> 'removed') = 10
    FROM (
        SELECT article_id, reason FROM newsrake_data.urls
        WHERE feed_id = feed AND state IN ('stored', 'failed', 'skipped') ORDER BY id DESC LIMIT 10
    ) latest
$$;
