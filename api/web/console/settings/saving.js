// Reads and saves the settings, so that nobody's change is lost to another's.

import { fill, h } from "../../shared/dom.js";
import { button, whileBusy } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { messageOf, toast } from "../../shared/toasts.js";
import { panel } from "../layout.js";
import { api } from "../session.js";
import { businessChanged } from "../shell.js";
import { t } from "./words.js";

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Settings {
  static async read() {
    return Object.assign(new Settings(), { values: await api.get("setup") });
  }

  /** `changeOf(values)` gives the settings to replace. It is asked again if the file changed elsewhere. */
  async save(changeOf) {
    const before = this.values;
    const change = changeOf(before);
    try {
      this.values = await api.patch("setup", { ...change, version: before.version });
    } catch (error) {
      if (error.code !== "stale_settings") throw reworded(error);
      this.values = await api.get("setup");
      const isUntouched = Object.keys(change).every((key) => same(before[key], this.values[key]));
      if (isUntouched && this.values.version !== before.version) return this.save(changeOf);
      throw reworded(error);
    }
    await businessChanged();
    toast(t("saved"), "good");
    return true;
  }
}

export function reworded(error) {
  const key = `refusals.${error.code}`;
  return t.has(key) ? Object.assign(error, { message: t(key) }) : error;
}

/** A card with its own Save. Of what `read` gives, only the settings that were edited are sent. */
export function settingsForm(settings, { title, hint, read }, ...body) {
  const trouble = h("div.trouble");
  const save = button(t("save"), { kind: "primary", type: "submit" });
  let saved = read();

  async function submit() {
    const values = read();
    const edited = Object.entries(values).filter(([key, value]) => !same(value, saved[key]));
    fill(trouble);
    try {
      await settings.save(() => Object.fromEntries(edited));
      saved = values;
    } catch (error) {
      fill(trouble, notice(messageOf(error), "bad")).scrollIntoView({ block: "nearest" });
    }
  }

  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(save, submit);
  };
  return panel(
    title,
    { hint },
    h("form.stack", { onsubmit, "aria-label": title }, body, trouble, h("div.row", save)),
  );
}
