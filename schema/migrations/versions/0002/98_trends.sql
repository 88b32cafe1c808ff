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

-- The log-likelihood ratio, G², of a phrase's stories in two periods against the periods' sizes.
CREATE FUNCTION newsrake_data.surprise(recently float, formerly float, recent_total float, former_total float)
RETURNS float LANGUAGE sql IMMUTABLE RETURN 2 * (
    recently * ln(recently / recent_total)
    + CASE WHEN formerly > 0 THEN formerly * ln(formerly / former_total) ELSE 0 END
    - (recently + formerly) * ln((recently + formerly) / (recent_total + former_total))
);

-- Counting every phrase of a month takes many seconds, so a sample picks the contenders, and only those are counted in full.
CREATE FUNCTION rising(
    recent interval DEFAULT '1 day', past interval DEFAULT '28 days', language text DEFAULT NULL,
    until timestamptz DEFAULT now(), top integer DEFAULT 20
) RETURNS TABLE (
    phrase text, key text, stories bigint, expected double precision, score double precision, tag text, kind text,
    language text, has_past boolean
)
LANGUAGE sql STABLE ROWS 20 SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET jit = off SET enable_seqscan = off SET work_mem = '32MB'
BEGIN ATOMIC
    WITH stories AS NOT MATERIALIZED (
        -- The subqueries are worked out once, and not for each row.
        SELECT article_id AS id, language, dated_at > (SELECT until - recent) AS new FROM newsrake_data.search_texts
        WHERE dated_at > (SELECT until - recent - past) AND dated_at <= until AND duplicate_of IS NULL AND (
            rising.language IS NULL
            OR language = ANY (CAST((SELECT newsrake_data.searched_languages(rising.language)) AS text[]))
        )
    ), totals AS MATERIALIZED (
        SELECT *, formerly >= recently / 2 AS has_past FROM (
            SELECT language, count(*) FILTER (WHERE new)::float AS recently, count(*) FILTER (WHERE NOT new)::float AS formerly,
                min(id) AS first_id
            FROM stories GROUP BY 1
        ) counted
    ), rates AS MATERIALIZED (
        SELECT 4000 / greatest(sum(recently), 4000) AS of_new, 4000 / greatest(sum(formerly), 4000) AS of_old FROM totals
    ), sample AS MATERIALIZED (
        SELECT * FROM stories WHERE hashint8(id) & 1048575
            < CASE WHEN new THEN (SELECT (1048576 * of_new)::int FROM rates) ELSE (SELECT (1048576 * of_old)::int FROM rates) END
    ), sampled AS (
        SELECT language, key, count(*) FILTER (WHERE new) AS n, count(*) FILTER (WHERE NOT new) AS before
        FROM sample, LATERAL (SELECT key, rank FROM keyphrases WHERE article_id = sample.id OFFSET 0) k
        -- A word such as "official" is far down in many stories' lists, and the subject of none.
        GROUP BY 1, 2 HAVING count(*) FILTER (WHERE new AND rank <= 5) >= 2
            AND 3 * count(*) FILTER (WHERE new AND rank <= 5) >= count(*) FILTER (WHERE new)
    ), contenders AS (
        SELECT language, key, first_id FROM sampled JOIN totals USING (language), rates,
            LATERAL (SELECT CASE WHEN has_past THEN before * (recently * of_new) / (formerly * of_old) ELSE 0 END) AS rough (e)
        WHERE n > e ORDER BY has_past DESC, (n - e) / sqrt(e + 1) DESC, key, language LIMIT 3 * top
    ), counted AS (
        SELECT c.language, c.key, uses.* FROM contenders c, LATERAL (
            SELECT count(*) FILTER (WHERE new) AS n, count(*) FILTER (WHERE NOT new) AS before,
                (array_agg(id ORDER BY id DESC) FILTER (WHERE new))[:9] AS examples
            FROM (SELECT DISTINCT article_id FROM keyphrases WHERE key = c.key AND article_id >= c.first_id) k,
                LATERAL (SELECT * FROM stories WHERE id = k.article_id OFFSET 0) story
            WHERE story.language = c.language
        ) uses
    ), best AS (
        SELECT language, key, n, e, (n - e) / sqrt(e + 1) AS score, has_past, examples
        FROM counted JOIN totals USING (language),
            LATERAL (SELECT CASE WHEN has_past THEN before * recently / formerly ELSE 0 END) AS exact (e)
        -- The more stories there are, the more phrases stand out by chance. 3.84 is the usual limit for a single test.
        WHERE n > e AND (NOT has_past OR newsrake_data.surprise(n, before, recently, formerly) > greatest(3.84, 2 * ln(recently)))
        ORDER BY has_past DESC, score DESC, key, language LIMIT top
    )
    SELECT usual.phrase, key, n, e, score, usual.tag, usual.kind, language COLLATE "default", has_past FROM best, LATERAL (
        SELECT mode() WITHIN GROUP (ORDER BY phrase) AS phrase, mode() WITHIN GROUP (ORDER BY tag) AS tag,
            mode() WITHIN GROUP (ORDER BY kind) AS kind
        FROM keyphrases WHERE key = best.key AND article_id = ANY (examples)
    ) usual ORDER BY has_past DESC, score DESC, key, language;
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
