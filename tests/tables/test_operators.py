import pytest

from dsl.errors import NoValue
from dsl.forms import OPERATORS
from dsl.tables import Rows, Table

ORDERS = Table(
    ["Order", "Customer", "Amount", "Due", "Note"],
    [
        ["INV-7", "Ann Lee", "$1,200.00", "3 March 2024", ""],
        ["INV-8", "Ann Leeds", "$95.50", "28 February 2024", "late"],
        ["INV-9", "Bob Ray", "$95.50", "1 January 2025", "n/a"],
        ["Total", "", "$1,391.00", "", ""],
    ],
)


def run(op, *args, rows=ORDERS.body):
    value = OPERATORS[op].run(None, rows, *args)
    return value.indices if isinstance(value, Rows) else value


@pytest.mark.parametrize(
    ("call", "value"),
    [
        (("argmax", "Amount"), (0,)),
        (("argmin", "Amount"), (1, 2)),
        (("argmin", "Due"), (1,)),
        (("filter_eq", "Amount", "1200"), (0,)),
        (("filter_eq", "Order", "7"), ()),
        (("filter_in", "Customer", "ann lee"), (0,)),
        (("filter_gt", "Due", "2024"), (2,)),
        (("filter_le", "Amount", "95.5"), (1, 2)),
        (("filter_blank", "Note"), (0, 2)),
        (("last_row",), (2,)),
        (("count",), "3"),
        (("sum", "Amount"), "1391"),
        (("mode", "Amount"), "$95.50"),
    ],
)
def test_operators_read_cells_by_their_meaning_and_leave_out_totals(call, value):
    assert run(*call) == value


@pytest.mark.parametrize("call", [("argmax", "Customer"), ("sum", "Due"), ("hop", "Price"), ("mode", "Customer")])
def test_what_has_no_value_is_not_guessed(call):
    with pytest.raises(NoValue):
        run(*call)


def test_dates_whose_two_readings_disagree_have_no_order():
    with pytest.raises(NoValue):
        run("argmax", "Due", rows=Table(["Due"], [["03/04/2020"], ["04/03/2020"]]).body)
