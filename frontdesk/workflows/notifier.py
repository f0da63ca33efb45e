"""Speaks to Apprise, which is slow to load. Every plain function here blocks: run it `aside`.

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

from frontdesk.workflows.queues import Failure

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
_BAD_RECIPIENT = ("550", "551", "553")
_OWN_HOST = ("json", "form", "xml")
_PROBE_SECONDS = 10

_loading = threading.Lock()
# Targets that hang must not use up the threads on which turns are understood.
_senders = ThreadPoolExecutor(16, "sending")


async def aside(work: Callable[..., None], *args: Any) -> None:
    await asyncio.get_running_loop().run_in_executor(_senders, work, *args)


def plugin_for(url: str, sender: str) -> Any:
    with _loading:
        import apprise

        logger = logging.getLogger("apprise")
        logger.propagate = False
        logger.setLevel(logging.DEBUG)
        asset = apprise.AppriseAsset(app_id=sender, app_desc=sender, async_mode=False)
        try:
            plugin = apprise.Apprise.instantiate(url, asset=asset)
        except Exception:
            plugin = None
    if plugin is None:
        raise Failure(_UNUSABLE)
    return plugin


def send(plugin: Any, title: str, body: str, *, urgent: bool = False) -> None:
    import apprise

    result = apprise.Apprise(plugin, asset=plugin.asset).notify(
        body,
        " ".join(title.split()),
        notify_type=apprise.NotifyType.WARNING if urgent else apprise.NotifyType.INFO,
        body_format=apprise.NotifyFormat.TEXT,
        log_level=logging.DEBUG,
    )
    if not result:
        # The other lines hold the message, whose words could pass for a cause.
        said = [
            entry.message
            for entry in result.logs()
            if entry.level in ("WARNING", "ERROR") or entry.message.startswith("Socket Exception")
        ]
        raise _failure(" ".join(said))


def send_mail(url: str, sender: str, address: str, subject: str, body: str) -> None:
    """To that address alone: it never becomes part of a URL, and the URL's own recipients get no copy."""
    plugin = plugin_for(url, sender)
    plugin.targets, plugin.cc, plugin.bcc = [(False, address)], set(), set()
    plugin.from_addr = (plugin.from_addr[0] or sender, plugin.from_addr[1])
    send(plugin, subject, body)


def probe(url: str) -> bool:
    """Connects, and logs in to a mail server, but sends nothing. False if only a message would tell."""
    plugin = plugin_for(url, "Frontdesk")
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
        return Failure(f"The mail server answered {code}.", final=code in _BAD_RECIPIENT)
    cause = next((words for sign, words in _CAUSES.items() if re.search(sign, said.lower())), None)
    return Failure(cause or "The message was not accepted. Check the URL.")
