"""Speaks to Apprise, which is slow to load. Every plain function here blocks: run it `in_thread`.

Apprise's own messages quote URLs, so none is logged or passed on: a failure is told in words of ours.
"""

import asyncio
import logging
import re
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import unquote

from frontdesk.workflows.queues import Failure

log = logging.getLogger(__name__)

_APP = "Frontdesk"
"""Apprise puts it in HTTP headers, which cannot hold every business's name."""
_UNUSABLE = (
    "Apprise cannot read this URL. Write it as Apprise's list of services shows; "
    "a plain webhook is json://host/path, or jsons:// for HTTPS."
)
_CAUSES = {
    r"\(53[045],|authenticat": "The mail server refused the login. Check the user and the (app) password.",
    r"certificate": "The server's certificate is not trusted. Check the host's name.",
    r"starttls|wrong.version|\bssl": "TLS failed. Check the port, and mode=starttls, ssl or insecure.",
    r"name or service|name resolution|nodename|getaddrinfo|resolve": "There is no such host. Check its name.",
    r"connection refused|actively refused": "Nothing answers at that host and port. Check both.",
    r"timed? ?out": "The server did not answer in time. Check the host, the port and any firewall.",
}
_SMTP_CODE = re.compile(r"\(([45]\d\d), b['\"]|was refused: ([45]\d\d)")
_HTTP_CODE = re.compile(r"error=([1-5]\d\d)")
# A bare 550 may as well be about the sender, as for a daily limit, and then the mail must wait.
_BAD_RECIPIENT = re.compile(
    r"\{['\"][^ ]+: \(5\d\d, b(?![^)]*sender)[^)]*?"
    r"(\b5\.1\.([1236]|10)\b|\b5\.2\.1\b|no such user|user unknown|(user|mailbox) not found)",
    re.IGNORECASE,
)
_OWN_HOST = ("json", "form", "xml")
_PROBE_SECONDS = 10
_ANSWER_SECONDS = 30
"""Apprise waits for 4. A target that is slower has the message all the same, and would get it again."""

_loading = threading.Lock()
# Targets that hang must not use up the threads on which turns are understood.
_senders = ThreadPoolExecutor(16, "sending")


async def in_thread(work: Callable[..., None], *args: Any) -> None:
    await asyncio.get_running_loop().run_in_executor(_senders, work, *args)


def plugin_for(url: str, sender: str = _APP) -> Any:
    with _loading:
        import apprise

        logger = logging.getLogger("apprise")
        logger.propagate = False
        logger.setLevel(logging.DEBUG)
        asset = apprise.AppriseAsset(app_id=_APP, app_desc=_APP, async_mode=False)
        try:
            plugin: Any = apprise.Apprise.instantiate(url, asset=asset)
        except Exception:
            plugin = None
    if plugin is None:
        raise Failure(_UNUSABLE)
    plugin.socket_read_timeout = max(plugin.socket_read_timeout, _ANSWER_SECONDS)
    if plugin.protocol == "mailto":
        # For mail, this one limits every wait.
        plugin.socket_connect_timeout = max(plugin.socket_connect_timeout, _ANSWER_SECONDS)
        name, address = plugin.from_addr
        plugin.from_addr = [name if name and name != _APP else sender, address]
    return plugin


def send(plugin: Any, title: str, body: str, *, urgent: bool = False, attach: Any = None) -> None:
    import apprise

    if plugin.secure_protocol in ("wecombot", "dingtalk"):
        return _send_to_group_bot(plugin, f"{' '.join(title.split())}\n{body}")
    result = apprise.Apprise(plugin, asset=plugin.asset).notify(
        body,
        " ".join(title.split()),
        notify_type=apprise.NotifyType.WARNING if urgent else apprise.NotifyType.INFO,
        body_format=apprise.NotifyFormat.TEXT,
        attach=attach,
        log_level=logging.DEBUG,
    )
    if not result:
        # The other lines hold the message, whose words could pass for a cause.
        said = [
            entry.message
            for entry in result.logs()
            if entry.level in ("WARNING", "ERROR") or entry.message.startswith("Socket Exception")
        ]
        failure = _failure(" ".join(said))
        # Trying again for an address that does not exist would repeat the message to the others.
        if not (failure.final and any(entry.message.startswith("Sent Email to") for entry in result.logs())):
            raise failure
        log.warning("An alert was mailed, but one address in FRONTDESK_ALERT_URLS does not exist.")
    return None


def _send_to_group_bot(plugin: Any, text: str) -> None:
    """WeCom and DingTalk refuse with HTTP 200 and an `errcode`, which Apprise does not read."""
    import requests

    message: dict[str, Any] = {"msgtype": "text", "text": {"content": text}}
    signed = {}
    if plugin.secure_protocol == "wecombot":
        url = plugin.api_url
    else:
        url, message["at"] = plugin.notify_url.format(token=plugin.token), {"atMobiles": plugin.targets}
        if plugin.secret:
            timestamp, signature = plugin.get_signature()
            signed = {"timestamp": timestamp, "sign": unquote(signature)}
    try:
        answer = requests.post(
            url, json=message, params=signed, verify=plugin.verify_certificate, timeout=plugin.request_timeout
        )
    except requests.RequestException as error:
        raise _failure(str(error)) from None
    if not answer.ok:
        raise _failure(f"error={answer.status_code}")
    try:
        code = int(answer.json()["errcode"])
    except (ValueError, LookupError, TypeError):
        raise Failure(f"The answer was not {plugin.service_name}'s. Check any proxy on the way.") from None
    if code:
        raise Failure(
            f"{plugin.service_name} refused the message with errcode {code}. "
            "Check the bot's key, its security settings and its rate limit."
        )


def send_mail(url: str, sender: str, address: str, subject: str, body: str, calendar: str | None) -> None:
    """To that address alone: it never becomes part of a URL, and the URL's own recipients get no copy."""
    plugin = plugin_for(url, sender)
    plugin.targets, plugin.cc, plugin.bcc = [(False, address)], set(), set()
    from apprise.attachment.memory import AttachMemory

    file = AttachMemory(calendar, "booking.ics", "text/calendar") if calendar else None  # type: ignore[no-untyped-call]
    send(plugin, subject, body, attach=file)


def probe(url: str) -> bool:
    """Connects, and logs in to a mail server, but sends nothing. False if only a message would tell."""
    plugin = plugin_for(url)
    from apprise.plugins.email.smtp import AppriseSMTPController

    try:
        if plugin.protocol == "mailto":
            with AppriseSMTPController(
                plugin.smtp_host,
                plugin.port,
                plugin.secure_mode,
                plugin.user,
                plugin.password,
                plugin.verify_certificate,
                _PROBE_SECONDS,
            ):
                return True
        if plugin.protocol in _OWN_HOST:
            address = (plugin.host.strip("[]"), plugin.port or (443 if plugin.secure else 80))
            with socket.create_connection(address, _PROBE_SECONDS):
                return True
    except (OSError, RuntimeError, ValueError) as error:
        raise _failure(str(error)) from None
    return False


def _failure(said: str) -> Failure:
    if http := _HTTP_CODE.search(said):
        return Failure(f"The service answered HTTP {http[1]}. If that goes on, check the URL and its token.")
    smtp = _SMTP_CODE.search(said)
    if smtp and not (code := smtp[1] or smtp[2]).startswith("53"):
        return Failure(f"The mail server answered {code}.", final=bool(_BAD_RECIPIENT.search(said)))
    cause = next((words for sign, words in _CAUSES.items() if re.search(sign, said.lower())), None)
    return Failure(cause or "The message was not accepted. Check the URL.")
