"""Hears orders about tickets by their grammar, for either understanding."""

import re
from dataclasses import replace

from frontdesk.domain.caller import Role
from frontdesk.understanding.details import Details
from frontdesk.understanding.dialogue.phrases import has_cue, is_only, is_question
from frontdesk.understanding.dialogue.requests import Request
from frontdesk.understanding.ranking import Candidate
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots.tickets import CHANGES, TICKETS, Order, TicketTalk

MOST_AT_ONCE = 8
"""As many as a thread keeps open, so that each is asked in its turn."""
OF_TICKETS = ("change_ticket", "list_tickets")

_BY_HINT = ("comment", "reopen", "priority", "assign", "close")


def ticket_requests(text: str, situation: Situation) -> tuple[list[Request], str]:
    """The requests about tickets, and the words that may ask for something else."""
    staff, talk = situation.role == "staff", TicketTalk(text)
    if not staff and (situation.asking == "text" or not (situation.known.ticket_id or talk.has("mention"))):
        return [], text
    if situation.asking == "comment":
        return [_answer(text, situation, Details(comment=text))], ""
    # A customer's own tickets are shown with their account.
    if (listing := _listing(text, talk)) and (staff or listing.slots.assignee != "me"):
        return [listing], ""
    orders = [each for each in talk.orders() if _is_of_a_ticket(each, talk, situation)]
    if orders and not staff:
        # They are told once that it is staff's to do, and the whole message can then be passed on.
        return [each.model_copy(update={"text": text}) for each in _requests(orders, talk, situation)[:1]], ""
    if orders:
        orders[-1], after = _with_reason(orders[-1], talk)
        if len(requests := _requests(orders, talk, situation)) > MOST_AT_ONCE:
            return [Request(intent="use_console", kind="many_tickets", text=text)], ""
        return requests, f"{talk.text[: orders[0].start]} {after}".strip()
    if staff and (request := _reply(text, talk, situation)):
        return [request], ""
    return [], text


def is_about_tickets(text: str) -> bool:
    talk = TicketTalk(text)
    return talk.has("mention") or talk.has("context")


def problem_in(text: str, customer_name: str | None, customer_id: int | None) -> str:
    """The words, less an "open a ticket for customer 3:" before them. Empty if that is all they say."""
    order, *rest = re.split(r"[:：](?!\d)", text, maxsplit=1)
    nameless = order.casefold().replace((customer_name or "").casefold(), "")
    if not (is_about_tickets(order) and is_only(nameless, "opens_ticket")):
        return text
    problem = "".join(rest).strip()
    has_other_number = set(re.findall(r"\d+", order)) - {str(customer_id)}
    return text if problem and has_other_number else problem


def hinted(text: str, best: Candidate, slots: Details, role: Role) -> Candidate | None:
    """What a message about tickets asks, by its key words, when it is in no form that the grammar knows.

    These kinds have no example sentences: with them, the classifier heard other requests worse.
    """
    talk = TicketTalk(re.split("[:：]", text)[0])
    if talk.has("dictates"):
        return (
            None
            if problem_in(text, slots.customer_name, slots.customer_id) == text
            else replace(best, intent="support_request", kind="")
        )
    if talk.has("existing") and not talk.has("no_order"):
        ways = ("hint", "staff_hint") if role == "staff" else ("hint",)
        if kind := next((each for each in _BY_HINT for way in ways if talk.has(f"{way}_{each}")), None):
            return replace(best, intent="change_ticket", kind=kind)
    if talk.has("context") and talk.has("no_order") and talk.has("mention") and role == "staff":
        return replace(best, intent="check_status", kind="")
    of_the_queue = talk.has("mention") and (slots.period or talk.has("overnight") or talk.has("of_the_queue"))
    looks_up = best.intent == "customer_lookup" and (slots.customer_name or not of_the_queue)
    of_someone = slots.customer_id or slots.same_customer or looks_up or talk.has("of_people")
    if role == "staff" and talk.has("hint_list") and not of_someone:
        return replace(best, intent="list_tickets", kind="")
    return None


def _is_of_a_ticket(order: Order, talk: TicketTalk, situation: Situation) -> bool:
    """Beside a ticket that is only proposed, "make it urgent" is a correction."""
    if order.named and order.ticket_ids:
        return True
    picks = "choice" in order.details
    if order.kind == "show":
        if picks or order.ticket_ids:
            return situation.job == "list_tickets" or (situation.role == "staff" and talk.has("of_its_state"))
        return bool(situation.known.ticket_id) and not situation.asking
    if situation.job and situation.asking and situation.job not in OF_TICKETS:
        return False
    if order.named or situation.known.ticket_id or situation.job in OF_TICKETS:
        return True
    if talk.has("mention") and talk.ticket_before(order.start):
        return True
    # "Mark 3 as done" may be of a task, and "give it to Ann" of anything.
    return situation.role == "staff" and bool(order.ticket_ids) and not talk.has("of_a_task")


def _with_reason(last: Order, talk: TicketTalk) -> tuple[Order, str]:
    """What follows the last order is another request if it is joined on, and else says why."""
    tail = talk.text[talk.skip_lead(last.end) :]
    if not tail or TICKETS.finds("joined", talk.folded[last.end :]) or is_question(tail):
        return last, tail
    if last.kind in ("close", "reopen"):
        return replace(
            last, details=last.details | {"comment": talk.text[last.end :].lstrip(" ,;.，；。\n")}
        ), ""
    return last, ""


def _requests(orders: list[Order], talk: TicketTalk, situation: Situation) -> list[Request]:
    requests: list[Request] = []
    meant: list[int | None] = [talk.ticket_before(orders[0].start) or situation.known.ticket_id]
    for order in orders:
        meant = [*order.ticket_ids] or ([None] if "choice" in order.details else meant)
        intent, kind = ("check_status", "") if order.kind == "show" else ("change_ticket", order.kind)
        same_ticket = not order.ticket_ids or meant == [situation.known.ticket_id]
        corrects = (
            same_ticket or has_cue(talk.text[: order.end], "corrects") or situation.asking != "approval"
        )
        continues = bool(situation.asking) and (intent, kind) == (situation.job, situation.kind) and corrects
        for ticket_id in meant:
            slots = Details(ticket_id=ticket_id, **order.details)
            words = talk.text[order.start : order.end]
            amends = continues and not requests and (kind != "comment" or has_cue(talk.text, "corrects"))
            requests.append(Request(intent=intent, kind=kind, text=words, slots=slots, continues=amends))
    return requests


def _listing(text: str, talk: TicketTalk) -> Request | None:
    if not talk.has("list_noun") or talk.has("context"):
        return None
    filters, is_whole = talk.filters()
    return Request(intent="list_tickets", text=text, slots=filters) if is_whole else None


def _reply(text: str, talk: TicketTalk, situation: Situation) -> Request | None:
    """The detail that an order lacked, or a correction of one that waits for a yes."""
    if situation.kind not in CHANGES or not situation.asking:
        return None
    own = {"assign": ["assignee_correction"], "priority": ["priority_level_answer"]}.get(situation.kind, [])
    names = ["ticket_id_answer", *own] if situation.asking == "approval" else [f"{situation.asking}_answer"]
    found = next(filter(None, map(talk.answer, names)), None)
    if found is None or not (found.ticket_ids or found.details) or is_question(text):
        return None
    return _answer(text, situation, Details(ticket_id=next(iter(found.ticket_ids), None), **found.details))


def _answer(text: str, situation: Situation, slots: Details) -> Request:
    return Request(intent="change_ticket", kind=situation.kind, text=text, slots=slots, continues=True)
