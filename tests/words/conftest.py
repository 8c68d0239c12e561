"""One office page, looked at once in a real browser."""

import pytest

from learners.backends import load_backend

ORDERS = [
    ("1041", "Ann Leeds", "Open", "$120.00", "2026-03-04"),
    ("1042", "Bob Lee", "Paid", "$75.50", "2026-01-15"),
    ("1043", "Carla Hanson", "Open", "$980.00", "2026-02-20"),
    ("1044", "Dev Patel", "Paid", "$310.00", "2026-04-01"),
]
ROWS = "".join(
    f"""<tr><td><input type=checkbox id=pick{n}><td><a href=#{n} id=open{n}>{n}</a><td id=name{n}>{name}<td>{status}
    <td id=amount{n}>{amount}<td>{due}<td><button id=edit{n}>Edit</button>
    <button id=trash{n} class=trash style="width:20px;height:20px"></button>"""
    for n, name, status, amount, due in ORDERS
)
OFFICE = f"""<!doctype html><title>Office</title>
<nav><a href=#h id=home>Home</a> <a href=#r id=reports>Reports</a> <a href=#l id=login>Log in</a>
<button id=bell>🔔</button></nav>
<h1>Orders</h1>
<table><thead><tr><th><th>Number<th>Customer<th>Status<th>Amount<th>Due<th>Actions</thead><tbody>{ROWS}</tbody></table>
<dl><dt>Balance<dd id=balance>$1,485.50<dt>Manager<dd id=manager>Eve Stone</dl>
<p>Total: <b id=total>4</b></p>
<form>
<p><label>First name <input id=first></label> <label>Last name <input id=last></label>
<p><label>Email <input id=email type=email></label> <label>Delivery date <input id=date type=date></label>
<p><label>Password <input id=password type=password></label>
<fieldset><legend>Billing address</legend><label>City <input id=billing></label></fieldset>
<fieldset><legend>Shipping address</legend><label>City <input id=shipping></label></fieldset>
<p><label>Tier <select id=tier><option>Choose…<option>Silver<option>Gold</select></label>
<label>Carrier <select id=carrier><option>Choose…<option>DHL<option>UPS</select></label>
<p><label><input type=checkbox id=news checked> Newsletter</label>
<label><input type=checkbox id=gift> Gift wrap</label>
<p><button id=save style="background:#1a5fd0">Save</button> <button id=another type=button>Save and add another</button>
<button id=ship type=button>Mark as shipped</button> <button id=cancel type=button>Cancel</button>
</form>
<footer><a href=#t id=terms>Terms</a> <a href=#p id=privacy>Privacy</a></footer>"""


@pytest.fixture(scope="session")
async def office(browser):
    tab = await browser.tab()
    await tab.open("data:text/html;charset=utf-8," + OFFICE.replace("#", "%23"))
    page = await tab.observe()
    await tab.close()
    return page


@pytest.fixture(params=["led", "led-syntax"])
def led(request):
    return load_backend(request.param)
