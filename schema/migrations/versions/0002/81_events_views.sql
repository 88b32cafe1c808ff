SET LOCAL search_path = newsrake;

-- A join, so that `WHERE event_id = …` has an index. A query that does not ask for the column does not make the join.
CREATE OR REPLACE VIEW articles AS
SELECT id, url, source, language, title, lead, body, published_at, first_seen_at, categories, partial, duplicate_of,
    extractor_version, stoplist_version, authors, section, tags, updated_at, stored_at, external_id, note,
    coalesce(published_at, first_seen_at) AS dated_at, features_version, event_id
FROM newsrake_data.articles LEFT JOIN newsrake_data.article_events ON article_id = id;

-- PostgreSQL does not write through a view that has a join.
CREATE FUNCTION newsrake_data.write_through_articles() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        DELETE FROM newsrake_data.articles WHERE id = OLD.id;
        RETURN CASE WHEN FOUND THEN OLD END;
    END IF;
    IF (NEW.id, NEW.dated_at, NEW.event_id) IS DISTINCT FROM (OLD.id, OLD.dated_at, OLD.event_id) THEN
        RAISE feature_not_supported USING MESSAGE = 'an article''s id, dated_at and event_id cannot be set';
    END IF;
    UPDATE newsrake_data.articles SET (url, source, language, title, lead, body, published_at, first_seen_at, categories,
        partial, duplicate_of, extractor_version, stoplist_version, authors, section, tags, updated_at, stored_at,
        external_id, note, features_version
    ) = (NEW.url, NEW.source, NEW.language, NEW.title, NEW.lead, NEW.body, NEW.published_at, NEW.first_seen_at,
        NEW.categories, NEW.partial, NEW.duplicate_of, NEW.extractor_version, NEW.stoplist_version, NEW.authors,
        NEW.section, NEW.tags, NEW.updated_at, NEW.stored_at, NEW.external_id, NEW.note, NEW.features_version)
    WHERE id = OLD.id;
    RETURN CASE WHEN FOUND THEN NEW END;
END $$;

CREATE TRIGGER written INSTEAD OF UPDATE OR DELETE ON articles
FOR EACH ROW EXECUTE FUNCTION newsrake_data.write_through_articles();

-- The title and the tags are worked out only for the rows that a query returns, and never outlive an article.
CREATE VIEW events AS
SELECT id,
    (
        SELECT title FROM (
            SELECT article_id, title, weight * (sum(weight) OVER (PARTITION BY key) - weight) AS shared
            FROM newsrake_data.event_keyphrases k WHERE k.id = e.id
        ) phrases
        GROUP BY article_id, title ORDER BY title = '', round(sum(shared)::numeric, 6) DESC NULLS LAST, article_id LIMIT 1
    ) AS title,
    language, articles, sources, first_at, last_at,
    ARRAY(
        SELECT mode() WITHIN GROUP (ORDER BY tag) FROM newsrake_data.event_keyphrases k
        WHERE k.id = e.id AND key IS NOT NULL GROUP BY key ORDER BY round(sum(weight)::numeric, 6) DESC, key LIMIT 6
    ) AS tags,
    stories
FROM (
    SELECT * FROM newsrake_data.events counted
    WHERE NOT EXISTS (SELECT FROM newsrake_data.stale_events WHERE id = counted.id)
    UNION ALL
    SELECT afresh.*
    FROM newsrake_data.stale_events stale, LATERAL (SELECT * FROM newsrake_data.event_counts WHERE id = stale.id OFFSET 0) afresh
) e;

COMMENT ON COLUMN articles.event_id IS
    'The news event that it reports. Null for a few seconds after a service has stored it. Indexed.';

COMMENT ON VIEW events IS 'One row a news event: the articles, of any publisher, that report the same thing.';
COMMENT ON COLUMN events.id IS 'The event''s number. It lasts as long as the event has an article, and is never used again.';
COMMENT ON COLUMN events.title IS 'The most typical headline of its latest articles.';
COMMENT ON COLUMN events.language IS 'The language of its articles; the commoner one where it has both nb and nn.';
COMMENT ON COLUMN events.articles IS 'How many articles it has, copies included.';
COMMENT ON COLUMN events.sources IS 'How many different sources they have.';
COMMENT ON COLUMN events.first_at IS 'When its first article appeared. Null if all were imported without a date.';
COMMENT ON COLUMN events.last_at IS 'When its latest article appeared, likewise. Indexed: filter by this.';
COMMENT ON COLUMN events.tags IS 'Up to six tags of its latest articles'' keyphrases, the most shared first.';
COMMENT ON COLUMN events.stories IS 'How many articles it has when copies count once.';
