import pytest

from dsl.forms import Scene
from dsl.tables import Table

HEADERS = ["Rank", "Nation", "Gold", "Silver", "Bronze"]
MEDALS = [
    ["1", "Kenya", "9", "2", "4"],
    ["2", "Norway", "7", "8", "1"],
    ["3", "Chile", "4", "5", "6"],
    ["4", "Japan", "2", "1", "6"],
    ["5", "Ghana", "1", "3", "2"],
]


def _html(headers, rows):
    head = "".join(f"<th>{heading}</th>" for heading in headers)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


@pytest.fixture
def medals():
    return Table(HEADERS, MEDALS)


@pytest.fixture
def table_html():
    return lambda headers=HEADERS, rows=MEDALS: _html(headers, rows)


@pytest.fixture
def scene_of(tab, site):
    async def scene_of(html, **given):
        await tab.open(site.page(html))
        return Scene(await tab.observe(), **given)

    return scene_of


@pytest.fixture
def wtq(tmp_path):
    """A folder in the layout of WikiTableQuestions. Gives its question file."""
    (tmp_path / "csv").mkdir()
    (tmp_path / "data").mkdir()
    (tmp_path / "csv/1.tsv").write_text("\n".join(map("\t".join, [HEADERS, *MEDALS])))
    (tmp_path / "csv/2.tsv").write_text("Nation\tGold\n")
    lines = [
        "id\tutterance\tcontext\ttargetValue",
        "q1\twhich nation won the most silver?\tcsv/1.csv\tNorway",
        "q2\twho won?\tcsv/2.csv\tNobody",
        "q3\twhich nations won 6 bronze medals?\tcsv/1.csv\tJapan|Chile",
        "q4\thow many gold medals did chile win?\tcsv/1.csv\t4 medals",
    ]
    path = tmp_path / "data/random-split-1-train.tsv"
    path.write_text("\n".join(lines) + "\n")
    return path
