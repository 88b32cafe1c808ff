SET LOCAL search_path = newsrake_data;

ALTER TABLE installation
    ADD timing jsonb,  -- the leader's settings, from which `status` takes its thresholds
    ADD serving_since timestamptz,  -- when the leader's service was started
    ADD changes_trimmed_to bigint NOT NULL DEFAULT 0;

-- For `status`: when an attempt last ended, and how each host's latest ones went.
CREATE INDEX urls_by_finish ON urls (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX urls_host_setbacks ON urls (host, finished_at) WHERE finished_at IS NOT NULL AND reason IS NOT NULL;
CREATE INDEX urls_host_successes ON urls (host, finished_at) WHERE finished_at IS NOT NULL AND reason IS NULL;

-- For retention. A new article costs the second nothing.
CREATE INDEX urls_with_html ON urls (finished_at)
WHERE state IN ('stored', 'skipped', 'failed') AND next_attempt_at IS NULL AND entry ->> 'content' <> '';
CREATE INDEX changes_after_creation ON changes (article_id, cursor) WHERE kind <> 'created';
