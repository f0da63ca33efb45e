"""The console's Knowledge, Settings and System pages."""

from playwright.async_api import expect

from tests.browser.chatting import press
from tests.browser.staffing import MARKUP, button, open_console
from tests.desk import Person, answer


async def test_an_owner_leaves_the_sample_and_sets_up_their_own_business(open_site, endpoint):
    site = await open_site(alert_urls=endpoint.url.replace("http://", "json://"))
    site.allow("409")
    page, desk = await open_console(site), site.desk
    dialog = page.get_by_role("dialog")
    await page.goto("/console#/settings")
    await press(page, "Leave the sample")
    await dialog.get_by_label("Your business's name").fill(MARKUP)
    await dialog.get_by_label("To confirm").fill("juniper cafe")
    await press(dialog, "Remove the sample")
    await expect(dialog.filter(has_text="frontdesk-backup-sample")).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(page.locator(".entry-title")).to_have_text(MARKUP)

    await page.goto("/console#/settings/rooms")
    await press(page, "Add a room")
    await dialog.get_by_label("Name", exact=True).fill("Snug")
    await dialog.get_by_label("Seats").fill("6")
    await site.check_access(page)
    answer(await desk.staff.request("PATCH", "/setup", json={"currency": "£"}))
    await page.keyboard.press("Enter")
    await expect(page.locator(".entry-title")).to_have_text("Snug")

    await page.goto("/console#/settings/general")
    await expect(page.get_by_label("Currency sign")).to_have_value("£")
    await page.get_by_label("Monday: opens").fill("10:30")
    await page.get_by_label("Sunday", exact=True).uncheck()
    await page.get_by_role("link", name="Replies").click()
    await press(dialog, "Keep editing")
    await expect(page).to_have_url(f"{site.url}/console#/settings/general")
    await expect(page.get_by_text("Not saved yet")).to_be_visible()
    answer(await desk.staff.request("PATCH", "/setup", json={"hours": "07:00-19:00", "name": "Mei's"}))
    await expect(page.get_by_role("banner")).to_contain_text("Mei's")
    await page.get_by_label("Currency sign").fill("€")
    async with page.expect_response(lambda response: response.request.method == "PATCH" and response.ok):
        await press(page.get_by_role("form", name="Your business"), "Save")
    hours = page.get_by_role("form", name="Opening hours")
    await press(hours, "Save")
    await expect(hours.get_by_role("alert")).to_contain_text("Someone else changed")
    await site.check_access(page)
    await press(hours, "Save")
    await expect(hours.locator("[aria-busy], [role=alert]")).to_have_count(0)
    reply = (await desk.say("What are your opening hours?"))["reply"]
    assert "Monday 10:30–22:00" in reply and "Sunday closed" in reply

    for tab, label, typed in [
        ("replies", "English", "Sorry, {name}."),
        ("website", "Allowed sites", "shop.example/contact"),
        ("automation", "Alert above", "45"),
    ]:
        await page.goto(f"/console#/settings/{tab}")
        await page.get_by_label(label).fill(typed)
        async with page.expect_response(lambda response: response.request.method == "PATCH"):
            await press(page, "Save")
    saved = await desk.staff.get("/setup")
    assert saved["replies"] == {"en": {"default": "Sorry, {name}."}}
    assert saved["allowed_sites"] == ["https://shop.example"]
    assert saved["workflows"]["daily_analysis"]["threshold"] == 0.45
    await press(page, "Send a test alert")
    await expect(page.get_by_text("Delivered", exact=True)).to_be_visible()

    await page.get_by_label("Alert above").fill("50")
    await page.goto("/console#/settings/keys")
    await press(dialog, "Discard changes")
    await press(page, "Add a key")
    await dialog.get_by_label("Name").fill("Mei")
    await page.keyboard.press("Enter")
    key = await dialog.locator("pre").last.inner_text()
    assert (await Person(desk, key).get("/me"))["id"] == "Mei"


