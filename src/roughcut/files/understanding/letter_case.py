"""Words that differ only in letter case: one value typed in several ways, unless they are codes such as Aa and aa."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import polars as pl

_INITIALS = ({"m", "f"}, {"y", "n"}, {"t", "f"})


def respellings(spellings: Iterable[str]) -> dict[str, str]:
    """Each further spelling of a word, with its first. There is none if letter case seems to carry meaning."""
    words: dict[str, list[str]] = defaultdict(list)
    for text in dict.fromkeys(spellings):
        words[text.lower()].append(text)
    varied = [own for own in words.values() if len(own) > 1]
    if not _are_initials(words) and not all(_is_word(text) for own in varied for text in own):
        return {}
    return {text: first for first, *others in varied for text in others}


def _are_initials(words: Iterable[str]) -> bool:
    return any(pair.issuperset(words) for pair in _INITIALS)


def _is_word(text: str) -> bool:
    """Genotypes repeat a letter, and codes are short or have capitals in odd places."""
    letters = set(filter(str.isalpha, text.lower()))
    plain = text in (text.lower(), text.upper(), text.title(), text.capitalize())
    return plain and (len(letters) > 2 or text.lower() in ("no", "ok", "on", "off", "up", "ja", "si", "sí"))


def in_commonest_spelling(values: pl.Series) -> dict[str, str]:
    """The `respellings` of a column, whatever the order of its rows."""
    counts = values.drop_nulls().alias("text").value_counts().sort("count", "text", descending=[True, False])
    return respellings(counts["text"])


def as_fitted(texts: Iterable[str], categories: Collection[str]) -> dict[str, str]:
    """Those of the texts that are no category, but spell one in another letter case; each with that category."""
    known = set(categories)
    unseen = [text for text in texts if text not in known]
    words = {name.lower(): name for name in reversed(list(categories))} if unseen else {}
    initials = _are_initials(words)
    # Each is judged alone, so that no other new row has a say.
    alike = ((text, words[text.lower()]) for text in unseen if text.lower() in words)
    return {text: name for text, name in alike if initials or (_is_word(text) and _is_word(name))}
