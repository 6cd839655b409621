"""Mail that is not English, and `--language`."""

import pytest

from openbrain.checker.grounding import unsupported
from tests.rig import MAYA

# The mail, its deadline and the date of that, and the line in the mail's language and in English.
PROMISES = [
    (
        "Ich schicke dir den Bericht bis Freitag.",
        "bis Freitag",
        "2026-03-06",
        "Bericht schicken",
        "Send the report by Friday",
    ),
    (
        "Je t'envoie le devis avant lundi prochain.",
        "avant lundi prochain",
        "2026-03-09",
        "Envoyer le devis",
        "Send the quote",
    ),
    (
        "Te mando el contrato mañana.",
        "mañana",
        "2026-03-03",
        "Mandar el contrato",
        "Send the contract",
    ),
    ("Я пришлю отчёт до пятницы.", "до пятницы", None, "Прислать отчёт", "Send the summary"),
    (
        "Lähetän raportin perjantaihin mennessä.",
        "perjantaihin mennessä",
        None,
        "Lähetä raportti",
        "Send the account",
    ),
    ("金曜日までに報告書を送ります。", "金曜日までに", None, "報告書を送る", "Send the document"),
]


@pytest.mark.parametrize("language", ["", "English"])
def test_foreign_mail_opens_loops_with_a_date_or_its_wording(maya, model, language):
    maya.configure(language=language)
    for hour, (said, *_) in enumerate(PROMISES, start=10):
        maya.mail(MAYA, said, subject=f"S{hour}", at=f"2026-03-02 {hour}:00")
    model.script = lambda prompt: {
        "commitments": [
            {
                "cite": prompt.cite(said),
                "direction": "i_owe",
                "text": lines[bool(language)],
                "due": due,
            }
            for said, due, _, *lines in PROMISES
        ]
    }
    maya.run()
    assert f"Write in {language or 'the language of each item'}." in model.prompts[0].text
    found = maya.cli("commitments", "--json").json
    assert {loop["evidence"][0]["quote"]: (loop["due"], loop["text"]) for loop in found} == {
        said: (day, lines[bool(language)]) for said, _, day, *lines in PROMISES
    }
    assert 'due "до пятницы"' in maya.page()


@pytest.mark.parametrize("language", ["German", "de-DE", "de_CH", "Deutsch (Schweiz)"])
def test_a_german_noun_is_no_name(language):
    assert unsupported("Den Vertrag schicken", "I will send the contract.", language=language) == ""


@pytest.mark.parametrize(
    ("line", "language"),
    [
        ("Send the quote by Tuesday", "en"),
        ("Send the quote to Zebulon", "en"),
        ("Send the quote for 900 €", "en"),
        ("Envoyer le devis à Zebulon", ""),
        ("Adopter un lama", ""),
    ],
)
def test_what_foreign_mail_does_not_say_is_refused(line, language):
    assert unsupported(line, "Je t'envoie le devis avant lundi prochain.", language=language)


@pytest.mark.parametrize("mail", ["José Müller <jose@la.de>\nReport due", "See you at the café."])
def test_a_foreign_name_or_word_does_not_loosen_the_check_on_english(mail):
    assert unsupported("Send llama food", mail, language="English")
