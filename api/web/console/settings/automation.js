// When the workflows run, and where alerts go.

import { locationName } from "../../shared/business.js";
import { fill, h } from "../../shared/dom.js";
import { badge, button, field, select } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { toast } from "../../shared/toasts.js";
import { entries, entry } from "../entries.js";
import { iconMark, panel } from "../layout.js";
import { api } from "../session.js";
import { settingsForm } from "./saving.js";
import { t, weekdayName } from "./words.js";

const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

export async function automation(settings) {
  return [await alertTargets(), schedule(settings)];
}

function schedule(settings) {
  const { workflows } = settings.values;
  const { daily_analysis: daily, weekly_report: weekly, negative_feedback_alert: negative } = workflows;
  const tick = ({ enabled }) => h("input", { type: "checkbox", checked: enabled });
  const clock = ({ time }) => h("input", { type: "time", required: true, value: time.slice(0, 5) });
  const number = (value, min, max, step) =>
    h("input", { type: "number", required: true, value, min, max, step });
  const [dailyOn, weeklyOn, negativeOn] = [daily, weekly, negative].map(tick);
  const [dailyAt, weeklyAt] = [daily, weekly].map(clock);
  const share = number(Number((daily.threshold * 100).toFixed(4)), 0, 100, "any");
  const fewest = number(daily.fewest_answers, 1);
  const weekday = select(
    WEEKDAYS.map((day, index) => [day, weekdayName(index)]),
    { value: weekly.weekday },
  );
  const timeOf = (input, { time }) => (time.startsWith(input.value) ? time : input.value);
  const read = () => ({
    workflows: {
      ...workflows,
      daily_analysis: {
        ...daily,
        enabled: dailyOn.checked,
        time: timeOf(dailyAt, daily),
        threshold: Number((share.value / 100).toFixed(6)),
        fewest_answers: Number(fewest.value),
      },
      weekly_report: {
        ...weekly,
        enabled: weeklyOn.checked,
        weekday: weekday.value,
        time: timeOf(weeklyAt, weekly),
      },
      negative_feedback_alert: { ...negative, enabled: negativeOn.checked },
    },
  });
  const group = (name, on, ...fields) =>
    h(
      "fieldset.stack",
      h("legend", t(`automation.${name}`)),
      field(t(`automation.${name}_on`), on),
      fields.length > 0 && h("div.form-grid", fields),
    );
  return settingsForm(
    settings,
    { title: t("automation.title"), hint: t("automation.hint", { zone: settings.values.timezone }), read },
    group(
      "daily",
      dailyOn,
      field(t("automation.time"), dailyAt),
      field(t("automation.share"), share),
      field(t("automation.fewest"), fewest),
    ),
    group("weekly", weeklyOn, field(t("automation.weekday"), weekday), field(t("automation.time"), weeklyAt)),
    group("negative", negativeOn),
  );
}

async function alertTargets() {
  const { targets, can_mail: canMail } = await api.get("alerts/targets");
  const list = h("div", { "aria-live": "polite" });
  const mailTo = h("input", { type: "email", autocomplete: "email" });

  function draw(items) {
    const row = ({ name, locations, delivered, problem }) =>
      entry({
        mark: iconMark("bell", problem ? "bad" : delivered && "good"),
        title: name,
        notes: [
          delivered !== undefined &&
            badge(t(delivered ? "alerts.delivered" : "alerts.failed"), delivered ? "good" : "bad"),
          locations.map(locationName).join(", ") || t("alerts.everywhere"),
          problem,
        ],
      });
    fill(list, items.length ? entries(items.map(row)) : notice(t("alerts.none")));
  }

  async function test() {
    if (!mailTo.reportValidity()) return;
    if (!targets.length && !mailTo.value) return toast(t("alerts.nowhere"), "warn");
    draw((await api.post("alerts/test", mailTo.value ? { mail_to: mailTo.value } : {})).items);
  }

  draw(targets);
  const send = button(t("alerts.test"), { icon: "send", onclick: test });
  return panel(
    t("alerts.title"),
    { hint: t("alerts.hint") },
    list,
    h("div.row.wrap.adding", canMail && field(t("alerts.mail_to"), mailTo), send),
  );
}
