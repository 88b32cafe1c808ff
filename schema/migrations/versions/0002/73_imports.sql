-- What an import needs to find the article that a record revises, when no address tells.
SET LOCAL search_path = newsrake_data;

ALTER TABLE urls ADD import_run uuid;  -- the last import that had a record for this address
CREATE INDEX urls_removed_imports ON urls (imported) WHERE reason = 'removed' AND imported IS NOT NULL;

-- How a text starts, whatever its spacing.
CREATE FUNCTION opening_of(body text) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN hashtext(left(translate(left(body, 1000), E' \t\r\n\u00a0\u00ad', ''), 300) COLLATE "C");

CREATE INDEX articles_by_external_id ON articles (md5(external_id), id) WHERE external_id IS NOT NULL;
CREATE INDEX articles_by_opening ON articles (opening_of(body), digest) WHERE page_url LIKE 'urn:newsrake:%';
