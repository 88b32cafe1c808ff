-- From a typed phrase to the stored keys. A key is made of dictionary forms in the languages that have a word bank, and
-- of Snowball stems in the others and in articles that have not been redone since the first release.
SET LOCAL search_path = newsrake_data;

-- How a word may come from the form that a key has: `ending` is replaced, `root` mends what is left, and `addition`
-- is what a key's form may end in. No rule derives a word, so "hospitality" does not lead to "hospital".
CREATE VIEW inflections (languages, step, pattern, replacements) AS VALUES
    ('{en}'::text[], 'ending', '''s$|''$|(?<!s)s$', '{""}'::text[]),
    ('{en}', 'ending', '(?<=[sxzho])es$', '{"",is}'),
    ('{en}', 'ending', 'ies$|y$', '{y,ies}'),
    ('{en}', 'ending', 'ves$', '{f,fe}'),
    ('{en}', 'ending', 'men$', '{man}'),
    ('{en}', 'addition', '(?<!s)$', '{s}'),
    ('{nb,nn,da}', 'ending', '(e[nrt]|a[nr]?|[ea]ne|erne)s?$', '{"",e}'),
    ('{nb,nn,da}', 'ending', '(t|(?<=r)ne|e)s?$', '{""}'),
    ('{nb,nn,da,sv,de,nl}', 'ending', '''?s$', '{""}'),
    ('{nb,nn,da}', 'ending', 'ede$', '{et}'),
    ('{nb,nn,da,sv,de}', 'ending', '(?<=[ei])e([nrt]|r?n[ae])$', '{um}'),
    ('{sv}', 'ending', '(e[nt]|[aeo]r(na)?|an?|e)s?$', '{"",a,e}'),
    ('{sv}', 'ending', '(n|na|r|rna|t)s?$', '{""}'),
    ('{nb,nn,da,sv}', 'root', '(?<=[^aeiouyæøåäö])([lnr])$', '{e\\1}'),
    ('{nb,nn,da,sv}', 'root', '[øö]([^aeiouyæøåäö]+)$', '{o\\1}'),
    ('{nb,nn,da,sv}', 'root', '[æä]([^aeiouyæøåäö]+)$|(?<=m)e(nn)$', '{a\\1\\2}'),
    ('{nb,nn,da,sv}', 'agreement', '([^aeiouyæøåäö])\1?$', '{\\1t,\\&e,\\&a}'),
    ('{de}', 'ending', '(e[mnrs]?|ern)$', '{"",e}'),
    ('{de}', 'ending', 'n$|(?<=in)nen$', '{""}'),
    ('{de}', 'root', 'ä(u?[^aeiouäöü]+(e[lnr])?)$', '{a\\1}'),
    ('{de}', 'root', 'ö([^aeiouäöü]+(e[lnr])?)$', '{o\\1}'),
    ('{de}', 'root', 'ü([^aeiouäöü]+(e[lnr])?)$', '{u\\1}'),
    ('{de}', 'agreement', 'e?$', '{e,en,er,es}'),
    ('{nl}', 'ending', '(en|eren|e)$', '{""}'),
    ('{nl}', 'ending', 'heden$', '{heid}'),
    ('{nl}', 'ending', '([aeou])([^aeiou])en$', '{\\1\\1\\2}'),
    ('{nl}', 'root', 'z$', '{s}'),
    ('{nl}', 'root', 'v$', '{f}'),
    ('{nl}', 'agreement', '$', '{e}'),
    ('{nb,nn,da,sv,de,nl}', 'root', '([^aeiou])\1$', '{\\1}'),
    ('{fr,es,pt}', 'ending', '[sx]$', '{""}'),
    ('{fr,es,pt}', 'addition', '(?<!s)$', '{s}'),
    ('{fr}', 'ending', 'aux$', '{al,ail}'),
    ('{es,pt}', 'ending', '(?<=[dlnrszy])es$', '{""}'),
    ('{es}', 'ending', 'ones$', '{ón}'),
    ('{es}', 'ending', 'ces$', '{z}'),
    ('{pt}', 'ending', '[ãõ]es$', '{ão}'),
    ('{pt}', 'ending', '(?<=[aeou])is$', '{l}'),
    ('{pt}', 'ending', 'eses$', '{ês}'),
    ('{pt}', 'ending', 'ns$', '{m}'),
    ('{it}', 'ending', 'h?i$', '{o,e,a,io}'),
    ('{it}', 'ending', 'h?e$', '{a}');

CREATE FUNCTION inflected(word text, language text, step text) RETURNS SETOF text LANGUAGE sql STABLE ROWS 3
BEGIN ATOMIC
    SELECT word
    UNION SELECT regexp_replace(word, pattern, replacement)
    FROM inflections i, unnest(replacements) replacement WHERE language = ANY (languages) AND i.step = inflected.step;
END;

-- The forms that a key may have in place of a word. Only within a phrase can the word be an adjective in agreement.
CREATE FUNCTION dictionary_forms(word text, language text, in_phrase boolean) RETURNS SETOF text
LANGUAGE sql STABLE ROWS 10 BEGIN ATOMIC
    WITH roots AS (
        SELECT root FROM inflected(word, language, 'ending') bare, inflected(bare, language, 'root') root
        WHERE bare <> word AND length(root) > 1
    )
    SELECT root FROM roots
    UNION SELECT inflected(word, language, 'addition')
    UNION SELECT inflected(root, language, 'agreement') FROM (SELECT word UNION SELECT * FROM roots) r (root) WHERE in_phrase;
END;

-- The stored keys that have, at each place, one of the words given for it. No key is tried whose start is not stored.
CREATE FUNCTION keys_made_of(places bigint[], words text[]) RETURNS SETOF text LANGUAGE sql STABLE ROWS 2 BEGIN ATOMIC
    WITH RECURSIVE walk (length, key) AS (
        SELECT 0::bigint, '' COLLATE "C"
        UNION
        SELECT place, longer
        FROM walk JOIN unnest(places, words) AS w (place, word) ON place = length + 1, ltrim(key || ' ' || word) longer,
            LATERAL (SELECT FROM keyphrases k WHERE k.key >= longer AND k.key < longer || '!' ORDER BY k.key LIMIT 1) stored
    )
    SELECT key FROM walk WHERE length = (SELECT max(place) FROM unnest(places) place);
END;

-- A few uses of a key.
CREATE FUNCTION uses_of(key text) RETURNS TABLE (language text, phrase text, kind text) LANGUAGE sql STABLE ROWS 10
BEGIN ATOMIC
    SELECT (SELECT language FROM articles WHERE id = article_id), phrase, kind
    FROM keyphrases k WHERE k.key = uses_of.key COLLATE "C" LIMIT 10;
END;

CREATE FUNCTION keys_by_inflection(plain text, language text) RETURNS SETOF text LANGUAGE sql STABLE ROWS 1 BEGIN ATOMIC
    SELECT key FROM (
        SELECT array_agg(place) AS places, array_agg(spelt) AS words
        FROM string_to_table(plain, ' ') WITH ORDINALITY AS w (word, place),
            dictionary_forms(word, language, plain <> word) form,
            unnest(ARRAY[form, CASE WHEN plain = word THEN upper(left(form, 1)) || substr(form, 2) END]) spelt
    ) guesses, keys_made_of(places, words) key
    -- A name of one word has only a genitive: "Ikea" is no form of "Ike".
    WHERE plain LIKE '% %' OR plain IN (lower(key) || 's', lower(key) || '''s', lower(key) || '''')
        OR EXISTS (SELECT FROM uses_of(key) WHERE kind = 'concept');
END;

-- The service's Snowball is newer than PostgreSQL's and stems some words otherwise. So this also tries the stored keys
-- that are made of the words' beginnings, and takes one if PostgreSQL stems its phrase as it stems the one asked for.
CREATE FUNCTION keys_by_stem(phrase text, language text, has_word_bank boolean) RETURNS SETOF text
LANGUAGE sql STABLE ROWS 1 BEGIN ATOMIC
    WITH words AS MATERIALIZED (SELECT * FROM stems(phrase, language)), asked AS (
        SELECT string_agg(stem, ' ' ORDER BY place) AS stems, string_agg(word, ' ' ORDER BY place) AS words FROM words
    ), guesses AS (
        SELECT array_agg(place) AS places, array_agg(guess) AS beginnings FROM (
            SELECT place, stem AS guess FROM words
            UNION SELECT place, left(word, n) FROM words, generate_series(greatest(length(stem) - 4, 2), length(word)) n
        ) each_guess
    )
    SELECT key FROM asked, guesses, keys_made_of(places, beginnings) key WHERE EXISTS (
        SELECT FROM uses_of(key) u
        WHERE (u.kind IS NULL OR NOT has_word_bank) AND (key = stems OR u.language = keys_by_stem.language AND (
            -- Snowball also cuts some base forms shorter than their inflections: fiskarane gives fiskar, and fiskar fisk.
            stems IN (stemmed(u.phrase, u.language), lower(u.phrase)) OR key = words
        ))
    );
END;

CREATE INDEX keyphrases_by_surname ON keyphrases (reverse(key)) WHERE kind = 'person';

-- The keys of the people whose names end in these words. Each costs one look-up, however many articles have it.
CREATE FUNCTION keys_by_surname(surname text) RETURNS SETOF text LANGUAGE sql STABLE ROWS 2 BEGIN ATOMIC
    WITH RECURSIVE walk (backwards) AS (
        SELECT (reverse(surname) || ' ') COLLATE "C"
        UNION ALL
        SELECT (SELECT min(reverse(key)) FROM keyphrases
            WHERE kind = 'person' AND reverse(key) > backwards AND reverse(key) < (reverse(surname) || '!') COLLATE "C")
        FROM walk WHERE backwards IS NOT NULL
    )
    SELECT reverse(backwards) FROM walk WHERE backwards NOT LIKE '% ';
END;

-- What a word bank has made of a form is believed. Endings are tried only in a language that has not stored the form.
CREATE OR REPLACE FUNCTION newsrake.phrase_keys(phrase text, language text DEFAULT NULL)
RETURNS TABLE (language text, key text) LANGUAGE sql STABLE ROWS 3 SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET jit = off SET enable_seqscan = off BEGIN ATOMIC
    WITH asked AS MATERIALIZED (
        SELECT typed, translate(lower(typed), '’‘‐‑.', '''''--') AS plain
        FROM btrim(regexp_replace(normalize(left(phrase, 300)) COLLATE "default", '[\s\u00a0"“”«»]+', ' ', 'g'), ' ,;:') typed
    ), languages AS MATERIALIZED (
        SELECT language, EXISTS (SELECT FROM inflections WHERE language = ANY (languages)) AS has_word_bank FROM (
            SELECT phrase_keys.language
            UNION SELECT language FROM corpora WHERE phrase_keys.language IS NULL
            UNION SELECT language FROM (SELECT language FROM articles ORDER BY id DESC LIMIT 200) not_yet_counted
            WHERE phrase_keys.language IS NULL
        ) known WHERE language IS NOT NULL
    ), as_key AS MATERIALIZED (
        SELECT DISTINCT u.language, key COLLATE "C", u.kind
        FROM asked, unnest(ARRAY[plain, upper(left(plain, 1)) || substr(plain, 2)]) key, uses_of(key) u
    ), as_phrase AS MATERIALIZED (
        SELECT DISTINCT (SELECT language FROM articles WHERE id = article_id), key, kind FROM (
            SELECT DISTINCT form FROM asked, unnest(ARRAY[
                typed, lower(typed), upper(typed), initcap(typed), upper(left(typed, 1)) || lower(substr(typed, 2))
            ]) form
        ) forms, LATERAL (SELECT article_id, key, kind FROM keyphrases k WHERE k.phrase = form LIMIT 500) k
    ), found AS (
        SELECT l.language, key FROM languages l, as_key WHERE kind IS NOT NULL AND has_word_bank OR l.language = as_key.language
        UNION SELECT language, key FROM as_phrase WHERE language = coalesce(phrase_keys.language, language)
        UNION SELECT language, keys_by_stem(typed, language, has_word_bank) FROM languages, asked
        UNION SELECT language, keys_by_inflection(plain, language) FROM languages, asked WHERE has_word_bank AND language NOT IN (
            SELECT language FROM (TABLE as_key UNION ALL TABLE as_phrase) stored WHERE kind IS NOT NULL
        )
    ), surnames AS (
        SELECT language, CASE WHEN has_word_bank THEN regexp_replace(plain, '''s?$', '')
            ELSE stemmed(stemmed(plain, language), language) END AS surname
        FROM languages, asked
        -- In lower case, "price" is only the concept, if that is stored.
        WHERE typed <> lower(typed) OR NOT EXISTS (SELECT FROM found, uses_of(key) WHERE kind = 'concept')
    ), people AS MATERIALIZED (
        SELECT language, keys_by_surname(surname) AS key FROM surnames
    )
    SELECT language, key FROM found UNION TABLE people
    UNION SELECT language, keys_by_surname(left(surname, -1)) FROM surnames
    WHERE surname LIKE '%s' AND language IN ('nb', 'nn', 'da', 'sv', 'de', 'nl') AND NOT EXISTS (TABLE people)
        AND NOT EXISTS (SELECT FROM found, uses_of(key) WHERE kind <> 'person');
END;
