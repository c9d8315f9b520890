"""What a user does on a page, in Playwright."""

import json
from pathlib import Path


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def bring(page, role, *paths):
    chooser = "[webkitdirectory]" if Path(paths[0]).is_dir() else "[multiple]"
    page.locator(f"#{role} input{chooser}").set_input_files(paths)


def download(page, name, read=Path.read_text):
    with page.expect_download() as started:
        page.get_by_role("link", name=name, exact=True).click()
    return read(started.value.path())


def check_layout(page):
    """It fits a phone, and each control has a label."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    # One call, since a control that is redrawn between two calls has lost its label.
    unlabelled = """[...document.querySelectorAll("input, select, textarea")]
        .filter(e => !e.labels.length && !e.ariaLabel).map(e => e.outerHTML)"""
    assert not page.evaluate(unlabelled)


def weigh(page):
    """Starts the draft, and gives its answer's JSON."""
    page.locator(".options .primary").click()
    page.wait_for_selector(".report")
    return json.loads(download(page, "JSON"))


def drop(page, role, *paths):
    """As from a file manager, so that the page has to walk a folder itself."""
    zone = page.locator(f"#{role} .drop")
    zone.scroll_into_view_if_needed()
    box, session = zone.bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(Path(p).absolute()) for p in paths], "dragOperationsMask": 1}
    for type in ("dragEnter", "dragOver", "drop"):
        at = {"x": box["x"] + 5, "y": box["y"] + 5}
        session.send("Input.dispatchDragEvent", {"type": type, "data": data, **at})


def open_job(page, job):
    page.goto(f"{page.evaluate('origin + document.body.dataset.base')}/jobs/{job['id']}")


def in_sight(locator):
    """Without scrolling sideways."""
    box, page = locator.bounding_box(), locator.page
    edge = locator.evaluate(
        "e => (e.closest('.wide') ?? e.closest('table')).getBoundingClientRect().right"
    )
    return box["x"] >= 0 and box["x"] + box["width"] <= min(edge + 1, page.viewport_size["width"])
