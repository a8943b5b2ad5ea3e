"""XML, read a piece at a time with line numbers, and text made safe to write in it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.parsers import expat

from boxtrail.errors import InputError
from boxtrail.formats import limits
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import Reading

DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
_PIECE = 2**16
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
    | {space: f"&#{ord(space)};" for space in "\t\n\r"}
)


@lru_cache(maxsize=4096)
def escaped(text: str) -> str:
    """Safe both between tags and between double quotes."""
    return _ILLEGAL.sub("\ufffd", text).translate(_ESCAPES)


class Element:
    __slots__ = ("children", "fields", "line", "tag", "text")

    def __init__(self, tag: str, fields: dict[str, str], line: int) -> None:
        self.tag, self.fields, self.line, self.text = tag, fields, line, ""
        self.children: list[Element] = []

    def all(self, path: str) -> list[Element]:
        """The descendants at a path such as `labels/label`, where `*` is any tag."""
        found = [self]
        for tag in path.split("/"):
            found = [child for each in found for child in each.children if tag in (child.tag, "*")]
        return found

    def text_at(self, path: str) -> str:
        return next((found.text.strip() for found in self.all(path)), "")


def top_elements(file: InputFile, reading: Reading, root: str) -> Iterator[Element]:
    """The root's children, each as soon as it is complete."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    opened, count = [Element("", {}, 0)], 0
    finished: list[Element] = []

    def refuse(cause: str) -> InputError:
        reading.place = parser.CurrentLineNumber
        return reading.error(cause)

    def start(tag: str, fields: dict[str, str]) -> None:
        nonlocal count
        count += 1
        if len(opened) > limits.DEEPEST_XML:
            raise refuse(f"the XML is nested over {limits.DEEPEST_XML} deep.")
        if len(opened) == 1 and tag != root:
            raise refuse(f"the XML must begin with <{root}>, not <{tag[:40]}>.")
        opened.append(Element(tag, fields, parser.CurrentLineNumber))

    def end(tag: str) -> None:
        element = opened.pop()
        (finished if len(opened) == 2 else opened[-1].children).append(element)

    def text(piece: str) -> None:
        element = opened[-1]
        # Text past the limit is refused wherever it is used, and indentation is never used.
        if not element.children and len(element.text) <= limits.LONGEST_TEXT:
            element.text += piece

    def doctype(name: str, system: str | None, public: str | None, has_definitions: int) -> None:
        if has_definitions or system:
            raise refuse("XML that defines entities or a document type is not read.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, doctype
    data, last_tag_at = file.data, 0
    for at in range(0, len(data) + 1, _PIECE):
        reading.progress(at, len(data))
        before = count
        try:
            parser.Parse(data[at : at + _PIECE], at + _PIECE > len(data))
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            cause = str(error).partition(": line")[0]
            raise refuse(f"not well-formed XML ({cause}).") from None
        last_tag_at = at if count > before else last_tag_at
        if at - last_tag_at > limits.LARGEST_XML_TAG:
            raise refuse(f"a tag or text is over {limits.LARGEST_XML_TAG:,} bytes long.")
        if count > limits.MOST_LINES:
            raise refuse(f"over {limits.MOST_LINES:,} tags, the most for an import.")
        yield from finished
        finished.clear()
