"""The committed baseline, rendered by the current code, in a real browser."""

from pathlib import Path

import pytest

from certify.report.directory import publish
from certify.report.storage import load

BASELINE = Path(__file__).parents[3] / "reports/baseline"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return publish(load(BASELINE), tmp_path_factory.mktemp("report"))


def test_initial_viewport_shows_verdict_and_core_results(page, report, is_in_viewport):
    assert report.stat().st_size < 4_000_000
    assert page.inner_text("h1") == "Certified"
    assert page.inner_text(".finding strong") == "No main theorem is refuted."
    rows = [" ".join(row.split()) for row in page.locator(".core tbody tr").all_inner_texts()]
    assert rows[0].startswith("Equation (17)")
    assert any(row.endswith("whole range 1/16 0.5 proof holds") for row in rows)
    assert all(map(is_in_viewport, ["[name=text]", "a[href='#errata']", ".core"]))


def search_claim_ids(page, text):
    """Search for `text`, and return the ids of the visible claims other than repairs."""
    page.fill("[name=text]", text)
    return page.eval_on_selector_all(
        ".claim:not([hidden]):not(.repair > *)", "all => all.map(node => node.id.slice(6))"
    )


@pytest.mark.parametrize(
    ("queries", "expected_id", "excluded_id"),
    [
        (["KKT equation", "equation 17", "eq. (17)", "(17)", "17 kkt"], "kkt", "agreement"),
        (["Prop 1", "prop. 1", "Proposition 1", "prop1"], "spike-lower-bound", "top-s"),
        (["Theorem 2.9", "thm 2.9 neykov"], "packing-near-minimax", "mle-suboptimal"),
        (["Theorem 2"], "mle-suboptimal", "packing-near-minimax"),
        (["Lemma 1"], "kkt", "top-squares-mean"),
        (["Lemma 11"], "top-squares-mean", "kkt"),
        (["lemma 8 noise", "equation 58"], "monotone-risk", "kkt"),
        (["lambda", "λ"], "multiplier-norm", "idempotence"),
    ],
)
def test_search_matches_citations_and_words(
    page, is_in_viewport, queries, expected_id, excluded_id
):
    page.mouse.wheel(0, 4000)
    for query in queries:
        visible_ids = search_claim_ids(page, query)
        assert expected_id in visible_ids, query
        assert excluded_id not in visible_ids, query
    assert is_in_viewport(".claim:visible >> nth=0")


def test_search_for_errata_shows_each_with_repair(page):
    claims = {claim.id: claim for claim in load(BASELINE).claims}
    errata = [claim for claim in claims.values() if claim.erratum]
    assert set(search_claim_ids(page, "errata")) >= {claim.id for claim in errata}
    assert page.locator(".stands:visible").count() == len(errata)
    assert page.locator(".repair > [hidden]").count() == 0


def test_back_navigation_restores_scroll_position(page, is_in_viewport):
    page.locator("figcaption a").last.scroll_into_view_if_needed()
    scroll_before = page.evaluate("scrollY")
    page.locator("figcaption a").last.click()
    assert is_in_viewport(".claim[open] > summary")
    page.go_back()
    assert page.evaluate("scrollY") == scroll_before > 0
    assert page.locator(".claim[open]").count() == 0
    page.go_forward()
    assert is_in_viewport(".claim[open] > summary")


def test_url_fragment_tracks_and_opens_claim(page, report, is_in_viewport):
    page.click("#claim-agreement > summary")
    page.click("#claim-kkt > summary")
    assert page.url.endswith("#kkt")
    page.click("#claim-kkt > summary")
    assert page.url.endswith("#")
    page.click("#claim-agreement .self")
    assert page.url.endswith("#agreement")
    page.goto(f"{report.as_uri()}#kkt")
    assert is_in_viewport("#claim-kkt[open] > summary")
    page.goto(f"{report.as_uri()}#lemma%208")
    assert page.input_value("[name=text]") == "lemma 8"


def test_filters_persist_across_navigation_and_reload(page, is_in_viewport):
    def read_state():
        filters = [page.input_value(f"[name={name}]") for name in ("text", "result")]
        return {"filters": filters, "visible_count": page.locator(".claim:visible").count()}

    unfiltered = read_state()
    page.select_option("[name=result]", "erratum")
    errata = read_state()
    page.locator("[name=text]").press_sequentially("walk union bound")
    narrowed = read_state()
    assert 0 < narrowed["visible_count"] < errata["visible_count"] < unfiltered["visible_count"]
    page.click(".claim:visible > summary >> nth=0")
    page.click("a:visible:text('The repair')")
    assert read_state()["filters"] == narrowed["filters"]
    assert is_in_viewport(f"#claim-{page.url.partition('#')[2].partition('?')[0]}[open] > summary")
    page.go_back()
    page.reload()
    for expected in (narrowed, errata):
        assert read_state() == expected
        page.go_back()
    assert read_state() == unfiltered


def test_tick_labels_are_distinct(page):
    axes = page.eval_on_selector_all(
        ".axis", "all => all.map(axis => [...axis.children].map(tick => tick.textContent))"
    )
    assert len(axes) > 100
    assert [ticks for ticks in axes if len(set(ticks)) < len(ticks)] == []


def test_every_claim_is_shown_once_and_every_link_has_one_target(page):
    ids = page.eval_on_selector_all("[id]", "nodes => nodes.map(node => node.id)")
    links = page.eval_on_selector_all("a", "nodes => nodes.map(node => node.getAttribute('href'))")
    assert links
    assert [link for link in links if ids.count(link.removeprefix("#")) != 1] == []
    visible_ids = sorted(name.removeprefix("claim-") for name in ids if name.startswith("claim-"))
    assert visible_ids == sorted(claim.id for claim in load(BASELINE).claims)


def test_filters_narrow_the_claims(page):
    claims = load(BASELINE).claims
    visible = page.locator(".claim:visible")
    page.select_option("[name=evidence]", "statistical")
    assert page.inner_text("output").startswith(
        f"{sum(claim.evidence == 'statistical' for claim in claims)} of {len(claims)} claims"
    )
    page.fill("[name=text]", "no such words as zebra")
    assert visible.count() == 0
    assert page.is_visible("#no-match")


def test_mobile_viewport_has_no_horizontal_overflow(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.click("[name=expand]")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def measure_brightness(page, selector, style):
    """Return the mean RGB value, 0 to 255, of the CSS property `style` of `selector`."""
    colour = page.eval_on_selector(selector, f"node => getComputedStyle(node).{style}")
    return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) / 3


def test_dark_mode_applies_to_figures_but_not_to_print(page):
    page.emulate_media(color_scheme="dark")
    assert measure_brightness(page, "body", "backgroundColor") < 50
    assert measure_brightness(page, "figure text", "fill") > 150
    page.emulate_media(media="print")
    assert measure_brightness(page, "body", "color") < 50


def test_printing_opens_every_claim_and_then_restores_the_page(page):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details:not([open])").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator(".claim[open]").count() == 0


def test_every_verdict_has_label_and_symbol(page):
    badges = page.eval_on_selector_all(
        "summary .mark",
        "all => all.map(node => [node.textContent, getComputedStyle(node, '::before').content])",
    )
    assert {tuple(badge) for badge in badges} == {("holds", '"✓"'), ("erratum confirmed", '"†"')}
