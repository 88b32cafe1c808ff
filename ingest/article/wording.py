"""Stock phrases of the page around a story, in the main languages of the news web. Each is matched in lower case."""

import re


def _any_of(phrases: str) -> re.Pattern[str]:
    """One alternative between bars; a line break is only layout."""
    return re.compile("|".join(filter(None, (phrase.strip() for phrase in phrases.splitlines()))))


PAYWALL = _any_of(r"""
    (?:subscribe|register|sign (?:in|up)|log ?in|become a \w+|create an? .{0,12}account)\b.{0,30} to (?:keep|continue) reading
    (?:subscribe|register|sign in|log ?in)\b.{0,20} to (?:continue|unlock|(?:read|access|view) (?:the|this|on|more))
    to (?:keep|continue) reading\b.{0,40}(?:subscri|register|sign|log ?in)|keep reading with a
    already (?:a (?:\w+ )?(?:subscriber|member)|have an account|subscribed)|(?:article|story|content|post) is .{0,30}subscriber
    subscribers only|unlock this (?:article|story)|reached your .{0,20}limit|get unlimited (?:digital )?access
    weiterlesen mit|jetzt weiterlesen|(?:bereits|schon) (?:\w+-?)?abonnent|um .{0,30}weiterzulesen|nur für abonnenten
    réservée? aux abonnés|déjà abonné|abonnez-vous pour|il vous reste \d.{0,30} à lire
    suscríbete para|para seguir leyendo|exclusivo para (?:suscriptores|assinantes)|ya eres suscriptor|já é assinante
    assine para|riservato agli abbonati|abbonati per|sei già abbonato|al abonnee|verder lezen\?
    allerede abonnent|(?:bli abonnent|kjøp abonnement|logg inn).{0,20} for å lese|kun for abonnenter|redan prenumerant
    有料会員|有料記事|会員限定|только для подписчиков
""")
SALES = _any_of(r"""
    subscri|unlimited|cancel any ?time|free trial|(?:a|per|/) ?(?:month|week)\b|sign in|log ?in|abonn|\babo\b|suscri|assin
    prenumer|kündbar|logg inn|digital access
""")
CONSENT = _any_of(r"""
    cookie|consent|privacy|personal data|our partners|legitimate interest|tracking|einwillig|zustimm|datenschutz|samtykke
    informasjonskapsl|personvern|samtycke|toestemming|données personnelles|privacidad|çerez
""")
CONSENT_VOICE = _any_of(r"""
    \b(?:we|our partners|this (?:web)?site)\b.{0,40}\buses?\b.{0,30}cookies|(?:accept|reject|allow) (?:all|cookies)
    we (?:value|care about|respect) your privacy|your (?:privacy|cookie) (?:choices|settings|preferences)|manage cookies
    we and our .{0,12}partners|wir (?:verwenden|nutzen) cookies|alle akzeptieren|cookies zustimmen|zustimmen und weiter
    wir und unsere .{0,12}partner|nous utilisons des cookies|tout accepter|(?:utilizamos|usamos) cookies|utilizziamo i cookie
    vi (?:bruker|bruger|använder) (?:cookies|informasjonskapsler|kakor)|godta alle|(?:wij|we) gebruiken cookies
""")
CONSENT_TITLE = _any_of(r"""
    before you continue|bevor sie|avant de continuer|your privacy|(?:cookie|privacy) (?:choices|settings|preferences|notice)
    ^(?:\w+ )?(?:cookies?|consent)(?: \w+)?$|we use cookies|privacy gate|datenschutzeinstellungen|cookies zustimmen
""")
NOT_FOUND = _any_of(r"""
    (?:(?:oops|sorry|whoops|error|404|410|fehler|erreur)\W{0,4}){0,3}(?:(?:the|this|that) )?(?:requested )?(?:page|article|story|content|file)?(?: you.{0,30})? ?(?:(?:was |is )?not found|(?:could not|couldn.t|cannot|can.t) be found|(?:does not|doesn.t|no longer) exists?|is (?:no longer |not |un)available|no longer available|has (?:been (?:removed|deleted)|expired))(?:\W{1,3}(?:error )?404)?
    (?:(?:error|fehler|erreur|errore|erro|feil|ошибка)\W{0,3})?(?:404|410)(?: error| page)?|nothing (?:was )?found
    (?:(?:oops|sorry)\W{1,3})?we (?:can.t|cannot|couldn.t|could not) find (?:that|the|this) page.{0,30}
    (?:(?:\w+ )?404\W{1,4})?(?:(?:die )?seite (?:wurde |leider )*nicht gefunden|page (?:introuvable|non trouvée)|página (?:no|não) encontrada|pagina (?:non trovata|niet gevonden)|(?:vi )?f[ai]n(?:t|ner) ikke siden|siden (?:finnes ikke|ble ikke funnet|blev ikke fundet)|fann ikkje sida|sidan (?:hittades inte|kunde inte hittas)|страница не найдена|sayfa bulunamadı|nie znaleziono strony|stránka nenalezena|ページが見つかりません(?:でした)?|页面不存在)
""")
CHALLENGE = _any_of(r"""
    just a moment|attention required|access denied|access to this page has been denied|(?:403\W{1,3})?forbidden
    are you (?:a )?(?:robot|human)|(?:please )?verify (?:that )?you are (?:a )?human|checking your browser.{0,60}
    pardon our interruption|security check(?:point)?|one more step|(?:sorry, )?you have been blocked|request (?:rejected|blocked)
    (?:human|bot) verification|captcha|ddos-guard|making sure you.re not a bot|too many requests
""")
CHALLENGE_VOICE = _any_of(r"""
    enable (?:javascript and cookies|js and disable)|verif\w+ (?:that )?you are (?:a )?human|checking your browser
    unusual (?:traffic|activity) from your|incapsula incident|you.re not a robot
""")
LOGIN = _any_of(r"""
    (?:please )?(?:log ?in|sign in)(?: required| or register| to (?:continue|your .{0,20}account))?|anmelden|anmeldung
    logg inn|logga in|log ind|inloggen|connexion|se connecter|iniciar sesión|accedi
""")
# Matched at the start of a short block.
BOILERPLATE = _any_of(r"""
    (?:advertisement|advertising|ad|sponsored|anzeige|werbung|publicité|publicidad|publicidade|pubblicità|annonse|reklama|реклама|広告)\W{0,3}$
    (?:advertisement\W{1,3})?(?:story|article|content) continues|scroll to continue|continue reading|artikkelen fortsetter
    (?:read|see) (?:more|also|next)\b ?(?::|$|[|>»–-])|(?:also|must) read\b|related(?: \w+)? ?(?::|$)|more ?:|recommended(?: \w+)?:?$
    (?:lesen sie (?:auch|mehr)|auch interessant|mehr zum thema|lire aussi|à lire|lee también|leia (?:também|mais)|leggi anche|les også|lees ook|läs (?:också|mer)|læs også|читайте также)\b
    share(?: this(?: \w+)?| on \w+| article)?:?$|(?:click|tap) here\b|follow (?:us|@)|like us on|join our\b
    (?:sign up|subscribe) (?:now |here |today )?(?:for|to) .{0,60}(?:newsletter|e-?mail|briefing|channel|inbox|alerts)
    (?:©|copyright (?:©|\d{4}))|.{0,80}all rights reserved|(?:photo|image|picture|foto|bild)s?(?: credit)? ?:|(?:tags|topics) ?:
    we use cookies|this (?:web)?site uses cookies|(?:please )?enable javascript|your browser does(?: not|n.t) support
    \d+ (?:comments|min(?:ute)?s? read)$|loading\W{0,3}$
""")
