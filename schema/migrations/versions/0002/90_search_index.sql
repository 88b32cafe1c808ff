-- The full-text index. Whatever writes or deletes an article, even by hand, its entry follows in the same transaction.
--
-- PostgreSQL's own parser and stemmers are not used. They cost more, the parser takes a curly quote for a letter in
-- some locales, and the stems make one word of "Jensen" and "Jens".
SET LOCAL search_path = newsrake_data;

-- In the locale C, `lower` knows only ASCII.
CREATE FUNCTION in_lower_case(words text) RETURNS text LANGUAGE sql STABLE RETURN CASE
    WHEN lower('Ø' COLLATE "default") = 'ø' THEN lower(words COLLATE "default")
    ELSE translate(lower(words COLLATE "default"),
        'ÆØÅÄÖÐÞŒŁĐАБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯЄІЇҐЎЂЈЉЊЋЏΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ',
        'æøåäöðþœłđабвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґўђјљњћџαβγδεζηθικλμνξοπρστυφχψω') END;

CREATE FUNCTION without_accent(letter text) RETURNS text LANGUAGE sql STABLE
RETURN replace(replace(translate(
    in_lower_case(regexp_replace(normalize(letter, NFKD), '[\u00ad\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u0670]', '', 'g')),
    'łđıς', 'ldiσ'), 'ß', 'ss'), 'œ', 'oe');

