SET LOCAL search_path = newsrake_data;

-- A common phrase is in thousands of articles, each on a page of its own. With these two, finding and dating them
-- reads no table.
CREATE INDEX keyphrases_by_key ON keyphrases (key, article_id);
CREATE INDEX articles_in_brief ON articles (id) INCLUDE (language, published_at, first_seen_at, duplicate_of);
