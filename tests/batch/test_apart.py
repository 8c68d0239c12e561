"""A row sees nothing of the row before, and a saved login is whole or is said not to be."""

import pytest

from tutor.batch.saving import save_login
from tutor.browser.errors import BadStorage

FETCHES = "<body><script>fetch('/balance').then(r => r.text()).then(t => document.body.append(t))</script>"
APP = """<body><script>let kept = {};
const store = %s, show = () => document.body.innerHTML = store.token ? "<h1>Hello " + store.token + "</h1>"
  : "<h1>Sign in</h1><input name=user><input type=password><button onclick='store.token = `ann`; show()'>Go</button>";
show()</script>"""


async def seen(tab, url):
    await tab.open(url)
    await tab.quiet(10)
    return (await tab.observe()).strings


async def signed_in(browser, url):
    tab = await browser.tab()
    await tab.open(url)
    await tab._windows.newest.click("button")
    return tab


async def test_an_answer_that_the_browser_may_cache_is_asked_for_again(tab, site):
    for balance in ("100", "200", "300"):
        site.page(balance, "/balance", {"Cache-Control": "private, max-age=600"})
        assert balance in await seen(tab, site.page(FETCHES))


async def test_a_name_and_password_in_one_rows_address_are_not_kept_for_the_next(tab, site):
    url = site.page("Hello")
    await tab.open(url.replace("//", "//bo:Thimble-93@"))
    context = tab._windows.context
    await tab.open(url)
    assert tab._windows.context is not context


async def test_a_login_in_session_storage_is_saved_and_every_row_starts_from_it(browser, site, tmp_path):
    first = await signed_in(browser, url := site.page(APP % "sessionStorage"))
    await save_login(first, tmp_path / "login.json", browser.tab)
    site.requests.clear()
    tab = await browser.tab(tmp_path / "login.json")
    assert site.requests == []
    for _ in range(2):
        assert "Hello ann" in await seen(tab, url)
        await tab._windows.newest.evaluate("sessionStorage.token = 'bo'")
    await first.close()
    await tab.close()


async def test_a_login_that_lives_in_the_pages_memory_is_said_not_to_be_saved(browser, site, tmp_path):
    tab = await signed_in(browser, site.page(APP % "kept"))
    with pytest.raises(BadStorage, match="cannot be saved"):
        await save_login(tab, tmp_path / "login.json", browser.tab)
    assert not (tmp_path / "login.json").exists()
    await tab.close()
