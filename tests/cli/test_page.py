"""matrix.html, opened from disk in headless Chromium."""

import json

import pytest

from browser import CHROMIUM, Browser
from made_up import PNG, fleet, matrix, nvidia, pocl, probe, with_text_everywhere
from outputs import MARKUP, merged
from product import FULL

pytestmark = pytest.mark.skipif(not CHROMIUM and not FULL, reason="Chromium is not installed")

ROWS = "#matrix tbody th a"
IDS = ["build.alpha", "images.beta", "limits.gamma", "simulation.delta"]
CRASH = {
    "status": "crash",
    "detail": "expected a program, observed SIGSEGV",
    "log": "the compiler's last words",
    "workaround": "works",
    "pictures": [{"name": "difference", "png": PNG}],
}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    probes = [
        probe("images.beta", reports=["https://example.org/report"], workaround_code="read_once(image);"),
        probe("limits.gamma", kind="portability"),
    ]
    columns = [
        (pocl("10.0"), ["pass", CRASH, "quirk", "pass"]),
        (pocl("3.1", emulated=True), ["pass", "timeout", {"status": "quirk", "inherited": True}, "blocked"]),
        (nvidia("550.54.14"), ["pass", "fail", "skip"]),
        (pocl("9.0"), ["pass", "pass", "quirk", "pass"]),
    ]
    matrices = [matrix(device, dict(zip(IDS, cells, strict=False)), device["id"], probes) for device, cells in columns]
    return merged(tmp_path_factory.mktemp("page"), *matrices) / "matrix.html"


def fill(browser, name, value):
    field = f"document.querySelector('#filters [name={name}]')"
    browser.evaluate(f"Object.assign({field}, {{{'checked' if value is True else 'value'}: {json.dumps(value)}}}).id")
    browser.evaluate(f"{field}.dispatchEvent(new Event('input', {{bubbles: true}}))")


def fits_the_window(browser):
    return browser.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_it_loads_nothing_else_and_leads_with_the_findings(browser, page):
    browser.open(page)
    assert browser.texts(".driver[data-column='2'] li") == [
        "images.beta crash workaround works; last good 9.0, first bad 10.0",
        "limits.gamma quirk workaround not tried; first bad 9.0 or earlier",
    ]
    assert browser.texts("main h2") == ["Findings", "Every probe", "Runs"]
    assert {event["request"]["url"] for event in browser.events_named("Network.requestWillBeSent")} == {page.as_uri()}
    assert browser.events_named("Runtime.exceptionThrown") + browser.events_named("Log.entryAdded") == []


def test_columns_group_by_vendor_and_sort_by_version(browser, page):
    browser.open(page)
    assert browser.texts("#matrix th[scope=colgroup]") == ["NVIDIA", "PoCL", "Emulated"]
    assert browser.texts(".driver h3") == ["NVIDIA 550.54.14", "PoCL 9.0", "PoCL 10.0", "PoCL 3.1 (emulated)"]


@pytest.mark.parametrize(
    "choices,rows",
    [
        ({"text": "sigsegv PROGRAM"}, ["images.beta"]),
        ({"suite": "build"}, ["build.alpha"]),
        ({"kind": "portability"}, ["limits.gamma"]),
        ({"status": "finding"}, ["images.beta", "limits.gamma"]),
        ({"status": "not-run"}, ["simulation.delta"]),
        ({"status": "inherited"}, ["limits.gamma"]),
        ({"differ": True}, IDS[1:]),
        ({"differ": True, "drivers": "pocl 9.0, pocl 10.0"}, ["images.beta"]),
        ({"suite": "build", "status": "crash"}, []),
    ],
    ids=str,
)
def test_filters(choices, rows, browser, page):
    browser.open(page)
    for name, value in choices.items():
        fill(browser, name, value)
    assert browser.texts(ROWS) == rows
    assert bool(browser.texts("#no-match")) == (not rows)


def test_a_filtered_view_has_a_link_and_can_be_cleared(browser, page):
    browser.open(page)
    fill(browser, "drivers", "nvidia")
    fill(browser, "status", "fail")
    browser.open(page, browser.evaluate("location.search"))
    assert browser.texts("#matrix td") == ["fail"]
    browser.evaluate("document.querySelector('#filters button').click()")
    assert browser.texts(ROWS) == IDS


