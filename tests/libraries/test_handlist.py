import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import solver
from solver.game.rules import parse_rules
from trainer.core.errors import Refusal
from trainer.libraries.handlist import read_hand_file, read_hand_list

PINEAPPLE = parse_rules()
CLEAN = "As Ah Kd 7c 2s\nQs Qh Td 5c 3h vs Ks / 7h 7d / Jc Tc"


def read(text, rules=PINEAPPLE, **options):
    return read_hand_list(text, rules, **options)


def refusal_of(text, **options):
    with pytest.raises(Refusal) as raised:
        read(text, **options)
    return raised.value


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper(),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        "asahkd7c2s\nQsQh10d5c3h vs. Ks/7d7h/JcTc",
        "A♠️ A♥️ K♦️ 7♣️ 2♠️\nQ♠-Q♥-10♦-5♣-3♥ against top: K♠ mid: 7♦ 7♥ bot: J♣ T♣",
        "1. As Ah Kd 7c 2s  # from Tuesday\n2) Qs Qh Td 5c 3h vs Ks | 7d 7h | Jc Tc",
        "As,Ah,Kd,7c,2s,\nQs,Qh,Td,5c,3h,Ks / 7d 7h / Jc Tc\n,,,,,\n",
        "As|Ah|Kd|7c|2s\nQs|Qh|Td|5c|3h|Ks / 7d 7h / Jc Tc",
        '"As Ah Kd 7c 2s";""\n"Qs Qh Td 5c 3h";"Ks / 7d 7h / Jc Tc"',
        "Datum;Karten;Gegner\n12/03;As Ah Kd 7c 2s;;leicht\n13/03;Qs Qh Td 5c 3h;Ks / 7d 7h / Jc Tc;schwer",
        "Hands, week 3\nAs,Ah,Kd,7c,2s\nQs,Qh,Td,5c,3h,Ks / 7d 7h / Jc Tc",
        "Hands\nSaved on Monday\nhand,opponent\nAs Ah Kd 7c 2s\nQs Qh Td 5c 3h,Ks / 7d 7h / Jc Tc",
        "Hands for Thursday\n\nHand\n" + CLEAN,
        "sep=;\nMy list;;\n;;\nNo.;HAND;Opponent\n1;As Ah Kd 7c 2s;\n2;Qs Qh Td 5c 3h;Ks / 7d 7h / Jc Tc\n;;",
        "#,Hand,Opponent\n1,As Ah Kd 7c 2s,\n2,Qs Qh Td 5c 3h,Ks / 7d 7h / Jc Tc",
        "Card 1\tCard 2\tCard 3\tCard 4\tCard 5\tVillain\nAs\tAh\tKd\t7c\t2s\nQs\tQh\tTd\t5c\t3h\tKs / 7d 7h / Jc Tc",
        "| # | Hand | Opponent |\n|--:|---|---|\n| 1 | `As Ah Kd 7c 2s` | |\n| 2 | Qs Qh Td 5c 3h | `Ks/7d7h/JcTc` |",
        "- `As Ah Kd 7c 2s`\n- **Qs Qh Td 5c 3h** vs Ks-7d7h-JcTc",
        "Hand: As Ah Kd 7c 2s\nHand #2: Qs Qh Td 5c 3h Opponent: T=Ks M=7d 7h B=Jc Tc",
        "id,T0_Hand,T0_Opponent,T1_Hand\n1,As Ah Kd 7c 2s,,9s 9h 4d\n2,Qs Qh Td 5c 3h,Ks / 7d 7h / Jc Tc,",
        "Рука;Соперник\nAs Ah Kd 7c 2s;\nQs Qh Td 5c 3h;верх Ks середина 7d 7h низ Jc Tc",
        "Ａｓ　Ａｈ　Ｋｄ　７ｃ　２ｓ\nＱｓ、Ｑｈ、Ｔｄ、５ｃ、３ｈ　ｖｓ　Ｋｓ／７ｄ７ｈ／ＪｃＴｃ",
        'note,opponent,hand\n"Aces, with Kd\nagain",,"As,Ah,Kd,7c,2s"\n,"Ks\n7d 7h\nJc Tc",Qs Qh Td 5c 3h',
    ],
)
def test_ordinary_ways_of_writing_a_list_read_the_same(text):
    assert read(text).text() == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_encoding_reads_the_same(encoding):
    assert read(read_hand_file(f"Séance d’été\r\n{CLEAN}".encode(encoding))).text() == CLEAN


