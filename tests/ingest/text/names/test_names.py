import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.article.model import Article
from ingest.text.document import Document
from ingest.text.names.mentions import KINDS


def subjects(body, language="en", title=""):
    """Return each name as it is printed, with its kind and its mentions."""
    document = Document(Article(title, "", body, language))
    names = document.names
    found = {printed: (KINDS[kind], []) for printed, kind in zip(names.printed, names.kind, strict=True)}
    for first, last, subject in zip(names.first, names.last, names.subject, strict=True):
        found[names.printed[subject]][1].append(document.written(first, last))
    return found


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        ("en", "The BBC and Radio 5 share a studio. Listeners of Radio 5 complained.", "Radio 5"),
        ("en", "Nasa marked the flight of Apollo 13. Apollo 13 never landed.", "Apollo 13"),
        ("en", "The airline has ordered the Airbus 350 for long routes.", "Airbus 350"),
        ("en", "She invoked Article 50 in spring, and Article 50 gave her two years.", "Article 50"),
        ("en", "The deal gives 20th Century Studios a new owner.", "20th Century Studios"),
        ("en", "She joined 21st Century Fox last year.", "21st Century Fox"),
        ("en", "Will Turner sang. The crowd cheered Will Turner.", "Will Turner"),
        ("nb", "Prisen gikk til Per Holm i år.", "Per Holm"),
        ("en", "Shares in Procter & Gamble fell.", "Procter & Gamble"),
        ("en", "A rival has bought Sainsbury's. Staff at Sainsbury's were told.", "Sainsbury's"),
        ("en", "Spain won the Women's World Cup in Sydney.", "Women's World Cup"),
        ("en", "The app comes from China's DeepSeek, a young firm.", "DeepSeek"),
        ("en", "Voters in the People’ s Republic of Benin had no choice.", "People’s Republic of Benin"),
        ("en", "She stars in Grey's Anatomy now. Fans of Grey's Anatomy cheered.", "Grey's Anatomy"),
        ("en", "The army has bought the MIG - 29 again.", "MIG-29"),
        ("en", "It was praised by Scotch + Soda today. We asked Scotch + Soda why.", "Scotch + Soda"),
        ("en", "She led the Ministry of Awqaf and Zakat for years.", "Ministry of Awqaf and Zakat"),
        ("en", "He left the Department of Culture, Media and Sport.", "Department of Culture, Media and Sport"),
        ("en", "The race was won by Wout van Aert on Sunday.", "Wout van Aert"),
        ("en", "NEW YORK: Shares fell on the news.", "New York"),
        ("nb", "Målet ble scoret av Erik «Myggen» Mykland i går.", "Erik «Myggen» Mykland"),
        ("fr", "Le skipper Guillaume de Kergolay a abandonné.", "Guillaume de Kergolay"),
        ("de", "Georgien wählt. Die Wahl in Georgien ist offen.", "Georgien"),
        ("de", "Er lebt seit Jahren in den Niederlanden.", "Niederlande"),
        ("en", "The governor of the Bank of Canada spoke.", "Bank of Canada"),
        ("nb", "Han bor i Sogn og Fjordane nå.", "Sogn og Fjordane"),
        ("nb", "Hun forsker ved Universitetet i Agder.", "Universitetet i Agder"),
        ("nb", "Det mener Hans Olav Lahlum, som skrev boka.", "Hans Olav Lahlum"),
        ("nb", "Brevet kom fra Klima- og miljødepartementet i går.", "Klima- og miljødepartementet"),
        ("nb", "Laget rykker opp til 3. divisjon. I 3. divisjon venter nye lag.", "3. divisjon"),
        ("de", "Am Abend verlor der 1. FC Nürnberg sein Heimspiel.", "1. FC Nürnberg"),
        ("en", "She works for Engineers Without Borders now.", "Engineers Without Borders"),
        ("en", "He led the Ministry of Trade and Industry for years.", "Ministry of Trade and Industry"),
        ("de", "Er sprach mit der Europäischen Union über die Zölle.", "Europäische Union"),
        ("fr", "Il dirige la Fédération nationale des transports (FNT).", "Fédération nationale des transports"),
        ("ru", "Вчера он вернулся из Германии.", "Германия"),
        ("pt", "A chuva parou em Rio de Janeiro durante a noite.", "Rio de Janeiro"),
    ],
)
def test_a_name_is_whole(language, text, name):
    assert name in subjects(text, language)


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        ("en", "A nurse told Reuters 20 people were hurt.", "Reuters"),
        ("nb", "Toget går i Bergen 17. mai. Det regner i Bergen 17. mai.", "Bergen"),
        ("en", "They met Prime Minister Nora Lindqvist at noon.", "Nora Lindqvist"),
        ("en", "They booed Councillor Anna Reed at noon.", "Anna Reed"),
        ("en", "They want a plan B for Leeds.", "Leeds"),
        ("fr", "La Chine a répondu. Il parle de la Chine.", "Chine"),
        ("fr", "Il a reçu Paul Moreau hier. Selon M. Moreau, tout va bien.", "Paul Moreau"),
        ("de", "Der Mann lebt in Hamburg.", "Hamburg"),
        ("nb", "Statsminister Kari Haugen kom ikke.", "Kari Haugen"),
        ("de", "Das sagte Bundeskanzler Martin Keller am Abend.", "Martin Keller"),
    ],
)
def test_counts_dates_and_titles_are_left_out(language, text, name):
    assert list(subjects(text, language)) == [name]


