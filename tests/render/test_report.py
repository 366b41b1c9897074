"""The HTML report, driven in a real browser."""

import json
import re
import shlex
import shutil
import struct
from collections import Counter
from itertools import combinations, pairwise
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright import sync_api as playwright

import rcpc_logic as rl
from places import case
from rcpc_logic.render import fit_words
from rcpc_logic.render.text import report_text

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NAMES = ["<b>x</b>", 'say "hi"', "שלום", "</script><img src=x onerror=alert(1)>", r"C:\data\x", "Crohn's `a`"]
WIDTHS = pytest.mark.parametrize("width", [400, 1280])


@pytest.fixture(scope="module")
def browser():
    if BROWSER is None:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=BROWSER)


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page()
    page.set_default_timeout(10_000)
    return page


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a report, and fails the test if its script does, or if it asks for anything else."""
    trouble, file = [], tmp_path / "page.html"
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "request": lambda request: request.url.startswith((file.as_uri(), "data:", "blob:")) or trouble.append(request),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(text, width=1280, scheme="light"):
        file.write_text(text, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 760})
        tab.emulate_media(color_scheme=scheme)
        tab.goto("about:blank")
        tab.goto(file.as_uri())
        return tab

    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not trouble


def report_of(oracle, graph="rcpc", **terms):
    return rl.to_html(oracle, rl.verify(oracle, graph, **terms), **terms)


@pytest.fixture(scope="module")
def alarm():
    return report_of(case("alarm-cancelled"))


@pytest.fixture(scope="module")
def long_chain():
    """Too large to picture whole, with one pair of twin colliders far down."""
    names = [f"X{at}" for at in range(250)]
    weights = dict.fromkeys(pairwise(names[:240]), 2) | {"X246 -> X248": 1, "X246 -> X249": 1}
    return report_of(rl.Linear(names, weights | {"X247 -> X248": 2, "X247 -> X249": -2}))


def wrong_graph():
    a, b, c, d, e, f = NAMES
    oracle = rl.Graph(NAMES, [(a, c), (b, c), (c, d), (e, a), (d, f)])
    return oracle, {"variables": NAMES, "directed": [(a, c), (d, c), (e, a)], "undirected": [(b, c)]}


def row(page, text):
    return page.locator(".sheet:visible .rows button", has_text=text).first


def marked(page):
    return labels(page, ".chosen")


def labels(page, which=""):
    script = (
        "nodes => nodes.map(node => [...node.querySelectorAll('text:not(.more)')].map(e => e.textContent).join(''))"
    )
    return sorted(page.locator(f"#viewport .node{which}").evaluate_all(script))


def in_view(page, selector, frame=None):
    """Whether there are such elements, and all lie inside the window and the frame."""
    script = """(elements, frame) => {
        const screen = new DOMRect(0, 0, innerWidth, innerHeight);
        const boxes = [screen, document.querySelector(frame)?.getBoundingClientRect() ?? screen];
        const inside = (a, b) => Math.min(a.left - b.left, b.right - a.right, a.top - b.top, b.bottom - a.bottom) > -1;
        return elements.length > 0 && elements.every(e => boxes.every(box => inside(e.getBoundingClientRect(), box)));
    }"""
    return page.locator(selector).evaluate_all(script, frame)


def click_line(page, claim):
    script = """path => {
        const {x, y} = path.getPointAtLength(path.getTotalLength() * 0.4).matrixTransform(path.getScreenCTM());
        return [x, y];
    }"""
    page.mouse.click(*page.locator(f'[data-claim="{claim}"] .line').evaluate(script))


@WIDTHS
def test_the_first_screen_has_the_answer_the_legend_and_the_whole_graph(visit, alarm, width):
    page = visit(alarm, width)
    assert in_view(page, "#headline, #legend li")
    assert in_view(page, "#viewport .node", "#viewport")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert "`" not in page.text_content("main")


def test_every_label_fits_its_own_box(visit, alarm):
    script = "nodes => nodes.map(node => [...node.children].map(e => e.getBBox()).map(b => [b.x, b.y, b.width]))"
    boxes = visit(alarm).locator("#viewport .node").evaluate_all(script)
    assert len(boxes) == 37
    assert all(label[2] < frame[2] for frame, label in boxes)
    assert all(a[1] != b[1] or a[0] + a[2] < b[0] or b[0] + b[2] < a[0] for (a, _), (b, _) in combinations(boxes, 2))


def test_the_mouse_chooses_lines_and_variables_and_drags(visit, alarm):
    page = visit(alarm)
    click_line(page, "CATECHOL -> HR")
    assert page.inner_text("#detail-title") == "CATECHOL → HR"
    assert all(words in page.inner_text("#detail") for words in ("certified", "are dependent", "A path is open when"))
    page.locator("#viewport .node", has_text=re.compile("^CO$")).click()
    assert marked(page) == ["BP", "CO", "HR", "STROKEVOLUME"]
    page.go_back()
    assert marked(page) == ["CATECHOL", "HR"]
    for _ in range(4):
        page.click("#zoom-in")
    before = page.locator("#viewport").evaluate("e => e.scrollTop")
    page.mouse.move(400, 300)
    page.mouse.down()
    page.mouse.move(400, 400, steps=4)
    page.mouse.up()
    assert page.locator("#viewport").evaluate("e => e.scrollTop") == pytest.approx(before - 100, abs=2)
    assert marked(page) == ["CATECHOL", "HR"]


@WIDTHS
def test_the_keyboard_reaches_a_reason_scrolls_it_and_comes_back(visit, alarm, width):
    page = visit(alarm, width)
    page.set_viewport_size({"width": width, "height": 520})
    for key in ["Tab"] * 15 + ["ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    assert page.inner_text("#detail-title") == "LVEDVOLUME → CVP"
    assert in_view(page, "#detail-title")
    page.keyboard.press("End")
    playwright.expect(page.locator("#detail pre")).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Escape")
    assert page.inner_text(":focus").startswith("LVEDVOLUME → CVP")
    assert in_view(page, ":focus")
    page.keyboard.press("Enter")
    assert page.evaluate("document.getElementById('detail').scrollTop") == 0


@WIDTHS
@pytest.mark.parametrize(
    ("report", "triple"), [("alarm", "HYPOVOLEMIA → STROKEVOLUME ← LVFAILURE"), ("long_chain", "X246 → X249 ← X247")]
)
def test_a_chosen_triple_is_marked_and_in_view(visit, request, width, report, triple):
    page = visit(request.getfixturevalue(report), width)
    page.click("text=Missed triples")
    row(page, triple).click()
    assert marked(page) == sorted(triple.split()[::2])
    assert page.locator("#viewport .stroke.chosen").count() == 3
    assert in_view(page, "#viewport .chosen", "#viewport")
    row(page, "are independent given").click()
    assert page.locator("#detail figure > svg .cancelled").count() == 4


def test_any_variable_of_a_large_graph_is_found_with_its_edges(visit, long_chain):
    page = visit(long_chain)
    assert page.locator("#viewport .missed").count() == 4
    page.fill("#search", "x120")
    page.keyboard.press("Enter")
    assert marked(page) == ["X119", "X120", "X121"]
    assert page.locator("#viewport .stroke.chosen").count() == 2
    assert page.locator("#viewport .more").all_text_contents() == ["+1", "+1"]
    assert page.locator("#detail .rows").first.locator(".head").all_inner_texts() == [
        "X119 - X120\ncertified",
        "X120 - X121\ncertified",
    ]
    page.fill("#search", "X245")
    page.keyboard.press("Enter")
    assert "no edge" in page.inner_text("#detail")


def test_a_long_list_can_be_opened(visit, alarm):
    page = visit(alarm)
    assert not row(page, "VENTTUBE → VENTLUNG").is_visible()
    row(page, "Show all 36").click()
    assert row(page, "VENTTUBE → VENTLUNG").is_visible()


def test_a_witness_is_drawn_with_what_differs(visit):
    oracle = rl.Graph(list("ABC"), ["A -> B", "B -> C"])
    page = visit(report_of(oracle, {"variables": list("ABC"), "directed": [["A", "B"]], "undirected": [["B", "C"]]}))
    row(page, "A → B").click()
    witness = page.locator("#detail figure > svg").first
    assert (witness.locator(".stroke").count(), witness.locator(".turned").count()) == (2, 1)
    assert "Turned into: B → A" in page.inner_text("#detail")


@pytest.fixture(scope="module")
def rows():
    return rl.Linear(list("ABCD"), {"A -> C": 1, "B -> C": -1, "C -> D": 1}).sample(500, seed=1)


def slope(rows, cause, outcome, *given):
    """By least squares."""
    design = np.column_stack([np.ones(len(rows[cause])), rows[cause], *(rows[name] for name in given)])
    return np.linalg.lstsq(design, rows[outcome])[0][1]


def number_after(words, element):
    return float(element.inner_text().partition(words)[2].split()[0])


def test_on_data_the_page_opens_with_each_arrows_size_reason_and_margin(visit, rows):
    oracle = rl.from_data(rows)
    report = rl.verify(oracle)
    (arrow,) = (claim for claim in report.claims if claim.nodes == ("B", "C"))
    page, size = visit(rl.to_html(oracle, report)), slope(rows, "B", "C", "A")
    assert in_view(page, ".group:first-of-type [data-item]")
    said = "B lowers C", fit_words.reason_text(arrow), f"margin {arrow.margin:.1f}"
    assert all(words in row(page, "B → C").inner_text() for words in said)
    assert number_after("changes C by", row(page, "B → C")) == pytest.approx(size, rel=0.01)
    assert f"\N{MINUS SIGN}{-size:.2g}" in page.locator("#viewport .label").all_text_contents()
    row(page, "B → C").click()
    heights = page.locator(".plot circle").evaluate_all("all => all.map(point => -point.cy.baseVal.value)")
    assert np.corrcoef(heights, range(len(heights)))[0, 1] < -0.9
    assert page.locator("#detail figure > svg :is(.turned, .dropped)").count() > 0
    page.locator("#viewport .node", has_text="D").click()
    total = number_after("through others\nA: adjust for B. One unit more of A changes D by", page.locator("#detail"))
    assert total == pytest.approx(slope(rows, "A", "D", "B"), rel=0.01)


def test_with_hidden_causes_a_slope_is_not_called_an_effect(visit, rows):
    page = visit(report_of(rl.from_data(rows), "exact", hidden_causes=True))
    size = number_after("goes with a change in C of", row(page, "A ○→ C"))
    assert size == pytest.approx(slope(rows, "A", "C", "B"), rel=0.01)
    assert f"(+{size:.2g})" in page.locator("#viewport .label").all_text_contents()
    assert "changes" not in page.inner_text("#overview")
    page = visit(report_of(rl.from_data(rows), {"variables": list("ABCD")}, hidden_causes=True))
    assert "leaves this edge out" in row(page, "A ○→ C").inner_text()


def test_knowledge_is_shown_as_knowledge_with_the_doubt_beside_it(visit, rows):
    page = visit(report_of(rl.from_data(rows), "exact", knowledge={"required": [["D", "C"]]}))
    assert "Your knowledge directs" in page.inner_text("#headline")
    assert page.locator("#viewport .stroke.knowledge").get_attribute("data-claim") == "D -> C"
    listed = page.locator(".group", has_text="The direction of each is your own").locator(".rows").inner_text()
    assert all(words in listed for words in ("D → C", "Doubtful: the knowledge costs much fit"))
    assert page.locator("#overview .head", has_text="D → C").count() == 1


def test_a_doubt_is_said_once_and_its_panel_leads_to_the_arrows_that_it_bears_on(visit, rows):
    oracle, terms = rl.from_data(rows), {"knowledge": {"required": [["D", "C"]]}}
    report = rl.verify(oracle, **terms)
    (doubt,) = (doubt for doubt in report.fit.doubts if doubt.kind == "knowledge")
    assert " ".join(report_text(report, "exact").split()).count(doubt.advice) == 1
    page = visit(rl.to_html(oracle, report, **terms))
    page.locator(".group", has_text="Checks of the assumptions").locator("button", has_text="costs much fit").click()
    assert doubt.advice in page.inner_text("#detail")
    assert {"C", "D"} <= set(marked(page))
    row(page, "D → C").click()
    assert page.inner_text("#detail-title") == "D → C"


def test_on_facts_too_the_knowledge_is_apart_from_what_follows_from_it(visit):
    page = visit(report_of(rl.Graph(list("ABC"), ["A -> B", "B -> C"]), knowledge={"forbidden": [["B", "A"]]}))
    assert "uses your knowledge" in page.inner_text("header")
    assert page.locator("#overview .head").all_text_contents()[:2] == ["B → Ccertified", "A → Bfrom the knowledge"]


def test_an_effect_that_rises_and_then_falls_has_no_sign(visit, rows):
    noise = rl.Linear(["E"], {}).sample(500, seed=2)["E"]
    table = {"A": rows["A"], "E": noise - 2 * rows["A"] ** 2 + 2 * rows["A"]}
    page = visit(report_of(rl.from_data(table), "exact", knowledge={"required": [["A", "E"]]}))
    assert page.locator("#viewport .label").count() == 0
    assert "not seen to go one way" in row(page, "A → E").inner_text()


def test_with_no_arrow_the_page_gives_the_next_step(visit, rows):
    page = visit(report_of(rl.from_data({name: rows[name] for name in "ACD"}), "exact"))
    assert "no arrow" in page.inner_text("#headline")
    assert "Experiment on C" in page.locator(".group").first.inner_text()


def test_names_show_as_typed_and_stay_text(visit):
    oracle, graph = wrong_graph()
    page = visit(rl.to_html(oracle, rl.verify(oracle, graph), subject=NAMES[0]))
    assert labels(page) == sorted(NAMES)
    row(page, f"{NAMES[1]} → {NAMES[2]}").click()
    assert page.locator("#detail-title bdi").all_text_contents() == NAMES[1:3]
    assert "\\\\" not in page.locator("#detail ol").first.inner_text()
    assert page.locator("bdi *, img, [src], [href]").count() == 0
    page.keyboard.press("Escape")
    row(page, "leaves this edge out").click()
    assert "contradicted" in page.inner_text("#detail")


def test_the_command_runs_as_shown(visit, rcpc, tmp_path):
    oracle, graph = wrong_graph()
    (tmp_path / "my case.toml").write_text(rl.case_text(oracle), encoding="utf-8")
    (tmp_path / "graph.json").write_text(json.dumps(graph))
    rcpc("verify", "my case.toml", "--graph", "graph.json", "--assume", "faithful", "--report", "report.html")
    page = visit((tmp_path / "report.html").read_text(encoding="utf-8"))
    row(page, "leaves this edge out").click()
    program, *arguments = shlex.split(page.locator("#detail pre").first.inner_text())
    answer = rcpc(*arguments, "--json").json
    assert (program, answer["verdict"], answer["nodes"]) == ("rcpc", "contradicted", sorted([NAMES[3], NAMES[5]]))
    assert any(assumption.startswith("faithful") for assumption in answer["assumptions"])


def test_print_has_every_conflict_whole(visit):
    oracle = case("noisy-xor")
    report = rl.verify(oracle)
    page = visit(rl.to_html(oracle, report))
    assert page.pdf().startswith(b"%PDF")
    facts = [str(fact) for conflict in report.conflicts for fact in conflict.facts]
    assert facts
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    printed = page.inner_text("#appendix")
    clipped = page.locator("body, main, section, .sheet").evaluate_all(
        "all => all.some(e => e.scrollHeight > e.clientHeight + 1)"
    )
    page.emulate_media(media="screen")
    assert all(fact in printed for fact in facts)
    assert not clipped


def test_the_dark_theme_is_dark_in_the_picture_too(visit, alarm):
    page = visit(alarm, scheme="dark")

    def brightness(selector, key):
        colour = page.locator(selector).first.evaluate("(element, key) => getComputedStyle(element)[key]", key)
        return max(map(int, re.findall(r"\d+", colour)[:3]))

    assert max(brightness("body", "backgroundColor"), brightness(".node rect", "fill")) < 64
    assert min(brightness("body", "color"), brightness(".node text", "fill")) > 192


def test_a_large_page_holds_every_variable_and_claim():
    oracle = case("planted-100")
    report = rl.verify(oracle)
    contents = json.loads(re.search('application/json">(.*?)</script>', rl.to_html(oracle, report))[1])
    names = contents["variables"]
    listed = Counter(frozenset(names[at] for at in item["paths"][0]) for item in contents["items"] if item["style"])
    assert sorted(names) == sorted(oracle.variables)
    assert all(listed[frozenset(claim.nodes)] == 1 for claim in (*report.claims, *report.missed))
    styled = {(item["style"], *(names[at] for at in item["paths"][0])) for item in contents["items"]}
    missed = {frozenset(claim.nodes) for claim in report.missed}  # a missed arrow stands for its edge too
    assert {(claim.verdict, *claim.nodes) for claim in report.claims if frozenset(claim.nodes) not in missed} <= styled
    assert {("missed", *claim.nodes) for claim in report.missed} <= styled
    close_ups = [{frozenset(line) for line in figure["lines"]} for figure in contents["closeUps"]]
    for variable in range(len(names)):
        edges = {frozenset(line) for line in contents["graph"]["lines"] if len(line) == 2 and variable in line}
        assert any(edges <= lines for lines in close_ups)


def test_a_pair_is_listed_once_in_the_colour_of_its_line(visit):
    oracle = rl.Graph(list("ABCD"), ["A -> C", "B -> C", "C -> D"])
    page = visit(report_of(oracle, {"variables": list("ABCD"), "directed": [["A", "C"], ["D", "C"]]}))
    heads = page.locator("#overview .head").all_text_contents()
    assert sorted(head for head in heads if len(re.findall("[A-D]", head)) == 2) == [
        "A → Ccertified",
        "B → Cedge to add",
        "D → Ccontradicted",
    ]
    assert "What holds is C → D" in row(page, "D → C").inner_text()
    colour = "element => getComputedStyle(element).color"
    for style in ("certified", "contradicted", "contradicted-gap"):
        line, label = (page.locator(f"{part}.{style}").first for part in ("#viewport .stroke", ".rows .verdict"))
        assert line.evaluate(colour) == label.evaluate(colour)


def test_the_choice_survives_a_reload_and_escape_closes_only_the_search(visit):
    oracle, graph = wrong_graph()
    page = visit(report_of(oracle, graph))
    row(page, f"{NAMES[0]} → {NAMES[2]}").click()
    page.reload()
    assert marked(page) == sorted([NAMES[0], NAMES[2]])
    page.fill("#search", "crohn")
    page.keyboard.press("Escape")
    assert (page.input_value("#search"), page.is_visible("#detail")) == ("", True)
    page.goto(f"{page.url.partition('#')[0]}#{urlencode({'variable': NAMES[3]})}")
    assert page.inner_text("#detail-title") == NAMES[3]


def test_long_names_can_be_read_on_a_phone(visit):
    a, b, c, d, e = names = [
        f"Question {at}: how satisfied are you with the way your work is organised?" for at in range(5)
    ]
    page = visit(report_of(rl.Graph(names, [(a, d), (b, d), (c, d), (d, e)])), 390)
    assert labels(page) == names
    assert page.locator("#viewport .node text").first.evaluate("e => 13 * e.getScreenCTM().a") > 8


def test_an_argument_is_drawn(visit):
    page = visit(report_of(rl.Graph(list("ABCD"), ["A -> C", "B -> C", "C -> D"])))
    row(page, "C → D").click()
    picture = page.locator(".argument figure > svg").first
    assert picture.locator(".denied title").all_text_contents() == ["not C -> D"]
    assert picture.locator(".stroke.chosen title").all_text_contents() == ["A -> C", "B -> C"]


def test_with_hidden_causes_each_edge_has_a_sentence_and_the_saved_picture_a_legend(visit):
    page = visit(
        report_of(rl.Graph(list("ABCD"), ["A -> C", "B -> C", "C -> D"]), "exact", hidden_causes=True), scheme="dark"
    )
    assert "C does not cause A. Either A causes C, or they share a hidden cause" in row(page, "A ○→ C").inner_text()
    assert "C causes D." in row(page, "C → D").inner_text()
    saved = {}
    for kind in ("svg", "png"):
        with page.expect_download() as download:
            page.click(f"#save-{kind}")
        saved[kind] = download.value.path().read_bytes()
    picture = ElementTree.fromstring(saved["svg"])
    assert {*"ABCD", "certified", "causes, or shares a hidden cause with"} <= set(picture.itertext())
    assert struct.unpack(">II", saved["png"][16:24]) == tuple(3 * int(picture.get(key)) for key in ("width", "height"))


def test_the_print_is_short_unless_all_is_asked_for(visit, alarm):
    page = visit(alarm)
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) in (1, 2, 3)
    page.evaluate("() => { window.print = () => dispatchEvent(new Event('beforeprint')); }")  # with no dialogue
    page.click("#print-all")
    assert page.locator("#appendix article", has_text="CATECHOL → HR holds in every consistent DAG").count() == 1
