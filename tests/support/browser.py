"""Debian's Chromium, driven through Playwright."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.programs import need


@contextmanager
def chromium():
    program = need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )


@contextmanager
def visiting(browser, url, width=1440, errors_expected=False, **options):
    """Fails on any console error, and on any request that leaves the page's own origin."""
    page = browser.new_page(viewport={"width": width, "height": 900}, **options)
    problems, own = [], ("data:", url)
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on(
        "console", lambda m: m.type == "error" and not errors_expected and problems.append(m.text)
    )
    page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
    page.set_default_timeout(20_000)
    try:
        page.goto(url)
        yield page
    finally:
        page.close()
        assert not problems, problems


def column(page, table, title):
    """The texts under a heading."""
    titles = page.locator(f'[data-table="{table}"] th').all_text_contents()
    return page.locator(
        f'[data-table="{table}"] td:nth-child({titles.index(title) + 1})'
    ).all_text_contents()