@pytest.mark.parametrize(
    "text, notes",
    [
        ("As Ah Kd 7c 2s # Aces low, Kd on top\nQs Qh Td 5c 3h", ["Aces low, Kd on top", ""]),
        ("#1 As Ah Kd 7c 2s # first\n#2 Qs Qh Td 5c 3h #2 of the set;;", ["first", "#2 of the set"]),
        (
            "Hand,Note\nAs Ah Kd 7c 2s,Aces low, Kd on top\nQs Qh Td 5c 3h,Low, never As",
            ["Aces low, Kd on top", "Low, never As"],
        ),
        ("Hand,Note\nAs Ah Kd 7c 2s # Aces\nQs Qh Td 5c 3h # Queens,on top", ["Aces", "Queens\non top"]),
        ("Date,Hand\n3/4,As Ah Kd 7c 2s # Aces, low\n3/4,Qs Qh Td 5c 3h", ["Aces, low", ""]),
        ("As Ah Kd 7c 2s # One\nQs Qh Td 5c 3h\nAh As Kd 7c 2s # Two\nAd Ac Ks 7h 2d # One", ["One\nTwo", ""]),
        (
            "As Ah Kd 7c 2s\tAces low, Kd on top\nQs Qh Td 5c 3h, play it as a draw",
            ["Aces low, Kd on top", "play it as a draw"],
        ),
        ("As Ah Kd 7c 2s, Aces; the K♦ too\nQs Qh Td 5c 3h\tthen throw 3h", ["Aces; the K♦ too", "then throw 3h"]),
        ("Hand,Explanation,Tip\nAs Ah Kd 7c 2s,Aces low,Wait\nQs Qh Td 5c 3h", ["Aces low\nWait", ""]),
        ("Hand,Opponent\nAs Ah Kd 7c 2s,,Aces low\nQs Qh Td 5c 3h", ["Aces low", ""]),
        ("As Ah Kd 7c 2s # Aces low\n# and wait\nQs Qh Td 5c 3h\n  # Queens", ["Aces low\nand wait", "Queens"]),
        ('"As Ah Kd 7c 2s # a ""trap"", really",,\nQs Qh Td 5c 3h', ['a "trap", really', ""]),
        ('Hand;Date;Notes\nAs Ah Kd 7c 2s;3/4;"Two\nlines"\nQs Qh Td 5c 3h;;Rule #1', ["Two\nlines", "Rule #1"]),
        ("Ａｓ Ah Kd 7c 2s ＃エース！\nQs Qh Td 5c 3h", ["エース！", ""]),
        ("hand,comment\nAs,Ah,Kd,7c,2s,aces\nQs Qh Td 5c 3h", ["aces", ""]),
    ],
)
def test_notes_stay_with_their_hands(text, notes):
    found = read(text)
    assert (found.text(), found.notes) == ("As Ah Kd 7c 2s\nQs Qh Td 5c 3h", notes)


@pytest.mark.parametrize(
    "text",
    [
        "As Ah Kd 7c 2s # Aces low,\nand keep the Kd up\nQs Qh Td 5c 3h",
        'As Ah Kd 7c 2s\t"Aces low,\nand keep the Kd up"\nQs Qh Td 5c 3h',
        "Hand;Note\nAs Ah Kd 7c 2s;Aces low,\nand keep the Kd up\nQs Qh Td 5c 3h",
        "Hand;Note\nAs Ah Kd 7c 2s;Aces low,\n;and keep the Kd up\nQs Qh Td 5c 3h",
    ],
)
def test_a_coachs_note_may_run_on_to_a_second_line(text):
    first, second = read(text, any_street=True).notes
    assert (first.replace(",", ""), second) == ("Aces low\nand keep the Kd up", "")


