"""Makes the four output files from matrices, and reads them as their users' programs do."""

import subprocess
import xml.etree.ElementTree as ElementTree
from html.parser import HTMLParser

import made_up
from product import SOURCE, clquirks

NAMES = ["junit.xml", "matrix.html", "matrix.json", "matrix.md"]
FORMAT_1 = SOURCE / "tests" / "fixtures" / "format-1"

# Markup for each of HTML, Markdown, XML, C++, a shell, mustache and a terminal.
MARKUP = (
    "MARK</script><script>window.ran=1</script><img src=x onerror=ran=1><!-- ]]> &amp; \"' "
    "[a](https://example.org/a) www.example.org a@example.org **b** _c_ ~~d~~ `e` | \\ {{data}} */ $(f)"
    "\n# g\n```\n\x1b[2J\x9b\x07\x00\uffff"
)


def merged(folder, *matrices, flags=(), expect=0):
    """The folder that `merge` leaves."""
    files = made_up.save(folder, matrices)
    out = files[0].with_suffix("")
    clquirks("merge", *files, *flags, "--out", out, expect=expect)
    return out


def contents(out):
    return {name: (out / name).read_bytes() for name in NAMES}


def text_of(out, name):
    return (out / name).read_text(encoding="utf-8")


def junit(out):
    return ElementTree.parse(out / "junit.xml").getroot()


class Tags(HTMLParser):
    """The names of a document's elements in order, and its text."""

    def __init__(self, html):
        super().__init__()
        self.names, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names.append(tag)

    def handle_data(self, data):
        self.text += data


def as_github_shows(markdown_file):
    extensions = [word for name in ("table", "autolink", "strikethrough") for word in ("-e", name)]
    command = ["cmark-gfm", "--unsafe", *extensions, markdown_file]
    return Tags(subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout)
