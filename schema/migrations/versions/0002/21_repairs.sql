-- What the first release got wrong is fetched again, behind the news. Nothing is deleted: a page replaces what is stored
-- only on the usual evidence.
SET LOCAL search_path = newsrake_data;

INSERT INTO outdated SELECT id FROM articles;

-- `revisions` now counts how often an address's text has changed, and no longer how often its feed spoke of one.
UPDATE urls SET revisions = 1 WHERE revisions > 1;
UPDATE hosts SET failures = 0, backoff_until = '-infinity' WHERE failures > 0;

CREATE FUNCTION pg_temp.share_of_words(claim text, story text) RETURNS double precision LANGUAGE sql AS $$
    SELECT avg((strpos(lower(story), left(word, 5)) > 0)::int)::double precision
    FROM regexp_split_to_table(lower(claim), '[[:space:][:punct:]]+') word WHERE length(word) > 3
$$;

CREATE TEMP TABLE spoilt ON COMMIT DROP AS
SELECT u.id FROM urls u JOIN articles a ON a.id = u.article_id
WHERE u.state = 'stored' AND u.host <> '' AND u.feed_id IS NOT NULL AND (
    -- The feed's text stands in for the page.
    u.reason = 'feed_text'
    -- It leads to another address's article: perhaps by way of a wall, or of a canonical link that lacks its id.
    OR a.url_id <> u.id
    -- The page is not about what its entry announces.
    OR CASE WHEN u.entry ->> 'title' <> a.title
        THEN pg_temp.share_of_words(u.entry ->> 'title', a.title || ' ' || a.lead || ' ' || a.body) < 0.5 END
    -- It is short, and it came by a redirect or replaced an earlier text.
    OR (a.page_url <> u.url OR u.revisions > 0) AND length(a.lead) + length(a.body) < 1500
);

-- Several addresses of a site gave the same text.
INSERT INTO spoilt
SELECT unnest(array_agg(u.id)) FROM articles a JOIN urls u ON u.id = a.url_id
WHERE u.state = 'stored' AND u.host <> '' AND u.feed_id IS NOT NULL AND octet_length(a.body) < 6000
GROUP BY u.host, md5(a.lead || a.body) HAVING count(*) > 1;

-- Faults of the last month that may have passed.
INSERT INTO spoilt
SELECT id FROM urls
WHERE state IN ('failed', 'skipped') AND stage = 'fetch' AND feed_id IS NOT NULL AND finished_at > now() - interval '30 days'
    AND reason NOT IN ('removed', 'robots', 'too_large', 'too_complex', 'not_html', 'bad_url', 'private_address',
        'crashed', 'parse_timeout');

UPDATE urls SET owed = true, next_attempt_at = now(), attempts = 0 WHERE id IN (SELECT id FROM spoilt);

-- The short ones among them may be notices. This mark is no text's.
UPDATE urls u SET doubted = '-:-' FROM articles a
WHERE u.id IN (SELECT id FROM spoilt) AND a.id = u.article_id AND a.url_id = u.id AND NOT u.from_feed
    AND length(a.lead) + length(a.body) < 700;

DROP FUNCTION pg_temp.share_of_words;
