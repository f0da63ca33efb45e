import re

from playwright.async_api import expect

from frontdesk.speech.sound import RATE, read_wav
from tests.browser.staffing import open_console
from tests.speech.recordings import transcribing_provider

REVIEWS = (
    "Date,Guest,<img src=x> Notes,Comment,Stars,Branch\n"
    "03/04/2026,Ann,window seat,The soup was cold,2,Riverside\n"
    "05/04/2026,Bo,,Lovely terrace,5,Airport\n"
)


async def test_staff_settle_a_files_doubts_change_a_column_import_it_and_export(site):
    page = await open_console(site)
    await page.get_by_role("link", name="Feedback").click()
    await page.get_by_role("button", name="Import").click()
    dialog = page.get_by_role("dialog")
    file = {"name": "reviews.csv", "mimeType": "text/csv", "buffer": REVIEWS.encode()}
    await dialog.get_by_label("File").set_input_files(file)
    await expect(dialog).to_contain_text("2 problems stand in the way")
    await expect(dialog).to_contain_text("<img src=x> Notes")
    await site.check_access(page)
    await dialog.get_by_role("button", name="3 April 2026").click()
    await expect(dialog).to_contain_text("1 problem stands")
    await dialog.get_by_role("button", name="Downtown").click()
    await expect(dialog).to_contain_text("2 rows are ready")
    await dialog.get_by_label("Import “Guest” as").select_option("")
    await expect(dialog).to_contain_text("2 rows are ready")
    await dialog.get_by_role("button", name="Import", exact=True).click()
    await expect(page.get_by_text("Imported 2 rows.")).to_be_visible()
    last = (await site.desk.rows("feedback"))[-1]
    assert (last["customer_name"], last["location"], last["created_at"].month) == ("Anonymous", "downtown", 4)

    await page.get_by_role("button", name="Export").click()
    async with page.expect_download() as download:
        await page.get_by_role("button", name="CSV").click()
    assert (await download.value).suggested_filename == "feedback-2027-01-04.csv"

    held = len(await site.desk.rows("feedback"))
    await page.get_by_role("link", name="What people wrote").click()
    await page.get_by_role("button", name="Delete the feedback from").first.click()
    await dialog.get_by_role("button", name="Delete").click()
    await expect(page.get_by_text("The feedback was deleted.")).to_be_visible()
    await page.get_by_role("button", name="Import").click()
    await page.get_by_role("button", name="Undo reviews.csv").click()
    await expect(dialog.last).to_contain_text("This removes 2 rows")
    await site.check_access(page)
    await page.get_by_role("button", name="Undo the import").click()
    await expect(page.get_by_text("Removed 2 rows.")).to_be_visible()
    assert len(await site.desk.rows("feedback")) == held - 3


async def test_what_is_said_waits_in_the_box_until_it_is_sent(open_site):
    with transcribing_provider("Do you have oat milk?") as provider:
        site = await open_site(transcription_model="ears-1", openai_base_url=provider.url)
        page = await site.open("/", permissions=["microphone"])
        await page.get_by_role("button", name="Speak your message").click()
        # Chromium's made-up microphone beeps now and then.
        stop = page.get_by_role("button", name="Stop recording")
        await expect(stop).to_contain_text(re.compile("0:0[2-9]"))
        async with page.expect_response("**/transcriptions?language=en"):
            await stop.click()
        await expect(page.get_by_role("textbox")).to_have_value("Do you have oat milk?")
    [(_, _, body)] = provider.requests
    assert len(read_wav(body[body.index(b"RIFF") :])) > RATE / 4
    assert await site.desk.rows("turns") == []
