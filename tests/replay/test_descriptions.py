"""Which element a step finds, once the data has changed."""

PEOPLE = [("Ann Lee", "Leeds", "$120"), ("Bo Park", "York", "$75"), ("Cy Dunn", "Hull", "$1,300")]
HEADINGS = ["Name", "Town", "Owed"]


async def test_a_record_is_found_by_its_value_and_a_missing_or_doubled_one_stops(chore):
    await chore.teach(
        chore.table(HEADINGS, PEOPLE, "Edit", "Delete"),
        """/input customer 'Bo Park'
        Edit an order of the customer
        /click 'tr:nth-child(3) button'""",
    )
    page = chore.table(HEADINGS, [("Ann Leeds", "Hull", "$1"), *PEOPLE[::-1], PEOPLE[2]], "Delete", "Edit")
    assert await chore.replay(page, customer="Ann Lee") == ("done", ["Edit Ann Lee"])
    assert await chore.replay(page, customer="Cy Dunn") == ("unsure", [])
    assert "2 elements fit" in chore.outcome.reason
    assert await chore.replay(page, customer="Ann") == ("unsure", [])
    assert "Edit an order of the customer" in chore.outcome.reason and "“Ann”" in chore.outcome.reason


async def test_a_superlative_compares_the_column_and_that_one_stays_in_its_row(chore):
    await chore.teach(
        chore.table(HEADINGS, PEOPLE),
        """Note who owes the most
        /read 'tr:nth-child(4) td:nth-child(1)' name
        and the town of that one
        /read 'tr:nth-child(4) td:nth-child(2)' town""",
    )
    rows = [("Di Fox", "Bath", "$2,000"), *PEOPLE]
    assert await chore.replay(chore.table(HEADINGS, rows)) == ("done", [])
    assert chore.outcome.outputs == {"name": "Di Fox", "town": "Bath"}
    assert (await chore.replay(chore.table(HEADINGS, rows) + "<a href=?p=2>Next</a>"))[0] == "unsure"


async def test_a_superlative_that_no_form_accounts_for_is_said_at_once(chore):
    await chore.teach(
        chore.table(["Name", "Town"], [row[:2] for row in PEOPLE], "Invite"),
        """Invite the friendliest one
        /click 'tr:nth-child(3) button'""",
    )
    assert chore.warnings
    assert await chore.replay() == ("unsure", [])


async def test_an_input_that_is_also_a_colour_s_name_is_no_colour(chore):
    page = """<div><div><label style="color: silver">Name <input id=n></label><i style="color: silver">*</i></div>
        <div><label>Tier <select id=t><option>Gold<option>Silver</select></label><i>*</i></div></div>
        <button onclick="did(n.value, t.value)">Save</button>"""
    await chore.teach(
        page,
        """/input name Ann
        /input tier Silver
        Fill it in
        /type '#n' Ann
        /select '#t' Silver
        /click button""",
    )
    assert await chore.replay(name="Bo", tier="Gold") == ("done", ["Bo Gold"])


async def test_an_opening_place_holds_for_all_the_actions_of_its_sentence(chore):
    def page(*kinds):
        return "".join(
            f"""<section><h2>{kind} address</h2><label>Town <input></label><label>Postcode
            <input oninput="this.value.length > 2 && did('{kind}', this.value)"></label></section>"""
            for kind in kinds
        )

    await chore.teach(
        page("Delivery", "Billing"),
        """/input town Hull
        /input postcode HU1
        Under Billing address, enter the town and the postcode
        /type 'input >> nth=2' Hull
        /type 'input >> nth=3' HU1""",
    )
    assert await chore.replay(page("Billing", "Returns"), town="York", postcode="YO1") == ("done", ["Billing YO1"])
    assert await chore.replay(page("Delivery", "Returns"), town="York", postcode="YO1") == ("unsure", [])


async def test_a_reworded_form_is_still_filled_in_and_a_look_alike_is_not_pressed(chore):
    def page(label, button):
        return f"""<p><label>{label} <input id=f></label><p><label>Notes <input></label>
            <button id=go onclick="did(this.textContent, f.value)">{button}</button>"""

    await chore.teach(
        page("E-mail", "Save"),
        """/input email ann@example.org
        Enter the email and save
        /type '#f' ann@example.org
        /click '#go'""",
    )
    assert await chore.replay(page("Email address", "Save changes"), email="b@x.org") == (
        "done",
        ["Save changes b@x.org"],
    )
    assert await chore.replay(page("E-mail", "Save as draft"), email="b@x.org") == ("unsure", [])


async def test_an_option_is_told_from_the_picker_that_shows_the_same_text(chore):
    page = """<main><p>Store</p><div class=picker style="cursor: pointer"
        onclick="$('.sheet').hidden = false">Hull</div>
        </main><div class=sheet hidden onclick="did(event.target.textContent)" style="cursor: pointer">
        <div class=on onclick>Hull</div><div class=on onclick>York</div><div class=on onclick>Bath</div></div>"""
    await chore.teach(
        page,
        """/input store York
        Choose the store
        /click .picker
        /click '.on:text-is("York")'""",
    )
    assert await chore.replay(store="Hull") == ("done", ["Hull"])


async def test_a_text_that_is_copied_from_the_page_follows_the_page(chore):
    def page(code):
        return f"""<dl><dt>Code<dd>{code}</dl><label>Confirm <input id=c></label>
            <button onclick="did(c.value)">Send</button>"""

    await chore.teach(
        page("KX-204"),
        """Copy the code shown into the box
        /type '#c' KX-204
        /click button""",
    )
    assert await chore.replay(page("ZP-9")) == ("done", ["ZP-9"])


