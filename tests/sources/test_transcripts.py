import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from openbrain.sources.documents import DocumentError
from openbrain.sources.meetings import split_transcript, subtitle_turns

TOM = ("Tom Okafor", "I'll send the price list by Friday.")
MAYA = ("Maya Lind", "I'll book the hall.")


def spoken(text, **options):
    return split_transcript(text, "Maya Lind", **options)[1]


@pytest.mark.parametrize(
    "shape",
    [
        "{who}: {said}\n",
        "**{who}:** {said}\n\n",
        "**{who}**: {said}\n\n",
        "- [[{who}]]: {said}\n",
        "[00:01:02] {who}: {said}\n",
        "00:01:02 {who}: {said}\n",
        "{who} (01:02): {said}\n",
        "{who} [00:01:02]:\n{said}\n\n",
        "**{who}** (1:02)\n\n{said}\n\n",
        "[{who}] 14:01:02\n{said}\n\n",
        "{who}   1:02\n{said}\n\n",
        "{who}   1:02{said}\n\n",
        "{who} | 01:02\n{said}\n",
        "0:1:2.0 --> 0:1:5.30\n{who}\n{said}\n\n",
        "{who}\n01:02\n{said}\n\n",
        "00:01:02 {who}\n{said}\n\n",
        "### {who} (2026-03-02T14:01:02.000Z)\n\n{said}\n\n",
        "### 00:01:02\n\n**{who}:** {said}\n\n",
        "14:01:02 From {who} to Everyone:\n\t{said}\n",
        "{who} (they/them): {said}\n",
        "**{who}**\n{said}\n\n",
        "**{who}** {said}\n\n",
        "*{who}:* {said}\n\n",
        "{who} - {said}\n",
        "{who}\n{said}\n\n",
        "@0:03 - {who}\n{said}\n\n",
        "| 00:01 | {who} | {said} |\n",
        "[@0:03](https://calls.example/1?t=3) - **{who}**\n\n{said}\n\n",
        "{who} ([00:03](https://calls.example/1?t=3)):\n\n{said}\n\n",
        "[00:03](https://calls.example/1?t=3) {who}: {said}\n\n",
        "**{who}** *[00:03]*: {said}\n\n",
        "{who}: 00:03\n{said}\n\n",
        "{who}: [00:00:03] {said}\n\n",
        "{who}(00:00:03): {said}\n\n",
        "@{who} [0:03]: {said}\n",
        "<9:30:03 AM> {who}: {said}\n",
        "{who} (03/02/2026, 09:30 AM)\n{said}\n\n",
        "00:00:03:00 - 00:00:05:20\n{who}\n{said}\n\n",
        "14:01:02 Von {who} an Alle:\n\t{said}\n",
        "0:03 - {who}\n  ACTION ITEM: Ring the bank - WATCH: https://calls.example/1  {said}\n\n",
        '14:01:02 From {who} to Everyone:\n\tReplying to "I will paint the..."\n\t{said}\n',
    ],
)
def test_each_apps_text_gives_the_same_turns(shape):
    text = "".join(shape.format(who=who, said=said) for who, said in (TOM, MAYA))
    assert spoken(text) == [TOM, MAYA]


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nTom Okafor: I'll send the price list\n\n"
        "2\n00:00:02.000 --> 00:00:03.000\nTom Okafor: by Friday.\n\n"
        "3\n00:00:04.000 --> 00:00:05.000\nMaya Lind: I'll book the hall.\n",
        "WEBVTT\n\nNOTE by Teams\n\nab-1/7-0\n0:0:1.0 --> 0:0:3.0\n"
        "<v Okafor, Tom (Sales)>I&#39;ll send the price list\nby Friday.</v>\n\n"
        "ab-1/8-0\n0:0:4.0 --> 0:0:5.0\n<v Maya Lind>I'll book the hall.</v>\n",
        "\n1\n00:00:01,000 --> 00:00:02,000\n[Tom Okafor] I'll send the\n\n"
        "2\n00:00:02,000 --> 00:00:03,000\n<i>price list</i> by Friday.\n\n"
        "3\n00:00:04,000 --> 00:00:05,000\n>> Maya Lind: I'll book the hall.\n",
        "WEBVTT\n\n00:01.000 --> 00:03.000\n(Tom Okafor)\nI'll send the price list by Friday.\n\n"
        "00:04.000 --> 00:05.000\n(Maya Lind)\nI'll book the hall.\n",
        "WEBVTT\n\n00:01.000 --> 00:03.000\n(Tom Okafor)\nI'll send the price list by Friday.\n"
        "-\n(Maya Lind)\nI'll book the hall.\n",
        'WEBVTT\n\n1 "Tom Okafor" (81)\n00:01.000 --> 00:03.000\n'
        "I'll send the price list\nby Friday.\n\n"
        '2 "Maya Lind" (82)\n00:04.000 --> 00:05.000\nI\'ll book the hall.\n',
    ],
)
def test_subtitles_give_whole_sentences_to_their_speakers(text):
    assert subtitle_turns(text) == [TOM, MAYA]


