"""The pages in a real browser."""

import re
import shlex
from urllib.request import urlopen

from tests.harness import eventually
from tests.service.consumers.dashboard.reader import read, texts


def test_no_page_is_wider_than_the_screen(dashboard, awkward, tab):
    for path in awkward:
        tab.goto(dashboard + path)
        for width in (360, 1280):
            tab.set_viewport_size({"width": width, "height": 800})
            assert tab.evaluate("document.documentElement.scrollWidth") <= width, path


def is_healthy(base):
    try:
        return urlopen(f"{base}/healthz").status == 200
    except OSError:
        return False


def test_the_demo(embedded, tab):
    demo = embedded.start("demo", "--listen", 0)
    base = eventually(lambda: re.search(r"event=dashboard url=(\S+)/", demo.log.read_text()))[1]
    eventually(lambda: is_healthy(base))
    tab.goto(base)
    tab.keyboard.press("Tab")
    assert tab.get_by_role("link", name="Skip to the content").bounding_box()["y"] >= 0
    tab.keyboard.press("Enter")
    assert tab.evaluate("document.activeElement.id") == "main"
    assert "Healthy" in tab.inner_text("main") and "Rising in the last day" in tab.inner_text("main")
    assert tab.locator(".breadth").first.inner_text().split() == ["4", "sources"]
    tab.locator(".events .headline").first.click()
    tab.wait_for_url("**/events/*")
    assert tab.locator("#sources td").first.inner_text() == "The Saltwick Courier"

    tab.get_by_role("searchbox").fill("Flood barriers")
    tab.keyboard.press("Enter")
    tab.get_by_label("Label").select_option("topic:Politics")
    tab.get_by_label("Source").fill("The Saltwick Courier")
    tab.get_by_role("button", name="Filter").click()
    tab.wait_for_url("**label=topic*")
    tab.get_by_role("link", name="approves flood barrier").click()
    tab.wait_for_url("**/articles/*")
    for section in ("h1", ".lead", ".body"):
        assert "flood barrier" in tab.locator(f"article {section} mark").all_inner_texts()
    tab.set_viewport_size({"width": 360, "height": 800})
    assert tab.locator(".keyphrases").bounding_box()["y"] < tab.locator("#related").bounding_box()["y"]

    hints = re.findall(r"another terminal: (.*)", demo.log.read_text())
    for path in ("/articles/1", "/search?q=flood", "/stoplist"):
        hints += texts(read(base, path), "//code[@class='command']")
    assert len(hints) == 4
    for hint in hints:
        variable, program, *arguments = shlex.split(hint)
        assert program == "newsrake"
        assert embedded(*arguments, home=variable.removeprefix("NEWSRAKE_HOME=")).stdout, hint
