CREATE SCHEMA IF NOT EXISTS newsrake;
SET LOCAL search_path = newsrake;

CREATE VIEW articles AS
SELECT id, url, source, language, title, lead, body, published_at, first_seen_at, categories, partial, duplicate_of,
    extractor_version, stoplist_version, authors, section, tags, updated_at, stored_at, external_id, note,
    coalesce(published_at, first_seen_at) AS dated_at
FROM newsrake_data.articles;

CREATE VIEW keyphrases AS
SELECT article_id, rank, phrase, key, score, rake_score, section, offsets FROM newsrake_data.keyphrases;

CREATE VIEW terms AS SELECT article_id, rank, term, weight FROM newsrake_data.terms;

CREATE VIEW article_features AS
SELECT id, url, source, language, title, dated_at, categories, section, tags, partial, duplicate_of,
    ARRAY(SELECT phrase FROM keyphrases WHERE article_id = a.id ORDER BY rank) AS keyphrases,
    ARRAY(SELECT key FROM keyphrases WHERE article_id = a.id ORDER BY rank) AS keys,
    (SELECT coalesce(jsonb_object_agg(term, weight), '{}') FROM terms WHERE article_id = a.id) AS terms,
    extractor_version, stoplist_version
FROM articles a;

CREATE VIEW article_feeds AS
SELECT DISTINCT article_id, f.feed_id
FROM newsrake_data.urls, unnest(feed_ids) AS f (feed_id) WHERE article_id IS NOT NULL;

CREATE VIEW urls AS
SELECT url, state, reason, attempts, next_attempt_at, article_id, detail, host, feed_id, first_seen_at, finished_at,
    false AS alias
FROM newsrake_data.urls
UNION ALL
SELECT a.url, state, reason, attempts, next_attempt_at, article_id, detail, host, feed_id, first_seen_at, finished_at,
    true
FROM newsrake_data.aliases a JOIN newsrake_data.urls u ON u.id = a.url_id;

CREATE VIEW feeds AS
SELECT id,
    regexp_replace(
        regexp_replace(url, '(://[^/:]*):[^/]*@', '\1:***@'),
        '([?&;][\w.-]*(pass|password|passwd|pwd|token|secret|key|auth|signature|sig)=)[^&#]+', '\1***', 'gi'
    ) AS url,
    title,
    CASE
        WHEN paused THEN 'paused'
        WHEN failures > 0 THEN 'failing'
        WHEN suspect AND newsrake_data.barren(id) THEN 'barren'
        WHEN quiet_at < now() THEN 'quiet'
        ELSE 'active'
    END AS state,
    last_success_at, last_new_at, last_error, CASE WHEN NOT paused THEN next_poll_at END AS next_poll_at,
    failures, category, language
FROM newsrake_data.feeds;

CREATE VIEW stopwords AS
SELECT s.language, s.version, w.*
FROM newsrake_data.corpora c
JOIN newsrake_data.stoplists s USING (language, version),
json_to_recordset(s.words) AS w (
    word text, origin text, document_frequency integer, odds_ratio double precision, burstiness double precision,
    capitalised double precision
);

CREATE VIEW corpus AS SELECT language, articles, version AS stoplist_version FROM newsrake_data.corpora;

CREATE VIEW changes AS SELECT cursor, article_id, kind, changed_at FROM newsrake_data.changes;