@pytest.mark.parametrize(
    ("language", "text", "name", "kind", "mentions"),
    [
        ("en", "Voters like Maria Okafor. President Okafor is calm. Okafor's aide left.", "Maria Okafor", "person", 3),
        (
            "en",
            "The WHO warned. The World Health Organization is in debt.",
            "World Health Organization",
            "organisation",
            2,
        ),
        ("en", "He sued Norvik Holdings Ltd. A lawyer for Norvik said no.", "Norvik Holdings Ltd", "organisation", 2),
        (
            "en",
            "It uses machine learning (ML). Machine learning is new, and ML sells.",
            "machine learning",
            "concept",
            4,
        ),
        (
            "de",
            "Boris Nadeschdin tritt an. Ein Ende will Nadeschdin. Nadeschdin hofft.",
            "Boris Nadeschdin",
            "person",
            3,
        ),
        ("nb", "Han spiller for New York Rangers. I går vant Rangers igjen.", "New York Rangers", "organisation", 2),
        ("nb", "Han jobber i NHO. Det sier NHOs direktør.", "NHO", "organisation", 2),
        ("nb", "Vi møtte Kari Haugen i går. Haugens bok er god.", "Kari Haugen", "person", 2),
        ("nb", "Det er Sveriges største havn.", "Sverige", "place", 1),
        ("nb", "Han gikk til Fremskrittspartiet (Frp). Nå vil Frp ha ham.", "Fremskrittspartiet", "organisation", 3),
        ("sv", "Hon arbetar på SVT. Det säger SVT:s chef.", "SVT", "organisation", 2),
        ("ru", "Об этом заявил Сергей Лавров. По словам Лаврова, встреча прошла.", "Сергей Лавров", "person", 2),
    ],
)
def test_the_forms_of_a_name_are_one_subject(language, text, name, kind, mentions):
    found = subjects(text, language)
    assert list(found) == [name]
    assert (found[name][0], len(found[name][1])) == (kind, mentions)


@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        ("en", "Both Anna Reed and her son Tom Reed came.", ["Anna Reed", "Tom Reed"]),
        ("en", "He left Manchester to sign for Manchester United.", ["Manchester", "Manchester United"]),
        ("en", "The Bank of England and Barclays agreed.", ["Bank of England", "Barclays"]),
        ("en", "It is a blow to Trump's America, they say.", ["Trump", "America"]),
        ("nb", "Det sier Ola Aas (Ap) til avisen.", ["Ola Aas", "Ap"]),
        ("nb", "Hun så Andreas løpe til Paris.", ["Andreas", "Paris"]),
    ],
)
def test_other_names_stay_apart_and_keep_their_letters(language, text, names):
    assert list(subjects(text, language)) == names


def test_a_name_is_printed_as_the_running_text_has_it():
    assert list(subjects("Floods have hit Leeds again.", title="LEEDS FLOODED AGAIN")) == ["Leeds"]


WORDS = """Ola Hansen Hansens TV 2 2. 21st og i of the Bank (AI) NRKs Helse- Oslo 's St. Universitetet Den norske
bil & . , - de Women"""


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=25), st.sampled_from(["en", "nb", "de", "ru", "zh"]))
def test_mentions_are_in_order_and_each_subject_is_shown_by_its_own(words, language):
    document = Document(Article("", "", " ".join(words), language))
    first, last, subject, fullest, kind, printed, _ = document.names
    assert (first < last).all()
    assert (last[:-1] <= first[1:]).all()
    assert (last <= len(document)).all()
    assert subject[fullest].tolist() == list(range(len(kind)))
    assert all(printed)
    assert (document.mention_at >= 0).sum() == (last - first).sum()


def mentions_in(document):
    names = document.names
    shown = [(printed, KINDS[kind]) for printed, kind in zip(names.printed, names.kind, strict=True)]
    spans = zip(names.first, names.last, names.subject, strict=True)
    return [(document.position[first], last - first, *shown[subject]) for first, last, subject in spans]


PIECES = [*WORDS.split(), "artificial intelligence", "AI", "mai", "Ola Hansen", "Bank of Oslo", "BO", "- og", "«", " "]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=2, max_size=4), st.sampled_from(["en", "nb", "de", "ru"]))
def test_an_article_has_the_same_names_alone_and_among_others(texts, language):
    articles = [Article(title, "", body, language) for title, body in texts]
    alone = [mention for article in articles for mention in mentions_in(Document(article))]
    assert mentions_in(Document(*articles)) == alone


def test_no_name_goes_on_in_the_next_article():
    articles = [Article("", "", body, "en") for body in ("They met the Women's ", "Labour Party staff left.")]
    assert list(Document(*articles).names.printed)[-1] == "Labour Party"


def test_german_nouns_are_no_names_for_their_capitals():
    text = "Der Mensch sucht einen Sinn, sagten die Delegierten in Hamburg über die EU-Richtlinien."
    assert list(subjects(text, "de")) == ["Hamburg"]


def test_an_endless_row_of_capitals_is_no_name():
    assert subjects("He owns the " + "Bank of " * 50 + "England now.") == {}


def test_a_name_in_a_headlines_capitals_ends_where_it_does_in_the_running_text():
    found = subjects("Fans of Leeds Rhinos cheered.", title="LEEDS RHINOS WIN AGAIN")
    assert found["Leeds Rhinos"][1] == ["LEEDS RHINOS", "Leeds Rhinos"]
