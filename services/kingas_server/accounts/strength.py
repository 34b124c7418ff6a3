"""Whether a new password is easy to guess. The worker process judges that, since zxcvbn's lists take 17 MB."""

import unicodedata

# zxcvbn's 2 stands for a million guesses, which is thousands of times what the server lets through in a day.
LEAST_SCORE = 2
# Its time grows steeply with the length, to seconds for 72 symbols.
JUDGED_CHARACTERS = 24
# Its own lists are in English.
_FIRST_GUESSES = ("kingas", "slaptazodis", "slaptažodis", "labas", "lietuva", "vilnius", "kaunas", "zalgiris")


def is_weak(password: str, known_of_the_player: list[str]) -> bool:
    from zxcvbn import zxcvbn  # type: ignore[import-untyped]

    judged, *known = (normalised(it)[:JUDGED_CHARACTERS] for it in (password, *known_of_the_player))
    return int(zxcvbn(judged, [*known, *_FIRST_GUESSES])["score"]) < LEAST_SCORE


def normalised(password: str) -> str:
    # One keyboard sends ė as a single character, and another as e and a dot.
    return unicodedata.normalize("NFKC", password)
