// Starts the console: signs in, then draws the shell.

import { loadBusiness } from "../shared/business.js";
import { fill, h } from "../shared/dom.js";
import { errorState, loadingState } from "../shared/states.js";
import { followInbox } from "./live.js";
import { resumeSession } from "./session.js";
import { drawShell } from "./shell.js";
import { askForKey } from "./sign-in.js";

const host = document.getElementById("console");

async function start() {
  fill(host, h("main.gate", loadingState()));
  try {
    const [session] = await Promise.all([resumeSession(), loadBusiness()]);
    if (session !== "open") await askForKey(host, session === "refused");
    drawShell(host);
    followInbox();
  } catch (error) {
    fill(host, h("main.gate", errorState(error, start)));
  }
}

start();
