"""matrix.html, opened from disk in headless Chromium."""

import json

import pytest

from browser import CHROMIUM, Browser
from made_up import PNG, fleet, matrix, nvidia, pocl, probe, with_text_everywhere
from outputs import MARKUP, merged
from product import FULL, SOURCE, clquirks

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
        probe("limits.gamma", kind="portability", summary="It goes on using it"),
        probe("simulation.delta", uses=["sin"]),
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
    field = f"document.querySelector('[name={name}]')"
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
    assert [heading.split()[0] for heading in browser.texts("main h2")] == ["Findings,", "What", "Every", "Runs"]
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
        ({"text": "sin"}, ["simulation.delta"]),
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
    assert browser.texts("dialog a[rel]") == ["https://example.org/spec#section", "https://example.org/report"]
    assert browser.evaluate("document.querySelector('dialog img').decode().then(() => true)")


def test_an_emulated_cell_says_so_and_offers_no_report(browser, page):
    browser.open(page, "#limits.gamma@pocl-3.1")
    (text,) = browser.texts("dialog")
    assert "(emulated)" in text and "planted on purpose" in text and "clquirks report" not in text
    assert browser.texts("dialog p.quiet")[0] == "inherited"


def test_the_keyboard_reaches_a_cell_and_returns_to_it(browser, page):
    browser.open(page)
    browser.evaluate("document.querySelector('[name=after]').focus()")
    browser.press("Tab", "ArrowDown", "ArrowRight", "Enter")
    assert browser.texts("#details-title") == ["images.beta on NVIDIA 550.54.14"]
    browser.press("Escape")
    assert browser.texts("dialog") == []
    browser.press("End")
    assert browser.evaluate("document.activeElement.hash") == "#images.beta@pocl-3.1"
    browser.press("Tab")
    assert browser.evaluate("document.activeElement.closest('#matrix')") is None


def case(id, impact="wrong-result", **fields):
    return {"id": id, "status": "fail", "impact": impact, "expected": f"{id} to be 1", "observed": "2", **fields}


def failing(*cases, **fields):
    return {"status": "fail", "impact": cases[0]["impact"], "cases": list(cases), **fields}


@pytest.fixture(scope="module")
def upgrade(tmp_path_factory):
    """Two releases, with cases, impacts and every mark."""
    ids = ["build.trivial-kernel", "images.beta", "limits.gamma", "queues.epsilon", "simulation.delta", "simulation.zeta"]
    probes = [probe("images.beta", cases=["a", "b", "c"], fix="beta-mended", workaround_code="mend();")]
    probes += [probe("simulation.zeta", uses_reference=True)]
    differing = {"baseline": "new", "differences": [{"shift": "found", "was": "pass", "now": "fail"}]}
    old = ["pass", failing(case("a")), failing(case("whole", "invalid-call")), "pass", "pass", "pass"]
    new = [failing(case("whole", "refusal"), **differing), failing(case("b"), workaround="works"), old[2]]
    new += [failing(case("whole", flaky=True), flaky=True), "pass", "pass"]
    devices = pocl("3.1", id="pocl-3.1-6ab6cd"), pocl("6.0", settings={"POCL_DEBUG": "1"})
    matrices = [
        matrix(device, dict(zip(ids, cells, strict=True)), label, probes, reference="PoCL 3.1", cpu=f"{label} CPU")
        for device, cells, label in zip(devices, (old, new), ("old", "new"), strict=True)
    ]
    matrices.append(matrix(devices[0], {"queues.epsilon": failing(case("whole"))}, "again"))
    return merged(tmp_path_factory.mktemp("upgrade"), *matrices) / "matrix.html"


def test_findings_stand_by_impact_with_invalid_calls_aside(browser, upgrade):
    browser.open(upgrade, "?drivers=pocl+6")
    assert [summary.split(":")[0] for summary in browser.texts(".driver summary")] == [
        "1 that the baseline does not accept",
        "2 wrong-result",
        "1 invalid-call",
    ]
    assert browser.texts(".driver li a") == ["build.trivial-kernel", "images.beta", "queues.epsilon"]
    assert "fix works" in browser.texts(".driver li")[1] and browser.texts(".driver h3") == ["PoCL 6.0 (with settings)"]
    fill(browser, "impact", "invalid-call")
    assert browser.texts(".driver li a") == ["limits.gamma"]
    browser.open(upgrade, "?impact=harmful&suite=images")
    assert browser.texts(".driver li a") == ["images.beta"] * 2


def test_a_cell_has_its_cases_and_code_to_copy(browser, upgrade):
    browser.open(upgrade, "#images.beta@pocl-6.0")
    assert browser.texts("dialog .case dd") == ["b to be 1", "2"] and "2 cases passed" in browser.texts("dialog summary")
    assert browser.texts(".copyable pre")[:2] == ["mend();", "clquirks run --probe images.beta --case b --out rerun"]
    browser.evaluate("navigator.clipboard.writeText = async (text) => (window.copied = text)")
    browser.evaluate("document.querySelector('.copyable button').click()")
    assert browser.evaluate("copied") == "mend();" and browser.texts(".copyable button")[0] == "Copied"


@pytest.mark.parametrize(
    "fragment, words",
    [
        ("queues.epsilon@pocl-3.1-6ab6cd", ["conflict with pass", "Run again", "Run old"]),
        ("queues.epsilon@pocl-6.0", ["wrong-result, flaky"]),
        ("build.trivial-kernel@pocl-6.0", ["baseline: new", "pass -> fail", "kernel void"]),
        ("simulation.zeta@pocl-6.0", ["compared with PoCL 3.1"]),
        ("@pocl-6.0", ["new CPU", "2026-01-02", "0.1.0", "POCL_DEBUG=1"]),
    ],
)
def test_a_dialog_tells_each_state(fragment, words, browser, upgrade):
    browser.open(upgrade, "#" + fragment)
    assert [word for word in words if word not in browser.texts("dialog")[0]] == []


