"""Loading a pack, and phrasing texts and streams with it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from . import _rulec
from ._result import Chunk, Phrasing

Format = Literal["text", "markdown", "ssml"]


def load(
    pack: str | os.PathLike[str] | bytes,
    rules: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None = None,
) -> Phraser:
    """Load a bundled pack by its code ("en"), a pack's folder, a built .pack file, or the bytes of one.

    `rules` names your own .rules files, which go in front of the pack's.
    """
    files = [rules] if isinstance(rules, (str, os.PathLike)) else list(rules or ())
    if isinstance(pack, bytes):
        return Phraser(_rulec.Phraser.from_bytes(pack, files))
    if isinstance(pack, str) and _is_code(pack):
        return Phraser(_rulec.Phraser.bundled(pack, files), None if files else pack)
    return Phraser(_rulec.Phraser.open(pack, files))


def _is_code(name: str) -> bool:
    is_word = name.replace("-", "").replace("_", "").isalnum()
    return name in _rulec.languages() or (is_word and not os.path.exists(name))


class Token(NamedTuple):
    """A word or a punctuation mark, with the columns of CoNLL-U."""

    form: str
    lemma: str = ""
    upos: str = ""
    tag: str = ""
    feats: str = ""
    head: int | None = None
    """The head's place among the tokens, counted from 1; 0 for the root."""
    dep: str = ""
    space_after: bool = True


class Phraser:
    """Phrases text in one language. Get one from `load`.

    Threads may share it, and it releases the GIL. Its pickle holds the pack and your rules, so the process
    that unpickles it needs none of their files.
    """

    def __init__(self, native: _rulec.Phraser, code: str | None = None) -> None:
        self._native = native
        self._code = code

    @property
    def language(self) -> str:
        """The pack's BCP 47 code."""
        return self._native.language()

    def phrase(self, text: str, rate: float = 1.0, *, format: Format = "text", rules_only: bool = False) -> Phrasing:
        """Find the breaks of a text. A `rate` above 1 gives fewer breaks and shorter pauses."""
        return Phrasing(self._native.phrase(text, format, (rate, rules_only)))

    def phrase_batch(
        self,
        texts: Iterable[str],
        rate: float = 1.0,
        *,
        format: Format = "text",
        rules_only: bool = False,
        threads: int = 0,
    ) -> list[Phrasing]:
        """Phrase many texts on `threads` threads; 0 is one a core."""
        if isinstance(texts, str):
            raise TypeError("phrase_batch() takes several texts; for one, call phrase()")
        return list(map(Phrasing, self._native.phrase_batch(list(texts), format, (rate, rules_only), threads)))

    def phrase_tokens(self, tokens: Iterable[Token | str], rate: float = 1.0, *, rules_only: bool = False) -> Phrasing:
        """Phrase one sentence of your own tokens. Their tags and tree, where given, replace the pack's."""
        if isinstance(tokens, str):
            raise TypeError("phrase_tokens() takes a list of tokens; for a text, call phrase()")
        fields = [Token(token) if isinstance(token, str) else token for token in tokens]
        return Phrasing(self._native.phrase_tokens(fields, (rate, rules_only)))

    def stream(
        self,
        lookahead: int = 2,
        *,
        rate: float = 1.0,
        format: Literal["text", "markdown"] = "text",
        min_chars: int = 0,
        max_chars: int = _rulec.MAX_CHARS,
        rules_only: bool = False,
    ) -> Stream:
        """Start a stream, which decides each juncture `lookahead` words after it."""
        if format not in ("text", "markdown"):
            raise ValueError(f"a stream reads text or markdown, not {format}")
        return Stream(self._native.stream(lookahead, format == "markdown", (min_chars, max_chars), (rate, rules_only)))

    def __reduce__(self) -> tuple[Callable[..., Phraser], tuple[str | bytes]]:
        return load, (self._code or self._native.to_bytes(),)

    def __repr__(self) -> str:
        return f"<rulec.Phraser {self.language}>"


class Stream:
    """Phrases text as it arrives. A chunk once given is final, and its offsets count from the stream's start."""

    def __init__(self, native: _rulec.Stream) -> None:
        self._native = native

    def push(self, text: str) -> list[Chunk]:
        """Take more text, and give the chunks that it settles."""
        return list(map(Chunk._make, self._native.push(text)))

    def finish(self) -> list[Chunk]:
        """Give the chunks that are left. The stream is then as new."""
        return list(map(Chunk._make, self._native.finish()))

    def feed(self, pieces: Iterable[str]) -> Iterator[Chunk]:
        """Push each piece and then finish, giving the chunks as they settle."""
        for piece in pieces:
            yield from self.push(piece)
        yield from self.finish()
