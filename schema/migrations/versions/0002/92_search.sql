-- From a typed query to the articles that match it.
SET LOCAL search_path = newsrake_data;

-- An article matches if it has some term of each clause, and no term that is excluded. A term is a word or a phrase.
CREATE FUNCTION search_terms(query text) RETURNS TABLE (clause bigint, excluded boolean, is_prefix boolean, words text[])
LANGUAGE sql STABLE ROWS 2 BEGIN ATOMIC
    WITH tokens AS (
        SELECT place, part[1] <> '' AS minus, part[3] AS bare, coalesce(part[2], part[3]) AS typed,
            count(*) OVER () AS tokens
        FROM regexp_matches(
            translate(regexp_replace(normalize(query), '[\s\u00a0\u2000-\u200a\u202f\u3000\ufeff]+', ' ', 'g'), '“”„«»「」', '"""""""'),
            '([-–−]?)(?:"([^"]*)"?|([^ "]+))', 'g'
        ) WITH ORDINALITY AS t (part, place)
    ), read AS (
        SELECT *,
            CASE WHEN NOT minus AND tokens > 1 AND bare IN ('or', 'Or', 'OR', 'AND', 'NOT') THEN lower(bare) END AS operator
        FROM tokens WHERE btrim(plain_words(typed)) <> ''
    ), signed AS (
        SELECT *, lag(operator, 1, '') OVER by_place AS before,
            minus OR (lag(operator) OVER by_place = 'not') IS TRUE AS excluded
        FROM read WINDOW by_place AS (ORDER BY place)
    ), numbered AS (
        SELECT *, count(*) FILTER (WHERE NOT excluded AND before IS DISTINCT FROM 'or') OVER (ORDER BY place) AS clause
        FROM signed WHERE operator IS NULL
    )
    SELECT clause, excluded, typed ~ '[^ *]{2}\*$', array_remove(string_to_array(plain_words(spelling), ' '), '')
    FROM numbered, unnest(ARRAY[
        -- A genitive's s is a word of its own in the index, and need not be there.
        regexp_replace(typed, '(?<=[^ [:punct:]])[''’´`][sS]\M', '', 'g'),
        -- A typed e-post is also epost.
        CASE WHEN bare ~ '^[^[:digit:][:punct:]]+([-‐‑][^[:punct:]]+)+$' THEN translate(bare, '-‐‑', '') END
    ]) spelling WHERE btrim(plain_words(spelling)) <> '';
END;

CREATE FUNCTION searched_languages(language text) RETURNS text[] LANGUAGE sql STABLE BEGIN ATOMIC
    WITH RECURSIVE stored (code) AS (
        SELECT min(language) FROM search_texts
        UNION ALL SELECT (SELECT min(language) FROM search_texts WHERE language > code) FROM stored WHERE code IS NOT NULL
    )
    SELECT coalesce(array_agg(code), '{}') FROM stored
    WHERE code = coalesce(lower(searched_languages.language), code)
        OR lower(searched_languages.language) = 'no' AND code IN ('nb', 'nn');
END;

-- A query for any of these words. `mark` is as in `words_to_search`. It is tried on every match, so it is nested to stop at
-- the first word that is there, and the likeliest come first.
CREATE FUNCTION any_lexeme(language text, mark text, words text[], is_prefix boolean) RETURNS text LANGUAGE sql IMMUTABLE
RETURN (
    SELECT string_agg(
        '(' || quote_literal(language || ':' || mark || word) || CASE WHEN is_prefix THEN ':*' ELSE '' END, ' | '
        ORDER BY word <> words[1], word LIKE '%s', length(word), word
    ) || repeat(')', cardinality(words))
    FROM unnest(words) word
);

-- Whether a few articles in each language write a word as a name: with a capital in mid-sentence, and hardly ever
-- without. One that none of a language's articles has is a name there if it is one wherever it is found.
-- German gives every noun a capital, and the languages that are not listed inflect their names like other words.
CREATE FUNCTION named_in(word text, languages text[]) RETURNS TABLE (language text, ends_clauses boolean)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
DECLARE
    in_mid_sentence CONSTANT text := '[^.!?:–"“«\n] ';
    ending CONSTANT text := '([\s,;:!?''’"”»)-]|\.\s)';
