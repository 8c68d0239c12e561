HEADINGS = ["Number", "Status"]


def paged(rows, size=2):
    return f"""<table><thead><tr><th>Name<th>Status<th></thead><tbody></table><nav></nav><script>
        const rows = {[list(row) for row in rows]};
        function show(n) {{
          $('tbody').innerHTML = rows.slice(n * {size}, (n + 1) * {size}).map(([name, status]) =>
            `<tr><td>${{name}}<td>${{status}}<td><button onclick="did('${{name}}')">Open</button>`).join('');
          $('nav').innerHTML = (n + 1) * {size} < rows.length ? `<a href="#" onclick="show(${{n + 1}})">Next</a>` : '';
        }}
        show(0)</script>"""


NAMES = [("Ann", "New"), ("Bo", "Old"), ("Cy", "New"), ("Di", "Old"), ("Ed", "New")]


async def test_every_row_that_fits_is_done_once_and_there_may_be_none(chore):
    await chore.teach(
        chore.table(HEADINGS, [("A-1", "Overdue"), ("A-2", "Paid"), ("A-3", "Overdue")], "Remind"),
        """Remind every overdue one
        /click 'button >> nth=0'
        /click 'button >> nth=2'""",
    )
    rows = [("B-1", "Paid"), ("B-2", "Overdue"), ("B-3", "Overdue"), ("B-4", "Draft"), ("B-5", "Overdue")]
    assert await chore.replay(chore.table(HEADINGS, rows, "Remind")) == (
        "done",
        ["Remind B-2", "Remind B-3", "Remind B-5"],
    )
    assert await chore.replay(chore.table(HEADINGS, rows[:1], "Remind")) == ("done", [])


async def test_the_rest_need_not_be_shown(chore):
    rows = [("A-1", "Paid"), ("A-2", "Overdue"), ("A-3", "Overdue")]
    await chore.teach(
        chore.table(HEADINGS, rows, "Remind"),
        """Click Remind on an overdue invoice
        /click 'button >> nth=1'
        Do the same for the rest""",
    )
    assert await chore.replay(chore.table(HEADINGS, rows[::-1], "Remind")) == ("done", ["Remind A-3", "Remind A-2"])


async def test_a_list_that_is_drawn_again_after_each_pass_repeats_no_row(chore):
    def page(names):
        return f"""<ul></ul><script>function draw() {{ $('ul').innerHTML = {names}.map(name =>
            `<li><b>${{name}}</b> <button onclick="did('${{name}}'); draw()">Nudge</button>`)
            .join('') }} draw()</script>"""

    await chore.teach(
        page(["Ann", "Bo"]),
        """Nudge each of them
        /click 'button >> nth=0'
        /click 'button >> nth=1'""",
    )
    assert await chore.replay(page(["Cy", "Di", "Ed"])) == ("done", ["Cy", "Di", "Ed"])
    assert await chore.replay(page(["Cy", "Cy"])) == ("done", ["Cy", "Cy"])


async def test_each_item_of_a_list_in_an_input(chore):
    page = "".join(
        f"<p><label><input type=checkbox value={name}>{name}</label>" for name in ("Ham", "Egg", "Kale", "Rye")
    )
    await chore.teach(
        page + "<p><button onclick=\"did(...$$(':checked').map(box => box.value))\">Order</button>",
        """/input toppings 'Ham, Kale'
        Tick the toppings and order
        /click '[value=Ham]'
        /click '[value=Kale]'
        /click button""",
    )
    assert await chore.replay(toppings="Rye, Egg and Ham") == ("done", ["Ham Egg Rye"])
    assert await chore.replay(toppings="") == ("done", [""])
    assert await chore.replay(toppings="Egg, Tofu") == ("unsure", [])


async def test_pages_are_turned_until_the_record_shows(chore):
    await chore.teach(
        paged(NAMES),
        """/input who Cy
        Keep going to the next page until you see them
        /click a
        Open them
        /click 'button >> nth=0'""",
    )
    assert await chore.replay(who="Ed") == ("done", ["Ed"])
    assert await chore.replay(who="Ann") == ("done", ["Ann"])
    assert await chore.replay(who="Flo") == ("unsure", [])


async def test_a_position_counts_on_across_pages(chore):
    await chore.teach(
        paged(NAMES),
        """/goal 'Open the 4th person'
        Go to the page that has the requested position
        /click a
        Open the one at that position
        /click 'button >> nth=1'""",
    )
    assert await chore.replay(request="Open the 5th person") == ("done", ["Ed"])
    assert await chore.replay(request="Open the first person") == ("done", ["Ann"])


async def test_a_column_is_read_across_pages(chore):
    await chore.teach(
        paged(NAMES[:3]),
        """Copy every name, on all pages
        /read 'tbody td >> nth=0' names
        /read 'tbody td >> nth=3' names
        /click a
        /read 'tbody td >> nth=0' names""",
    )
    assert await chore.replay(paged(NAMES)) == ("done", [])
    assert chore.outcome.outputs == {"names": ["Ann", "Bo", "Cy", "Di", "Ed"]}


async def test_a_counter_is_steered_either_way_and_its_limit_ends_the_loop(chore):
    page = """<button onclick="n.value = Math.max(0, n.value - 1)">-</button><input id=n value=2 aria-label=Guests>
        <button id=up onclick="n.value = Math.min(6, +n.value + 1)">+</button>
        <p><button id=book onclick="did(n.value)">Book</button>"""
    await chore.teach(
        page,
        """/input guests 4
        Set the guests
        /click '#up'
        /click '#up'
        Book
        /click '#book'""",
    )
    assert await chore.replay(guests="1") == ("done", ["1"])
    assert await chore.replay(guests="9") == ("unsure", [])
    assert "no nearer" in chore.outcome.reason


