"""Placing a page's generated parts in a fixed order, and reading their lines back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.escape import escape, resolve, unescape
from openbrain.wiki.front_matter import meta_of, texts
from openbrain.wiki.lines import read_evidence
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import Heading

_LINK = re.compile(r"(?<!\\)\]\(([^\s()]+\.md)")
_RECEIPT = re.compile(r"(?<!\\)`([a-z]+:[a-z0-9]+)`")
_LINKED = re.compile(r"(?<!\\)\[((?:\\.|[^\\\]])*)\]\([^\s()]+\)|\[\[([^\]|]*)[^\]]*\]\]")
_DATED = re.compile(r"- (\d{4}-\d\d-\d\d): (.*)")


@dataclass(frozen=True)
class CitedLine:
    """A generated line, as data."""

    day: date | None
    author: str
    text: str
    ref: str


def show(page: WikiPage, name: str, lines: Sequence[str], order: Sequence[str]) -> None:
    """Rewrite a part. It is added only once it has lines, in its place in `order`."""
    regions = page.regions
    if name in regions or lines:
        page.set_region(name, lines)
    later = [regions[other] for other in order[order.index(name) + 1 :] if other in regions]
    if lines and name not in regions and later:
        blocks = page.blocks
        at = blocks.index(page.regions[name])
        gap, region = blocks[at - 1 : at + 1]
        del blocks[at - 1 : at + 1]
        place = blocks.index(later[0])
        blocks[place:place] = [region, gap]


def lines_in(page: WikiPage, name: str, heading: str | None = None) -> list[str]:
    """List a part's lines, or only those under one of its headings."""
    region = page.regions.get(name)
    lines = [line.rstrip("\r") for line in region.lines[1:-1]] if region else []
    if heading is None:
        return lines
    found, current = [], ""
    for line in lines:
        if line.startswith("## "):
            current = line[3:]
        elif line and current == heading:
            found.append(line)
    return found


def links_in(page: WikiPage, lines: Sequence[str]) -> list[str]:
    return [resolve(target, page.path) for line in lines for target in _LINK.findall(line)]


def refs_in(lines: Sequence[str]) -> list[str]:
    return [ref for line in lines for ref in _RECEIPT.findall(line)]


def read_line(line: str) -> CitedLine:
    if cited := read_evidence(line):
        return CitedLine(cited.day, cited.author, cited.quote, cited.ref)
    bare, ref = _RECEIPT.sub("", line).strip(), next(iter(refs_in([line])), "")
    if dated := _DATED.fullmatch(bare):
        return CitedLine(date.fromisoformat(dated[1]), "", unescape(dated[2]), ref)
    return CitedLine(None, "", unescape(bare.removeprefix("- ")), ref)


def dates_in(lines: Sequence[str]) -> list[date]:
    found = (re.search(r"\b[12]\d{3}-\d\d-\d\d\b", line) for line in lines)
    return [date.fromisoformat(day[0]) for day in found if day]


def plain(line: str) -> str:
    """Return a line's words, without its bullet, receipts, id and the targets of its links."""
    bare = _LINKED.sub(r"\1\2", _RECEIPT.sub("", line))
    return unescape(re.sub(r"^\s*[-*+] | \^\S+\s*$", "", bare)).strip()


def typed_lines(page: WikiPage) -> list[str]:
    """List the owner's prose with its headings, or nothing if there are only headings."""
    titles = {
        block.line for block in page.blocks if isinstance(block, Heading) and not block.section
    }
    lines = [line for line in page.prose.strip("\n").split("\n") if line not in titles]
    return lines if any(line.strip() and line[0] != "#" for line in lines) else []


def retitle(page: WikiPage, title: str) -> None:
    """Change the title in the front matter and in the first heading."""
    if texts(meta_of(page).get("description")) == texts(meta_of(page).get("title")):
        page.set_meta(description=title)
    page.set_meta(title=title)
    for at, block in enumerate(page.blocks):
        if isinstance(block, Heading) and not block.section:
            page.blocks[at] = Heading(f"# {escape(title)}" + "\r" * block.line.endswith("\r"), "")
            break


def facts_as_of(draft: Draft, page: WikiPage, day: date) -> None:
    """Leave on the page what held on that day, with the facts that have since been replaced."""
    for entry in list(page.entries.values()):
        page.remove(entry.id)
        fact: Entry | None = entry
        seen = set[str]()
        while fact and fact.id not in seen and _began(fact) > day:
            seen.add(fact.id)
            fact = draft.get(fact.replaces) if fact.kind is Kind.FACT and fact.replaces else None
        if fact and fact.id not in seen and (fact.until is None or fact.until > day):
            cited = tuple(each for each in fact.evidence if each.day <= day)
            held = replace(fact, until=None, evidence=cited, written=())
            page.put(replace(held, page=page.path, section=entry.section))


def _began(entry: Entry) -> date:
    return min((cited.day for cited in entry.evidence), default=entry.on or date.min)