BEGIN
    languages := ARRAY(SELECT unnest(languages) INTERSECT SELECT unnest('{en,nb,nn,da,sv,de,nl,fr,es,it,pt,ca}'::text[]));
    RETURN QUERY WITH sample AS (
        SELECT *, row_number() OVER (PARTITION BY language) AS place FROM (
            SELECT language, article_id FROM newsrake_data.search_texts WHERE newsrake_data.lexemes(language, words) @@ (
                SELECT string_agg(quote_literal(code || ':' || word), ' | ')::tsquery FROM unnest(languages) code
            ) LIMIT 2000
        ) found
    ), uses AS MATERIALIZED (
        SELECT language, CASE
            WHEN language = 'de' OR prose ~ ('[\s"“«(]' || word || ending) THEN 'word'
            WHEN prose ~* (in_mid_sentence || word || '[,.!?]\s') THEN 'last in a clause'
            WHEN prose ~* (in_mid_sentence || word || ending) THEN 'name' END AS use
        FROM sample, LATERAL (
            SELECT concat(E'\n', lead, E'\n', left(body, 50000), E'\n') AS prose
            FROM newsrake_data.articles WHERE id = article_id OFFSET 0
        ) a WHERE place <= 12
    ), judged AS (
        SELECT language, 8 * count(*) FILTER (WHERE use = 'word') < count(*) FILTER (WHERE use <> 'word') AS is_name
        FROM uses WHERE use IS NOT NULL GROUP BY 1
    )
    SELECT code, EXISTS (SELECT FROM uses WHERE use = 'last in a clause')
    FROM unnest(languages) code LEFT JOIN judged ON language = code
    WHERE coalesce(is_name, (SELECT bool_and(is_name) FROM judged));
END $$;

-- A name has only a genitive: "Jensen" is no form of "Jens", nor "Williams" of "William". It is one itself, as "Norges"
-- is, if it ends no clause and is a name without its s too. The English names of peoples and parties have plurals.
CREATE FUNCTION name_forms(word text, languages text[]) RETURNS TABLE (language text, forms text[])
LANGUAGE sql STABLE ROWS 2
BEGIN ATOMIC
    WITH bare AS MATERIALIZED (SELECT language FROM named_in(left(word, -1), languages) WHERE word LIKE '__%s')
    SELECT language, CASE
        WHEN language NOT IN ('nb', 'nn', 'da', 'sv', 'de', 'nl') THEN ARRAY[word]
        WHEN NOT ends_clauses AND language IN (TABLE bare) THEN ARRAY[word, left(word, -1)]
        ELSE ARRAY[word, word || 's'] END
    FROM named_in(word, languages)
    WHERE language <> 'en' OR word !~ '^tor(y|ies)$|...([ic]an|ean|ist|ite|crat|ive|lim|lic|ral|li|qi)s?$';
END;

-- What to ask of the index in each language. It has no positions, so a phrase is then looked for in the words themselves.
-- `bonuses` are the queries that add `weights` to the score, which the number of `clauses` then divides.
CREATE FUNCTION search_plan(query text, languages text[])
RETURNS TABLE (language text, wanted tsquery, phrases text[], excluded_phrases text[],
    bonuses tsquery[], weights integer[], clauses bigint)
LANGUAGE sql STABLE ROWS 2 BEGIN ATOMIC
    WITH terms AS MATERIALIZED (
        SELECT *, row_number() OVER () AS term, cardinality(words) > 1 AS is_phrase FROM search_terms(query)
    ), names AS MATERIALIZED (
        SELECT term, n.* FROM terms, name_forms(words[1], languages) n WHERE NOT is_phrase AND NOT is_prefix
    ), inflected AS MATERIALIZED (
        SELECT t.term, code AS language, place, is_cut,
            CASE WHEN is_cut THEN ARRAY[word] ELSE coalesce(n.forms, word_forms(word, code, is_phrase)) END AS forms
        FROM terms t CROSS JOIN unnest(languages) code CROSS JOIN unnest(words) WITH ORDINALITY AS w (word, place)
            CROSS JOIN LATERAL (SELECT is_prefix AND place = cardinality(words) AS is_cut) cut
            LEFT JOIN names n ON (n.term, n.language) = (t.term, code)
    ), sought AS MATERIALIZED (
        SELECT term, language, mark, weight,
            '(' || string_agg(any_lexeme(language, mark, forms, is_cut), ' & ') || ')' AS lexemes,
            -- "Blair's plan" has an s between its words.
            string_agg(' (?:' || array_to_string(forms, '|') || ')' || CASE WHEN is_cut THEN '[^ ]*' ELSE '' END,
                ' *(?: s *)?' ORDER BY place)
                || ' ' AS pattern
        FROM inflected, (VALUES ('', 0), ('^', 4), ('#', 2), ('+', 1)) marks (mark, weight) GROUP BY 1, 2, 3, 4
    ), clauses AS (
        SELECT language, excluded, bool_or(is_phrase) AS has_phrase, '(' || string_agg(lexemes, ' | ') || ')' AS lexemes,
            string_agg(pattern, '|') AS pattern
        FROM sought JOIN terms USING (term) WHERE mark = ''
        GROUP BY language, excluded, CASE WHEN excluded THEN term ELSE clause END
    ), scoring AS (
        SELECT language, array_agg(lexemes::tsquery) AS bonuses, array_agg(weight) AS weights,
            count(DISTINCT clause) AS clauses
        FROM sought JOIN terms USING (term) WHERE mark <> '' AND NOT excluded GROUP BY 1
    )
    SELECT language, wanted, phrases, excluded_phrases, bonuses, weights, clauses FROM (
        SELECT language,
            concat_ws(
                ' & !', coalesce(string_agg(lexemes, ' & ') FILTER (WHERE NOT excluded), quote_literal(language || ':')),
                string_agg(lexemes, ' & !') FILTER (WHERE excluded AND NOT has_phrase)
            )::tsquery AS wanted,
            array_agg(pattern) FILTER (WHERE has_phrase AND NOT excluded) AS phrases,
            array_agg(pattern) FILTER (WHERE has_phrase AND excluded) AS excluded_phrases
        FROM clauses GROUP BY 1
    ) matching LEFT JOIN scoring USING (language);
