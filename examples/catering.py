"""A job of your own, in one file.

FRONTDESK_JOBS=examples/catering.py frontdesk serve --demo
FRONTDESK_JOBS=examples/catering.py make studio
"""

from frontdesk import Ask, Finish, Job, Steps, define_job, use_tool

WORDS = {
    "en": {
        "ask": "Gladly. For which day, and for how many guests?",
        "summary": "Ask staff for a catering quote ({})",
        "done": "Staff will prepare a quote. Your ticket is #{}.",
    },
    "zh": {
        "ask": "好的。请问是哪一天，有多少位客人？",
        "summary": "请工作人员提供餐饮报价（{}）",
        "done": "工作人员会为您报价，工单号是 #{}。",
    },
}


@define_job(
    writes=True,
    examples=[
        "Can you cater our office party?",
        "We need sandwiches and coffee delivered for a workshop",
        "I'd like a quote for catering a wedding",
        "Could you do the food for my daughter's birthday?",
        "How much would a buffet for our team event be?",
        "We're looking for a caterer for a conference",
        "Can I order party platters for an event?",
        "Please price up drinks and snacks for a product launch",
        "你们能承办公司年会的餐饮吗？",
        "想给婚礼订一份甜品台，请报个价",
        "我们活动需要茶歇，能做吗",
        "生日派对的自助餐怎么订？",
    ],
)
def catering(job: Job) -> Steps:
    """Wants food or drink supplied for an event, or a quote for it."""
    words, progress = WORDS.get(job.say.language, WORDS["en"]), job.progress
    if "what" not in progress.notes:
        return Ask(words["ask"], "text", progress=progress.with_notes(what=progress.text))
    # The desk asks for approval, and makes the write happen once. The job only says what it wants.
    ticket = yield from use_tool(
        "customers.create_ticket",
        words["summary"].format(progress.text),
        customer_id=None,
        issue_description=f"Catering: {progress.notes['what']} ({progress.text})",
        priority_level="low",
    )
    return Finish(words["done"].format(ticket["ticket_id"]))
