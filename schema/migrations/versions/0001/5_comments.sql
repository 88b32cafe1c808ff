-- docs/sql.md repeats these, and a test holds the two together.
SET LOCAL search_path = newsrake;

COMMENT ON SCHEMA newsrake IS 'What newsrake has stored, for reading.';

COMMENT ON VIEW articles IS 'One row an article, as last stored.';
COMMENT ON COLUMN articles.id IS 'The article''s number. It stays the same when the article is revised or redone.';
COMMENT ON COLUMN articles.url IS
    'Its canonical address. An imported article without one has a stand-in that is no web address.';
COMMENT ON COLUMN articles.source IS 'The publisher''s host name, without www. Null when there is no web address.';
COMMENT ON COLUMN articles.language IS 'A lower-case ISO 639 code (nb and nn for Norwegian), or und.';
COMMENT ON COLUMN articles.title IS 'The headline.';
COMMENT ON COLUMN articles.lead IS 'The standfirst or opening summary; may be empty.';
COMMENT ON COLUMN articles.body IS 'The rest of the text, in paragraphs parted by a blank line.';
COMMENT ON COLUMN articles.published_at IS 'When the publisher says it appeared. Null when unknown.';
COMMENT ON COLUMN articles.first_seen_at IS 'When its address was first found.';
COMMENT ON COLUMN articles.categories IS 'The publisher''s and the feeds'' labels.';
COMMENT ON COLUMN articles.partial IS 'Only the start of the story could be had, as behind a paywall.';
COMMENT ON COLUMN articles.duplicate_of IS
    'For a syndicated copy, the id of the original. Keep the nulls to count each story once.';
COMMENT ON COLUMN articles.extractor_version IS
    'Names the code, model and settings that made its keyphrases and terms.';
COMMENT ON COLUMN articles.stoplist_version IS
    'The version of its language''s stoplist and statistics that was used. Null before the first.';
COMMENT ON COLUMN articles.authors IS 'The names in the byline.';
COMMENT ON COLUMN articles.section IS 'The publisher''s section, such as Sport.';
COMMENT ON COLUMN articles.tags IS 'The publisher''s keywords.';
COMMENT ON COLUMN articles.updated_at IS 'When the publisher says it was last changed.';
COMMENT ON COLUMN articles.stored_at IS 'When it was first stored.';
COMMENT ON COLUMN articles.external_id IS 'The id that an imported file gave it.';
COMMENT ON COLUMN articles.note IS 'Why it has no keyphrases, when it has none.';
COMMENT ON COLUMN articles.dated_at IS 'published_at, or else first_seen_at. Indexed: filter and sort by this.';

COMMENT ON VIEW keyphrases IS 'One row a keyphrase of an article: for people, search and trends.';
COMMENT ON COLUMN keyphrases.article_id IS 'The article.';
COMMENT ON COLUMN keyphrases.rank IS '1 for the article''s best keyphrase.';
COMMENT ON COLUMN keyphrases.phrase IS 'A form that stands in the text.';
COMMENT ON COLUMN keyphrases.key IS
    'Its lower-cased stems, parted by spaces. The same for every inflection, so join and group by this.';
COMMENT ON COLUMN keyphrases.score IS 'What the ranks follow; higher is better. The scale depends on the method.';
COMMENT ON COLUMN keyphrases.rake_score IS 'Its score by RAKE alone.';
COMMENT ON COLUMN keyphrases.section IS 'Where it first occurs: title, lead or body.';
COMMENT ON COLUMN keyphrases.offsets IS
    'A [start, end) pair for each occurrence in that section, in characters from 0.';

COMMENT ON VIEW terms IS 'One row a term of an article: the features for classifiers.';
COMMENT ON COLUMN terms.article_id IS 'The article.';
COMMENT ON COLUMN terms.rank IS '1 for the article''s heaviest term.';
COMMENT ON COLUMN terms.term IS 'One to three lower-cased stems.';
COMMENT ON COLUMN terms.weight IS 'Its weight. The squares of an article''s weights add up to 1.';

COMMENT ON VIEW article_features IS 'One row an article, ready for a classifier.';
COMMENT ON COLUMN article_features.id IS 'As in articles.';
COMMENT ON COLUMN article_features.url IS 'As in articles.';
COMMENT ON COLUMN article_features.source IS 'As in articles.';
COMMENT ON COLUMN article_features.language IS 'As in articles.';
COMMENT ON COLUMN article_features.title IS 'As in articles.';
COMMENT ON COLUMN article_features.dated_at IS 'As in articles.';
COMMENT ON COLUMN article_features.categories IS 'Labels: the publisher''s and the feeds''.';
COMMENT ON COLUMN article_features.section IS 'Label: the publisher''s section.';
COMMENT ON COLUMN article_features.tags IS 'Labels: the publisher''s keywords.';
COMMENT ON COLUMN article_features.partial IS 'As in articles.';
COMMENT ON COLUMN article_features.duplicate_of IS
    'Keep the nulls, or copies of a story end up in both the training and the test set.';