async def test_a_press_is_repeated_until_the_page_says_so(chore):
    def page(presses):
        return f"""<p id=s>Waiting</p><button
            onclick="s.textContent = ++this.value < {presses} ? 'Step ' + this.value : 'Ready'"
            >Refresh</button> <button id=go onclick="did(s.textContent)">Go</button>"""

    await chore.teach(
        page(2),
        """Keep pressing Refresh until it says Ready
        /click 'button >> nth=0'
        /click 'button >> nth=0'
        Press Go
        /click '#go'""",
    )
    assert await chore.replay(page(4)) == ("done", ["Ready"])


async def test_a_loop_does_only_as_many_as_are_asked_for(chore):
    rows = [(f"A-{n}", "Paid" if n == 2 else "Overdue") for n in range(1, 6)]
    await chore.teach(
        chore.table(HEADINGS, rows, "Remind"),
        """/input count 2
        Remind the overdue ones, but only that many
        /click 'button >> nth=0'
        /click 'button >> nth=2'""",
    )
    assert await chore.replay(count="3") == ("done", ["Remind A-1", "Remind A-3", "Remind A-4"])
    assert await chore.replay(count="5") == ("unsure", [])


async def test_a_path_may_be_of_any_depth(chore):
    page = """<details><summary>Reports</summary><button onclick="did('sales')">Sales</button>
        <details><summary>Export</summary><button onclick="did('pdf')">PDF</button></details></details>"""
    await chore.teach(
        page, "/input path 'Reports > Sales'\nFollow the path\n/click 'summary >> nth=0'\n/click 'text=Sales'"
    )
    assert await chore.replay(path="Reports > Export > PDF") == ("done", ["pdf"])


async def test_a_slider_is_moved_by_keys_either_way(chore):
    def page(start):
        return f"""<div role=slider tabindex=0 aria-label=Volume aria-valuenow={start} id=knob
        style="width: 20px; height: 20px; background: grey" onkeydown="this.ariaValueNow =
        Number(this.ariaValueNow) + ({{ArrowRight: 1, ArrowLeft: -1}}[event.key] ?? 0)"></div>
        <button onclick="did(knob.ariaValueNow)">Save</button>"""

    slide = "/click '#knob'" + "\n/press ArrowRight" * 3
    lesson = f"/input volume 15\nSlide it to the volume\n{slide}\nleft arrow if lower\nSave\n/click button"
    await chore.teach(page(12), lesson)
    assert await chore.replay(page(30), volume="24") == ("done", ["24"])
    assert await chore.replay(page(2), volume="9") == ("done", ["9"])


async def test_the_listed_ones_go_on_and_all_the_others_off(chore):
    def page(*on):
        names = ("Orders", "Payroll", "Reports", "Stock")
        boxes = "".join(f"<p><label><input type=checkbox id={n} {'checked' * (n in on)}>{n}</label>" for n in names)
        return f"""{boxes}<button onclick="did(...$$(':checked').map(box => box.id))">Apply</button>"""

    lesson = """/input rights 'Orders, Reports'
        Switch on each of the listed rights
        /click '#Orders'
        /click '#Reports'
        Switch off any others that are on
        /click '#Payroll'
        Apply
        /click button"""
    await chore.teach(page("Payroll"), lesson)
    assert await chore.replay(page("Orders", "Reports"), rights="Stock, Payroll") == ("done", ["Payroll Stock"])


async def test_the_same_for_the_rest_after_a_pass_of_several_sentences(chore):
    def page(*names):
        return f"""<nav><a href="#help">Help</a></nav><main></main><script>const left = {list(names)};
        const list = () => $('main').innerHTML = '<h1>Timesheets</h1><ul>'
            + left.map((name, k) => `<li><a href="#" onclick="show(${{k}})">${{name}}, week 12</a>`).join('')
            + (left.length ? '' : '<li>Nothing is waiting');
        const show = k => $('main').innerHTML = `<button onclick="did(left.splice(${{k}}, 1)); list()">Sign</button>`;
        list()</script>"""

    lesson = "Open the first timesheet\n/click 'li a'\nSign it\n/click button\nDo the same for the rest"
    await chore.teach(page("Ana", "Ben", "Col"), lesson)
    assert await chore.replay(page("Dee", "Eve", "Fox", "Guy")) == ("done", ["Dee", "Eve", "Fox", "Guy"])


async def test_a_record_on_the_next_page_is_not_taken_for_one_that_was_changed(chore, site):
    def listing(*rows, more=""):
        return chore.prelude + chore.table(("User", "Product", "Logins"), rows, "Revoke") + more

    first = [("Ann", "Maps", "0"), ("Bo", "Mail", "4"), ("Cy", "Mail", "9")]
    site.page(listing(("Di", "Maps", "0"), ("Ed", "Mail", "2")), "/2")
    lesson = "Revoke every one whose logins are 0\n/click 'button >> nth=0'"
    await chore.teach(listing(*first).removeprefix(chore.prelude), lesson)
    url = site.page(listing(*first, more="<a href=/2>Next</a>"), "/1")
    assert await chore.replay(url=url) == ("done", ["Revoke Ann", "Revoke Di"])