def test_a_cell_opens_from_its_link(browser, page):
    browser.open(page, "#images.beta@pocl-10.0")
    (text,) = browser.texts("dialog")
    facts = ["images.beta on PoCL 10.0", CRASH["detail"], CRASH["log"], "read_once(image);", "It works on this driver"]
    facts += ["last good 9.0, first bad 10.0", "clquirks report matrix.json --probe images.beta --device pocl-10.0"]
    assert [fact for fact in facts if fact not in text] == []
    assert browser.texts("dialog a[href]") == ["https://example.org/spec#section", "https://example.org/report"]
    assert browser.evaluate("document.querySelector('dialog img').decode().then(() => true)")


def test_an_emulated_cell_says_so_and_offers_no_report(browser, page):
    browser.open(page, "#limits.gamma@pocl-3.1")
    (text,) = browser.texts("dialog")
    assert "(emulated)" in text and "planted on purpose" in text and "clquirks report" not in text
    assert browser.texts("dialog p.quiet")[0] == "inherited"


def test_the_keyboard_reaches_a_cell_and_returns_to_it(browser, page):
    browser.open(page)
    browser.evaluate("document.querySelector('#filters button').focus()")
    browser.press("Tab", "ArrowDown", "ArrowRight", "Enter")
    assert browser.texts("#details-title") == ["images.beta on NVIDIA 550.54.14"]
    browser.press("Escape")
    assert browser.texts("dialog") == []
    browser.press("End")
    assert browser.evaluate("document.activeElement.hash") == "#images.beta@pocl-3.1"
    browser.press("Tab")
    assert browser.evaluate("document.activeElement.closest('#matrix')") is None


def luminance(colour):
    channels = [int(part) / 255 for part in colour.removeprefix("rgb(").removesuffix(")").split(",")]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_status_has_a_word_a_sign_and_contrast(scheme, browser, page):
    browser.open(page, scheme=scheme)
    looks = browser.evaluate(
        """[...document.querySelectorAll('#matrix td')].map((td) => [td.firstChild.firstChild.data.trim(),
             getComputedStyle(td.firstChild, '::before').content, getComputedStyle(td).color,
             getComputedStyle(td).backgroundColor])"""
    )
    assert len({look[0] for look in looks}) == len({look[1] for look in looks}) == 8
    for word, _, *colours in looks:
        darker, lighter = sorted(map(luminance, colours))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, word
    assert (luminance(browser.evaluate("getComputedStyle(document.body).backgroundColor")) < 0.1) == (scheme == "dark")


def test_it_fits_a_phone(browser, page):
    browser.open(page, "#images.beta@pocl-10.0", width=360, height=740)
    assert fits_the_window(browser)
    assert browser.evaluate("details.scrollWidth <= details.clientWidth")
    assert browser.evaluate("document.querySelector('#matrix td').getBoundingClientRect().right") <= 360


def test_with_100_drivers_every_row_is_reached_and_the_headings_stay_in_view(browser, tmp_path):
    browser.open(merged(tmp_path, *fleet(100, 350 if FULL else 80)) / "matrix.html")
    assert fits_the_window(browser)
    browser.evaluate(f"document.querySelector('{ROWS}').focus()")
    browser.press("End", *["PageDown"] * (35 if FULL else 8))
    assert browser.evaluate("document.activeElement.closest('tr') === matrix.tBodies[0].lastElementChild")
    assert browser.evaluate(
        """[document.activeElement, document.activeElement.closest('tr').cells[0], matrix.rows[1].cells[99]].map((e) => {
             const box = e.getBoundingClientRect();
             return e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
           })"""
    ) == [True] * 3
    fill(browser, "text", "")
    at_first = len(browser.texts(ROWS))
    browser.evaluate("scroller.scrollTo(0, scroller.scrollHeight)")
    assert len(browser.texts(ROWS)) > at_first
    fill(browser, "drivers", "509.10.01")
    assert len(browser.texts("#matrix tbody tr:first-child td")) == 10


@pytest.mark.parametrize("text", [MARKUP, "javascript:ran=1"], ids=["markup", "address"])
def test_text_stays_text(text, browser, tmp_path):
    browser.open(merged(tmp_path, with_text_everywhere(text)) / "matrix.html", width=360)
    browser.evaluate("document.querySelector('#matrix td a').click()")
    assert text in browser.texts("dialog pre")
    assert browser.evaluate("[window.ran, document.querySelectorAll('img, dialog a').length]") == [None, 0]
    assert fits_the_window(browser)
