"""Opens a gallery from disk in Chromium, searches it, and prints what it showed as JSON."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

# Loads every picture and sound that is in the page, and lists those that fail.
BROKEN = """async () => {
  const loads = (media) => media instanceof HTMLImageElement
    ? Object.assign(media, { loading: "eager" }).decode()
    : new Promise((onloadedmetadata, onerror) =>
        Object.assign(media, { onloadedmetadata, onerror, preload: "metadata" }).load());
  const broken = [];
  for (const media of document.querySelectorAll("img, audio")) {
    await loads(media).catch(() => broken.push(media.src));
  }
  return broken;
}"""


def state(page: Page) -> dict[str, Any]:
    links = page.locator("article a").evaluate_all("all => all.map(link => link.href)")
    return {
        "names": page.locator("article h3").all_text_contents(),
        "text": page.locator("body").inner_text(),
        "images": page.locator("img").count(),
        "sounds": page.locator("audio").count(),
        "elements": page.locator("*").count(),
        "broken": page.evaluate(BROKEN),
        "links": links,
    }


def main(index: str, actions: list[str]) -> None:
    """An action is text to search for, or `+` to ask for more cards."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_context(offline=True).new_page()
        mishaps: list[str] = []
        page.on("pageerror", lambda error: mishaps.append(str(error)))
        page.on("dialog", lambda dialog: mishaps.append(dialog.message))
        page.on(
            "request", lambda it: None if it.url.startswith("file:") else mishaps.append(it.url)
        )
        page.goto(Path(index).resolve().as_uri())
        states = [state(page)]
        for action in actions:
            if action == "+":
                page.get_by_role("button", name="Show more").first.click()
            else:
                page.get_by_label("Search").fill(action)
            states.append(state(page))
        print(json.dumps({"title": page.title(), "mishaps": mishaps, "states": states}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
