// Reads and saves the settings, so that nobody's change is lost to another's.

import { formDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { badge, button, whileBusy } from "../../shared/fields.js";
import { reworded } from "../../shared/problem.js";
import { notice } from "../../shared/states.js";
import { nameOf } from "../../shared/strings.js";
import { formatRange } from "../../shared/time.js";
import { messageOf, toast, toastError } from "../../shared/toasts.js";
import { entries, entry } from "../entries.js";
import { iconMark, panel } from "../layout.js";
import { api } from "../session.js";
import { businessChanged } from "../shell.js";
import { guardEdits } from "../unsaved.js";
import { t } from "./words.js";

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Settings {
  /** What others have changed since the page was drawn. The first try to replace one of these is refused. */
  #unseen = new Set();

  static async read() {
    return Object.assign(new Settings(), { values: await api.get("setup") });
  }

  /** `changeOf(values)` gives the settings to replace. It is asked again if the file changed elsewhere. */
  async save(changeOf, agreed = {}) {
    const before = this.values;
    const change = changeOf(before);
    const clashes = Object.keys(change).filter((key) => this.#unseen.delete(key));
    if (clashes.length) throw new Error(t("refusals.stale_settings"));
    try {
      this.values = await api.patch("setup", { ...change, ...agreed, version: before.version });
    } catch (error) {
      if (error.code === "bookings_stranded") {
        await confirmStranding(error.document.bookings);
        return this.save(changeOf, { strand_bookings: true });
      }
      if (error.code !== "stale_settings") explain(error);
      this.values = await api.get("setup");
      if (this.values.version === before.version) explain(error);
      for (const key in before) if (!same(before[key], this.values[key])) this.#unseen.add(key);
      return this.save(changeOf);
    }
    await businessChanged();
    toast(t("saved"), "good");
  }
}

async function confirmStranding(bookings) {
  const row = ({ room, start_time, end_time, customer_name, cause }) =>
    entry({
      mark: iconMark("calendar"),
      title: formatRange(start_time, end_time),
      notes: [nameOf(room), customer_name, t(`stranded.${cause}`)],
    });
  const agreed = await formDialog({
    title: t("stranded.title", { count: bookings.length }),
    body: [h("p", t("stranded.text")), entries(bookings.map(row))],
    submitLabel: t("stranded.save"),
    danger: true,
    submit: () => true,
  });
  if (!agreed) throw new Error(t("stranded.not_saved"));
}

export function explain(problem) {
  throw reworded(problem, t);
}

/** A card with its own Save. Of what `read` gives, only the settings that were edited are sent. */
export function settingsForm(settings, { title, hint, read }, ...body) {
  const trouble = h("div.trouble");
  const save = button(t("save"), { kind: "primary", type: "submit" });
  const unsaved = h("span");
  let saved = read();
  const isEdited = () => !same(read(), saved);
  const mark = () => void fill(unsaved, isEdited() && badge(t("unsaved"), "warn"));

  async function submit() {
    const [values, before] = [read(), saved];
    const edited = Object.entries(values).filter(([key, value]) => !same(value, saved[key]));
    fill(trouble);
    // What is on its way is not lost by leaving the page.
    saved = values;
    try {
      await settings.save(() => Object.fromEntries(edited));
    } catch (error) {
      saved = before;
      if (!form.isConnected) return toastError(error);
      fill(trouble, notice(messageOf(error), "bad")).scrollIntoView({ block: "nearest" });
    }
    mark();
  }

  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(save, submit);
  };
  const form = h("form.stack", { onsubmit, "aria-label": title }, body, trouble, h("div.row", save, unsaved));
  for (const kind of ["input", "change", "click"]) form.addEventListener(kind, mark);
  guardEdits(form, isEdited);
  return panel(title, { hint }, form);
}
