SET LOCAL search_path = newsrake;

-- A function cannot gain columns. One that a user's own view depends on is moved aside, so that the view still works.
DO $$
DECLARE
    old regproc;
BEGIN
    FOREACH old IN ARRAY '{rising,related}'::regproc[] LOOP
        BEGIN
            EXECUTE format('DROP FUNCTION %s', old);
        EXCEPTION WHEN dependent_objects_still_exist THEN
            EXECUTE format('ALTER FUNCTION %s SET SCHEMA newsrake_data', old);
        END;
    END LOOP;
END $$;

-- Counting every phrase of a month takes many seconds, so a sample picks the contenders, and only those are counted in full.
CREATE FUNCTION rising(
    recent interval DEFAULT '1 day', past interval DEFAULT '28 days', language text DEFAULT NULL,
    until timestamptz DEFAULT now(), top integer DEFAULT 20
) RETURNS TABLE (
    phrase text, key text, stories bigint, expected double precision, score double precision, tag text, kind text
)
LANGUAGE sql STABLE ROWS 20 SET jit = off SET enable_seqscan = off SET enable_nestloop = off SET work_mem = '32MB'
BEGIN ATOMIC
    WITH stories AS MATERIALIZED (
        SELECT id, dated_at > until - recent AS new FROM articles
        WHERE dated_at > until - recent - past AND dated_at <= until AND duplicate_of IS NULL
            AND language = coalesce(rising.language, language)
    ), totals AS MATERIALIZED (
        SELECT count(*) FILTER (WHERE new)::float AS recently, greatest(count(*) FILTER (WHERE NOT new), 1)::float AS formerly
        FROM stories
    ), sampled AS (
        SELECT k.key, count(*) FILTER (WHERE new) AS n,
            count(*) FILTER (WHERE NOT new) * (SELECT least(recently, 4000) / least(formerly, 4000) FROM totals) AS e
        FROM (
            SELECT id, new FROM stories, totals
            WHERE (hashint8(id) & 1048575) * CASE WHEN new THEN recently ELSE formerly END < 1048576.0 * 4000 ORDER BY id
        ) s, LATERAL (SELECT key FROM keyphrases WHERE article_id = s.id OFFSET 0) k
        GROUP BY 1 HAVING count(*) FILTER (WHERE new) > 1
    ), counted AS (
        SELECT c.key, count(*) FILTER (WHERE new) AS n, (array_agg(id ORDER BY id DESC) FILTER (WHERE new))[:9] AS examples,
            count(*) FILTER (WHERE NOT new) * (SELECT recently / formerly FROM totals) AS e
        FROM (
            SELECT key, unnest(ARRAY(SELECT article_id FROM keyphrases WHERE key = best.key)) AS id
            FROM (SELECT key FROM sampled ORDER BY (n - e) / sqrt(e + 1) DESC, key LIMIT 3 * top) best OFFSET 0
        ) c JOIN stories USING (id)
        GROUP BY 1
    )
    SELECT usual.phrase, key, n, e, score, usual.tag, usual.kind
    FROM (SELECT *, (n - e) / sqrt(e + 1) AS score FROM counted WHERE n > e ORDER BY score DESC, key LIMIT top) best, LATERAL (
        SELECT mode() WITHIN GROUP (ORDER BY phrase) AS phrase, mode() WITHIN GROUP (ORDER BY tag) AS tag,
            mode() WITHIN GROUP (ORDER BY kind) AS kind
        FROM keyphrases WHERE key = best.key AND article_id = ANY (examples)
    ) usual ORDER BY score DESC, key;
END;

-- The cap on each key's articles bounds the work, however common the key is.
CREATE FUNCTION related(article bigint, top integer DEFAULT 10)
RETURNS TABLE (article_id bigint, score double precision, shared text[], tags text[], kinds text[])
LANGUAGE sql STABLE ROWS 10 SET jit = off SET enable_seqscan = off BEGIN ATOMIC
    WITH own AS MATERIALIZED (
        SELECT phrase, tag, kind, rank, ARRAY(
            SELECT article_id FROM keyphrases WHERE key = k.key AND article_id <> article ORDER BY article_id DESC LIMIT 500
        ) AS others
        FROM keyphrases k WHERE article_id = article AND rank <= 30
    ), scored AS (
        SELECT id, sum(weight) AS score
        FROM (SELECT unnest(others) AS id, 1 / sqrt(cardinality(others) + 1) AS weight FROM own) pairs
        GROUP BY 1 ORDER BY 2 DESC, 1 DESC LIMIT top + 500
    )
    SELECT id, score, shared.* FROM (
        SELECT * FROM scored WHERE (SELECT duplicate_of IS NULL FROM articles WHERE articles.id = scored.id)
            AND id <> (SELECT coalesce(duplicate_of, id) FROM articles WHERE id = article)
        ORDER BY score DESC, id DESC LIMIT top
    ) best, LATERAL (
        SELECT array_agg(phrase ORDER BY rank), array_agg(tag ORDER BY rank), array_agg(kind ORDER BY rank)
        FROM own WHERE id = ANY (others)
    ) shared ORDER BY score DESC, id DESC;
END;

COMMENT ON FUNCTION rising IS
    'The phrases in more stories in the recent period than their share of the past one predicts. Copies count once.';
COMMENT ON FUNCTION related IS 'The other stories that share most keyphrases with an article. Rare phrases weigh more.';
