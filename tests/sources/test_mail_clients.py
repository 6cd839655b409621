"""How each mail client introduces what it quotes, and writes a date."""

import pytest

from openbrain.sources.mail import is_sent_folder, is_unwanted
from openbrain.sources.mail.parts import parts_of
from tests.sources.letters import letter, parse

OWN, THEIRS = "Thanks, noted.", "I will send the quote by Friday."
TOM = "Tom Okafor <tom@south.example>"


@pytest.mark.parametrize(
    "intro",
    [
        "---- Tom Okafor wrote ----",
        f"{TOM} hat am 02.03.2026 09:30 CET geschrieben:",
        "Tom Okafor schrieb am 02.03.26 um 09:30:",
        "Tom Okafor/Sales/South wrote on 03/02/2026 09:30:11 AM:",
        f"Zitat von {TOM}:",
        "‐‐‐‐‐‐‐ Original Message ‐‐‐‐‐‐‐",
        f"---- Replied Message ----\n| From | {TOM} |",
        f"---- 回复的原邮件 ----\n| 发件人 | {TOM} |",
        f"-----Izvirno sporočilo-----\nOd: {TOM}\nPoslano: 2. 3. 2026 09:30\nZadeva: Plan",
    ],
)
def test_history_with_no_quotation_marks_is_not_the_authors(intro):
    assert parse(letter(f"{OWN}\n\n{intro}\n{THEIRS}")).text == OWN


@pytest.mark.parametrize(
    "line", ["Tom wrote on Monday:", "Das hat Tom geschrieben:", "--- Next steps ---"]
)
def test_the_authors_own_prose_opens_no_history(line):
    assert THEIRS in parse(letter(f"{OWN}\n\n{line}\n{THEIRS}")).text


@pytest.mark.parametrize(
    "intro",
    [
        f"On Mar 2, 2026, at 9:30\u202fAM, {TOM} wrote:",
        "Tom Okafor schrieb am 02.03.26 um 09:30:",
        f"Op 2 mrt 2026 om 09:30 heeft {TOM} het volgende geschreven:",
        f"Понедельник, 2 марта 2026, 9:30 +03:00 от {TOM}:",
        f"2026/03/02 9:30、{TOM}のメール:",
        f"Wiadomość napisana przez {TOM} w dniu 2 mar 2026, o godz. 09:30:",
    ],
)
def test_a_quoted_message_has_its_authors_bare_name(intro):
    (quoted,) = parts_of(parse(letter(f"{OWN}\n\n{intro}\n> {THEIRS}"))).messages
    assert (quoted.author.name, f"{quoted.at:%F %R}") == ("Tom Okafor", "2026-03-02 09:30")


@pytest.mark.parametrize(
    "date",
    [
        "2026년 3월 2일 오후 9시 30분",
        "2026年3月2日 21時30分",
        "2. března 2026 21:30",
        "2 Mart 2026 Pazartesi 21:30",
        "2 березня 2026 р. 21:30",
        "2. maaliskuuta 2026 21.30",
        "2026. március 2. 21:30",
    ],
)
def test_a_date_in_the_clients_language(date):
    assert f"{parse(letter(Date=date)).at:%F %R}" == "2026-03-02 21:30"


def test_folders_as_asian_and_russian_clients_name_them():
    assert all(map(is_sent_folder, ["已傳送郵件", "送信箱", "보낸메일"]))
    assert all(map(is_unwanted, ["Удалённые элементы", "已删除的邮件", "草稿夹", "임시저장"]))
