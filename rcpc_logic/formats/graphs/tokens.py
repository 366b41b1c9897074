"""The cursor with which DOT, dagitty and BIF are read: one token of lookahead, so time is linear."""

from __future__ import annotations

import re

from rcpc_logic.model.errors import InputError, LimitError, shown

C_COMMENT = r"//[^\n]*+|(?>/\*.*?\*/)"
MAX_NESTING = 100  # each level takes a few of the 1,000 frames that Python allows


def lexicon(ignored: str, token: str) -> re.Pattern[str]:
    """Any other character is a token of its own, and the end of the text is an empty one."""
    return re.compile(rf"(?:{ignored})*({token}|.?)", re.DOTALL)


class Tokens:
    """`next` is the token at `start`, not yet taken."""

    def __init__(self, text: str, lexicon: re.Pattern[str], language: str) -> None:
        self.text = text
        self._lexicon = lexicon
        self._language = language
        self.resume_at(0)

    def resume_at(self, position: int) -> None:
        found = self._lexicon.match(self.text, position)
        assert found is not None
        self.next: str = found[1]
        self.start = found.start(1)

    def take(self) -> str:
        token = self.next
        self.resume_at(self.start + len(token))
        return token

    def skip(self, *words: str) -> bool:
        """Take the next token if it is one of these, in any letter case."""
        return self.next.lower() in words and bool(self.take())

    def expect(self, *words: str) -> str:
        if self.next.lower() not in words:
            raise self.error(" or ".join(repr(word) if word else "the end of the file" for word in words))
        return self.take().lower()

    def check_nesting(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise LimitError(f"line {self.line}: braces are nested over {MAX_NESTING} deep, which is the limit")

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.start if self.next else len(self.text.rstrip())) + 1

    def error(self, expected: str) -> InputError:
        found = shown(self.next) if self.next else "the end of the file"
        return InputError(f"line {self.line}: not valid {self._language}; found {found}, expected {expected}")
