"""Tetrad's knowledge files: sections of tiers, of groups and of single arrows, with * as a wildcard in names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from rcpc_logic.model.errors import InputError, LimitError, located, not_among, shown
from rcpc_logic.model.knowledge import Knowledge
from rcpc_logic.model.names import quote

Line = tuple[int, str]
Rule = tuple[Sequence[str], Sequence[str]]
"""Every arrow from one of these variables to one of those."""

_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup", "tierstructure")
HEADING = re.compile(
    rf"^[ \t]*+(?:(/knowledge|tierstructure)\b.*|({'|'.join(_SECTIONS)})[ \t,;]*+)$", re.IGNORECASE | re.MULTILINE
)
_TIER = re.compile(r"(\d{1,9})([*-]*+)(?:[\s,;]++(.*))?")
_MATRIX_ROW = re.compile(r'[-+\d.,;\s"eE]+')
_MAX_ARROWS = 4_000_000  # each is stored; this is a closed tier of 2,000 variables


@dataclass
class _Tiers:
    """`flags` has * for a tier with no arrows inside, and - for one that causes only the next."""

    tier_of: dict[str, int] = field(default_factory=dict)
    named_outright: set[str] = field(default_factory=set)
    flags: dict[int, str] = field(default_factory=dict)

    def members(self) -> dict[int, list[str]]:
        tiers: dict[int, list[str]] = {tier: [] for tier in sorted(set(self.tier_of.values()))}
        for name, tier in self.tier_of.items():
            tiers[tier].append(name)
        return tiers

    def forbidden_by_flags(self) -> Iterator[Rule]:
        for tier, names in self.members().items():
            if "*" in self.flags[tier]:
                yield names, names
            if "-" in self.flags[tier]:
                yield names, [name for name, other in self.tier_of.items() if other > tier + 1]

    def forbidden_by_order(self) -> Iterator[Rule]:
        for tier, names in self.members().items():
            yield names, [name for name, other in self.tier_of.items() if other < tier]


def parse(text: str, variables: Sequence[str]) -> Knowledge:
    reader = _Reader(variables)
    for heading, lines in _sections(text):
        reader.read(heading, lines)
    return reader.knowledge()


def _sections(text: str) -> list[tuple[re.Match[str], list[Line]]]:
    """A title may stand above /knowledge, and a covariance matrix above any heading."""
    above: list[Line] = []
    sections: list[tuple[re.Match[str], list[Line]]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if heading := HEADING.match(line):
            sections.append((heading, []))
        elif line.strip(",; \t") and not line.startswith("//"):
            (sections[-1][1] if sections else above).append((number, line))
    if above and _section(sections[0][0]) != "/knowledge" and not _MATRIX_ROW.fullmatch(above[-1][1]):
        raise _outside_sections(above[0])
    return sections


def _section(heading: re.Match[str]) -> str:
    return (heading[1] or heading[2]).lower()


def _outside_sections(line: Line) -> InputError:
    return InputError(f"line {line[0]}: found {shown(line[1])}, expected one of {', '.join(_SECTIONS)}")


class _Reader:
    def __init__(self, variables: Sequence[str]) -> None:
        self.variables = dict.fromkeys(variables)
        self.word = re.compile(r'"([^"]*)"|(\S+)')
        self.tiers = _Tiers()
        self.required: list[Rule] = []
        self.forbidden: list[Rule] = []

    def read(self, heading: re.Match[str], lines: list[Line]) -> None:
        section = _section(heading)
        if section == "/knowledge":
            if lines:
                raise _outside_sections(lines[0])
            if "comma" in heading[0].lower():  # then a name may hold spaces
                self.word = re.compile(r'"([^"]*)"|([^,\s](?:[^,]*[^,\s])?)')
        elif section == "addtemporal":
            self.read_tiers(lines, self.tiers)
        elif section == "tierstructure":
            self.read_tiers(lines, tiers := _Tiers())
            self.forbidden += [*tiers.forbidden_by_order(), *tiers.forbidden_by_flags()]
        else:
            rules = self.required if section.startswith("require") else self.forbidden
            rules += self.groups(lines) if section.endswith("group") else map(self.arrow, lines)

    def read_tiers(self, lines: list[Line], tiers: _Tiers) -> None:
        """A later line moves a variable that only a wildcard had placed."""
        for number, line in lines:
            with located(f"line {number}"):
                if not (parts := _TIER.fullmatch(line)):
                    raise InputError(f"found {shown(line)}, expected a tier's number, then names")
                tier = int(parts[1])
                tiers.flags[tier] = tiers.flags.get(tier, "") + parts[2]
                for word in self.words(parts[3] or ""):
                    for name in self.matching(word):
                        if name in tiers.named_outright and tiers.tier_of[name] != tier:
                            raise InputError(f"{quote(name)} is already named in tier {tiers.tier_of[name]}")
                        tiers.tier_of[name] = tier
                    tiers.named_outright.add(word)

    def arrow(self, line: Line) -> Rule:
        with located(f"line {line[0]}"):
            words = self.words(line[1])
            if len(words) != 2 or (words[0] == words[1] and words[0] in self.variables):
                raise InputError(f"found {shown(line[1])}, expected a cause and an effect")
            return self.matching(words[0]), self.matching(words[1])

    def groups(self, lines: list[Line]) -> Iterator[Rule]:
        """A line of causes, then a line of effects."""
        if len(lines) % 2:
            raise InputError(f"line {lines[-1][0]}: a group needs a line of causes, then a line of effects")
        names = []
        for number, line in lines:
            with located(f"line {number}"):
                names.append([name for word in self.words(line) for name in self.matching(word)])
        return zip(names[::2], names[1::2], strict=True)

    def words(self, line: str) -> list[str]:
        """Commas and semicolons part names too, unless they are in one."""
        words = []
        for quoted, bare in self.word.findall(line):
            words += [quoted or bare] if quoted or bare in self.variables else re.findall("[^,;]+", bare)
        return words

    def matching(self, word: str) -> list[str]:
        if word in self.variables:
            return [word]
        only_stars_wild = re.sub(r"([?\[])", r"[\1]", word)
        if found := [name for name in self.variables if fnmatchcase(name, only_stars_wild)]:
            return found
        raise not_among("variable", word, self.variables)

    def knowledge(self) -> Knowledge:
        """As in Tetrad, a required arrow is an exception to a rule that forbids many. Other clashes are kept."""
        rules = [*self.forbidden, *self.tiers.forbidden_by_flags()]
        if sum(len(causes) * len(effects) for causes, effects in (*rules, *self.required)) > _MAX_ARROWS:
            raise LimitError(f"its wildcards, groups and flags stand for over {_MAX_ARROWS:,} arrows, the limit")
        required = _arrows(self.required)
        single = _arrows([rule for rule in self.forbidden if len(rule[0]) == len(rule[1]) == 1])
        return Knowledge(required, (_arrows(rules) - required) | single, self.tiers.members().values())


def _arrows(rules: Sequence[Rule]) -> set[tuple[str, str]]:
    return {(cause, effect) for causes, effects in rules for cause in causes for effect in effects if cause != effect}
