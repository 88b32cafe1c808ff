-- How words inflect. The index holds words as they are written, and a query asks for each form of its own; so a change
-- here needs no new index. Only inflection counts, and not comparison: "hospital" is not "hospitality", nor "good" "best".
SET LOCAL search_path = newsrake_data;

-- A form is a prefix, a root and an ending, and a word that is one form of a row has all the others.
CREATE TABLE paradigms (
    languages text[] NOT NULL,
    kind text NOT NULL CHECK (kind IN (
        'regular',
        'by_stem',  -- only the forms that also have the word's Snowball stem: "hoping" is no form of "hop"
        'irregular',  -- also for stop words
        'strong'  -- likewise, but not within a phrase: one who quotes "said no" does not want "say no"
    )),
    root text NOT NULL,  -- a regular expression
    prefixes text[] NOT NULL,
    endings text[] NOT NULL
);

-- Here the lists are parted by spaces, with - for nothing, and spelt as by `plain_words`. Any clitic may follow any ending.
CREATE TEMP TABLE listed (
    languages text, kind text, root text, endings text, clitics text DEFAULT '-', prefixes text DEFAULT '-'
) ON COMMIT DROP;

-- English.
INSERT INTO listed (languages, kind, root, endings) VALUES
    ('en', 'by_stem', '..', '- s ed ing'),
    ('en', 'by_stem', '..', 'e es ed ing'),
    ('en', 'by_stem', '..', 'y ies ied ying'),
    ('en', 'by_stem', '.', 'ie ies ied ying'),
    ('en', 'regular', '.(ss|x|z|[cs]h)$|...o$|^(g|bi|atl|canv)as$|^(b|vir|bon|camp|cens|foc|stat|surpl|circ)us$', '- es'),
    ('en', 'regular', '..(ee|[aiu])$', '- s'),
    ('en', 'regular', '(cri|ly|the|gno|oa|pha)s$', 'is es'),
    ('en', 'regular', '(wi|kni|^li)$', 'fe ves'),
    ('en', 'regular', '(hal|cal|el|wol|thie|loa|scar|hoo|dwar)$', 'f ves');
INSERT INTO listed (languages, kind, root, endings)
SELECT 'en', 'by_stem', '..', replace('_ _s __ed __ing', '_', letter) FROM string_to_table('b d g m n p r t', ' ') letter
UNION ALL SELECT 'en', 'regular', '...[eo]$', 'l ls lled lling';

