"""Users' text: made safe to print among other text, checked for showing at all, and told apart by name."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise, takewhile
from operator import eq

import regex
from disarm import skeleton_key

# Controls, format characters (bidi overrides among them), lone surrogates, line and paragraph separators.
_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Persian spelling and emoji need the two joiners, and they move nothing.
_JOINERS = "\u200c\u200d"
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Bidi_Class=AN}]")
_ISOLATED = regex.compile("\u2068([^\u2068\u2069]*)\u2069")
# Unicode counts these as letters or symbols, but they are drawn as empty space: the braille blank, the
# ideographic half fill space, the object replacement character, two Egyptian blanks and the null notehead.
_BLANKS = "\u2800\u303f\ufffc\U00013441\U00013442\U0001d159"
_VISIBLE = regex.compile(rf"(?![\p{{Default_Ignorable_Code_Point}}{_BLANKS}])[\p{{L}}\p{{N}}\p{{P}}\p{{S}}]")
# The library leaves ASCII as it is, where these pass for one another in one case or the other.
_ASCII_TWINS = str.maketrans("i10", "llo")
_SHORTEST_MARK = 5


def is_visible(text: str) -> bool:
    """Whether the text shows as something. Spaces, fillers, joiners and lone accents do not."""
    return _VISIBLE.search(text) is not None


def harmless(text: str) -> str:
    """The text with each character that could drive a terminal written out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE and char not in _JOINERS else char
        for char in text
    )


def isolate(text: str) -> str:
    """Harmless text that cannot reorder what stands around it. Only right-to-left text needs the isolates."""
    text = harmless(text)
    return f"\u2068{text}\u2069" if _RIGHT_TO_LEFT.search(text) else text


def harmless_line(line: str) -> str:
    """Like `harmless`, for a line that is made of isolated texts: it keeps their isolates."""
    parts = map(harmless, _ISOLATED.split(line))
    return "".join(f"\u2068{part}\u2069" if number % 2 else part for number, part in enumerate(parts))


def label_names(names: Mapping[str, str], reserved: Iterable[str] = ()) -> dict[str, str]:
    """Each id's name, isolated. One that looks like another, or like a reserved word, becomes `#u3fa2 Ona`."""
    alike: dict[str, set[str]] = defaultdict(set)
    for id, name in names.items():
        for look in _looks(name):
            alike[look].add(id)
    taken = {look for word in ("", *reserved) for look in _looks(word)}
    # Of all the ids with one look, the one that begins most like another is next to it in order.
    lengths: dict[str, int] = {}
    for ids in alike.values():
        for pair in pairwise(sorted(ids)):
            shared = sum(1 for _ in takewhile(bool, map(eq, *pair)))
            lengths |= {id: max(lengths.get(id, _SHORTEST_MARK), shared + 1) for id in pair}
    labels = {}
    for id, name in names.items():
        # With # or a bracket, a name could pose as another's mark, or as "(you)".
        poses = _looks(name) & taken or {"#", "("} & set(unicodedata.normalize("NFKC", name))
        mark = f"#{isolate(id[: lengths.get(id, _SHORTEST_MARK)])} " if id in lengths or poses else ""
        labels[id] = mark + isolate(name)
    return labels


@lru_cache(maxsize=4096)
def _looks(name: str) -> frozenset[str]:
    """The name's skeletons (Unicode TR39) in both cases, since Greek Ν passes for N but ν for v."""
    bare = "".join(_VISIBLE.findall(unicodedata.normalize("NFKD", name)))
    skeletons = (skeleton_key(form) for form in (bare.upper(), bare.lower()))
    return frozenset(each.translate(_ASCII_TWINS).replace("rn", "m") for each in skeletons)
