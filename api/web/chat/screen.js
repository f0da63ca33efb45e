// Puts the chat's parts on the page, and redraws them when it changes.

import { business, locationName } from "../shared/business.js";
import { fill, h } from "../shared/dom.js";
import { badge, button } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { composer } from "./composer.js";
import { host, isWidget, tellHost } from "./host.js";
import { keptFor } from "./kept.js";
import { staffName } from "./messages.js";
import { sidebar } from "./sidebar.js";
import { signInButton } from "./sign-in.js";
import { transcript } from "./transcript.js";
import { t } from "./words.js";

const FRAME_MS = 24;

export function screen(chat, signal) {
  const until = { signal };
  const input = composer({ draft: keptFor(chat.person, "draft"), onSend: say });
  const log = transcript(chat, { say, onFocusLost: input.focus });
  const side = sidebar(chat, { signal, onOpened: input.focus });
  const presence = h("p.presence", { role: "status" });
  const place = h("span.place");
  const announcer = h("div.visually-hidden", { "aria-live": "polite" });
  let timer = null;
  let unread = null;

  function say(message) {
    chat.say(message);
    log.followEnd();
  }

  function draw() {
    timer = null;
    if (signal.aborted) return;
    log.draw();
    side.draw();
    const [tone, words] = presenceOf(chat);
    presence.dataset.tone = tone;
    if (presence.textContent !== words) presence.textContent = words;
    const location = chat.threadId ? chat.conversation.location : chat.location;
    fill(place, location && badge([icon("pin"), locationName(location)]));
    const count = chat.takeUnread();
    if (count !== unread) tellHost("unread", { count });
    unread = count;
    menu.classList.toggle("has-news", count > 0);
    menu.setAttribute("aria-label", t(count ? "sidebar.open_unread" : "sidebar.open"));
    document.title = (count ? `(${count}) ` : "") + business.name;
  }

  // A timer, since a hidden tab or frame gets no animation frames and must still count what is unread.
  const redraw = () => (timer ??= setTimeout(draw, FRAME_MS));
  chat.addEventListener("change", redraw);
  chat.addEventListener("returned", ({ detail }) => input.restore(detail));
  chat.addEventListener("news", ({ detail }) => fill(announcer, h("p", detail.text)));
  document.addEventListener("visibilitychange", redraw, until);
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => chat.use(), until);
  if (isWidget) joinHost(chat, { redraw, input, until });
  setTimeout(() => host.isOpen && !document.querySelector("dialog[open]") && input.focus());

  const quiet = { iconOnly: true, kind: "quiet" };
  // Beside a location's name, a phone has no room for the words.
  const signInLook = chat.location ? { ...quiet, icon: "user" } : { small: true };
  const opens = { ...quiet, icon: "menu", class: "narrow-only", onclick: side.openDrawer };
  const menu = button(t("sidebar.open"), opens);
  const header = h(
    "header.chat-head",
    menu,
    h("div.grow", h("h1", business.name), presence),
    place,
    signInButton(chat, { ...signInLook, class: "narrow-only" }),
    isWidget && button(t("close_chat"), { ...quiet, icon: "down", onclick: () => tellHost("close") }),
  );
  const sample = business.sample && h("p.sample-note", t("sample_note"));
  return h(
    "div.chat",
    side.element,
    h("main.chat-main", header, log.element, h("div.chat-foot", input.element, sample), announcer),
  );
}

function joinHost(chat, { redraw, input, until }) {
  let wasOpen = host.isOpen;
  function onChange() {
    if (host.isOpen && !wasOpen) {
      chat.use();
      chat.unread.look();
      input.focus();
    }
    wasOpen = host.isOpen;
    redraw();
  }
  function onKey({ key, isComposing, defaultPrevented }) {
    const isTaken = isComposing || defaultPrevented || document.querySelector("dialog[open]");
    if (key === "Escape" && !isTaken) tellHost("close");
  }
  host.addEventListener("change", onChange, until);
  addEventListener("keydown", onKey, until);
}

function presenceOf({ isConnected, outbox, conversation }) {
  if (!isConnected || outbox.trouble?.status === 0) return ["bad", t("presence.reconnecting")];
  if (conversation.takenBy)
    return ["info", t("presence.with_staff", { name: staffName(conversation.takenBy) })];
  if (conversation.wantsStaff) return ["warn", t("presence.waiting")];
  return ["good", t("presence.desk")];
}
