"""Reading the manual's pages, in the checkout or an installed tree."""

import re


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def linked_files(page):
    return [page.parent / file for file in re.findall(r"\]\((?!https?:)([^)#]+)", prose(page))]
