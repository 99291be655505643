"""Text that can be stored and sent."""


def encodable(text: str) -> str:
    """JSON can spell half a surrogate pair, and UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
