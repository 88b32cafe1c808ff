SET LOCAL search_path = newsrake_data;

-- The tags in which each typed word starts a word. The search index knows the words of each article's keyphrases, and
-- the latest articles that have them all are a fair sample of which tags are common.
CREATE FUNCTION suggested_tags(typed text, language text) RETURNS TABLE (tag text, key text, kind text, language text)
LANGUAGE sql STABLE ROWS 20 SET jit = off SET enable_seqscan = off SET work_mem = '64MB' BEGIN ATOMIC
    WITH starts AS MATERIALIZED (
        SELECT DISTINCT start FROM regexp_split_to_table(plain_words(normalize(typed)), '[ \f]+') start WHERE start <> ''
    ), asked AS (
        SELECT string_agg(lexemes, ' | ')::tsquery AS query FROM (
            SELECT string_agg(any_lexeme(code, '', ARRAY['#' || start, '+' || start], true), ' & ') AS lexemes
            FROM unnest(searched_languages(suggested_tags.language)) code, starts GROUP BY code
        ) each_language
    ), latest AS (
        SELECT * FROM (
            SELECT article_id, s.language FROM search_texts s WHERE lexemes(s.language, words) @@ (TABLE asked) OFFSET 0
        ) found ORDER BY article_id DESC LIMIT 300
    ), tags AS MATERIALIZED (
        SELECT k.tag, k.key, k.kind, latest.language, count(*) AS articles, ' ' || plain_words(k.tag) AS words
        FROM latest, LATERAL (SELECT * FROM newsrake.keyphrases WHERE article_id = latest.article_id OFFSET 0) k
        GROUP BY 1, 2, 3, 4
    )
    SELECT tag, key, kind, language FROM (
        SELECT DISTINCT ON (key) *, sum(articles) OVER (PARTITION BY key) AS in_all FROM tags
        WHERE NOT EXISTS (SELECT FROM starts WHERE strpos(words, ' ' || start) = 0) ORDER BY key, articles DESC, tag
    ) commonest_spelling ORDER BY in_all DESC, length(tag), tag;
END;
