from ingest.article.copies import same_subject

SMALL_PRINT = (
    "Nordvik Verft AS er et familieeid verft som har bygd og reparert fartøy siden før krigen. Selskapet har kunder "
    "langs hele kysten, og legger vekt på kvalitet, sikkerhet og korte leveringstider i alt det gjør. "
)
FIRE = "Det brøt ut brann i malerhallen i natt. Ingen ble skadet."
ORDER = "En kontrakt om to elektriske ferjer ble undertegnet i dag."


def test_small_print_makes_no_copy_wherever_it_stands():
    assert not same_subject(
        "Brann i malerhallen", f"{FIRE} {SMALL_PRINT}", "Kontrakt om ferjer", f"{ORDER} {SMALL_PRINT}"
    )
    assert not same_subject("Brann i malerhallen", SMALL_PRINT + FIRE, "Kontrakt om ferjer", SMALL_PRINT + ORDER)


def test_a_copy_may_have_its_own_headline_and_opening():
    story = f"{FIRE} {SMALL_PRINT}"
    assert same_subject("Brann i malerhallen", story, "Dramatisk natt", f"Naboene våknet av sirener. {story}")
    assert same_subject(
        "Brann i malerhallen", story, "Verft i brann", f"Ingen skadet i brann i malerhallen. {SMALL_PRINT}"
    )
