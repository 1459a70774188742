"""The HTML replay, in a real browser."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from encounter_log import systems
from tests.support import ROOT, missing

ON_PAGE = """() => [...document.querySelectorAll('.box')].map((box) => [
    box.dataset.name,
    [...box.querySelectorAll('[data-gauge]')].map(
        (gauge) => [gauge.dataset.gauge, gauge.querySelector('.reading').textContent]),
])"""


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        missing("a browser", "apt-get install chromium, or set CHROMIUM to one that you have")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def visit(browser):
    """Open a page. Afterwards there must have been no error, no dialog and no other request."""
    page, trouble, requests = browser.new_page(), [], set()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message))
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
    url = Path("night.html").resolve().as_uri()

    def visit(anchor=""):
        page.goto(url + anchor)
        return page

    yield visit
    page.close()
    assert (trouble, requests) == ([], {url})


@pytest.fixture
def night(gm):
    gm("add Ogre --npc health=9", "encounter start Toll", "hit Kara 8 --by Ogre", "next --round")
    gm("hit Ogre 10", "amend 5 --amount 6 --reason misread", "encounter end")
    gm("export night.html --gm")
    return gm


@pytest.mark.parametrize("version", ["--gm", "--players"])
@pytest.mark.parametrize("rules", systems.MODULES)
def test_the_numbers_at_every_step_equal_status_at(table, visit, rules, version):
    shutil.copy(ROOT / f"tests/stored/format-1/{rules}.db", table.path)
    table(f"export night.html {version}")
    page, players = visit(), "--players" * (version == "--players")
    page.keyboard.press("Home")
    steps = int(page.get_attribute("#scrubber", "max")) + 1
    assert steps > 20
    for _ in range(steps):
        entry = page.inner_text("#step .hint a").removeprefix("Entry ")
        expected = {
            box["name"]: {
                g["label"]: f"{g['value']}" + f"/{g['max']}" * (g["max"] is not None)
                for g in box["gauges"]
            }
            for box in table.json(f"status --at {entry} {players}")["characters"]
        }
        if players:  # Bo was renamed, and Rat 2 removed, before the players met them
            expected = {name: box for name, box in expected.items() if name not in ("Bo", "Rat 2")}
        assert {name: dict(gauges) for name, gauges in page.evaluate(ON_PAGE)} == expected
        page.keyboard.press("ArrowRight")


def test_it_steps_scrubs_plays_and_links(night, visit):
    page = visit("#entry-5")
    step = page.locator("#step")
    for text in (
        "Ogre hits Kara for 6",
        "Health 12 → 6",
        "First ruled: Ogre hits Kara for 8",
        "misread",
    ):
        expect(step).to_contain_text(text)
    assert page.locator(".box.changed .by").all_inner_texts() == ["-6"]
    page.click("#back")
    expect(step).to_contain_text("An Encounter starts")
    page.keyboard.press("PageDown")
    expect(step).to_contain_text("Round 2")
    page.wait_for_url("**#entry-6")
    scrubber = page.locator("#scrubber").bounding_box()
    page.mouse.click(scrubber["x"] + 2, scrubber["y"] + 20)
    expect(page.locator("#position")).to_have_text("1 / 8")
    page.click("#play")
    expect(page.locator("#position")).to_have_text("3 / 8")


def test_charts_mark_deaths_and_corrections_and_statistics_follow(night, visit):
    page = visit()
    kara, ogre = page.locator("figure").all()
    assert (kara.locator("text").all_text_contents(), ogre.locator("text").all_text_contents()) == (
        ["◆"],
        ["✕"],
    )
    assert page.locator("#stats tbody tr").first.locator("td").all_inner_texts()[:2] == ["0", "6"]


def test_it_fits_a_phone_in_light_and_dark(night, visit):
    page = visit("#entry-5")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#play")).to_be_in_viewport()
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.click("#theme")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


def test_users_text_stays_text(table, visit):
    text = "</script></title><img src=x onerror=alert(1)><!-- $data"
    table(["init", text], ["add", text, "--bank", "constructor=3"], ["encounter", "start", text])
    table(["hit", text, "1"], ["note", text], ["undo", "--reason", text], "export night.html --gm")
    page = visit("#entry-5")
    assert (page.title(), page.inner_text("h1"), page.inner_text(".box h3")) == (text, text, text)
    assert page.locator("img").count() == 0


def test_an_empty_story_still_opens(table, visit):
    table("init", "export night.html")
    expect(visit().locator("#step")).to_contain_text("Nothing has happened yet")
