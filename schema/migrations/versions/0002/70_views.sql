-- docs/sql.md repeats the comments, and a test holds the two together.
SET LOCAL search_path = newsrake;

CREATE OR REPLACE VIEW articles AS
SELECT id, url, source, language, title, lead, body, published_at, first_seen_at, categories, partial, duplicate_of,
    extractor_version, stoplist_version, authors, section, tags, updated_at, stored_at, external_id, note,
    coalesce(published_at, first_seen_at) AS dated_at, features_version
FROM newsrake_data.articles;

-- The stand-ins are for articles that have not been redone since the first release.
CREATE OR REPLACE VIEW keyphrases AS
SELECT article_id, rank, phrase, key, score, rake_score, section, offsets, coalesce(tag, phrase) AS tag,
    coalesce(kind, CASE WHEN phrase ~ '^([[:upper:]].* )?[[:upper:]]\S*$' THEN 'name' ELSE 'concept' END) AS kind
FROM newsrake_data.keyphrases;

CREATE OR REPLACE VIEW article_features AS
SELECT id, url, source, language, title, dated_at, categories, section, tags, partial, duplicate_of,
    ARRAY(SELECT phrase FROM keyphrases WHERE article_id = a.id ORDER BY rank) AS keyphrases,
    ARRAY(SELECT key FROM keyphrases WHERE article_id = a.id ORDER BY rank) AS keys,
    (SELECT coalesce(jsonb_object_agg(term, weight), '{}') FROM terms WHERE article_id = a.id) AS terms,
    extractor_version, stoplist_version, features_version,
    ARRAY(SELECT tag FROM keyphrases WHERE article_id = a.id ORDER BY rank) AS keyphrase_tags,
    ARRAY(SELECT kind FROM keyphrases WHERE article_id = a.id ORDER BY rank) AS kinds,
    (
        SELECT coalesce(jsonb_object_agg(classifier, chosen), '{}') FROM (
            SELECT classifier, coalesce(array_agg(label ORDER BY rank) FILTER (WHERE chosen), '{}') AS chosen
            FROM labels WHERE article_id = a.id GROUP BY 1
        ) by_classifier
    ) AS labels
FROM articles a;

CREATE OR REPLACE VIEW changes AS SELECT cursor, article_id, kind, changed_at, cause FROM newsrake_data.changes;

COMMENT ON COLUMN articles.source IS
    'The publisher''s host name, without www. With no web address, the name that an imported file gave it, or null.';
COMMENT ON COLUMN articles.features_version IS
    'The way in which its terms were made. Train and apply a model on articles of one version.';

COMMENT ON COLUMN keyphrases.key IS
    'Equal for one subject in any inflection, and different for different subjects. Indexed: join and group by this.';
COMMENT ON COLUMN keyphrases.tag IS 'The subject as an editor would print it.';
COMMENT ON COLUMN keyphrases.kind IS 'person, organisation, place, name (any other name) or concept.';

COMMENT ON VIEW terms IS 'One row a term of an article: the features for classifiers. Indexed by article, not by term.';

COMMENT ON COLUMN article_features.features_version IS 'As in articles.';
COMMENT ON COLUMN article_features.keyphrase_tags IS 'The tags of its keyphrases, best first.';
COMMENT ON COLUMN article_features.kinds IS 'Their kinds, in the same order.';
COMMENT ON COLUMN article_features.labels IS
    'A JSON object from each classifier''s name to the labels that it chose, the likeliest first.';

COMMENT ON COLUMN changes.cause IS
    'publisher for news and revisions, redo when only newsrake''s own results changed, operator for the rest.';
