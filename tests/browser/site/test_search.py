"""The site's search: what it finds, in what order, and how its excerpts give formulas."""

import re
from urllib.parse import quote

import pytest
from bs4 import BeautifulSoup

from tools.site.search import plain
from tools.site.visit import wait


def found(tab, query):
    """Return the links of the first results."""
    tab.open(f"search.html?q={quote(query)}")
    tab.wait_for("#search-status", " for ")
    return tab.each("#search-results a", "href")


@pytest.mark.parametrize(
    "query, lesson", [("support vector", "12_"), ("gamma", "06_"), ("witness", "09_")]
)
def test_the_search_puts_the_defining_section_first(tab, query, lesson):
    tab.open(f"search.html?q={query}")
    tab.wait_for("#search-status", " for ")
    excerpts = tab.each("#search-results p")
    assert query in excerpts[0].lower() and not re.search(r"\\\w|\$", "".join(excerpts))
    tab.find("#search-results a").click()
    wait(lambda: f"/{lesson}" in tab.driver.current_url or "search" not in tab.driver.current_url)
    assert f"/{lesson}" in tab.driver.current_url
    tab.find("section:target")
    assert any(query in term.lower() for term in tab.each("section:target strong"))


def test_a_query_stays_text(tab):
    tab.open("search.html?q=<b>zzqq</b>")
    assert tab.wait_for("#search-status", " for ").endswith("“<b>zzqq</b>”")


@pytest.mark.parametrize(
    "query, section",
    [
        ("one-hot encoding", "what-a-category-does"),
        ("One Hot", "what-a-category-does"),
        ("cross validation", "cross-validation"),
        ("leave-one-out", "hold-out-what"),
        ("MMD", "compare-the-means"),
        ("kernel PCA", "the-same-components"),
        ("SVM", "the-soft-margin"),
        ("Weisfeiler-Lehman", "tag-each-node"),
        ("positive semi-definite", "a-gram-matrix-is-positive"),
        ("overfitting", "if-degree-2-is-good"),
        ("regularization", "penalise-large-weights"),
    ],
)
def test_a_term_leads_to_its_definition_however_it_is_written(tab, query, section):
    assert f"#{section}" in found(tab, query)[0]


@pytest.mark.parametrize("query", ["xylophone", "kernelization", "transformerless", "ridge xenon"])
def test_a_word_that_no_page_has_finds_nothing(tab, query):
    assert found(tab, query) == []


@pytest.mark.parametrize(
    "query, word",
    [
        ("eigenv", "eigenv"),
        ("overfitted", "overfit"),
        ("Nystrom", "nyström"),
        ("hyperplanes", "hyperplane"),
        ("fit_intercept", "fit_intercept"),
    ],
)
def test_the_start_of_a_word_or_another_form_of_it_finds_that_word(tab, query, word):
    assert found(tab, query)
    assert all(word in result.lower() for result in tab.each("#search-results li"))


@pytest.mark.parametrize(
    "tex, text",
    [
        (r"\alpha^\top K \alpha", "αᵀ K α"),
        (r"\tfrac12 \log\det C", "1/2 log det C"),
        (r"\frac{a + b}{2} \lt e^{x - z}", "(a + b)/2 < e^(x - z)"),
        (r"\binom{D + d}{d}", "((D + d) choose d)"),
        (r"\operatorname{cov}\big(f'', g\big)", "cov(f'', g)"),
        (r"a \unheard b", "a unheard b"),
    ],
)
def test_a_formula_keeps_its_meaning_as_text(tex, text):
    assert plain(tex) == text


def test_each_macro_of_the_course_leaves_a_mark_unless_it_only_sets_a_size_or_a_font(site):
    pages = [BeautifulSoup(page.read_bytes(), "html.parser") for page in site.rglob("*.html")]
    formulas = {math.get_text()[2:-2] for page in pages for math in page.select("span.math")}
    layout = r"big|Big|left|right|q?quad|text|math|operatorname|begin|end"
    for tex in formulas:
        for macro in re.finditer(rf"\\(?!{layout})[a-zA-Z]+", tex):
            without = plain(tex[: macro.start()] + "{}" + tex[macro.end() :])
            assert without.replace(" ", "") != plain(tex).replace(" ", ""), (macro[0], tex)
