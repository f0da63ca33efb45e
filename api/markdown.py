"""Reads Markdown for the pages. They get a tree of elements and build it, so no text is ever read as HTML."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Body, Request

from frontdesk.api.context import Parts
from frontdesk.domain.errors import Invalid
from frontdesk.domain.text import storable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline
    from markdown_it.tree import SyntaxTreeNode

router = APIRouter(include_in_schema=False)

Node = str | list[Any]
"""Text, or `[tag, attributes, children]`."""

_MOST_CHARACTERS = 20_000
_CHARACTERS_A_MESSAGE = 2000
"""As the rate limit counts them."""
_DEEPEST = 20
_ADDRESS = re.compile(r"https?://[!#-'*-;=?-Z_a-z~]*[\w/#=-]", re.ASCII)
_SAFE = re.compile(r"https?://|mailto:|tel:", re.IGNORECASE)
# CommonMark wants a space beside `**价格：**`, and Chinese has none. An unseen joiner stands in for it.
_JOINER = "\u2060"
_BESIDE_WIDE_MARKS = re.compile(r"(?<=[：。，、；！？）」”】》])(?=\*\*)|(?<=\*\*)(?=[（「“【《])")
# Anyone may ask, so all of them share one thread.
_READER = ThreadPoolExecutor(1, "markdown")


@router.post("/markdown")
async def read_markdown(
    texts: Annotated[list[str], Body(max_length=200)], request: Request, service: Parts
) -> list[list[Node]]:
    if (size := sum(map(len, texts))) > _MOST_CHARACTERS:
        raise Invalid(f"Send at most {_MOST_CHARACTERS} characters at a time.", "too_long")
    address = request.client.host if request.client else ""
    service.rate_limit.count(address, 1 + size // _CHARACTERS_A_MESSAGE, allowance="markdown")
    return await asyncio.wrap_future(_READER.submit(lambda: [elements(storable(text)) for text in texts]))


def elements(text: str) -> list[Node]:
    from markdown_it.tree import SyntaxTreeNode

    if _is_costly(text):
        return [["p", {}, [text]]]
    tokens = _parser().parse(_BESIDE_WIDE_MARKS.sub(_JOINER, text))
    # The parser drops what lies below its deepest level.
    if any(each.level >= _DEEPEST for token in tokens for each in (token, *(token.children or ()))):
        return [["p", {}, [text]]]
    return _children(SyntaxTreeNode(tokens))


def _is_costly(text: str) -> bool:
    """The parser fills a table's short rows out with cells, and looks far ahead from each open bracket."""
    blocks = [block.splitlines() for block in text.split("\n\n")]
    cells = sum(len(lines) * max(line.count("|") for line in lines) for lines in blocks if lines)
    return cells > len(text) // 2 + 20 or text.count("[") > len(text) // 8 + 20


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Each of these rules would hide or restyle ordinary lines of a chat.
    parser = MarkdownIt("js-default", {"maxNesting": _DEEPEST + 1}).disable(["code", "lheading", "reference"])
    parser.validateLink = lambda url: bool(_SAFE.match(url))  # type: ignore[method-assign]
    parser.inline.ruler.at("linkify", _bare_address)
    parser.block.ruler.before("paragraph", "after_list", _after_a_list, {"alt": ["paragraph"]})
    return parser


def _bare_address(state: "StateInline", silent: bool) -> bool:
    """Takes a booking link's key whole, and stops at Chinese punctuation. linkify-it does neither."""
    scheme = "https" if state.pending.endswith("https") else "http"
    if silent or state.linkLevel or not state.pending.endswith(scheme):
        return False
    if not (found := _ADDRESS.match(state.src, state.pos - len(scheme), state.posMax)):
        return False
    state.pending = state.pending.removesuffix(scheme)
    state.push("link_open", "a", 1).attrs = {"href": found[0]}
    state.push("text", "", 0).content = found[0]
    state.push("link_close", "a", -1)
    state.pos = found.end()
    return True


def _after_a_list(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    """A question on the line below a list is no part of its last item."""
    return silent and state.sCount[line] < state.blkIndent


def _children(parent: "SyntaxTreeNode") -> list[Node]:
    befores = ["", *(child.content for child in parent.children)]
    return [each for pair in zip(parent.children, befores, strict=False) for each in _nodes(*pair)]


def _nodes(node: "SyntaxTreeNode", before: str) -> list[Node]:
    inner, words = _children(node), node.content.replace(_JOINER, "")
    match node.type:
        case "inline":
            return inner
        case "text" | "text_special":
            return [words]
        case "softbreak" | "hardbreak":
            return ["\n"]
        case "code_inline":
            return [["code", {}, [words]]]
        case "fence":
            return [["pre", {}, [["code", {}, [words.removesuffix("\n")]]]]]
        case "heading":
            # The page keeps the first two levels for itself.
            return [[f"h{min(int(node.tag[1]) + 2, 6)}", {}, inner]]
        case "link" | "image":
            # An image becomes a link, so that reading never makes a request.
            href = str(node.attrs.get("href") or node.attrs.get("src", ""))
            return [["a", {"href": href}, inner or [href]]] if href else inner
        case "em" if before[-1:].isdigit():
            return [node.markup, *inner, node.markup]  # 2*3*4
        case "ordered_list":
            return [["ol", {"start": node.attrs.get("start")}, inner]]
        case "th" | "td" if node.attrs.get("style") == "text-align:right":
            return [[node.tag, {"class": "number"}, inner]]
    return [[node.tag, {}, inner]]
