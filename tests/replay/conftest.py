import pytest

from dsl.english import outline
from sessions.session import Session
from tutor.replay import Given, run
from tutor.teaching import Teaching
from tutor.teaching.script import follow, parse_lesson

PRELUDE = """<!doctype html><script>
const did = (...words) => fetch('/did', {method: 'POST', body: words.join(' ')});
const $ = css => document.querySelector(css), $$ = css => [...document.querySelectorAll(css)];
</script>"""


class Chore:
    """Taught on one page and replayed on others. A page tells of each lasting change with `did`."""

    prelude = PRELUDE

    def __init__(self, tab, site):
        self.tab, self.site = tab, site

    async def teach(self, html, lesson):
        self.html = html
        async with Teaching(Session(self.site.page(PRELUDE + html)), self.tab, interactive=False) as teaching:
            self.warnings = await follow(teaching, parse_lesson("\n".join(map(str.strip, lesson.splitlines()))))
        self.session, self.backend = teaching.session, teaching.backend

    async def replay(self, html=None, request="", *, dry_run=False, secrets=None, url=None, **values):
        """The status, and what the site was told."""
        self.site.posts.clear()
        given = Given(url or self.site.page(PRELUDE + (html or self.html)), request, values, secrets or {})
        self.outcome = await run(self.session.task, self.tab, given, self.backend, dry_run=dry_run)
        print(*outline(self.session.task), self.outcome.reason, sep="\n")
        return self.outcome.status, list(self.site.posts)

    @staticmethod
    def table(headings, rows, *buttons):
        """Each button tells of its own text and its row's first cell."""
        press = "did(this.textContent, this.closest('tr').cells[0].textContent)"
        last = "<td>" + "".join(f'<button onclick="{press}">{name}</button>' for name in buttons)
        body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + last for row in rows)
        return f"<table><tr>{''.join(f'<th>{name}' for name in headings)}<th>{body}</table>"


@pytest.fixture
def chore(tab, site):
    return Chore(tab, site)


@pytest.fixture
def impatient(monkeypatch):
    """For pages that announce all that they do, there is no need to wait long for what will never come."""
    for module in "checks", "stepping":
        monkeypatch.setattr(f"tutor.replay.{module}.GRACE", 0.05)