INSERT INTO listed (languages, kind, root, endings)
SELECT 'en', 'irregular', '^$|^wo$|...[^aeiou]$|(ice|wo|re)$', 'man men'
UNION ALL SELECT 'en', 'irregular', '^(|grand|school|step)$', 'child children'
UNION ALL SELECT 'en', 'strong', '^(|over|under|out|with|mis|fore|up|re|un)$', btrim(forms, E' \n') FROM string_to_table('
    arise arises arose arisen arising, beat beats beaten beating, become becomes became becoming,
    begin begins began begun beginning, bend bends bent bending, bite bites bitten biting,
    bleed bleeds bled bleeding, blow blows blew blown blowing, break breaks broke broken breaking,
    breed breeds bred breeding, bring brings brought bringing, build builds built building,
    burn burns burnt burned burning, buy buys bought buying, catch catches caught catching,
    choose chooses chose chosen choosing, come comes came coming, deal deals dealt dealing,
    dig digs dug digging, draw draws drew drawn drawing, dream dreams dreamt dreamed,
    drink drinks drank drunk drinking, drive drives drove driven driving, eat eats ate eaten eating,
    fall falls fell fallen falling, feed feeds fed feeding, feel feels felt feeling,
    fight fights fought fighting, find finds found finding, flee flees fled fleeing,
    fly flies flew flown flying, forbid forbids forbade forbidden, forget forgets forgot forgotten forgetting,
    forgive forgives forgave forgiven, free frees freed freeing, freeze freezes froze frozen freezing,
    get gets got gotten getting, give gives gave given giving, go goes went gone going,
    grow grows grew grown growing, hang hangs hung hanged hanging, hear hears heard hearing,
    hide hides hid hidden hiding, hold holds held holding, keep keeps kept keeping,
    know knows knew known knowing, lay lays laid laying, lead leads led leading,
    learn learns learnt learned learning, leave leaves left leaving, lend lends lent lending,
    light lights lit, lose loses lost losing, make makes made making, mean means meant meaning,
    meet meets met meeting, own owns owned owning, pay pays paid paying, prove proves proved proven proving,
    ride rides rode ridden riding, ring rings rang rung ringing, rise rises rose risen rising,
    run runs ran running, say says said saying, see sees saw seen seeing, seek seeks sought seeking,
    sell sells sold selling, send sends sent sending, shake shakes shook shaken shaking,
    shoot shoots shot shooting, show shows showed shown showing, shrink shrinks shrank shrunk shrinking,
    sing sings sang sung singing, sink sinks sank sunk sinking, sit sits sat sitting,
    sleep sleeps slept sleeping, slide slides slid sliding, speak speaks spoke spoken speaking,
    spend spends spent spending, spin spins spun spinning, stand stands stood standing,
    steal steals stole stolen stealing, stick sticks stuck sticking, strike strikes struck striking,
    swear swears swore sworn, sweep sweeps swept sweeping, swim swims swam swum swimming,
    swing swings swung swinging, take takes took taken taking, teach teaches taught teaching,
    tear tears tore torn tearing, tell tells told telling, think thinks thought thinking,
    throw throws threw thrown throwing, wake wakes woke woken waking, wear wears wore worn wearing,
    win wins won winning, write writes wrote written writing, add adds added adding', ',') forms
UNION ALL SELECT 'en', 'irregular', '^$', btrim(forms, E' \n') FROM string_to_table('
    leaf leaves, mouse mice, louse lice, foot feet, tooth teeth, goose geese, ox oxen, person persons people,
    penny pennies pence, criterion criteria, phenomenon phenomena, bacterium bacteria, fungus fungi,
    stimulus stimuli, nucleus nuclei, index indexes indices, matrix matrices, appendix appendices,
    quiz quizzes, referendum referendums referenda, curriculum curriculums curricula, stadium stadiums stadia', ',') forms;

-- Bokmål, Nynorsk and Danish share their rows, since a text may mix them and a reader types either.
INSERT INTO listed (languages, kind, root, endings, clitics)
SELECT 'nb nn da', 'regular', * FROM (VALUES
    ('^(?=..).*[aeiouyæøå]', '- en et a er ene ar ane', '- s'),
    ('^(?=..).*[aeiouyæøå]', 'e en et a er ene ar ane', '- s'),
    ('[aeiouyæøå].|^se$', 'er eren ere erne ar aren arar arane', '- s'),
    ('[aeiouyæøå]', 'el elen elet let la ler lene lar lane elt le', '- s'),
    ('[aeiouyæøå].*[tdgk]$', 'er eren eret ret re rer rene ra rar rane', '- s'),
    ('[aeiouyæøå]', 'm mmen mmet mma mmer mmene mmar mmane', '- s'),
    ('.so$|^(to|du|stra|gru|ø|sle|kla)$', 'm mt mme', '-'),
    ('(gle|ste|skre|drø|dø|rø|tø|gje|gøy|svø|kle|ske|te)$', 'mme mmer mmes mte mt mde md', '-'),
    ('(spi|sti|ka|ski|fy|sme|te|fe|hy)$', 'lle ller lles lte lt llar', '-'),
    ('(kje|bre|te|spe|begy|skjø|lø|re|forky)$', 'nne nner nnes nte nt', '-'),
    ('...e$|^(sni|vi)$', 'll lt lle', '-'),
    ('(grø|ty|sa|skjø)$', 'nn nt nne', '-'),
    ('(by|try|sty)$', 'gg gt gge gger gde gd', '-'),
    ('..[eir]$', 'um umet et er ene a', '- s'),
    ('(åp|op|voks|vaks|sult|mod|nak|krist|eg|eig|våk|slit|sjeld|ått|rust)$', 'en ent ne enet nene', '-'),
    -- Short roots are listed, or "kort" would be a form of "kor".
    ('....|^(dyp|dyr|fet|fin|god|gul|hel|høg|høy|lav|lik|lys|låg|løs|myk|nær|ond|pen|rar|ren|rik|rød|sen|sur|syk|ung|vid)$',
        '- t e', '-'),
    ('(ny|fri|blå|grå|^rå)$', '- tt e', '-'),
    ('(bo|bu|tro|tru|snu|nå|gro|^ro|^sy|bety|skje|spå|bry|sky|flå|strø|kle|blø)$', '- r dde dd', '-'),
    ('[aeiouyæøå].', 'e er es et a ar ast ede ete ende ande', '-'),
    ('...[^aeiouyæøå]$|^(an|øk|del|døp|før|hør|kok|lek|les|lik|lys|lån|lær|løs|mal|men|mål|nøl|rop|søk|tal|tap|tål|vis)$',
        'e er es te t ende ande', '-'),
    ('.([aeiouyæøå][gv]|ei|øy)$', 'e er es de d', '-')
) regular
UNION ALL  -- In Norwegian only a noun in -er has this plural: "seerne" is no form of "se".
SELECT 'da', 'regular', '^(?=..).*[aeiouyæøå]', endings, '- s'
FROM (VALUES ('- en et er erne'), ('e en et er erne')) danish (endings)
UNION ALL  -- A double consonant is single before another: sykkel and sykler, and Danish hotel and hoteller.
SELECT languages, 'regular', '[aeiouyæøå]$', replace(endings, '_', letter), '- s' FROM (VALUES
    ('nb nn da', '__el __elen __elet _ler _lene _lar _lane _let _le'),
    ('nb nn da', '__er __eren __eret _re _rer _rene _rar _rane _ret'),
    ('da', '_ __en __et __er __erne __e __ene')
) doubled (languages, endings), string_to_table('b d f g k l m n p r s t', ' ') letter;

INSERT INTO listed (languages, kind, root, endings, clitics)
SELECT 'nb nn da', 'irregular', '^$|...', btrim(forms, E' \n'), '- s' FROM string_to_table('
    bok boka boken bøker bøkene, bog bogen bøger bøgerne, bonde bonden bønder bøndene,
    bror broren brødre brødrene brør brørne, datter datteren dattera døtre døtrene dotter dottera døtrer,
    far faren fedre fedrene fedrar fedrane, mor mora moren mødre mødrene mødrer, mann mannen menn mennene,
    mand manden mænd mændene, barn barnet barna born borna børn børnene,
    fot foten føtter føttene føter føtene, rot rota roten røtter røttene røter røtene,
    bot bota boten bøter bøtene, hånd hånda hånden hand handa hender hendene,
    tann tanna tannen tenner tennene, natt natta natten netter nettene,
    strand stranda stranden strender strendene, kraft krafta kraften krefter kreftene,
    stang stanga stangen stenger stengene, tre treet trær trærne trea, kne kneet knær knærne,
    ku kua kyr kyrne kuer kuene, gås gåsa gjess gjessene, øye øyet øyne øynene, liten lita lite lille små,
    gammel gammelt gamle gamal gamalt, kollega kollegaen kolleger kollegene kollegaer kollegaene,
    konto kontoen konti kontoer', ',') forms;
-- An infinitive that is far commoner as a noun, such as "by", is left out.
INSERT INTO listed (languages, kind, root, endings)
SELECT 'nb nn', 'strong', '^(|an|av|be|for|fore|fram|frem|gjen|gjennom|inn|ned|om|opp|over|på|til|under|ut|ved|del|unn)$',
    btrim(forms, E' \n') FROM string_to_table('
    be ber ba bad bedt, binde binder bind bandt batt bundet bunde, brenne brenner brant brann brent,
    bringe bringer brakte brakt, bryte bryter bryt brøt braut brutt brote, byr bød baud budt bydd,
    bære bærer bar båret bere ber bore, dra drar dreg dro drog dratt,
    drikke drikker drikk drakk drukket drukke, drive driver driv drev dreiv drevet,
    dø dør døde dødd døy døyr døydde, falle faller fell falt fall, finne finner finn fant fann funnet funne,
    fly flyr fløy flaug fløyet floge, forsvinne forsvinner forsvinn forsvant forsvann forsvunnet forsvunne,
    fortelle forteller fortalte fortalt fortelje fortel fortalde, fryse fryser frys frøs fraus frosset frose,
    følge følger fulgte fulgt følgje følgjer følgde følgt, få får fikk fekk fått,
    gi gir ga gav gitt gje gjev gjeve, gjelde gjelder gjeld gjaldt, gjøre gjør gjorde gjort gjere gjer,
    gripe griper grip grep greip grepet, gråte gråter græt gråt gret grått, gå går gikk gjekk gått,
    hjelpe hjelper hjalp hjulpet hjelpt, holde holder holdt halde held heldt,
    komme kommer kom kommet kome kjem, legge legger la lagt leggje legg,
    ligge ligger lå ligget liggje ligg låg, løpe løper løp løpt, rive river riv rev reiv revet,
    se ser så sett sjå såg, selge selger solgte solgt selje sel selde seld,
    sette setter satte satt setje set sett, si sier sa sagt seie seier,
    sitte sitter satt sittet sitje sit sat sete, skjære skjærer skar skåret skjere skjer skore,
    skrive skriver skriv skrev skreiv skrevet, skyte skyter skyt skjøt skaut skutt skote,
    slippe slipper slapp sluppet sleppe slepp, slå slår slo slått slege, sove sover søv sov sovet,
    spørre spør spurte spurt spørje spurde, springe springer spring sprang sprunget,
    stige stiger stig steg steig steget, stikke stikker stikk stakk stukket stukke,
    stjele stjeler stjal stjålet stele stel stal stole, strekke strekker strakk strakte strukket,
    stå står sto stod stått, synge synger sang sunget syngje syng song sunge,
    synke synker sank sunket søkke søkk sokk sokke, ta tar tek tok tatt teke,
    treffe treffer traff truffet trefte, trekke trekker trakk trukket trekkje trekte,
    tvinge tvinger tvang tvunget, velge velger valgte valgt velje valde vald,
    vinne vinner vinn vant vann vunnet vunne, vite vet visste visst veit', ',') forms;

-- The other languages have their regular endings.
INSERT INTO listed (languages, kind, root, endings, clitics) VALUES
    ('sv', 'regular', '..', '- en et ar arna er erna na', '- s'),
    ('sv', 'regular', '..', 'a an or orna', '- s'),
    ('sv', 'regular', '..', 'e en et ar arna er erna na ena', '- s'),
    ('sv', 'regular', '..', 'el eln let lar larna ler lerna', '- s'),
    ('sv', 'regular', '..', 'er ern ret rar rarna rer rerna', '- s'),
    ('sv', 'regular', '...', '- t a', '-'),
    ('sv', 'regular', '...', 'a ar er ade at ad de te t ande', '- s'),
    ('sv', 'irregular', '^$|...', 'man mannen män männen', '- s'),
    ('sv', 'irregular', '^$|...', 'land landet länder länderna', '- s'),
    ('sv', 'irregular', '^$|...', 'stad staden städer städerna', '- s'),
    ('sv', 'irregular', '^$|...', 'bok boken böcker böckerna', '- s'),
    ('de', 'regular', '...', '- e en em er ern es s', '-'),
    ('de', 'regular', '..(e|el|er)$', '- n', '-'),
    ('de', 'regular', '..(in|nis)$', '- nen se sen ses', '-'),
    ('nl', 'regular', '...', '- e en s t te ten de den', '-'),
    ('nl', 'regular', '..', 'heid heden', '-'),
    ('nl', 'regular', '..', 's zen ze', '-'),
    ('nl', 'regular', '..', 'f ven ve', '-'),
    ('fr', 'regular', '...', '- s x e es', '-'),
    ('fr', 'regular', '..', 'al ale ales aux ail', '-'),
    ('fr', 'regular', '..', 'if ifs ive ives', '-'),
    ('fr', 'regular', '..[eo]$', 'n ns nne nnes', '-'),
    ('fr', 'regular', '...', 'er e es ee ees ent ons ez ait aient ant era eront erait', '-'),
    ('fr', 'regular', '..', 'ir i is it ie ies issent issait issant ira iront', '-'),
    ('es pt ca gl', 'regular', '...', '- s es', '-'),
    ('es pt gl', 'regular', '...', 'o a os as', '-'),
    ('es', 'regular', '..', 'z ces', '-'),
    ('es', 'regular', '...', 'ar a an o ado ada ados adas ando aba aban aron ara aran', '-'),
    ('es', 'regular', '...', 'er ir e en io ido ida idos idas iendo ia ian ieron era ira', '-'),
    ('ca', 'regular', '...', 'a es', '-'),
    ('pt', 'regular', '..', 'ao oes aes aos', '-'),
    ('pt', 'regular', '..', 'l is', '-'),
    ('pt', 'regular', '..', 'm ns', '-'),
    ('pt', 'regular', '...', 'ar a am ou ado ada ados adas ando ava avam aram', '-'),
    ('it', 'regular', '...', 'o a i e hi he io', '-'),
    ('it', 'regular', '...', 'are a ano ato ata ati ate ando ava avano era', '-'),
    ('ro', 'regular', '...', '- a e i ul ului ii ilor ei ele elor ea uri urile urilor', '-'),
    ('id ms', 'regular', '...', '- nya', '-'),
    ('ru', 'regular', '...', '- а я о е ы и у ю ь й ом ем ой ей ою ью ов ев ам ям ами ями ах ях', '-'),
    ('ru', 'regular', '...', 'ый ий ой ая яя ое ее ые ие ого его ому ему ым им ом ем ую юю ей ых их ыми ими', '-'),
    ('ru', 'regular', '..', 'ок ец ка ца ку цу ком цем ке це ки цы ков цев кам цам ками цами ках цах', '-'),
    ('ru', 'regular', '..[аяеи]$', 'ть л ла ло ли ет ют ем т м', '- ся сь'),
    ('uk be', 'regular', '...', '- а я о е и і ы у ю ь ї ом ем ою ею ові еві ів ей ам ям ами ями ах ях', '-'),
    ('uk', 'regular', '...', 'ий ій а е і ого ому им ої ою у их ими', '-'),
    ('bg mk', 'regular', '...', '- а о е и я ът ят от та то те ата ото ите ове овете ия ият', '-'),
    ('pl', 'regular', '...', '- a e i o u y ie em iem om ow owi owie ami ach ego emu ej ym im ych ich ymi', '-'),
    ('cs sk', 'regular', '...', '- a e i o u y em om ou ov ovi ove um am ami ach ech och eho emu ej ym ych ymi ich im', '-'),
    ('hr bs sr sl', 'regular', '...', '- a e i o u om em ov ovi ova ove ima ama og oj ih im ega emu ah ami', '-'),
    ('sr', 'regular', '...', '- а е и о у ом ем ови ова ове има ама ог ој их им', '-'),
    ('lt', 'regular', '...', 'as is ys us a e o i u ui os es ai ei iai ia io iu ams oms ems ais omis oje eje uose ose', '-'),
    ('lv', 'regular', '...', 's is us a e i u am ai ei as es iem em os', '-'),
    ('el', 'regular', '...', 'οσ ου ο οι ων ουσ α ασ η ησ εσ ε ι ια εισ εων ατα ατοσ ατων', '-'),
    ('is fo', 'regular', '...', '- ur i a s u ar ir um inn in inum sins ins ið inu ina unni arnir irnar unum anna', '-'),
    ('fi', 'regular', '...', '- n a ä t ta tä ssa ssä sta stä lla llä lta ltä lle na nä ksi an än en in on un ja jen ien'
        ' issa issä ista istä illa illä ille ia iä', '-'),
    ('fi', 'regular', '...', 'nen sen sta stä set sten sia siä sessa sessä sesta sestä sella sellä selle seen', '-'),
    ('et', 'regular', '...', '- a e i u', '- d t s st l le lt ga ks sse de te'),
    ('hu', 'regular', '...', '- k ok ek ak ök a e ja je i ai ei',
        '- t at et ot ban ben ba be bol nak nek ra re rol on en n val vel tol hoz ig'),
    ('tr az', 'regular', '...', '- ler lar i u si su leri lari', '- i u e a yi yu ye ya in un nin nun de da te ta den dan ten tan'
        ' ni nu ne na nde nda nden ndan le la yle yla'),
    ('fa', 'regular', '..', '- ها های ان ات ی', '-'),
    ('hi', 'regular', '..', '- ा े ी ों ें ियों ियां', '-');
INSERT INTO listed (languages, kind, root, endings, prefixes) VALUES
    ('de', 'regular', '...', 'en e t te ten et ete eten end', '- ge'),
    ('ar', 'regular', '...', '- ة ات ون ين ان ا ها ه هم', '- ال و وال ب بال ل لل'),
    ('he', 'regular', '...', '- ים ות ה ת', '- ה ו ב ל מ ש וה שה מה');
INSERT INTO listed (languages, kind, root, endings)
SELECT 'de', 'regular', '^',
    replace(replace(replace('1_ 1_s 1_es 1_e 2_ 2_e 2_en 2_er 2_ern 2_n', '_', tail), '1', plain), '2', umlaut)
FROM (VALUES ('a', 'ä'), ('o', 'ö')) vowels (plain, umlaut),
    string_to_table('ch d dt fen ft g ter ld ll lk m mpf n nd ng nn ck hn pf rf rt rzt ss t tt tz um us uf', ' ') tail
UNION ALL  -- Dutch spells a long vowel once, and a short one with two consonants, when an ending follows.
SELECT 'nl', 'regular', '.', vowel || vowel || letter || ' ' || vowel || letter || 'en'
FROM string_to_table('a e o u', ' ') vowel, string_to_table('d g k l m n p r t', ' ') letter
UNION ALL SELECT 'nl', 'regular', '[aeiou]$', replace('_ __en __e', '_', letter)
FROM string_to_table('b d g k l m n p r s t', ' ') letter;

INSERT INTO paradigms
SELECT string_to_array(languages, ' '), kind, root, array_replace(string_to_array(prefixes, ' '), '-', ''), ARRAY(
    SELECT DISTINCT replace(ending || clitic, '-', '')
    FROM string_to_table(endings, ' ') ending, string_to_table(clitics, ' ') clitic
) FROM listed;

-- The word comes first. "Hans" is a stop word, and so no form of "hansen"; nor is "hanen" one of "han".
CREATE FUNCTION word_forms(word text, language text, in_phrase boolean) RETURNS text[] LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    snowball regdictionary := 'pg_catalog.' || coalesce('{
        "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish", "fr": "french",
        "hu": "hungarian", "it": "italian", "nb": "norwegian", "nl": "dutch", "nn": "norwegian", "pt": "portuguese",
        "ru": "russian", "sv": "swedish", "tr": "turkish"
    }'::jsonb ->> language || '_stem', 'simple');
    stem text[] := ts_lexize(snowball, word);
    tails text[] := ARRAY(SELECT right(word, n) FROM generate_series(0, length(word)) n);
BEGIN
    RETURN word || ARRAY(
        WITH parsed AS MATERIALIZED (
            SELECT p.*, substr(word, length(prefix) + 1, length(word) - length(prefix || ending)) AS own_root
            FROM newsrake_data.paradigms p, unnest(prefixes) prefix, unnest(endings) ending
            WHERE language = ANY (languages) AND endings && tails
                AND ending = ANY (tails) AND starts_with(word, prefix) AND length(prefix || ending) <= length(word)
        )
        SELECT DISTINCT form
        FROM parsed, unnest(prefixes) prefix, unnest(endings) ending, concat(prefix, own_root, ending) form
        WHERE own_root ~ root AND form <> word AND CASE kind
            WHEN 'irregular' THEN true
            WHEN 'strong' THEN NOT in_phrase
            WHEN 'by_stem' THEN stem <> '{}' AND ts_lexize(snowball, form) = stem
            ELSE stem <> '{}' AND ts_lexize(snowball, form) <> '{}' END
    );
END $$;