def test_only_a_workload_is_said_to_be_compared_with_the_reference(browser, upgrade):
    browser.open(upgrade, "#simulation.delta@pocl-6.0")
    assert "compared with" not in browser.texts("dialog")[0]


def test_each_run_names_its_columns(browser, upgrade):
    browser.open(upgrade)
    made = dict(zip(browser.texts(".runs h3"), browser.texts(".runs a"), strict=True))
    assert made == {"again": "PoCL 3.1", "old": "PoCL 3.1", "new": "PoCL 6.0 (with settings)"}


def test_two_columns_are_compared_case_by_case(browser, upgrade):
    browser.open(upgrade, "?before=pocl-3.1-6ab6cd")
    fill(browser, "after", "pocl-6.0")
    assert browser.texts("#compare-worse small") == ["b: pass → fail (wrong-result)", "pass → fail (refusal)"]
    assert browser.texts("#compare-better small") == ["a: fail (wrong-result) → pass"]


@pytest.mark.parametrize("names", [("pocl-3.1-debian", "pocl-7.1"), ("rusticl-26.2.6-1-avx2", "rusticl-22.3.6")])
def test_the_comparison_is_that_of_diff(names, browser, tmp_path):
    files = [SOURCE / "ci" / "matrices" / f"{name}.json" for name in names]
    found = json.loads(clquirks("diff", *files, "--json", expect=1).stdout)
    clquirks("merge", *files, "--out", tmp_path)
    (pair,) = found["pairs"]
    browser.open(tmp_path / "matrix.html", f"?before={pair['old']['id']}&after={pair['new']['id']}")
    worse, better = (set(browser.texts(f"#compare-{change} a")) for change in ("worse", "better"))
    assert worse == {cell["probe"] for cell in found["regressed"]} != set()
    changes = [cell for change in ("regressed", "fixed", "no_longer_run", "newly_run", "changed") for cell in found[change]]
    assert better == {cell["probe"] for cell in changes if any(one["shift"] == "fixed" for one in cell["differences"])}


def test_back_brings_the_view_of_its_address(browser, page):
    browser.open(page, "?suite=images")
    browser.evaluate("document.querySelector('#matrix td a').click()")
    browser.press("Escape")
    fill(browser, "suite", "build")
    browser.evaluate("new Promise((done) => { addEventListener('popstate', done); history.back(); }).then(() => 0)")
    assert browser.evaluate("location.search") == "?suite=images" and browser.texts(ROWS) == ["images.beta"]


@pytest.mark.parametrize(
    "address, words",
    [
        ("#images.gone@pocl-10.0", "no such probe"),
        ("#images.beta@gone", "no such device"),
        ("?status=green", "no filter status=green"),
        ("?colour=red", "no filter colour=red"),
        ("?status=fail#runs", None),
    ],
)
def test_a_bad_address_says_so(address, words, browser, page):
    browser.open(page, address)
    told = browser.texts("#bad-address")
    assert (words in told[0] if words else told == []) and browser.texts("dialog") == [] and browser.texts(ROWS) != []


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
    assert browser.evaluate("[...document.querySelectorAll('.drivers, .runs')].every((e) => e.scrollHeight <= e.clientHeight)")
    assert browser.evaluate("details.scrollWidth <= details.clientWidth")
    assert browser.evaluate("document.querySelector('#matrix td').getBoundingClientRect().right") <= 360


def test_with_100_drivers_every_row_is_reached_and_the_headings_stay_in_view(browser, tmp_path):
    browser.open(merged(tmp_path, *fleet(100, 350 if FULL else 80)) / "matrix.html")
    assert fits_the_window(browser) and len(browser.texts(".driver h3")) == 12
    browser.evaluate("document.getElementById('every-card').click()")
    assert len(browser.texts(".driver h3")) == 100
    browser.evaluate(f"document.querySelector('{ROWS}').focus()")
    browser.press("End", *["PageDown"] * (35 if FULL else 8))
    assert browser.evaluate("document.activeElement.closest('tr') === matrix.tBodies[0].lastElementChild")
    assert browser.evaluate(
        """[document.activeElement, document.activeElement.closest('tr').cells[0], matrix.rows[1].cells[99]].map((e) => {
             const box = e.getBoundingClientRect();
             return e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
           })"""
    ) == [True] * 3
    fill(browser, "text", "made")
    at_first = len(browser.texts(ROWS))
    browser.evaluate("scroller.scrollTo(0, scroller.scrollHeight)")
    assert len(browser.texts(ROWS)) > at_first
    fill(browser, "drivers", "509.10.01")
    assert len(browser.texts("#matrix tbody tr:first-child td")) == 10


@pytest.mark.parametrize("text", [MARKUP, "javascript:ran=1"], ids=["markup", "address"])
def test_text_stays_text(text, browser, tmp_path):
    browser.open(merged(tmp_path, with_text_everywhere(text)) / "matrix.html", width=360)
    browser.evaluate("document.querySelector('#matrix td a').click()")
    assert text in browser.texts("dialog dd")
    assert browser.evaluate("[window.ran, document.querySelectorAll('img, dialog a[rel]').length]") == [None, 0]
    assert fits_the_window(browser)
