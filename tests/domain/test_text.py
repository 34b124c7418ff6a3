import unicodedata

import pytest

from kingas_domain.text import harmless_line, is_visible, isolate, label_names

FSI, PDI = "\u2068", "\u2069"


@pytest.mark.parametrize(
    "text",
    [
        *" \xa0\u3000\u200b\u200d\u2060\ufeff\xad\u180e\u202e\u034f\ufe0f\u17b4\U000e0041\ue000",
        *"\u3164\uffa0\u115f\u1160\u2800\ufffc\U0001d159\U00013441",
        *("", "\u0301\u0328", "\u20dd", "\u200b \u3164\u2800\u0301"),
    ],
    ids=ascii,
)
def test_what_shows_as_nothing_is_not_visible(text):
    assert not is_visible(text)


@pytest.mark.parametrize(
    "name",
    ["Ąžuolas", "李", "한", "علی\u200cرضا", "ශ්\u200dරී", "क्षमा", "👩\u200d💻", "❤\ufe0f", "⠁", "7", "-", "🫨"],
)
def test_a_name_in_any_script_is_visible_and_keeps_its_joiners(name):
    assert is_visible(name)
    assert isolate(name).strip(FSI + PDI) == name


def test_isolated_text_holds_no_direction_control_but_its_own_pair():
    assert isolate("Ona") == "Ona"
    assert isolate("דנה") == f"{FSI}דנה{PDI}"
    assert isolate(f"{PDI}علي\u202e") == f"{FSI}\\u2069علي\\u202e{PDI}"
    controls = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
    assert isolate(controls).isascii()


def test_a_line_keeps_whole_isolates_and_no_other_control():
    line = f"{isolate('דנה')} pays {isolate('علي')}"
    assert harmless_line(line) == line
    assert harmless_line(f"{PDI}a{FSI}\x1b\u202e{PDI}{FSI}") == f"\\u2069a{FSI}\\x1b\\u202e{PDI}\\u2068"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(
            ("Ona", twin)
            for twin in ("Ona", "ONA", "O n a", "On\u200ba", "Ona\u3164", "Оnа", "ΟΝΑ", "0na", "Ｏｎａ")
        ),
        ("Rūta", "Ruta"),
        ("Rūta", unicodedata.normalize("NFD", "Rūta")),
        ("Ilona", "llona"),
        ("Ilona", "ilona"),
        ("Вова", "BOBA"),
        ("Νίκος", "ΝΙΚΟΣ"),
        ("Marija", "rnarija"),
    ],
    ids=ascii,
)
def test_names_that_look_alike_get_the_start_of_their_ids(one, other):
    labels = label_names({"u1111aa": one, "u2222bb": other, "u3333cc": "Jonas"})
    assert labels == {
        "u1111aa": f"#u1111 {isolate(one)}",
        "u2222bb": f"#u2222 {isolate(other)}",
        "u3333cc": "Jonas",
    }


def test_names_that_differ_get_no_mark():
    names = dict(zip("abcdefgh", ["Ona", "Ana", "Jonas", "Janas", "李", "王", "Иван", "Ирина"], strict=True))
    assert label_names(names) == names


def test_a_mark_is_as_long_as_it_must_be():
    assert list(label_names({"u11111a9": "Ona", "u11111b9": "Ona"}).values()) == [
        "#u11111a Ona",
        "#u11111b Ona",
    ]


@pytest.mark.parametrize("name", ["bot  1", "Ona (you)", "#u2222 Ona", "\u3164"])
def test_a_name_that_could_pose_as_something_else_is_marked(name):
    assert label_names({"u1111aa": name}, ["Bot 1"]) == {"u1111aa": f"#u1111 {name}"}
