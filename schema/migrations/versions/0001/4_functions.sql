SET LOCAL search_path = newsrake;

-- Each word of a phrase, split as the service splits it, with its stem by PostgreSQL's own Snowball dictionaries.
CREATE FUNCTION newsrake_data.stems(phrase text, language text) RETURNS TABLE (place bigint, word text, stem text)
LANGUAGE sql STABLE ROWS 2 BEGIN ATOMIC
    SELECT place, word, coalesce((ts_lexize(dictionary, word))[1], word)
    FROM (
        SELECT (
            SELECT min(oid)::regdictionary FROM pg_ts_dict WHERE dictname = ('{
                "ar": "arabic", "bs": "serbian", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german",
                "el": "greek", "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque",
                "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hr": "serbian", "hu": "hungarian",
                "hy": "armenian", "id": "indonesian", "it": "italian", "lt": "lithuanian", "nb": "norwegian",
                "ne": "nepali", "nl": "dutch", "nn": "norwegian", "pl": "polish", "pt": "portuguese", "ro": "romanian",
                "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish"
            }'::jsonb ->> language || '_stem')::name
        ) AS dictionary OFFSET 0
    ) known, unnest(array_remove(regexp_split_to_array(
        regexp_replace(
            translate(lower(normalize(left(phrase, 300)) COLLATE "default"), '’‘‐‑', '''''--'),
            CASE WHEN language IN ('fr', 'it', 'ca') THEN '(\m(?:\w|\w*qu|un|\w+ll)'')()' ELSE '()(''s\M)' END, '\1 \2', 'g'
        ), '(?:[\s\u00a0"“”«»()!?;]|[,:](?!\d))+'
    ), '')) WITH ORDINALITY AS w (word, place);
END;

CREATE FUNCTION newsrake_data.stemmed(phrase text, language text) RETURNS text LANGUAGE sql STABLE
RETURN (SELECT string_agg(stem, ' ' ORDER BY place) FROM newsrake_data.stems(phrase, language));

-- The service's Snowball is newer than PostgreSQL's and stems some words otherwise. So this also tries the stored keys
-- that are made of the words' beginnings, and takes one if PostgreSQL stems its phrase as it stems the one asked for.
CREATE FUNCTION phrase_keys(phrase text, language text DEFAULT NULL) RETURNS TABLE (language text, key text)
LANGUAGE sql STABLE ROWS 3 SET jit = off SET enable_seqscan = off BEGIN ATOMIC
    WITH RECURSIVE words AS MATERIALIZED (
        SELECT l.language, s.* FROM (
            SELECT phrase_keys.language
            UNION SELECT language FROM corpus WHERE phrase_keys.language IS NULL
            UNION SELECT language FROM (SELECT language FROM articles ORDER BY id DESC LIMIT 200) not_yet_counted
            WHERE phrase_keys.language IS NULL
        ) l, newsrake_data.stems(phrase_keys.phrase, l.language) s
    ), asked AS (
        SELECT language, string_agg(stem, ' ' ORDER BY place) AS key, string_agg(word, ' ' ORDER BY place) AS words,
            max(place) AS length
        FROM words GROUP BY 1
    ), guesses AS MATERIALIZED (
        SELECT place, stem AS guess FROM words
        UNION SELECT place, left(word, n) FROM words, generate_series(greatest(length(stem) - 4, 2), length(word)) n
    ), walk (length, key) AS (
        SELECT 0::bigint, '' COLLATE "C"
        UNION ALL
        SELECT place, longer FROM walk JOIN guesses ON place = length + 1, ltrim(key || ' ' || guess) longer,
            LATERAL (SELECT FROM keyphrases k WHERE k.key >= longer AND k.key < longer || '!' ORDER BY k.key LIMIT 1) stored
    ), spelt AS (
        SELECT k.* FROM unnest(ARRAY[phrase_keys.phrase, lower(phrase_keys.phrase), initcap(phrase_keys.phrase)]) form,
            LATERAL (SELECT article_id, key FROM keyphrases WHERE phrase = form COLLATE "default" LIMIT 10) k
    ), near AS MATERIALIZED (
        SELECT DISTINCT (SELECT language FROM articles WHERE id = k.article_id), k.key, k.phrase
        FROM walk, LATERAL (SELECT article_id, key, phrase FROM keyphrases WHERE key = walk.key LIMIT 10) k
        WHERE walk.length IN (SELECT length FROM asked)
    )
    SELECT * FROM (
        SELECT language, key COLLATE "C" FROM asked WHERE key COLLATE "C" IN (SELECT key FROM walk)
        UNION SELECT (SELECT language FROM articles WHERE id = article_id), key FROM spelt
        UNION SELECT language, near.key FROM near JOIN asked USING (language)
        -- Snowball also cuts some base forms shorter than their inflections: fiskarane gives fiskar, and fiskar fisk.
        WHERE asked.key IN (newsrake_data.stemmed(near.phrase, language), lower(near.phrase)) OR near.key = asked.words
    ) found WHERE language = coalesce(phrase_keys.language, language);
END;

CREATE FUNCTION mentions(phrase text, language text DEFAULT NULL)
RETURNS TABLE (article_id bigint, key text, dated_at timestamptz, duplicate_of bigint)
LANGUAGE sql STABLE ROWS 100 SET jit = off SET enable_seqscan = off BEGIN ATOMIC
    SELECT DISTINCT ON (a.id) a.id, found.key, a.dated_at, a.duplicate_of
    FROM (
        SELECT key COLLATE "C", array_agg(language) AS languages FROM phrase_keys(mentions.phrase, mentions.language) GROUP BY 1
    ) found, LATERAL (
        SELECT id, dated_at, duplicate_of FROM articles
        WHERE id = ANY (ARRAY(SELECT article_id FROM keyphrases WHERE key = found.key)) AND language = ANY (found.languages)
        OFFSET 0
    ) a;
END;

-- Counting every phrase of a month takes many seconds, so a sample picks the contenders, and only those are counted in full.
CREATE FUNCTION rising(
    recent interval DEFAULT '1 day', past interval DEFAULT '28 days', language text DEFAULT NULL,
    until timestamptz DEFAULT now(), top integer DEFAULT 20
) RETURNS TABLE (phrase text, key text, stories bigint, expected double precision, score double precision)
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
        SELECT c.key, count(*) FILTER (WHERE new) AS n, max(id) FILTER (WHERE new) AS example,
            count(*) FILTER (WHERE NOT new) * (SELECT recently / formerly FROM totals) AS e
        FROM (
            SELECT key, unnest(ARRAY(SELECT article_id FROM keyphrases WHERE key = best.key)) AS id
            FROM (SELECT key FROM sampled ORDER BY (n - e) / sqrt(e + 1) DESC, key LIMIT 3 * top) best OFFSET 0
        ) c JOIN stories USING (id)
        GROUP BY 1
    )
    SELECT (SELECT min(phrase) FROM keyphrases WHERE article_id = example AND key = counted.key), key, n, e,
        (n - e) / sqrt(e + 1) AS score
    FROM counted WHERE n > e ORDER BY score DESC, key LIMIT top;
END;

-- The cap on each key's articles bounds the work, however common the key is.
CREATE FUNCTION related(article bigint, top integer DEFAULT 10)
RETURNS TABLE (article_id bigint, score double precision, shared text[])
LANGUAGE sql STABLE ROWS 10 SET jit = off SET enable_seqscan = off BEGIN ATOMIC
    WITH own AS MATERIALIZED (
        SELECT phrase, rank, ARRAY(
            SELECT article_id FROM keyphrases WHERE key = k.key AND article_id <> article ORDER BY article_id DESC LIMIT 500
        ) AS others
        FROM keyphrases k WHERE article_id = article AND rank <= 30
    ), scored AS (
        SELECT id, sum(weight) AS score
        FROM (SELECT unnest(others) AS id, 1 / sqrt(cardinality(others) + 1) AS weight FROM own) pairs
        GROUP BY 1 ORDER BY 2 DESC, 1 DESC LIMIT top + 500
    )
    SELECT id, score, ARRAY(SELECT phrase FROM own WHERE id = ANY (others) ORDER BY rank) FROM (
        SELECT * FROM scored WHERE (SELECT duplicate_of IS NULL FROM articles WHERE articles.id = scored.id)
            AND id <> (SELECT coalesce(duplicate_of, id) FROM articles WHERE id = article)
        ORDER BY score DESC, id DESC LIMIT top
    ) best;
END;