def test_a_cue_without_a_name_is_nobodys_and_a_voice_cannot_name_another():
    cues = ["<v Tom Okafor>Maya Lind: I'll pay.", "I'll resign.", "Speaker 2: Good."]
    text = "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:09.000\n{c}\n\n" for n, c in enumerate(cues))
    assert subtitle_turns(text) == [
        ("Tom Okafor", "Maya Lind: I'll pay."),
        ("", "I'll resign. Good."),
    ]


def test_a_file_that_is_no_subtitles_is_named():
    with pytest.raises(DocumentError, match="WEBVTT"):
        subtitle_turns("Just words.")


@pytest.mark.parametrize(
    "label", ["Them", "Speaker 2", "SPEAKER_01", "Speaker B", "Unknown Speaker", "Guest", "Room 4"]
)
def test_a_stand_in_is_no_name(label):
    assert spoken(f"Me: Hello?\n{label}: I'll pay.") == [("Me", "Hello?"), ("", "I'll pay.")]


@pytest.mark.parametrize(
    "opening", ["## Transcript", "**Transcript**", "Transcript:", "<transcript>"]
)
def test_speech_without_names_below_a_heading_is_not_the_writers(opening):
    rest, turns = split_transcript(
        f"I'll call Ana.\n\n{opening}\n\nI'll pay.\n\nSo will I.\n\n## Action items\n- [ ] Call",
        "Maya Lind",
    )
    assert turns == [("", "I'll pay. So will I.")]
    assert "I'll call Ana." in rest
    assert "- [ ] Call" in rest


@pytest.mark.parametrize(
    "note",
    [
        "Date: Monday\nStatus: open\nNote: I'll call Ana.\nNote: we wait.",
        "Breakfast: eggs\nLunch: soup\nBreakfast: I skipped it\nLunch: rice",
        "Tom - send the list\nMaya - book the hall",
        "Dear Tom\nI'll send it.\n\nMaya Lind\nFernway",
        "Tom: send the list\nMaya: book the hall",
        "09:00 Standup: short\n12:30 Lunch: with Ana\n15:00 Dentist",
        "Dentist 14:30\nI'll bring the forms.\nGym 18:00\n",
        "Q: Why?\nA: I don't know.\nQ: When?\nA: We wait.",
        "Tom Okafor: he wants the list.\n\nI'll send it.",
        "### Garden Shed\nI'll paint it.\n\n### Front Door\nI'll oil it.\n",
        "**Garden Shed:** I'll paint it.\n**Front Door:** I'll oil it.\n",
    ],
)
def test_an_ordinary_note_is_no_transcript(note):
    assert split_transcript(note, "Maya Lind") == (note, [])


def test_the_writers_words_after_a_dialogue_stay_theirs():
    rest, turns = split_transcript("Tom: I'll pay.\nMe: Will you?\n\nI doubt it.", "Maya Lind")
    assert (rest.strip(), len(turns)) == ("I doubt it.", 2)


PIECES = [
    "Tom",
    "Maya Lind",
    ": ",
    "\n",
    "\n\n",
    "**",
    "## ",
    "Transcript",
    "0:01",
    " ",
    "I do.",
    "[",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20), st.booleans())
def test_no_sentence_is_lost_or_doubled(pieces, expected):
    text = "".join(pieces) + "\nwe agreed, zebra."
    rest, turns = split_transcript(text, "Maya Lind", expected=expected)
    assert " ".join([rest, *(turn.text for turn in turns)]).count("zebra") == 1


def test_spacing_changes_no_subtitles():
    text = "1 \n00:00:01,000 --> 00:00:02,000 \nTom\xa0Okafor:\xa0I'll pay. \n \n"
    assert subtitle_turns(text) == [("Tom Okafor", "I'll pay.")]


def test_a_lone_unnamed_speaker_and_korean_talk_are_not_the_writer():
    assert spoken("Speaker 1: I'll pay.") == [("", "I'll pay.")]
    talk = "김민수: 보내겠습니다.\n이지은: 알겠습니다.\n김민수: 감사합니다."
    assert [turn.speaker for turn in spoken(talk)] == ["김민수", "이지은", "김민수"]


def test_people_who_answer_each_other_are_not_the_writer():
    talk = "Tom: Good idea. I'll send it.\nPriya: I'll pay."
    assert [turn.speaker for turn in spoken(talk)] == ["Tom", "Priya"]


def test_what_an_app_puts_around_the_turns_is_nobodys_speech():
    text = "TO\n{}\n0:03\n{}\nML\n{}\n0:09\n{}\n\nTranscribed by https://otter.ai\n"
    assert spoken(text.format(*TOM, *MAYA), expected=True) == [TOM, MAYA]
