"""Recognizes tokens and personal data by their spelling, whatever field or file they are in."""

import re
from functools import lru_cache
from itertools import pairwise

MAX_VISIBLE_DIGITS = 6

_MAX_WORD_LENGTH = 80
_MIN_RANDOMNESS = 3
_MAX_ACRONYM_LENGTH = 4
_MAX_ACRONYM_SCORE = 2
_WORD = re.compile(r"[A-Za-z0-9]+")
_CHUNK = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_VOWEL = re.compile(r"[aeiouy]")
_DIGRAPH = re.compile(r"s?ch|[tps]h|ck|[cs]z")
_CONSONANT_RUN = re.compile(r"[^aeiouy]{4}")
_SHORT_WORDS = re.compile(
    r"a[dimnst]?|b[ey]|c[adimprt]|d[abeot]|e[nu]|f[ks]|g[bo]|i[dfnopst]?|k[bgm]|m[bdelmsy]|n[or]|o[fknprs]"
    r"|p[ckrx]|t[osxz]|u[ips]|v[ms]?|[xyz]|https?|html|xml|pdf|csv|sms|ssh|ssl|tls|ttl|dns|jwt|tcp|smtp|src"
    r"|dst|msg|cnt|pct|txn|cfg|std|rgb|css|sql|gps|vpc|kms"
)
# Pairs of letters that are frequent in words. About two in five random pairs are not among them.
_COMMON_PAIR = re.compile(
    r".[aeiou]|[aeiou].|b[bcjlmprsty]|c[cdhklqrsty]|d[bdgjlmrstvwy]|f[flrsty]|g[ghlmnprsty]|h[lmnrsty]"
    r"|k[lnprstwy]|l[cdfgklmpstvy]|m[bmnpsy]|n[^qx]|p[dhlprsty]|r[^hjqxz]|s[cdfhklmnpqstwy]"
    r"|t[bcdfhlmnprstwyz]|w[hlnrs]|x[chpty]|y[bclmnprstw]"
)

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?")
_PERSONAL_DATA = re.compile(
    r"\w(@|%40)[\w-]{1,63}\.\w"  # an e-mail address
    r"|\d{12}"  # a card or account number, or an IBAN
    r"|(?<!\d)(?=\d{1,8}[ ()-]{1,2}\d)(\d[ ()-]{0,2}){8}\d"  # the same in groups, or a phone or ID number
    r"|\+\d{8}"
)


def has_sensitive_shape(text: str) -> bool:
    """Whether `text` contains a token, an e-mail address, or a card, account, phone or ID number."""
    return contains_personal_data(text) or contains_token(_TIMESTAMP.sub("", text))


def contains_personal_data(text: str) -> bool:
    return bool(_PERSONAL_DATA.search(_TIMESTAMP.sub("", text)))


def contains_token(text: str) -> bool:
    return any(map(_is_token_like, _WORD.findall(text)))


def count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


@lru_cache(maxsize=2**14)
def _is_token_like(word: str) -> bool:
    """Identifiers such as `x509Certificate` and `volume24hUsd` score below the threshold."""
    if word.isdigit():
        return False
    if len(word) > _MAX_WORD_LENGTH:
        return True
    chunks = [chunk.lower() for chunk in _CHUNK.findall(word)]
    numbers = [chunk for chunk in chunks if chunk.isdigit()]
    score = 2 * max(len(numbers) - 1, 0) + _MIN_RANDOMNESS * any(len(number) > 4 for number in numbers)
    scores = [(chunk, _score_randomness(chunk)) for chunk in chunks if not chunk.isdigit()]
    score += sum(points for _, points in scores)
    # Each ordinary word makes room for an acronym beside it, as in `csrfTokenExpiration`.
    word_count = 0 if numbers else sum(len(chunk) > 3 and not points for chunk, points in scores)
    return len(word) > 5 and score >= _MIN_RANDOMNESS + word_count


def _score_randomness(letters: str) -> int:
    """Counts the features of a lowercase chunk that are rare in words."""
    if _SHORT_WORDS.fullmatch(letters):
        return 0
    simplified = _DIGRAPH.sub("s", letters)
    rare_pair_count = sum(
        not _COMMON_PAIR.fullmatch(first + second) for first, second in pairwise(simplified)
    )
    is_fragment = len(letters) <= 2 or not _VOWEL.search(letters)
    score = is_fragment + rare_pair_count + len(_CONSONANT_RUN.findall(simplified))
    return min(score, _MAX_ACRONYM_SCORE) if len(letters) <= _MAX_ACRONYM_LENGTH else score
