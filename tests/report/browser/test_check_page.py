"""The page of a projector that rescales, which is right at p = 2 only, in a real browser."""

import numpy as np
import pytest

import certify


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    def rescale_to_ball(y, p, radius):
        norm = np.linalg.norm(y, p)
        return y if norm <= radius else y * (radius / norm)

    output_directory = tmp_path_factory.mktemp("report")
    certify.check(rescale_to_ball, p=[1, 1.5, 2], max_dimension=30, out=output_directory)
    return output_directory / "index.html"


def test_initial_viewport_shows_results_by_p_and_exit_code(page, is_in_viewport):
    rows = [" ".join(row.split()) for row in page.locator("#levels tbody tr").all_inner_texts()]
    assert rows == ["p = 1, 1.5 fails fails", "p = 2 passes fails"]
    assert page.locator("#meaning dfn").all_inner_texts() == ["Standard", "Extreme"]
    assert "Exit code 1: a check at the standard level fails." in page.inner_text("#meaning")
    assert all(map(is_in_viewport, ["#levels", "#meaning", "[name=text]"]))


def test_page_shows_each_cause_once_without_internal_terms(page):
    assert page.locator(".fault:visible h3").all_inner_texts() == ["Refuted at p = 1, 1.5"]
    text = page.text_content("main").lower()
    assert [word for word in ("gated", "given:", "no counterexample") if word in text] == []
    assert page.locator(".first-fault dt").all_inner_texts() == ["input", "returned", "right"]


def test_digit_table_rates_p_2_good_at_standard_level(page):
    assert page.inner_text("#digits-standard thead").split() == ["1", "1.5", "2"]
    assert page.locator("#digits-standard td:nth-child(2).poor").count() > 0
    assert page.locator("#digits-standard td:nth-child(4).good").count() > 0
    assert page.locator("#digits-standard td:nth-child(4).poor").count() == 0


def test_copy_button_copies_snippet(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click(".first-fault .copy")
    page.wait_for_selector(".first-fault .copy:text('Copied')")
    assert page.evaluate("navigator.clipboard.readText()") == page.inner_text(
        ".first-fault pre code"
    )


def test_mobile_viewport_shows_failing_input(page, is_in_viewport):
    page.set_viewport_size({"width": 360, "height": 640})
    assert is_in_viewport("#levels")
    assert is_in_viewport(".first-fault dd >> nth=0")
    page.click("[name=expand]")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_back_navigation_returns_to_fault(page, is_in_viewport):
    page.click(".first-fault a:text-is('kkt')")
    assert page.url.endswith("#kkt")
    assert is_in_viewport("#claim-kkt[open] > summary")
    page.go_back()
    assert is_in_viewport("h1")
