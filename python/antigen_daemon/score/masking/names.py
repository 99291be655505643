"""Which header, parameter, cookie and field names announce a credential."""

import re
import unicodedata
from functools import lru_cache

from antigen_daemon.score.masking.sensitive import contains_token

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

# Matched at the end of a word, so that `accesstoken` and `JSESSIONID` count.
_ENDINGS = (
    *("password", "passwords", "passwd", "passphrase", "passcode", "secret", "secrets", "token", "tokens"),
    *("apikey", "apikeys", "credential", "credentials", "authorization", "sessionid", "sessid", "cookie"),
    *("accesskey", "secretkey", "privatekey", "sessionkey", "authkey", "appkey", "authentication"),
)
_WORDS = {"pwd", "pswd", "jwt", "bearer", "otp", "totp", "cvv", "cvc", "csrf", "xsrf", "hmac", "mnemonic"}
# APIs name their fields in their users' language. Accents are dropped before a name is compared.
_OTHER_PASSWORDS = {
    *("senha", "contrasena", "contrasenia", "contrasenya", "mdp", "haslo", "heslo", "jelszo"),
    *("parola", "parol", "sifre", "lozinka", "geslo", "sandi", "segredo", "secreto", "jeton"),
}
# Unmistakable anywhere in a name, whatever separates its words.
_OTHER_COMPOUNDS = (
    *("motdepasse", "palavrapasse", "passwort", "kennwort", "wachtwoord", "losenord", "passord", "salasana"),
    *("adgangskode", "matkhau", "пароль", "токен"),
    *("密码", "密碼", "口令", "密钥", "令牌", "パスワード", "비밀번호"),
)
# Ordinary words too, so they count only at the end of a name: `user_pass`, not `pass_rate`.
_LAST_WORDS = {"pass", "pw", "pin", "auth", "session", "sid", "signature", "sig", "cookies", "clave"}
_KEY_KINDS = {
    *("api", "access", "private", "auth", "app", "client", "license", "master", "session", "signing"),
    *("encryption", "subscription", "consumer", "functions", "rapidapi", "admin", "account", "shared"),
}
_QUALIFIED = {
    "key": _KEY_KINDS,
    "keys": _KEY_KINDS,
    "id": {"session"},
    "code": {"auth", "access", "verification", "recovery", "reset", "security", "pin", "mfa", "device"},
    "codes": {"recovery", "backup", "scratch"},
    "phrase": {"seed", "recovery", "pass"},
    "answer": {"security"},
    "verifier": {"code"},
    "assertion": {"client"},
    "string": {"connection"},
}
# `token_type` and `password_changed_at` speak of a credential without holding one.
_ABOUT = {
    *("type", "types", "count", "length", "at", "in", "on", "url", "uri", "endpoint", "name", "enabled"),
    *("required", "expiry", "expires", "expiration", "ttl", "policy", "status", "method", "format", "date"),
    *("time", "scope", "limit", "strength", "symbol", "used", "lifetime"),
}
# `has_password` and `requires_auth` hold a yes or a no.
_QUESTIONS = {"has", "is", "requires", "needs"}
_NUMERIC = {
    *("password", "passwd", "pwd", "pass", "passcode", "pin", "otp", "totp", "cvv", "cvc", "code", "token"),
    *("clave", *_OTHER_PASSWORDS, *_OTHER_COMPOUNDS),
}
_KEYS = {"key", "code", "appid", "access", "refresh", "ticket"}
_PUBLIC_KEY_KINDS = {"idempotency", "cache", "surrogate", "partition", "public", "primary", "foreign"}
_RANDOM = re.compile(r"(?=(?:\D*\d+(?!\d)){3})(?=.*[A-Za-z]\d)[\w+/=.~-]{16,}")
_PERSONAL_WORDS = {"ssn", "iban", "pan", "passport", "dob", "birth", "birthday", "birthdate", "phone"}
_CARRIERS = {"value", "values", "id", "key", "raw", "access", "refresh"}


@lru_cache(maxsize=8192)
def split_name(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(_unaccented(name)))


def _unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.replace("ł", "l"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


_COMPOUND = re.compile("|".join(map(_unaccented, _OTHER_COMPOUNDS)))


@lru_cache(maxsize=8192)
def is_secret_name(name: str) -> bool:
    words = split_name(name)
    if words and (words[-1] in _ABOUT or words[0] in _QUESTIONS):
        return False
    if _COMPOUND.search(re.sub(r"[\W_]", "", _unaccented(name).lower())):
        return True
    return bool(words) and (
        words[-1] in _LAST_WORDS
        or any(word in _WORDS or word in _OTHER_PASSWORDS or word.endswith(_ENDINGS) for word in words)
        or (len(words) > 1 and words[-2] in _QUALIFIED.get(words[-1], ()))
    )


def is_private_name(name: str) -> bool:
    """Whether the field holds personal data that its spelling alone may not reveal."""
    words = split_name(name)
    return not _PERSONAL_WORDS.isdisjoint(words) and words[-1] not in ("type", "status")


def may_be_number(name: str) -> bool:
    """A number is a credential under `pin`, and a count under `total_tokens`."""
    words = split_name(name)
    return not words or words[-1] in _NUMERIC


def is_key(name: str, value: str) -> bool:
    """`key` and `code` are ordinary names, until their value is long and random."""
    words = split_name(name)
    if len(words) > 1 and words[-1] in ("key", "keys"):
        return words[-2] not in _PUBLIC_KEY_KINDS and len(value) >= 16 and contains_token(value)
    return name.lower() in _KEYS and bool(_RANDOM.fullmatch(value))


def carries_parent(name: str) -> bool:
    """Whether this key of an object such as `token` or `session` holds the credential itself."""
    return name.lower() in _CARRIERS
