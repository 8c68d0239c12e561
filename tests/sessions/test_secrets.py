import html
import json
import random
import shlex
from dataclasses import replace
from urllib.parse import quote, quote_plus

import pytest

from dsl.page import Dialog, Page
from dsl.syntax import parse
from sessions.passwords import suspects, withheld
from sessions.secrets import Secrets

SPELLINGS = [str, quote, quote_plus, html.escape, shlex.quote, json.dumps, lambda text: quote(quote(text))]


def test_no_spelling_of_a_secret_survives():
    rng = random.Random(0)
    for _ in range(200):
        secret = "zq" + "".join(rng.choices("ab1 '\"&<%+/\\.*(é東", k=rng.randint(1, 8))) + "qz"
        secrets = Secrets({"pw": secret})
        for spell in SPELLINGS:
            hidden = secrets.hide(f"?key={spell(secret)}&b")
            assert "⟦pw⟧" in hidden, secret
            assert "zq" not in hidden, secret
        assert secrets.reveal(secrets.hide(f"use {secret}.")) == f"use {secret}."


def test_a_short_secret_is_hidden_only_as_a_whole_token():
    secrets = Secrets({"pin": "pin", "long": "s3cret-pin"})
    once = secrets.hide("pin, spinner, xs3cret-pinx")
    assert once == secrets.hide(once) == "⟦pin⟧, spinner, x⟦long⟧x"
    assert "s3cret" not in repr(secrets)


def test_a_page_keeps_its_structure_and_loses_the_secret():
    elements = [{"tag": "button", "text": "button", "options": ("button",)}, {"tag": "a", "href": "/?p=button"}]
    page = Page.of(elements, url="http://x/button", title="button", dialog=Dialog("alert", "button"))
    hidden = Secrets({"p": "button"}).hide_page(page)
    assert (hidden.get("tag", 0), hidden.get("text", 0), hidden.get("href", 1)) == ("button", "⟦p⟧", "/?p=⟦p⟧")
    assert "button" not in repr((hidden.url, hidden.title, hidden.dialog, hidden.options))
    assert Secrets({"p": "absent"}).hide_page(page) is page


def test_forms_lose_the_secret():
    assert Secrets({"p": "sesame"}).hide_in(parse('click(the(text("open sesame")))')) == parse(
        'click(the(text("open ⟦p⟧")))'
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "Log in as ann with password sesame",
        'Enter the username "ann" and the password "sesame"',
        "type sesame into the password box",
        "the pin is sesame.",
    ],
)
def test_a_password_that_is_only_mentioned_is_suspected(sentence):
    assert "sesame" in suspects(sentence)


def test_what_is_withheld(session):
    assert not suspects("Order 12 sesame buns")
    assert not suspects("Enter the password and press the login button")
    guess = withheld(replace(session, request='Log in as "Ann" with "sesame", then "Save"'))
    assert list(guess.values()) == ["sesame"]
