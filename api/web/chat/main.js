// Starts the chat, and starts it again whenever the person becomes another.

import { business, loadBusiness } from "../shared/business.js";
import { fill } from "../shared/dom.js";
import { errorState } from "../shared/states.js";
import { Chat } from "./chat.js";
import { host, isWidget, meetHost } from "./host.js";
import { finishSigningOut, identity, person } from "./identity.js";
import { screen } from "./screen.js";
import { redeemLink } from "./sign-in.js";

const page = document.getElementById("page");
let shown = null;

async function start() {
  try {
    await loadBusiness();
  } catch (error) {
    return fill(page, errorState(error, start));
  }
  await (isWidget ? meetHost() : redeemLink());
  const showIfAnother = () => person() !== shown.person && show();
  identity.addEventListener("change", show);
  host.addEventListener("change", showIfAnother);
  host.addEventListener("change", finishSigningOut);
  addEventListener("storage", showIfAnother);
  finishSigningOut();
  show();
}

function show() {
  shown?.ending.abort();
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  shown = { person: person(), ending: new AbortController() };
  const asked = new URLSearchParams(location.search).get("location");
  const place = business.locations.some(({ id }) => id === asked) ? asked : null;
  const chat = new Chat(shown.person, place, shown.ending.signal);
  fill(page, screen(chat, shown.ending.signal));
  chat.resume();
}

start();
