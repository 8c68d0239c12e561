"""`tutor demo`: a tour on the practice site, or only the site."""

from typing import Annotated

import typer

from tutor.cli.frame import HeadlessOption
from tutor.cli.teach import in_notebook
from tutor.printing import has_terminal, tell

_YOUR_TURN = """
Your turn. A chore to try: cancel a customer's order.
  Type  /input customer 'Wen Li'
  Type  Open the customer's order     and click Open in that row
  Type  Cancel it                     and click Cancel order
  Type  /input customer "Pat O'Hare"  and then /run-all, to see it done for another"""


def demo(
    serve: Annotated[bool, typer.Option("--serve", help="Only serve the practice site, until Ctrl-C.")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="The site's port. With --serve it is 8765.")
    ] = None,
    headless: HeadlessOption = False,
) -> None:
    """See tutor learn a chore on a practice site, then try it yourself."""
    if serve:
        _serve(port)
    else:
        _tour(port or 0, headless)


def _serve(port: int | None) -> None:
    import time
    from contextlib import suppress

    from tutor.demo.server import PORT, serving
    from tutor.demo.shop import Shop

    with serving(Shop(), PORT if port is None else port) as url, suppress(KeyboardInterrupt):
        tell(f"The practice site is at {url} until you press Ctrl-C.")
        while True:
            time.sleep(60)


def _tour(port: int, headless: bool) -> None:
    import asyncio

    from tutor.browser import has_display
    from tutor.demo.server import PORT, serving
    from tutor.demo.shop import Shop
    from tutor.demo.tour import tour

    shop = Shop()
    with serving(shop, port) as url:
        asyncio.run(tour(shop, url, headless=headless or not (has_display() and has_terminal())))
        if not has_terminal():
            tell("\nTo teach a chore yourself, run `tutor demo` in a terminal, or `tutor teach URL` on your own site.")
            return
        tell(_YOUR_TURN)
        if typer.confirm("Open the notebook?", default=True):
            in_notebook(url, None, None, headless, None)
            tell(
                f"The site stops now. `tutor demo --serve` brings it back, to replay with --url http://127.0.0.1:{PORT}/"
            )
