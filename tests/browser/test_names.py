"""Names and states agree with Chrome's accessibility tree, and shortcuts with any keyboard."""

from dsl.page import State

PAGE = """<style>.save::before { content: "Save " } .star::after { content: "★" / " favourite" }
.attr::before { content: attr(data-name) } .unseen { visibility: hidden }
.sr { position: absolute; clip: rect(0 0 0 0); width: 1px; height: 1px; overflow: hidden }</style>
<button id=t1><span aria-hidden=true>delete</span> Remove</button>
<button id=t2>Send <span hidden>later</span><span class=unseen>never</span></button>
<button id=t3 class=save>draft</button>
<button id=t4 class=star>Mark</button>
<button id=t5 class=attr data-name=Print></button>
<a id=t6 href=#><img alt=Home src="data:,"> <span class=sr>page</span></a>
<button id=t7><svg width=9 height=9><title>Close</title><desc>A cross</desc></svg></button>
<span id=secret hidden>Archive <b hidden>all</b></span><button id=t8 aria-labelledby=secret>x</button>
<span id=noun>report</span><button id=t9 aria-labelledby="t9 noun">Open</button>
<label for=t10 class=save>as <i aria-hidden=true>*</i></label><input id=t10>
<label><input id=t11 type=checkbox> I <span aria-label="do agree">✓</span></label>
<button id=t12><div>Two</div><div>lines</div></button>
<button id=t13><i title=Refresh style="padding: 4px"></i></button>
<x-switch id=t14></x-switch>
<label for=t15>Alerts</label><x-box id=t15></x-box>
<x-button id=t16 role=button>slotted</x-button>
<div id=t17 role=checkbox aria-checked=mixed>All rows</div>
<label><input id=t18 type=checkbox checked>Some</label>
<script>
t18.indeterminate = true;
const define = (name, made) => customElements.define(name, class extends HTMLElement {
    static formAssociated = true;
    constructor() { super(); this.style = 'display: inline-block; min-width: 9px; height: 19px'; made(this) } });
define('x-switch', e => Object.assign(e.attachInternals(), {role: 'switch', ariaLabel: 'Dark mode', ariaChecked: 'true'}));
define('x-box', e => Object.assign(e.attachInternals(), {role: 'checkbox', ariaChecked: 'false'}));
define('x-button', e => e.attachShadow({mode: 'open'}).innerHTML = 'Go <slot></slot>');
</script>"""


async def test_names_roles_and_states_are_chromes(web):
    page = await web.show(PAGE)
    session = await web.window.context.new_cdp_session(web.window)
    ours, chromes = {}, {}
    for name in (f"t{k}" for k in range(1, 19)):
        element = await session.send("Runtime.evaluate", {"expression": name})
        order = {"objectId": element["result"]["objectId"], "fetchRelatives": False}
        node = (await session.send("Accessibility.getPartialAXTree", order))["nodes"][0]
        checked = next((one["value"]["value"] for one in node["properties"] if one["name"] == "checked"), "false")
        chromes[name] = node["role"]["value"], " ".join(node["name"]["value"].split()), checked
        (i,) = page.among("id", name).nonzero()[0]
        state = "mixed" if page.flagged(i, State.MIXED) else str(page.flagged(i, State.CHECKED)).lower()
        ours[name] = page.get("role", i), page.get("name", i) or page.text_of(i), state
    await session.detach()
    assert ours == chromes


async def test_a_mixed_box_ends_as_wanted(web):
    for wanted in True, False:
        await web.show("<input id=all type=checkbox checked><script>all.indeterminate = true</script>")
        await web.do("click", "input", checked=wanted)
        assert await web.window.evaluate("[all.checked, all.indeterminate]") == [wanted, False]


async def test_a_key_of_another_layout_is_pressed_in_its_place(web):
    await web.show(
        "<script>onkeydown = e => e.key.length == 1 && (document.title += ` ${e.ctrlKey} ${e.code}`)</script>"
    )
    await web.do("press", text="Control+ы")
    await web.do("press", text="о")
    assert await web.title() == "true KeyS false KeyJ"


async def test_a_shortcut_is_recorded_by_its_place(web):
    await web.show("<input autofocus>")
    await web.window.focus("input")
    session = await web.window.context.new_cdp_session(web.window)
    async with web.tab.recording() as recording:
        for key, code in ("ф", "KeyA"), ("س", "KeyS"):  # the first only selects the field's text
            await session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code, "modifiers": 2})
    await session.detach()
    assert [(one.action.verb, one.action.text) async for one in recording] == [("press", "Control+s")]
