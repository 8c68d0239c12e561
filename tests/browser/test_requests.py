import json

import pytest

POSTS = {
    "a filtered list": ("/api/orders/filter", '{"name": "Ann"}', False),
    "a GraphQL query": ("/graphql", '{"query": "query Orders { orders { id } }"}', False),
    "a preview": ("/ticket", "summary=Toner&preview=1", False),
    "a new record": ("/api/orders", '{"filter": "Ann"}', True),
    "a saved filter": ("/api/filters", "{}", True),
    "a mutation among queries": ("/graphql", '[{"query": "{ a }"}, {"query": "mutation { pay }"}]', True),
    "a stored GraphQL operation": ("/graphql", '{"id": "7f"}', True),
    "a form with its preview off": ("/ticket", "summary=Toner&preview=0", True),
}


@pytest.mark.parametrize("kind", POSTS)
async def test_a_post_that_only_asks_is_awaited_but_sends_nothing(web, kind):
    path, body, writes = POSTS[kind]
    await web.show(f"""<button onclick="go()">Go</button><script>const go = () =>
        fetch('{path}?delay=40', {{method: 'POST', body: {json.dumps(body)}}}).then(() => document.title = 'done')</script>""")
    assert ((await web.do("click", "button")).sent, await web.title()) == (writes, "done")
