// The microphone button. It hands over the words as text; sending them is up to the person.

import { createApi } from "../shared/api.js";
import { addStyles, fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { language, loadStrings } from "../shared/strings.js";
import { messageOf } from "../shared/toasts.js";
import { asWav } from "./wav.js";

const LONGEST_SECONDS = 60;

const [t] = await Promise.all([loadStrings("chat/recorder"), addStyles("chat/recorder.css")]);

/** Null where the browser cannot record, as on plain HTTP. */
export function microphoneButton({ onText, onError }) {
  if (!navigator.mediaDevices?.getUserMedia || !window.MediaRecorder) return null;
  const button = h("button.button.quiet.icon-only.microphone", { type: "button", onclick });
  let state, stop;

  function show(next, ...more) {
    state = button.dataset.state = next;
    button.title = button.ariaLabel = t(next);
    button.ariaBusy = next === "transcribing" ? "true" : null;
    fill(button, icon(next === "recording" ? "stop" : "mic"), more);
  }

  async function onclick() {
    if (state !== "idle") return stop?.();
    try {
      show("asking");
      const recording = await record(await navigator.mediaDevices.getUserMedia({ audio: true }));
      if (!recording) return;
      show("transcribing");
      const text = await transcribe(recording);
      text ? onText(text) : onError(t("nothing_heard"));
    } catch (error) {
      const key = `problems.${error.status === undefined ? error.name : error.code}`;
      onError(t.has(key) ? t(key) : messageOf(error));
    } finally {
      show("idle");
    }
  }

  /** Resolves to null if it is discarded. */
  async function record(stream) {
    const listening = new AbortController();
    const clock = h("span", { "aria-hidden": "true" }, "0:00");
    const started = performance.now();
    let isDiscarded = false;
    const timer = setInterval(() => {
      const seconds = Math.floor((performance.now() - started) / 1000);
      if (!button.isConnected) discard();
      else if (seconds >= LONGEST_SECONDS) stop?.();
      else clock.textContent = `0:${String(seconds).padStart(2, "0")}`;
    }, 250);
    function discard(event) {
      event?.stopPropagation();
      isDiscarded = true;
      stop?.();
    }
    try {
      const recorder = new MediaRecorder(stream);
      const recorded = new Promise((resolve) => (recorder.ondataavailable = (event) => resolve(event.data)));
      const onKey = (event) => event.key === "Escape" && discard(event);
      addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
      stop = () => recorder.state === "inactive" || recorder.stop();
      recorder.start();
      show("recording", clock);
      const recording = await recorded;
      return isDiscarded ? null : recording;
    } finally {
      stop = null;
      clearInterval(timer);
      listening.abort();
      for (const track of stream.getTracks()) track.stop();
    }
  }

  show("idle");
  return button;
}

async function transcribe(recording) {
  // A recording that was stopped at once cannot be decoded.
  const wav = await asWav(recording, LONGEST_SECONDS).catch(() => null);
  return wav && (await createApi().post("transcriptions", wav, { query: { language } })).text;
}
