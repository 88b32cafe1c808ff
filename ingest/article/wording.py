"""Stock phrases of the page around a story, in the main languages of the news web. Each is matched in lower case."""

import re


def _any_of(phrases: str, where: str = "") -> re.Pattern[str]:
    """Each line is an alternative; one that is indented further goes on from the line above."""
    lines = phrases.replace("\n        ", "").splitlines()
    return re.compile(f"{where}(?:{'|'.join(filter(None, map(str.strip, lines)))})")


PAYWALL = _any_of(
    where=r"(?<![a-z])",  # Trying every phrase at every letter takes four times as long.
    phrases=r"""
    (?:subscribe|register|sign (?:in|up)|log ?in|become a|create an? .{0,12}account)\b.{0,40} to (?:keep|continue) read
    (?:subscribe|register|sign in|log ?in)\b.{0,20} to (?:continue|unlock|(?:read|access|view) (?:the|this|on|more))
    to (?:keep|continue) reading\b.{0,40}(?:subscri|register|sign|log ?in)|(?:keep|continue) reading with an? \w
    already (?:a (?:\w+ )?(?:subscriber|member)|have an account|subscribed)\?
    this (?:\w+ )?(?:article|story|content|post) is .{0,30}(?:subscriber|members)|^subscribers only
    unlock this (?:article|story)|reached your .{0,20}limit|get unlimited (?:digital )?access
    weiterlesen mit|jetzt weiterlesen|(?:bereits|schon) (?:\w+-?)?abonnent|um .{0,30}weiterzulesen|nur für abonnenten
    réservée? aux abonnés|déjà abonné|abonnez-vous pour|il vous reste \d.{0,30} à lire
    suscríbete para|para seguir leyendo|exclusivo para (?:suscriptores|assinantes)|ya eres suscriptor|já é assinante
    assine para|riservato agli abbonati|abbonati per|sei già abbonato|al abonnee|verder lezen\?
    allerede abonnent|(?:bli abonnent|kjøp abonnement|logg inn).{0,20} for å lese|kun for abonnenter|redan prenumerant
    有料会員|有料記事|会員限定|только для подписчиков
""",
)
CONSENT_TITLE = _any_of(r"""
    ^(?:before you continue|bevor sie .{0,30}(?:weiter|fortfahren)|avant de continuer)
    ^(?:your |manage )?(?:cookie|privacy) (?:choices|settings|preferences|notice|consent|gate)$
    ^(?:cookies?|consent|your privacy|we use cookies|we (?:value|care about|respect) your privacy)$
    ^(?:datenschutzeinstellungen|cookies zustimmen)$
""")
NOT_FOUND = _any_of(r"""
    (?:(?:oops|sorry|whoops|error|404|410)\W{0,4}){0,3}(?:(?:the|this|that) )?(?:requested )?
        (?:page|article|story|content|file)?(?: you.{0,30})? ?(?:(?:was |is )?not found
        |(?:could not|couldn.t|cannot|can.t) be found|(?:does not|doesn.t|no longer) exists?
        |is (?:no longer |not |un)available|no longer available|has (?:been (?:removed|deleted)|expired))
        (?:\W{1,3}(?:error )?404\)?)?
    (?:(?:error|fehler|erreur|errore|erro|feil|ошибка)\W{0,3})?(?:404|410)(?: error| page)?|nothing (?:was )?found
    (?:(?:oops|sorry)\W{1,3})?we (?:can.t|cannot|couldn.t|could not) find (?:that|the|this) page.{0,30}
    (?:(?:\w+ )?404\W{1,4})?(?:(?:die )?seite (?:wurde )?(?:leider )?nicht gefunden|page (?:introuvable|non trouvée)
        |página (?:no|não) encontrada|pagina (?:non trovata|niet gevonden)|(?:vi )?f[ai]n(?:t|ner) ikke siden
        |siden (?:finnes ikke|ble ikke funnet|blev ikke fundet)|fann ikkje sida
        |sidan (?:hittades inte|kunde inte hittas)|страница не найдена|sayfa bulunamadı|nie znaleziono strony
        |stránka nenalezena|ページが見つかりません(?:でした)?|页面不存在)
""")
CHALLENGE = _any_of(r"""
    just a moment|attention required|access denied|access to this page has been denied|403\W{1,3}forbidden
    are you (?:a )?(?:robot|human)|(?:please )?verify (?:that )?you are (?:a )?human|checking your browser.{0,60}
    pardon our interruption|security check(?:point)?|one more step|(?:sorry, )?you have been blocked
    request (?:rejected|blocked)|(?:human|bot) verification|captcha|making sure you.re not a bot|too many requests
""")
CHALLENGE_TEXT = _any_of(r"""
    enable (?:javascript and cookies|js and disable)|verif\w+ (?:that )?you are (?:a )?human|checking your browser
    unusual (?:traffic|activity) from your|incapsula incident|you.re not a robot
""")
LOGIN = _any_of(r"""
    (?:please )?(?:log ?in|sign in)(?: required| or register| to (?:continue|your .{0,20}account))?|anmelden|anmeldung
    logg inn|logga in|log ind|inloggen|connexion|se connecter|iniciar sesión|accedi
""")
# Matched at the start of a short block.
BOILERPLATE = _any_of(r"""
    \W{0,2}(?:advertisement|advertising|ad|sponsored|anzeige|werbung|publicité|publicidade?|pubblicità|annonse|reklama
        |реклама|広告)\W{0,3}$
    (?:advertisement\W{1,3})?(?:story|article|content) continues|scroll to continue|continue reading\b
    (?:artikkelen|saken) fortsetter|continua (?:depois|após)|la suite après
    (?:read|see) (?:more|also|next)\b ?(?::|$|[|>»–-])|(?:also|must) read\b|related(?: \w+)? ?(?::|$)|more ?:
    (?:recommended|more) (?:stories|articles|videos|news|for you|on this(?: \w+)?):?$|you (?:may|might) also like
    (?:lesen sie (?:auch|mehr)|auch interessant|mehr zum thema|(?:à )?lire aussi|à lire|lee también|leggi anche
        |leia (?:também|mais)|les også|lees ook|läs (?:också|mer)|læs også|читайте также|baca juga)\b
    share(?: this(?: \w+)?| on \w+| article)?:?$|(?:click|tap) here\b|follow (?:us|@)|like us on|join our\b
    (?:sign up|subscribe) (?:now |here |today )?(?:for|to) .{0,60}(?:newsletter|e-?mail|briefing|channel|inbox|alerts)
    ©|copyright (?:©|\d{4})|(?:photo|image|picture|foto|bild)s?(?: credit)? ?:|(?:tags|topics|filed under) ?:
    we use cookies|this (?:web)?site uses cookies|(?:please )?enable javascript|your browser does(?: not|n.t) support
    \d+ (?:comments|min(?:ute)?s? read)$|loading\W{0,3}$|all rights reserved|the post .{1,160} appeared first on
""")
# What stands in for an embedded post until the reader agrees to load it.
EMBED_NOTICE = _any_of(r"""
    (?:empfohlener|externe[rn]?) (?:\w+ )?inhalt|an dieser stelle (?:finden|befindet)|ich bin damit einverstanden
    this (?:article contains content|content is provided by|embedded content)|allow \w+ content
    to (?:view|see|display) this (?:content|video|embed)|this content (?:is|has been) (?:blocked|imported)
    pour afficher ce contenu
""")
# Searched for in a paragraph's last words.
PICTURE_CREDIT = _any_of(r"""
    (?:[.(|/] ?|^)(?:(?:photo|image|picture) )?(?:credits?|photo|foto|bild|image|illustrasjon|crédito?) ?: [^:]{2,60}$
""")
# Searched for in a short span in or after a link.
LINK_HINT = _any_of(r"""
    ^\W{0,3}(?:link )?(?:open|opn|åpn|åbn|öppna|öffne|wird in|s?.?ouvre|(?:se |si )?(?:abre|apre))\w* .{0,25}
        (?:tab|window|fane|vind|flik|fönster|fenster|venster|onglet|fenêtre|pestaña|ventana|aba|janela|sched|finestra)
    ^\W{1,3}(?:(?:link is )?external(?: link)?|e[kx]stern\w* (?:lenke|lenkje|länk|link)|lien externe|new (?:tab|window)
        |nouvel(?:le fenêtre| onglet))\W{0,2}$
""")
# Searched for in paragraphs that hold a link and one of these words, which are far quicker to look for.
PROMOTION_WORDS = ("sign", "newsletter", "follow", "like us", "whatsapp", "click", "download", " sie uns", "boletín")
PROMOTION = _any_of(r"""
    sign(?:ing)? up (?:to|for|here|now|today)\b.{0,60}(?:newsletter|inbox|e-?mail)|our (?:\w+ ){0,3}newsletter
    follow us on|like us on|^follow .{0,40} on (?:twitter|x|facebook|instagram|google news)\b
    (?:our|unser\w*) whatsapp|click here to|download our .{0,20}app\b|unsere[nm]? (?:\w+ )?newsletter
    newsletter abonnieren|unterstützen sie uns|folgen sie uns|notre newsletter|nuestr[oa] (?:newsletter|boletín)
""")
