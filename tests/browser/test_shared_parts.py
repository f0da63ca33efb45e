"""The modules that every page is built from, called in the browser."""

MARKDOWN = {
    "<b onclick=x>hi</b> &amp;": "<p>&lt;b onclick=x&gt;hi&lt;/b&gt; &amp;</p>",
    "[x](javascript:alert(1)) [y](data:text/html,z) [z](/console)": (
        "<p>[x](javascript:alert(1)) [y](data:text/html,z) [z](/console)</p>"
    ),
    "![cat](https://a.example/c.png)": '<p><a href="https://a.example/c.png">cat</a></p>',
    "见https://a.example/b#key=K_1。": (
        '<p>见<a href="https://a.example/b#key=K_1">https://a.example/b#key=K_1</a>。</p>'
    ),
    "**a *b*** `<i>` snake_case_name 2*3*4 \\*c\\*": (
        "<p><strong>a <em>b</em></strong> <code>&lt;i&gt;</code> snake_case_name 2*3*4 *c*</p>"
    ),
    "Free:\n- a\n  - b\n\n3. c": (
        '<p>Free:</p><ul><li><p>a</p><ul><li><p>b</p></li></ul></li></ul><ol start="3"><li><p>c</p></li></ol>'
    ),
    "- a\nShall I?": "<ul><li><p>a</p></li></ul><p>Shall I?</p>",
    "**价格：**100元，**“大”**房": "<p><strong>价格：</strong>100元，<strong>“大”</strong>房</p>",
    "https://a.example/#key=_a-b_": '<p><a href="https://a.example/#key=_a-b_">https://a.example/#key=_a-b_</a></p>',
    ">" * 30 + "deep": "<p>" + "&gt;" * 30 + "deep</p>",
    "# T\n> q\n```\n<u>": "<h3>T</h3><blockquote><p>q</p></blockquote><pre><code>&lt;u&gt;</code></pre>",
    "a|b\n-|-\n1|2": (
        "<div><table><thead><tr><th>a</th><th>b</th></tr></thead>"
        "<tbody><tr><td>1</td><td>2</td></tr></tbody></table></div>"
    ),
}
RENDER = """async (texts) => {
    const {markdown} = await import("./assets/shared/markdown.js");
    const bare = (html) => html.replace(/ (title|target|rel|class|tabindex)="[^"]*"/g, "");
    const formatted = (node) => new Promise((done) => node.addEventListener("formatted", () => done(node)));
    return (await Promise.all(texts.map(markdown).map(formatted))).map((node) => bare(node.innerHTML));
}"""
SHOW_FORM = """async ([schema, args]) => {
    const {schemaForm} = await import("./assets/shared/schema-form.js");
    window.form = schemaForm(schema, args, {fixed: ["customer_id"]});
    document.body.replaceChildren(form.element);
}"""
SHOW_VALUES = """async (args) => {
    const {argumentList} = await import("./assets/shared/arguments.js");
    return [...argumentList(args).querySelectorAll("dt, dd")].map((each) => each.textContent);
}"""
TIMES = """async () => {
    const time = await import("./assets/shared/time.js");
    time.setClock("Asia/Shanghai", "2027-03-13T17:00:00Z");
    return [time.today(), time.formatTime("2027-03-13T17:05:00Z"), time.formatTime("2027-03-14 02:30:00"),
        time.addDays("2027-02-28", 1), time.timeLeft("2027-03-13T17:30:00Z")];
}"""


async def test_markdown_forms_and_times(site):
    page = await site.open("/qr")
    await page.get_by_role("heading", name="QR codes").wait_for()
    assert await page.evaluate(RENDER, list(MARKDOWN)) == list(MARKDOWN.values())
    assert len(await page.evaluate(RENDER, [">" * 5000, "- " * 5000, "*" * 5000, "[a](" * 1000])) == 4

    # 02:30 does not exist on that day in the browser's own zone.
    assert await page.evaluate(TIMES) == ["2027-03-14", "01:05", "02:30", "2027-03-01", "30 min left"]

    staff = site.desk.staff
    approval = (await site.desk.customer(2).say("Change my e-mail to bob@new.example"))["approvals"][0]
    details = await staff.get(f"/threads/{approval['thread_id']}/approvals/{approval['id']}")
    await page.evaluate(SHOW_FORM, [details["input_schema"], approval["args"]])
    assert await page.evaluate("form.changes()") == {}
    assert not await page.get_by_label("Customer number").is_editable()
    await page.get_by_label("E-mail").fill("")
    await page.get_by_label("Account status").select_option(label="Disabled")
    assert await page.evaluate("form.changes()") == {"updates": {"account_status": "disabled"}}

    clearing = {"guests": None, "updates": {"email": None}}
    assert await page.evaluate(SHOW_VALUES, clearing) == ["Guests", "—", "E-mail", "—"]
