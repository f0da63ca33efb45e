"""A job of your own, in one file.

FRONTDESK_JOBS=examples/lost_property.py frontdesk serve --demo
FRONTDESK_JOBS=examples/lost_property.py make studio
"""

from frontdesk import Ask, Finish, Job, Steps, define_job, use_tool

WORDS = {
    "en": {
        "where": "Sorry to hear that. Where were you sitting?",
        "summary": "Ask staff to look for it",
        "done": "Staff will look for it. Your ticket is #{}.",
    },
    "zh": {
        "where": "很抱歉。您当时坐在哪里？",
        "summary": "请工作人员帮忙寻找",
        "done": "工作人员会帮您找，工单号是 #{}。",
    },
}


@define_job(
    writes=True,
    examples=[
        "I left my umbrella at your place",
        "I think I forgot my laptop charger there yesterday",
        "Has anyone handed in a black wallet?",
        "I lost my keys in the café",
        "Did you find a pair of glasses?",
        "My daughter left her coat on a chair",
        "I left my phone behind this morning",
        "Do you have a lost and found?",
        "我把雨伞落在店里了",
        "有没有人捡到一个黑色钱包？",
        "我的钥匙好像忘在你们那儿了",
        "昨天我在店里丢了一副耳机",
    ],
)
def lost_property(job: Job) -> Steps:
    """Has lost something here, or left it behind."""
    words, progress = WORDS.get(job.say.language, WORDS["en"]), job.progress
    if "what" not in progress.notes:
        return Ask(words["where"], "text", progress=progress.with_notes(what=progress.text))
    # The gate asks for approval, and makes the write happen once. The job only says what it wants.
    ticket = yield from use_tool(
        "customers.create_ticket",
        words["summary"],
        customer_id=None,
        issue_description=f"Lost property: {progress.notes['what']} ({progress.text})",
        priority_level="low",
    )
    return Finish(words["done"].format(ticket["ticket_id"]))