COMMENT ON COLUMN article_features.keyphrases IS 'Its keyphrases, best first.';
COMMENT ON COLUMN article_features.keys IS 'Their keys, in the same order.';
COMMENT ON COLUMN article_features.terms IS
    'A JSON object from term to weight, as scikit-learn''s DictVectorizer takes it.';
COMMENT ON COLUMN article_features.extractor_version IS 'As in articles.';
COMMENT ON COLUMN article_features.stoplist_version IS 'As in articles.';

COMMENT ON VIEW article_feeds IS 'One row for each feed that has listed an article.';
COMMENT ON COLUMN article_feeds.article_id IS 'The article.';
COMMENT ON COLUMN article_feeds.feed_id IS 'The feed, which may since have been removed.';

COMMENT ON VIEW urls IS 'One row an address that was ever listed, and what became of it.';
COMMENT ON COLUMN urls.url IS 'The address.';
COMMENT ON COLUMN urls.state IS
    'pending, working, retrying, stored, skipped (not an article, or not allowed) or failed.';
COMMENT ON COLUMN urls.reason IS 'A short code to group by, such as timeout, robots or consent_page.';
COMMENT ON COLUMN urls.attempts IS 'How many times it was fetched.';
COMMENT ON COLUMN urls.next_attempt_at IS 'When it is due. Null once it is finished.';
COMMENT ON COLUMN urls.article_id IS 'The article that it led to.';
COMMENT ON COLUMN urls.detail IS 'The reason in words.';
COMMENT ON COLUMN urls.host IS 'The address''s host name.';
COMMENT ON COLUMN urls.feed_id IS 'The feed whose entry for it was kept.';
COMMENT ON COLUMN urls.first_seen_at IS 'When it was first found.';
COMMENT ON COLUMN urls.finished_at IS 'When it was last stored, skipped or given up.';
COMMENT ON COLUMN urls.alias IS
    'Another spelling of an address in this view, as with tracking parameters. Leave these out when counting.';

COMMENT ON VIEW feeds IS 'One row a feed.';
COMMENT ON COLUMN feeds.id IS 'The feed''s number.';
COMMENT ON COLUMN feeds.url IS 'Its address, with passwords and tokens masked.';
COMMENT ON COLUMN feeds.title IS 'Its title.';
COMMENT ON COLUMN feeds.state IS
    'active, paused, failing, quiet (far longer than usual without news) or barren (its last ten entries gave no article).';
COMMENT ON COLUMN feeds.last_success_at IS 'When it was last read without an error.';
COMMENT ON COLUMN feeds.last_new_at IS 'When it last had a new entry.';
COMMENT ON COLUMN feeds.last_error IS 'Why the last poll failed.';
COMMENT ON COLUMN feeds.next_poll_at IS 'When it is due. Null while paused.';
COMMENT ON COLUMN feeds.failures IS 'Failed polls in a row.';
COMMENT ON COLUMN feeds.category IS 'A label that you gave all its articles.';
COMMENT ON COLUMN feeds.language IS 'The language that you gave it.';

COMMENT ON VIEW stopwords IS 'One row a word of each language''s current stoplist.';
COMMENT ON COLUMN stopwords.language IS 'The language.';
COMMENT ON COLUMN stopwords.version IS 'The stoplist''s version.';
COMMENT ON COLUMN stopwords.word IS 'The word, in lower case.';
COMMENT ON COLUMN stopwords.origin IS 'standard, corpus (learnt from the articles) or pinned (forced in by you).';
COMMENT ON COLUMN stopwords.document_frequency IS 'How many articles held it.';
COMMENT ON COLUMN stopwords.odds_ratio IS 'How strongly it leans to one category or source; low for a stopword.';
COMMENT ON COLUMN stopwords.burstiness IS 'How much its uses bunch in few articles; near 1 for a stopword.';
COMMENT ON COLUMN stopwords.capitalised IS 'The share of its uses in mid-sentence that have a capital.';

COMMENT ON VIEW corpus IS 'One row a language.';
COMMENT ON COLUMN corpus.language IS 'The language.';
COMMENT ON COLUMN corpus.articles IS
    'How many articles the counts hold. Copies are left out, and new articles follow shortly.';
COMMENT ON COLUMN corpus.stoplist_version IS 'The current version of its stoplist.';

COMMENT ON VIEW changes IS
    'One row for each creation, revision and deletion of an article. The channel newsrake_changes announces new rows.';
COMMENT ON COLUMN changes.cursor IS
    'Rises in commit order, with gaps. A reader that asks for those above its last misses no commit.';
COMMENT ON COLUMN changes.article_id IS 'The article, which may since have been deleted.';
COMMENT ON COLUMN changes.kind IS 'created, updated or deleted.';
COMMENT ON COLUMN changes.changed_at IS 'When it was committed.';

COMMENT ON FUNCTION phrase_keys IS
    'The stored keys that a phrase has in any inflection and letter case, in each language or the one given.';
COMMENT ON FUNCTION mentions IS 'The articles that have a phrase, in any inflection, among their keyphrases.';
COMMENT ON FUNCTION rising IS
    'The phrases in more stories in the recent period than their share of the past one predicts. Copies count once.';
COMMENT ON FUNCTION related IS 'The other stories that share most keyphrases with an article. Rare phrases weigh more.';