@pytest.mark.parametrize(
    "line", ["Qs Qh Td 5c keep the queens in the bottom row", "Qs Qh Td 5c 3h, Ks / 7d 7x / Jc Tc", "QQT53"]
)
def test_a_mistyped_position_is_never_taken_for_a_note(line):
    assert "Line 2" in refusal_of(f"As Ah Kd 7c 2s\n{line}", any_street=True).message


def test_text_that_is_in_no_note_is_named():
    typed = "# Week 3\n1,As Ah Kd 7c 2s,12/03\n\n# Queens\n"
    found = read(f"{typed}Hand,Level,Empty,Note\nQs Qh Td 5c 3h,hard,,Up\nJs Jh Td 5c 3h,easy", any_street=True)
    assert (found.notes, sorted(found.left_out)) == (["", "Up", ""], ["12/03", "Level", "Queens", "Week 3"])


def test_a_note_stays_with_the_suits_that_it_was_written_for():
    found = read("As Ah Kd 7c 2s\nAd Ac Ks 7h 2d # Two diamonds\nAh As Kd 7c 2h # Two hearts")
    assert found.text() == "Ad Ac Ks 7h 2d"
    assert found.notes == ["Two diamonds\nTwo hearts\n(Written for these suits: A♠ A♥ K♦ 7♣ 2♥.)"]


def test_a_fantasyland_opponent_in_a_cell_of_its_own_is_no_note():
    assert read("As Ah Kd 7c 2s, vs fantasy:14").deals[0].opponents == ["fantasy:14"]


def test_an_empty_top_row_stays_the_opponents():
    assert read("Qs Qh Td 5c 3h / 7d 7h / Ks Jc Tc").deals[0].opponents == ["/ 7h 7d / Ks Jc Tc"]


def test_repeats_in_other_suits_and_titles_are_counted():
    found = read("Week 3\nAs Ah Kd 7c 2s\nAc Ad Kh 7s 2c\nAs Ah Kd 7c 2d")
    assert (len(found.deals), found.repeats, found.skipped) == (2, 1, [1])


def test_the_two_jokers_are_one_opening():
    found = read("X2 Ah Kd 7c 2s\njoker Ah Kd 7c 2s", parse_rules("jokers"))
    assert (found.text(), found.repeats) == ("X2 Ah Kd 7c 2s", 1)


def test_taiwanese_hands_have_seven_cards():
    assert read("As,Ah,Kd,9d,7c,4h,2s", parse_rules("taiwanese")).text() == "As Ah Kd 9d 7c 4h 2s"


def test_bad_lines_are_listed_by_number():
    text = "As Ah Kd 7c 2x\n\nAs Ah Kd 7c 2s\nAs As Kd 7c 2s\nAs Ah Kd 7c\nAs Ah Kd 7c 2s 9d\nthe end\nX1 Ah Kd 7c 2s"
    lines = {each["line"]: each["message"] for each in refusal_of(text).details["lines"]}
    assert list(lines) == [1, 4, 5, 6, 7, 8]
    assert "'2x'" in lines[1]
    assert "As appears twice" in lines[4]
    assert "4 cards" in lines[5]
    assert "6 cards" in lines[6]
    assert "no jokers" in lines[8]


def test_line_numbers_hold_under_a_header_and_a_cell_of_two_lines():
    text = 'Title\nhand,note\nAs Ah Kd 7c 2s,"two\nlines"\nAs Ah Kd,short'
    assert [each["line"] for each in refusal_of(text).details["lines"]] == [5]


def test_a_row_under_a_header_is_never_taken_for_a_title():
    assert "Line 2" in refusal_of("Hand\naces\nAs Ah Kd 7c 2s").message


def test_an_open_quotation_mark_cannot_swallow_hands():
    refusal = refusal_of('hand,note\nAs Ah Kd 7c 2s,"oops\nQs Qh Td 5c 3h,fine')
    assert "Line 2: A quotation mark" in refusal.message


def test_a_long_run_of_bad_lines_is_cut_short():
    refusal = refusal_of("As Ah Kd 7c\n" * 500)
    assert refusal.message.startswith("More than 20 lines")
    assert len(refusal.details["lines"]) == 20


