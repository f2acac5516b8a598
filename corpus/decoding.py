"""Bytes to text, for every reader of users' files."""

from jobs.errors import BadInput


def decode(data: bytes, name: str, encoding: str = "utf-8") -> str:
    """The file's text with no byte-order mark and with plain line ends. The encoding is never guessed."""
    try:
        text = data.decode(encoding)
    except LookupError:
        raise BadInput("{encoding} is not a known text encoding.", encoding=encoding) from None
    except UnicodeError:
        raise BadInput(
            "{name} is not {encoding} text. Name its encoding (such as big5, gb18030 or utf-16), "
            "or save it as UTF-8.",
            name=name,
            encoding=encoding.upper(),
        ) from None
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