END;

-- The filters are null where they are not wanted. They come before the phrases, which cost far more.
-- With `among` no scores are worked out, and a few articles are tried one by one, whatever the size of the index.
CREATE FUNCTION search_matches(
    query text, language text, source text DEFAULT NULL, since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL,
    among bigint[] DEFAULT NULL
) RETURNS TABLE (article_id bigint, score double precision, dated_at timestamptz, duplicate_of bigint)
LANGUAGE plpgsql STABLE ROWS 1000 SECURITY DEFINER SET search_path = newsrake_data, pg_temp
SET jit = off SET enable_seqscan = off SET enable_hashjoin = on SET enable_nestloop = off SET enable_mergejoin = off
SET max_parallel_workers_per_gather = 0 SET work_mem = '64MB' AS $$
#variable_conflict use_variable
DECLARE
    plan record;
    few CONSTANT integer := 100;  -- It is quicker to read so many texts than to ask the index.
    among_few CONSTANT boolean := (cardinality(among) <= few) IS TRUE;
BEGIN
    IF length(query) > 300 THEN
        RAISE invalid_parameter_value
            USING MESSAGE = format('a query may have 300 characters, and this has %s', length(query));
    END IF;
    FOR plan IN SELECT * FROM search_plan(query, searched_languages(language)) LOOP
        RETURN QUERY
        SELECT t.article_id, 1 + coalesce(b.bonus::float / plan.clauses, 0), t.dated_at, t.duplicate_of
        FROM (
            SELECT * FROM search_texts s WHERE NOT among_few AND lexemes(s.language, s.words) @@ plan.wanted
            UNION ALL SELECT * FROM search_texts s WHERE among_few AND s.article_id = ANY (among)
                AND s.language || '' = plan.language AND (lexemes(s.language, s.words) @@ plan.wanted) IS TRUE
            OFFSET 0
        ) t
        LEFT JOIN (
            SELECT marked.article_id, sum(weight) AS bonus
            FROM unnest(plan.bonuses, plan.weights) AS each (bonus, weight), LATERAL (
                SELECT s.article_id FROM search_texts s WHERE lexemes(s.language, s.words) @@ each.bonus OFFSET 0
            ) marked WHERE among IS NULL GROUP BY 1
        ) b ON b.article_id = t.article_id
        WHERE (source IS NULL OR lower(t.source) = lower(source)) AND (among IS NULL OR t.article_id = ANY (among))
            AND (since IS NULL OR t.dated_at >= since) AND (until IS NULL OR t.dated_at < until)
            AND (plan.phrases IS NULL AND plan.excluded_phrases IS NULL
                OR has_phrases(t.words, plan.phrases, plan.excluded_phrases));
    END LOOP;
END $$;

CREATE FUNCTION has_phrases(words text, wanted text[], excluded text[]) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE COST 1000 AS $$
BEGIN
    RETURN words ~ ALL (coalesce(wanted, '{}')) AND NOT words ~ ANY (coalesce(excluded, '{}'));
END $$;

-- It has no settings of its own, so that it is inlined and a caller's LIMIT spares most of the sort.
CREATE FUNCTION newsrake.search(query text, language text DEFAULT NULL)
RETURNS TABLE (article_id bigint, score double precision)
LANGUAGE sql STABLE BEGIN ATOMIC
    SELECT article_id, score FROM search_matches(query, language)
    ORDER BY score DESC, dated_at DESC NULLS LAST, article_id DESC;
END;

COMMENT ON FUNCTION newsrake.search IS
    'The articles that have all the words of a query, in any inflection. Those with a hit in the headline or a keyphrase come first.';
