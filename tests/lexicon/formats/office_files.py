"""Word, PowerPoint, OpenDocument, PDF and Trados files, written from their specifications."""

import sqlite3
from html import escape

from tests.lexicon.formats.support import zipped


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{escape(text)}</w:t></w:r>"


def docx(body, styles=""):
    parts = {"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'}
    return zipped(parts | {"[Content_Types].xml": "", "word/styles.xml": f'<w:styles xmlns:w="w">{styles}</w:styles>'})


def word_table(*rows):
    """A cell is text, or runs."""
    cells = (["<w:tc><w:p>" + (c if c.startswith("<w:") else run(c)) + "</w:p></w:tc>" for c in row] for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in cells) + "</w:tbl>"


def shape(text, placeholder="body"):
    runs = "<a:br/>".join(f"<a:r><a:t>{line}</a:t></a:r>" for line in text.split("\n"))
    return f'<p:sp><p:nvSpPr><p:nvPr><p:ph type="{placeholder}"/></p:nvPr></p:nvSpPr><a:p>{runs}</a:p></p:sp>'


def slide(shapes, attributes=""):
    return f'<p:sld xmlns:p="p" xmlns:a="a" {attributes}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>'


def relationships(*links):
    each = (f'<Relationship Id="r{n}" Type="x/{kind}" Target="{path}"/>' for n, (kind, path) in enumerate(links))
    return f"<Relationships>{''.join(each)}</Relationships>"


def pptx(*slides, **more):
    """The parts are numbered against the order of the show."""
    names = [f"slides/slide{len(slides) - at}.xml" for at in range(len(slides))]
    listed = "".join(f'<sldId id="{256 + at}" r:id="r{at}"/>' for at in range(len(slides)))
    return zipped(
        {
            "ppt/presentation.xml": f'<presentation xmlns:r="r"><sldIdLst>{listed}</sldIdLst></presentation>',
            "ppt/_rels/presentation.xml.rels": relationships(*(("slide", name) for name in names)),
            **{f"ppt/{name}": content for name, content in zip(names, slides, strict=True)},
            **more,
        }
    )


def odt(body, styles="", **more):
    content = f'<o:document-content xmlns:o="o" xmlns:t="t">{styles}<o:body>{body}</o:body></o:document-content>'
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content, **more})


def printed(lines, top=760, left=70, size=11):
    """Lines in Courier, a third of their size apart. An empty one leaves a gap."""
    shown = (line.encode("cp1252").hex().encode() for line in lines)
    return b"".join(
        b"BT /F %d Tf %d %d Td <%b> Tj ET\n" % (size, left, top - at * (size + 3), line)
        for at, line in enumerate(shown)
    )


PICTURE = b"q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q\n"


def pdf(*pages, entries=b""):
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"
    kids = b" ".join(b"%d 0 R" % (4 + 2 * at) for at in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%b]/Count %d>>" % (kids, len(pages)), font]
    for content in pages:
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R%b>>"
        objects.append(page % (len(objects) + 2, entries))
        objects.append(b"<</Length %d>>\nstream\n%b\nendstream" % (len(content), content))
    data, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        data, table = data + b"%d 0 obj\n%b\nendobj\n" % (number, body), table + b"%010d 00000 n \n" % len(data)
    count = len(objects) + 1
    ending = b"xref\n0 %d\n%btrailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return data + ending % (count, table, count, len(data))


def trados_segment(code, *elements):
    """An element is text, or a tag's XML."""
    parts = (f"<Tag>{each}</Tag>" if each[0] == "<" else f"<Text><Value>{each}</Value></Text>" for each in elements)
    return f"<Segment><Elements>{''.join(parts)}</Elements><CultureName>{code}</CultureName></Segment>"


def sdltm(*units):
    database = sqlite3.connect(":memory:")
    database.execute("PRAGMA page_size = 512")
    database.execute("CREATE TABLE translation_memories (source_language, target_language)")
    database.execute("CREATE TABLE translation_units (id INTEGER PRIMARY KEY, source_segment, target_segment)")
    database.executemany("INSERT INTO translation_units VALUES (NULL, ?, ?)", units)
    database.commit()
    return database.serialize()
