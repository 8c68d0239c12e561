"""The practice site: the order desk of an invented plant nursery. It keeps its orders in memory.

The same desk is under STAFF too, behind a sign-in, and there each order has an invoice.
"""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from importlib.resources import files
from secrets import token_hex
from string import Template

CARRIERS = ("Swift Post", "Heron Freight", "Bike courier")
STAFF = "/staff"
USER, PASSWORD = "staff", "fernleaf-2046"


@dataclass
class Order:
    number: int
    customer: str
    items: str
    total: str
    status: str = "Paid"
    carrier: str = ""
    tracking: str = ""


_ORDERS = (
    (1048, "Mara Quinnell", "Fiddle-leaf fig", "64.00"),
    (1047, "Jo Bright", "Herb box, 6 pots", "27.50"),
    (1046, "Mara Quinn", "Boston fern × 2", "38.00"),
    (1045, "Tomás Reyes", "Lemon tree", "89.90"),
    (1044, "Jo Bright", "Snake plant", "22.00"),
    (1043, "Ida Okafor", "Lavender × 12", "54.60"),
    (1042, "Wen Li", "Olive tree, terracotta pot", "132.00"),
    (1041, "Pat O'Hare", "String of pearls", "16.40"),
)


class Shop:
    def __init__(self) -> None:
        self.orders = {row[0]: Order(*row) for row in _ORDERS}
        self.logins: set[str] = set()

    def sign_in(self, form: dict[str, str]) -> str:
        """A new login, or nothing."""
        if (form.get("user"), form.get("password")) != (USER, PASSWORD):
            return ""
        self.logins.add(login := token_hex())
        return login

    def sign_in_page(self, *, refused: bool = False) -> str:
        return _framed("Sign in", _fill("sign-in", notice=_banner("That name or password is wrong." * refused, True)))

    def invoice(self, order: Order) -> str:
        return f"Fernleaf Nursery\nInvoice {order.number} for {order.customer}\n{order.items}: {order.total}\n"

    def listing(self, search: str = "", base: str = "") -> str:
        """Orders that are waiting come first, so rows move as work gets done."""
        found = [order for order in self.orders.values() if search.casefold() in order.customer.casefold()]
        found.sort(key=lambda order: order.status != "Paid")
        rows = "".join(_fill("row", **_texts(order), base=base) for order in found)
        return _framed("Orders", _fill("orders", search=escape(search), rows=rows))

    def detail(self, order: Order, base: str = "", notice: str = "", *, error: bool = False) -> str:
        options = "".join(f"<option>{carrier}</option>" for carrier in CARRIERS)
        panel = _fill("ship", number=order.number, options=options, base=base) if order.status == "Paid" else ""
        if order.status == "Shipped":
            panel = _fill("shipped", **_texts(order))
        invoice = f'<p><a href="{base}/orders/{order.number}/invoice">Download the invoice</a></p>' if base else ""
        parts = {"notice": _banner(notice, error), "panel": panel, "invoice": invoice, "base": base}
        return _framed(f"Order {order.number}", _fill("order", **_texts(order), **parts))

    def submit(self, order: Order, form: dict[str, str], base: str = "") -> str:
        if order.status != "Paid":
            return self.detail(order, base, f"This order cannot be changed: it is {order.status.lower()}.", error=True)
        if "cancel" in form:
            order.status = "Cancelled"
            return self.detail(order, base, "The order was cancelled.")
        if form.get("carrier") not in CARRIERS or not form.get("tracking", "").strip():
            return self.detail(order, base, "A carrier and a tracking number are required.", error=True)
        order.status, order.carrier, order.tracking = "Shipped", form["carrier"], form["tracking"].strip()
        return self.detail(order, base, "The order is on its way.")


def _banner(notice: str, error: bool) -> str:
    kind, role = ("error", "alert") if error else ("success", "status")
    return f'<p class="notice {kind}" role="{role}">{escape(notice)}</p>' if notice else ""


def _texts(order: Order) -> dict[str, str]:
    return {name: escape(str(value)) for name, value in vars(order).items()}


def _framed(title: str, main: str) -> str:
    return _fill("frame", title=title, main=main)


def _fill(template: str, /, **values: object) -> str:
    return Template((files("tutor.demo") / "site" / f"{template}.html").read_text("utf-8")).substitute(values)
