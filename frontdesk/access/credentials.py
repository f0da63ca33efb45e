"""Turns a bearer credential into a caller, and gives out signed tokens."""

import hmac
import secrets
from datetime import UTC, datetime, timedelta

from pydantic import BaseModel
from starlette.datastructures import Address

from frontdesk.access.keys import holder_of, keyed_digest, live_keys
from frontdesk.access.networks import network_at
from frontdesk.access.revocations import check_token, revoke_tokens
from frontdesk.database.engine import Database
from frontdesk.domain.caller import ANONYMOUS, OWNER, Caller
from frontdesk.domain.clock import Clock
from frontdesk.domain.errors import Unauthenticated

_VISITOR_LIFE = timedelta(days=365)
_WRONG = "The credential is not a staff key or a token of this desk."


class Token(BaseModel):
    token: str
    expires_at: datetime
    customer_id: int | None = None


class Credentials:
    def __init__(self, database: Database, clock: Clock, signing_secret: str, staff_key: str) -> None:
        self._database, self._clock = database, clock
        self._secret, self._staff_key = signing_secret, staff_key.encode()

    async def caller(self, credential: str | None) -> Caller:
        if credential is None:
            return ANONYMOUS
        # Starlette reads a header's bytes as Latin-1, so this gives them back as they were sent.
        if hmac.compare_digest(credential.encode("latin-1"), self._staff_key):
            return OWNER
        if credential.count(".") == 2:
            caller, issued_at = self._bearer_of(credential)
            if caller.role == "customer":
                await self._database.quick_read(check_token, caller, issued_at)
            return caller
        if name := await self._database.quick_read(holder_of, credential):
            return Caller(role="staff", id=name)
        raise Unauthenticated(_WRONG, "wrong_credential")

    async def sign_out(self, token: str) -> None:
        """Revokes that one token of a customer's."""
        customer, issued_at = self._bearer_of(token)
        await self._database.write(revoke_tokens, int(customer.id), issued_at, issued_at)

    def network(self, caller: Caller, client: Address | None) -> str | None:
        """What is stored of where a visitor writes from, to limit their bookings."""
        if caller.role != "visitor" or client is None:
            return None
        return keyed_digest(self._secret, "network", network_at(client.host))

    async def calendar_keys(self, room_id: str) -> dict[str, str]:
        """By member of staff: a key that reads that room's calendar, for as long as their staff key works."""
        held = await self._database.quick_read(live_keys) | {OWNER.id: self._staff_key.hex()}
        return {name: keyed_digest(self._secret, "calendar", room_id, own) for name, own in held.items()}

    def for_customer(self, customer_id: int, life: timedelta) -> Token:
        return self._sign(Caller(role="customer", id=str(customer_id)), life)

    def for_new_visitor(self) -> Token:
        # The prefix keeps it apart from the thread ids that stand for visitors with no token.
        return self._sign(Caller(role="visitor", id=f"v{secrets.token_hex(16)}"), _VISITOR_LIFE)

    def _sign(self, caller: Caller, life: timedelta) -> Token:
        import jwt

        expires_at = (self._clock() + life).replace(microsecond=0)
        token = jwt.encode(
            {"sub": caller.key, "iat": self._clock().timestamp(), "exp": expires_at}, self._secret, "HS256"
        )
        return Token(token=token, expires_at=expires_at, customer_id=caller.customer_id)

    def _bearer_of(self, token: str) -> tuple[Caller, datetime]:
        import jwt

        # The times are checked here, by the desk's own clock.
        options: jwt.types.Options = {
            "require": ["sub", "iat", "exp"],
            "verify_iat": False,
            "verify_exp": False,
        }
        try:
            claims = jwt.decode(token, self._secret, ["HS256"], options)
        except jwt.InvalidTokenError:
            raise Unauthenticated(_WRONG, "wrong_credential") from None
        if claims["exp"] <= self._clock().timestamp():
            raise Unauthenticated("The token has expired. Get a new one.", "expired_token")
        caller = Caller.from_key(claims["sub"])
        # A backup holds the signing secret, so no token may stand for staff.
        if caller.is_staff:
            raise Unauthenticated(_WRONG, "wrong_credential")
        return caller, datetime.fromtimestamp(claims["iat"], UTC)
