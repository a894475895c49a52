"""What phrasing gives: breaks, chunks, and the text written out for a voice."""

from __future__ import annotations

from typing import Literal, NamedTuple

from . import _rulec

Engine = Literal["w3c", "espeak", "azure", "polly", "google", "rhvoice"]


class Break(NamedTuple):
    """A break after a word."""

    at: int
    """`text[:at]` ends with the word before the break, so before any punctuation."""
    level: int
    """1 word, 2 minor, 3 major, 4 sentence."""
    ms: int
    """The length of the pause."""
    label: str
    """The level's name with its tone, such as `minor.H`."""
    p: float
    """The chance of a break of this level or more."""
    rule: str | None
    """The rule that decided, if one did."""


class Chunk(NamedTuple):
    """A stretch of text to speak in one go."""

    text: str
    """`whole[start:end]`. The chunks of a text, joined, are that text."""
    punctuated: str
    """What to give a voice: trimmed, with a comma at each pause that has no punctuation."""
    start: int
    end: int
    level: int
    """The level of the juncture after it."""
    ms: int
    """The pause after it."""


class Phrasing:
    """A text with its breaks. It can be pickled."""

    def __init__(self, native: _rulec.Phrasing) -> None:
        self._native = native
        self.breaks: list[Break] = list(map(Break._make, native.junctures()))
        """In text order. Junctures of level 0 and the end of the text are not listed."""
        self.final: Break | None = self.breaks.pop() if self.breaks else None
        """The juncture at the end of the text, unless the text has no word."""

    @property
    def text(self) -> str:
        """The text as given; from Markdown or SSML, the text without its markup."""
        return self._native.text()

    def marks(self, *, numbers: bool = False) -> str:
        """The text with a mark at each break: the pack's own or, with `numbers`, #1 to #4."""
        return self._native.marks(numbers)

    def punctuated(self) -> str:
        """The text with the language's comma at each pause that has no punctuation."""
        return self._native.punctuated()

    def ssml(self, engine: Engine = "w3c", voice: str | None = None) -> str:
        """The text as one SSML document. A text over the engine's limit needs `ssml_documents`."""
        documents = self.ssml_documents(engine, voice)
        if len(documents) > 1:
            raise ValueError(f"this text takes {len(documents)} requests to {engine}; call ssml_documents()")
        return "".join(documents)

    def ssml_documents(self, engine: Engine = "w3c", voice: str | None = None) -> list[str]:
        """The text as SSML documents, each within the engine's limit on a request."""
        return self._native.ssml(engine, voice)

    def chunks(self, min_chars: int = 0, max_chars: int = _rulec.MAX_CHARS) -> list[Chunk]:
        """The text cut at its pauses. A short chunk joins its neighbour; a long one is cut where that is likeliest."""
        return list(map(Chunk._make, self._native.chunks(min_chars, max_chars)))

    def __reduce__(self) -> tuple[type[Phrasing], tuple[_rulec.Phrasing]]:
        return Phrasing, (self._native,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrasing) and self._native.__getnewargs__() == other._native.__getnewargs__()

    def __repr__(self) -> str:
        return f"<rulec.Phrasing {self.marks()!r}>"