def test_empty_lists_long_lists_and_workbooks_are_refused_by_name():
    assert "no hands" in refusal_of("hand,opponent\n").message
    assert "up to 1 different" in refusal_of(CLEAN, most=1).message
    with pytest.raises(Refusal, match="Save the sheet as CSV"):
        read_hand_file(b"PK\x03\x04rest")


@pytest.mark.parametrize("first", ["993JJ", "9 9 3 J J", "1. AAKxx", "Hand: AKQJTs"])
def test_a_first_hand_without_suits_is_no_title(first):
    [line] = refusal_of(f"{first}\nAs Ah Kd 7c 2s").details["lines"]
    assert line["line"] == 1
    assert "needs a suit" in line["message"]


@pytest.mark.parametrize(
    ("document", "place"),
    [
        ({"stakes": 100, "handData": {"1": [{"rows": "Ks0/Ah0 Ac0/8c0 9h0"}]}}, "under Hands"),
        ({"hand": 3, "seats": ["a", "b"]}, "under Hands"),
        ("Anna: Kd0 Kc2 3h4 / As0 Ad1 4c2 9d3 5s4 / 8h0 8d0 Jc0 Js1 2h3", "under Hands"),
        ({"kind": "setwise-library", "version": 1}, "Import"),
    ],
)
def test_another_kind_of_file_is_sent_where_it_belongs(document, place):
    refusal = refusal_of(json.dumps(document, indent=2))
    assert place in refusal.message
    assert "lines" not in refusal.details


def test_a_players_list_is_limited_in_bytes_and_in_lines():
    assert "1 MB" in refusal_of("As Ah Kd 7c 2s # " + "я" * 500_000, most=10).message
    assert "5,000 lines" in refusal_of("AsAhKd7c2s\n" * 5_001, most=10).message


def test_a_repeated_line_is_read_once(monkeypatch):
    requests, parse = [], solver.parse_request
    monkeypatch.setattr(solver, "parse_request", lambda request: requests.append(request) or parse(request))
    assert (read("AsAhKd7c2s\n" * 50).repeats, len(requests)) == (49, 1)


@given(st.lists(st.sampled_from(["As", "Kd 7c", "2h 3h", "X", "hand", "vs", *',;"\t\n\r/|#\0 1.:']), max_size=25))
def test_any_text_is_read_or_refused(pieces):
    with contextlib.suppress(Refusal):
        assert read("".join(pieces)).deals


THREE_HANDED = {"hand": "Ks Kh 7d 6c 2s", "opponents": ["As / 5h 4h / 9c 9d", "Ah / 3c 3d / Jc Tc"]}
THIRD_STREET = {
    "hand": "Qs 8d 2c",
    "board": "Kh / 7d 7h 3s / Jc Tc 9c",
    "opponents": ["As Ah / 5h 4h / 9s 9d 6d"],
    "dead": "2d",
}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Ks Kh 7d 6c 2s vs As / 5h 4h / 9c 9d vs Ah / 3c 3d / Jc Tc", THREE_HANDED),
        ("Hand,Opponent 1,Opponent 2,Board\nKsKh7d6c2s,As/5h4h/9c9d,Ah/3c3d/JcTc,KsKh/6c2s/7d", THREE_HANDED),
        ("Qs 8d 2c board Kh / 7d 7h 3s / Jc Tc 9c vs As Ah / 5h 4h / 9s 9d 6d dead 2d # Why?", THIRD_STREET),
        ("Qs8d2c, Dead: 2d, Opponent: AsAh/5h4h/9s9d6d, Board: Kh/7d7h3s/JcTc9c", THIRD_STREET),
        ("Hand;Board;Opponent;Dead\nQs 8d 2c;Kh/7d7h3s/JcTc9c;AsAh/5h4h/9s9d6d;2d", THIRD_STREET),
    ],
)
def test_a_line_may_give_a_whole_table(text, meant):
    found = read_hand_list(text, solver.parse_request(meant).position.rules, any_street=True)
    assert found.positions == [solver.parse_request(meant).position]


def test_a_librarys_list_holds_openings_alone():
    assert "An opening has 5 cards" in refusal_of("Qs 8d 2c board Kh/7d7h/JcTc vs As/5h4h/9s9d").message