async def test_a_number_is_worked_out_from_an_input_and_the_page(chore):
    def page(rate):
        return f"""<dl><dt>Rate<dd>£{rate}</dl><label>Total <input id=t></label>
            <button onclick="did(t.value)">Send</button>"""

    await chore.teach(page(85), "/input nights 3\nEnter the nights times the rate\n/type '#t' 255\n/click button")
    assert await chore.replay(page(120), nights="7") == ("done", ["840"])


async def test_an_indefinite_article_does_not_make_every_add_link_right(chore):
    def page(*kinds):
        return chore.table(["Kind"], [[kind] for kind in kinds], "Add")

    await chore.teach(page("Products", "Orders"), "add a product\n/click 'button >> nth=0'")
    assert await chore.replay(page("Customers", "Products")) == ("done", ["Add Products"])


async def test_a_cell_and_the_span_in_it_are_one_thing_to_read(chore):
    page = chore.table(["Order", "Tracking"], [("S-1", "<code>ZX1</code>"), ("S-2", "<code>ZX2</code>")])
    await chore.teach(page, "/input order S-1\nOkay so first note its tracking\n/read 'code >> nth=0' tracking")
    assert await chore.replay(order="S-2") == ("done", [])
    assert chore.outcome.outputs == {"tracking": "ZX2"}


async def test_each_of_two_ordinals_in_a_request_counts_its_own_things(chore):
    page = "<p>" + "<input type=radio name=r>" * 3 + "<p>" + "<input class=t>" * 3
    page += (
        """<button onclick="did($$('[name=r]').findIndex(r => r.checked), $$('.t').map(t => t.value))">Go</button>"""
    )
    await chore.teach(
        page,
        """/goal 'Check the 2nd radio and put "x" in the 2nd textbox'
        Check the 2nd radio
        /click '[name=r] >> nth=1'
        Put x in the 2nd textbox
        /type '.t >> nth=1' x
        /click button""",
    )
    assert await chore.replay(request='Check the 3rd radio and put "y" in the 1st textbox') == ("done", ["2 y,,"])


async def test_a_new_thing_is_added_in_the_row_for_its_kind(chore):
    def kinds(*names):
        return chore.table(["Kind"], [[name] for name in names], "Add")

    for sentence in ("Start a new customer", "add a customer"):
        await chore.teach(kinds("Customers", "Orders", "Products"), f"{sentence}\n/click button")
        assert await chore.replay(kinds("Orders", "Customers", "Products")) == ("done", ["Add Customers"])


async def test_a_form_that_is_no_longer_laid_out_as_a_table(chore):
    fields = [f"<label for={n}>{n}</label>{{0}}<input id={n}>" for n in ("Guest", "Host")]
    send = "<button onclick='did(Guest.value, Host.value)'>Send</button>"
    table = "<table>" + "".join("<tr><td>" + field.format("<td>") for field in fields) + "</table>" + send
    await chore.teach(table, "/input guest Ann\nEnter the guest\n/type '#Guest' Ann\nSend it\n/click button")
    cards = "".join(f"<article>{field.format('<p>')}</article>" for field in reversed(fields)) + send
    assert await chore.replay(cards, guest="Bo") == ("done", ["Bo "])


async def test_a_step_goes_on_in_the_form_that_the_step_before_was_in(chore):
    def page(*kinds):
        fields = "<div class=line><label>Town <input></label></div><div class=line><label>Zip <input></label></div>"
        send = "did(this.form.name, this.form[0].value, this.form[1].value)"
        button = f'<button type=button onclick="{send}">Update</button>'
        return "".join(f"<h2>{kind}</h2><form name={kind}>{fields}{button}</form>" for kind in kinds)

    lesson = """/input town York
        /input zip Y1
        billing town
        /type '[name=Billing] input' York
        zip
        /type '[name=Billing] .line + .line input' Y1
        update
        /click '[name=Billing] button'"""
    await chore.teach(page("Delivery", "Billing"), lesson)
    assert await chore.replay(page("Billing", "Delivery"), town="Bath", zip="B2") == ("done", ["Billing Bath B2"])


async def test_a_search_result_that_the_teacher_names_is_meant_by_its_place(chore):
    def page(*names):
        rows = (f"<li><span>{name}</span> <button onclick=\"did('{name}')\">Add</button>" for name in names)
        return f"<input type=search placeholder=Part><ul>{''.join(rows)}</ul>"

    lesson = """/input part HX-204
        I keep losing these, so type the part
        /type input HX-204
        There, Brass hinge, right at the top. Add that one
        /click button"""
    await chore.teach(page("Brass hinge", "Hinge pin"), lesson)
    assert await chore.replay(page("Gate latch", "Latch keep"), part="LT-880") == ("done", ["Gate latch"])


async def test_the_record_with_a_red_dot(chore):
    def page(*colours):
        dot = "<span style='display: inline-block; padding: 6px; background: {}'></span>".format
        rows = (f"<li>{dot(c)} Till {k} <button onclick='did({k})'>Restart</button>" for k, c in enumerate(colours, 1))
        return f"<h1>Tills</h1><ul>{''.join(rows)}</ul>"

    await chore.teach(page("#2e9e4f", "#d93025", "#f4c20d"), "Restart the till with a red dot\n/click 'li + li button'")
    assert await chore.replay(page("#2e9e4f", "#f4c20d", "#d93025")) == ("done", ["3"])
