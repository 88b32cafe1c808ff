SET LOCAL search_path = newsrake_data;

-- Counted up before a document is read, and cleared when the poll is recorded: what is left, the poller died in.
ALTER TABLE feeds ADD unfinished_reads integer NOT NULL DEFAULT 0;

-- Each feed is read afresh, since entries now have ids, and addresses keep parameters such as pk_id.
UPDATE feeds SET etag = '', last_modified = '', digest = '';

-- The sitemaps of a feed that is a sitemap index.
CREATE TABLE sitemaps (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    feed_id integer NOT NULL REFERENCES feeds ON DELETE CASCADE,
    parent_id bigint REFERENCES sitemaps ON DELETE CASCADE,  -- the index that lists it, unless that is the feed
    depth integer NOT NULL,  -- 1 if the feed lists it
    url text COLLATE "C" NOT NULL,
    rank integer NOT NULL,  -- its place in its index, plus that index's own rank
    lastmod timestamptz,  -- as the index gives it
    lastmod_read timestamptz,  -- as the index gave it when the sitemap was last read
    due boolean NOT NULL DEFAULT false,  -- chosen by a poll that has not come to it yet
    etag text NOT NULL DEFAULT '',
    last_modified text NOT NULL DEFAULT '',
    digest text NOT NULL DEFAULT '',
    last_full_poll_at timestamptz,
    asked_at timestamptz,
    last_new_at timestamptz,
    resting_until timestamptz,  -- after it hung or crashed a parser
    last_error text
);
CREATE UNIQUE INDEX sitemaps_by_url ON sitemaps (feed_id, coalesce(parent_id, 0), url);
CREATE INDEX sitemaps_by_parent ON sitemaps (parent_id);

COMMENT ON COLUMN newsrake.feeds.last_error IS 'Why the last poll failed or, with no failures, what it had to leave out.';