async def test_an_owner_chooses_topics_and_is_asked_before_a_booking_is_stranded(site):
    site.allow("409")
    desk = site.desk
    await desk.approve(await desk.say("Book room 1 tomorrow from 9 to 10"))
    page = await open_console(site)
    await page.goto("/console#/settings/general")
    await page.get_by_label("Tuesday: opens").fill("11:00")
    await press(page.get_by_role("form", name="Opening hours"), "Save")
    dialog = page.get_by_role("dialog", name="1 booking would no longer fit")
    await expect(dialog).to_contain_text("Room 1")
    await press(dialog, "Save anyway")
    await expect(page.get_by_text("Saved, and in force.")).to_be_visible()

    await page.goto("/console#/settings/topics")
    await page.get_by_label("Food and drink").uncheck()
    await press(page, "Add a topic")
    await page.keyboard.type("parking")
    await page.get_by_label("In Chinese").fill("停车")
    await page.get_by_label("What people might say").fill("There was nowhere to park\n\n")
    await site.check_access(page)
    async with page.expect_response(lambda response: response.request.method == "PATCH"):
        await press(page, "Save")
    saved = await desk.staff.get("/setup")
    assert (saved["hours"]["tue"], "food" in saved["built_in_topics"]) == ("11:00-22:00", False)
    assert saved["topics"] == {"parking": ["There was nowhere to park"]}
    assert saved["topic_names"] == {"parking": {"zh": "停车"}}


async def test_the_owner_chooses_how_a_date_is_read(site):
    page = await open_console(site, "settings/general")
    for choice, stored in (("5 January", "day_first"), ("What is usual in the zone", None)):
        await page.get_by_label("“5/1” in a message means").select_option(label=choice)
        async with page.expect_response(lambda response: response.request.method == "PATCH"):
            await press(page.get_by_role("form", name="Your business"), "Save")
        assert (await site.desk.staff.get("/setup"))["date_order"] == stored


async def test_staff_upload_teach_and_look_at_the_system(site):
    site.allow("409", "422")
    desk = site.desk
    await desk.say("Do you sell umbrellas?")
    page = await open_console(site, language="zh", phone=True, dark=True)
    await page.goto("/console#/knowledge")
    await press(page, "写答案")
    await page.get_by_label("前台回答").fill("Yes, for $8.")
    await press(page, "教给前台")
    await expect(page.get_by_text("没有待完善的内容")).to_be_visible()
    assert (await desk.visitor().say("do you sell umbrellas"))["reply"] == "Yes, for $8."

    await page.goto("/console#/knowledge/lessons")
    await press(page, "添加答案")
    await page.get_by_label("当有人说").fill("do you sell umbrellas")
    await page.get_by_label("前台回答").fill("Sold out.")
    await press(page, "教给前台")
    await press(page.get_by_role("dialog", name="替换已教内容？"), "取消")
    await expect(page.get_by_text("已保留原来的内容")).to_be_visible()
    await press(page, "教给前台")
    await press(page.get_by_role("dialog", name="替换已教内容？"), "替换")
    await expect(page.locator(".entry-row")).to_contain_text("Sold out.")

    await page.goto("/console#/knowledge/documents")
    file = {
        "name": '停车 <img src=x onerror="alert(1)"> #1?.md',
        "mimeType": "text/markdown",
        "buffer": "可以停船。".encode(),
    }
    await page.locator("[type=file]").set_input_files(file)
    await expect(page.locator(".entry-title", has_text=file["name"])).to_be_visible()
    await page.locator("[type=file]").set_input_files(file | {"buffer": b"No boats."})
    await press(page.get_by_role("dialog"), "取消")
    await expect(page.get_by_text("保持不变")).to_be_visible()
    await page.locator("[type=file]").set_input_files(file | {"name": "menu.pdf"})
    await expect(page.get_by_text("无法读取此文件")).to_be_visible()
    assert (desk.folder.docs / file["name"]).read_bytes() == file["buffer"]
    await site.check_access(page)

    await page.goto("/console#/system/graph")
    await expect(page.locator(".graph-node")).to_have_count(9)
    await page.goto("/console#/system/servers")
    await page.locator("summary", has_text="rooms").click()
    await expect(page.get_by_role("row", name="book_meeting_room")).to_contain_text("请求者确认")
    await site.check_access(page)
    await page.goto("/console#/system/workflows")
    await button(page, "立即运行").first.click()
    await expect(page.get_by_role("row", name="owner")).to_contain_text("已完成")
