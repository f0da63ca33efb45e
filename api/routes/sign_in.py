"""The routes for signing a customer in by e-mail."""

from datetime import timedelta
from typing import Annotated

import sqlalchemy as sa
from fastapi import APIRouter, Depends
from fastapi.security import HTTPAuthorizationCredentials
from pydantic import BaseModel, Field

from frontdesk.access import sign_in_links
from frontdesk.access.adoption import adopt
from frontdesk.access.credentials import Token
from frontdesk.access.letters import letter
from frontdesk.access.links import sign_in_link
from frontdesk.access.sign_in_links import LIFE, SENDER
from frontdesk.api.context import BEARER, COUNTED, Anyone, Parts
from frontdesk.api.problems import documented, result_of
from frontdesk.checkpoints import threads
from frontdesk.database.outbox import queue_mail
from frontdesk.domain.caller import ANONYMOUS, Caller
from frontdesk.domain.calls import call_to
from frontdesk.domain.errors import Conflict, Forbidden, Invalid, Unauthenticated
from frontdesk.domain.records.customers import Customer
from frontdesk.domain.text.addresses import plain_address
from frontdesk.locales import Language
from frontdesk.services import Services

router = APIRouter(tags=["Sign in"], dependencies=[COUNTED])

_SESSION = timedelta(days=30)


class LinkWanted(BaseModel):
    email: str = Field(max_length=254, examples=["alice.johnson@example.com"])
    language: Language | None = Field(None, description="Of the e-mail.")
    thread_id: str | None = Field(None, max_length=200, description="The conversation to come back to.")


class LinkSent(BaseModel):
    expires_in: int = Field(description="Seconds.")
    mail: str = Field(description="`done` if the mail server took it, `waiting` if not yet, or `failed`.")


class LinkOpened(BaseModel):
    key: str = Field(max_length=200, description="What follows `#sign-in=` in the link.")
    thread_id: str | None = Field(None, max_length=200, description="Of a visitor who has no token.")


class SignedIn(Token):
    name: str
    email: str
    adopted: bool = Field(description="Whether the visitor's threads and records are now the account's.")
    thread_id: str | None = Field(description="The conversation to come back to.")


@router.post("/sign-in", status_code=202, responses=documented(400, 404, 409, 413, 429))
async def send_link(body: LinkWanted, caller: Anyone, service: Parts) -> LinkSent:
    """Mails a link. No account is looked up, so the answer cannot show whether the address has one.

    A link works once, for 15 minutes, and an address can have five at a time.
    """
    services, email = service.desk.services, body.email.strip()
    # ASCII only: other letters can fold into those of somebody else's address.
    if not (email.isascii() and plain_address(email)):
        raise Invalid(f'"{email}" is not an e-mail address.', "bad_email")
    if not service.workflows.can_mail:
        raise Conflict(
            "This desk cannot send e-mail, so ask its staff. Its owner can set FRONTDESK_MAIL_URL.",
            "mail_not_set_up",
        )
    email, business, now = email.lower(), services.business, services.clock()

    def send(connection: sa.Connection) -> int:
        if body.thread_id:
            threads.find(connection, caller, body.thread_id)
        key = sign_in_links.add(connection, email, _visitor(caller, body.thread_id), body.thread_id, now)
        facts = {"link": sign_in_link(services.public_url, key), "minutes": LIFE // timedelta(minutes=1)}
        subject, text = letter("sign_in", body.language or business.language, business=business.name, **facts)
        return queue_mail(connection, email, subject, text, made_by=SENDER.key, now=now)

    mail = await service.workflows.first_mailing(await services.database.write(send))
    return LinkSent(expires_in=LIFE // timedelta(seconds=1), mail=mail)


@router.post("/sign-in/redeem", responses=documented(400, 403, 404, 409, 413, 429))
async def redeem_link(body: LinkOpened, caller: Anyone, service: Parts) -> SignedIn:
    """Trades the link's key for a customer's token, once. An address with no account gets one.

    A visitor who both asked for the link and opens it takes their threads and records with them. That is
    the same visitor token on both requests, or with no token the same `thread_id`. The token lasts 30 days.
    """
    services, visitor = service.desk.services, _visitor(caller, body.thread_id)
    link = await services.database.read(sign_in_links.find, body.key, services.clock())
    account = await _account(services, link.email)
    customer = Caller(role="customer", id=str(account.customer_id))
    # Asking alone would let a stranger plant threads in the account; opening alone, steal a visitor's.
    adopted = visitor is not None and visitor.key == link.asked_by

    def redeem(connection: sa.Connection) -> list[str]:
        sign_in_links.use(connection, body.key, services.clock())
        return adopt(connection, visitor, customer) if visitor and adopted else []

    moved = await services.database.write(redeem)
    return SignedIn(
        **dict(service.credentials.for_customer(account.customer_id, _SESSION)),
        name=account.name,
        email=link.email,
        adopted=adopted,
        thread_id=link.asked_in if link.asked_in in moved else next(iter(moved), None),
    )


@router.post("/sign-out", status_code=204, responses=documented(429))
async def sign_out(
    caller: Anyone, service: Parts, sent: Annotated[HTTPAuthorizationCredentials | None, Depends(BEARER)]
) -> None:
    """Revokes the customer token that it is sent with. Their other devices stay signed in."""
    if sent is None or caller.role != "customer":
        raise Unauthenticated("Send the customer token that is to be revoked.", "no_credential")
    await service.credentials.sign_out(sent.credentials)


def _visitor(caller: Caller, thread_id: str | None) -> Caller | None:
    if caller != ANONYMOUS:
        return caller if caller.role == "visitor" else None
    # A token's id is no secret, so it must not pass for a thread's.
    return threads.acting_as(caller, thread_id) if thread_id and not thread_id.startswith("v") else None


async def _account(services: Services, email: str) -> Customer:
    call = await services.gate.fitted(call_to("customers.account_for_email", email=email))
    found = await services.gate.direct(call, SENDER, threads.new_id(), services.clock())
    account = Customer.model_validate(result_of(found))
    if account.account_status != "active":
        raise Forbidden("This account is disabled. Please ask our staff.", "account_disabled")
    return account