-- A text's words in lower case, parted by one space or more, with a form feed between paragraphs. Queries are read so too.
-- Accents go, but æ, ø, å, ä and ö are letters of their own: "Støre" is no "store". In the scripts that have no spaces, and
-- in Korean with its particles, each character is a word, and so a word there is sought as a phrase.
CREATE FUNCTION plain_words(words text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    punctuation CONSTANT text := '\x01-\x0b\x0d-\x1f!-/:-@\[-`{-\u00ac\u00ae-\u00b1\u00b4\u00b6-\u00b8\u00bb-\u00bf\u00d7\u00f7\u02bc'
        '\u0589\u05be\u05f3\u05f4\u060c\u061b\u061f\u066a-\u066d\u06d4\u0964\u0965\u0f0b-\u0f12\u104a\u104b\u1361-\u1368'
        '\u17d4\u17d5\u2000-\u206f\u20a0-\u2bff\u2e00-\u2e7f\u3000-\u3004\u3008-\u3020\u30fb\ufe00-\ufe6f\ufeff-\uff0f'
        '\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65\uffe0-\uffff\U0001f000-\U0001faff';
    unspaced CONSTANT text := '\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3'
        '\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff';
    accented CONSTANT text := '(?![äåæöø])[\u00aa\u00ad\u00b2\u00b3\u00b9\u00ba\u00c0-\u024f\u0300-\u0390\u03aa-\u03b0\u03c2'
        '\u03ca-\u03ce\u0451\u0591-\u05c7\u0622-\u0626\u0640\u064b-\u065f\u0670\u1e00-\u1fff\u2070-\u2089\ufb00-\ufb06\uff10-\uff5a]';
    letter text;
BEGIN
    words := replace(replace(replace(newsrake_data.in_lower_case(words), E'\n\n', E' \f '), 'n''t', 'nt'), 'n’t', 'nt');
    words := regexp_replace(words, '[' || punctuation || ']+', ' ', 'g');
    IF octet_length(words) > length(words) THEN
        FOR letter IN SELECT DISTINCT part[1] FROM regexp_matches(words, accented, 'g') part LOOP
            words := replace(words, letter, newsrake_data.without_accent(letter));
        END LOOP;
        words := regexp_replace(words, '[' || unspaced || ']', ' \& ', 'g');
    END IF;
    -- Sixty letters in a row are no word, and some hundreds would not fit in the index.
    RETURN regexp_replace(words, '[^ ]{60}', '\& ', 'g');
END $$;

-- What is searched: an article's words in their order, and then once more those that give it a higher score, each after
-- a mark: ^ for the headline's, # for the five best keyphrases', and + for the other keyphrases'.
--
-- The limits keep the vector under PostgreSQL's 1 MB. The padding has even a short text stored outside its row, since
-- a common word reads nearly every page of rows.
CREATE FUNCTION words_to_search(article bigint, title text, lead text, body text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    best text;
    others text;
    words text := concat_ws(E'\n\n', title, lead, body);
BEGIN
    SELECT string_agg(spelt, ' ' ORDER BY rank) FILTER (WHERE rank <= 5),
        string_agg(spelt, ' ' ORDER BY rank) FILTER (WHERE rank > 5)
    INTO best, others
    FROM (SELECT rank, concat_ws(' ', phrase, nullif(tag, phrase)) AS spelt
        FROM newsrake_data.keyphrases WHERE article_id = article) k;
    IF octet_length(words) > 150000 THEN
        words := left(words, 150000);
    END IF;
    words := concat(
        ' ', newsrake_data.plain_words(words), E' \f',
        replace(' ' || newsrake_data.plain_words(left(title, 1000)), ' ', ' ^'),
        replace(' ' || newsrake_data.plain_words(left(best, 1000)), ' ', ' #'),
        replace(' ' || newsrake_data.plain_words(left(others, 5000)), ' ', ' +')
    );
    RETURN words || repeat(E'\n', 2100 - octet_length(words));
END $$;

-- Each language has lexemes of its own, such as en:oil. Every article has the one with no word, such as en:.
CREATE FUNCTION lexemes(language text, words text) RETURNS tsvector LANGUAGE sql IMMUTABLE
RETURN array_to_tsvector(string_to_array(language || ':' ||
    replace(split_part(words, E'\n', 1), ' ', ' ' || language || ':'), ' '));

-- It repeats what searches are narrowed by, so that a match costs no look-up in `articles`.
CREATE TABLE search_texts (
    article_id bigint PRIMARY KEY,
    dated_at timestamptz,  -- null for an article that was imported without a date
    duplicate_of bigint,
    language text COLLATE "C" NOT NULL,
    source text,
    words text COLLATE "C" NOT NULL
) WITH (toast_tuple_target = 256);

DO $$ BEGIN
    ALTER TABLE search_texts ALTER words SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

-- What `search_texts` holds, made afresh.
CREATE VIEW texts_to_search AS
SELECT id AS article_id,
    coalesce(published_at, (
        SELECT a.first_seen_at FROM urls u
        WHERE u.id = url_id AND (feed_id IS NOT NULL OR u.first_seen_at <> a.first_seen_at)
    )) AS dated_at,
    duplicate_of, language, source, words_to_search(id, title, lead, body) AS words
FROM articles a;

INSERT INTO search_texts SELECT * FROM texts_to_search;

CREATE INDEX search_texts_by_word ON search_texts USING gin (lexemes(language, words));
ALTER INDEX search_texts_by_word ALTER 1 SET STATISTICS 0;  -- ANALYZE would make the vectors of 30,000 rows.
ALTER TABLE search_texts ALTER words SET STATISTICS 0;
CREATE INDEX search_texts_by_language ON search_texts (language);
CREATE INDEX search_texts_by_time ON search_texts (dated_at NULLS FIRST);

-- An article's keyphrases are written before it, or in the same statement.
CREATE FUNCTION index_articles() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        DELETE FROM newsrake_data.search_texts WHERE article_id = ANY (ARRAY(SELECT id FROM changed));
    ELSE
        INSERT INTO newsrake_data.search_texts AS s
        SELECT * FROM newsrake_data.texts_to_search WHERE article_id = ANY (ARRAY(SELECT id FROM changed))
        ON CONFLICT (article_id) DO UPDATE SET (dated_at, duplicate_of, language, source, words) = (
            excluded.dated_at, excluded.duplicate_of, excluded.language, excluded.source, excluded.words
        ) WHERE s IS DISTINCT FROM excluded;
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER indexed AFTER INSERT ON articles REFERENCING NEW TABLE AS changed EXECUTE FUNCTION index_articles();
CREATE TRIGGER reindexed AFTER UPDATE ON articles REFERENCING NEW TABLE AS changed EXECUTE FUNCTION index_articles();
CREATE TRIGGER unindexed AFTER DELETE ON articles REFERENCING OLD TABLE AS changed EXECUTE FUNCTION index_articles();
