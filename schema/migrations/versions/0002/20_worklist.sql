SET LOCAL search_path = newsrake_data;

-- schema/worklist/states.py describes the first eight.
ALTER TABLE urls
    ADD unchanged integer NOT NULL DEFAULT 0,
    ADD owed boolean NOT NULL DEFAULT false,
    ADD reissued boolean NOT NULL DEFAULT false,
    ADD served text COLLATE "C",
    ADD doubted text COLLATE "C",
    ADD looks integer NOT NULL DEFAULT 0,
    ADD from_feed boolean NOT NULL DEFAULT false,
    ADD forgiven integer NOT NULL DEFAULT 0,
    ADD redirect text,  -- where redirects led before that host's turn was due; the next attempt goes on from there
    ADD redirect_host text COLLATE "C";
UPDATE urls SET from_feed = true WHERE reason = 'feed_text';

DROP INDEX urls_to_fetch, urls_to_redo, urls_working, urls_retrying;
CREATE INDEX urls_to_fetch ON urls (fresh, coalesce(redirect_host, host), next_attempt_at DESC, id)
    WHERE state = 'pending' AND stage = 'fetch';
CREATE INDEX urls_to_redo ON urls (fresh, id) WHERE state = 'pending' AND stage <> 'fetch';
CREATE INDEX urls_working ON urls (coalesce(redirect_host, host)) WHERE state = 'working';
CREATE INDEX urls_retrying ON urls (host) WHERE state = 'retrying';
CREATE INDEX urls_due ON urls (next_attempt_at)
    WHERE state NOT IN ('pending', 'working') AND next_attempt_at IS NOT NULL;
CREATE INDEX urls_due_by_host ON urls (host, next_attempt_at)
    WHERE state NOT IN ('pending', 'working') AND next_attempt_at IS NOT NULL;
CREATE INDEX urls_by_served ON urls (served) WHERE served IS NOT NULL;
CREATE INDEX urls_by_doubted ON urls (doubted) WHERE doubted IS NOT NULL;

ALTER TABLE hosts
    ADD news_backoff_until timestamptz NOT NULL DEFAULT '-infinity',  -- backoff_until holds back only the rest
    ADD failing_since timestamptz NOT NULL DEFAULT '-infinity',
    ADD polled boolean NOT NULL DEFAULT false;  -- the last turn was a feed's

ALTER TABLE pages ADD truncated boolean NOT NULL DEFAULT false;

-- Articles that an earlier release made, until the coordinator has requeued them.
CREATE TABLE outdated (article_id bigint PRIMARY KEY);
