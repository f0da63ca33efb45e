// An import's report: its problems with what would settle them, its notes, and which column is which.

import { h } from "../../shared/dom.js";
import { button, field, select, table } from "../../shared/fields.js";
import { counted, t } from "./words.js";

const JOINED = new Set([
  "feedback",
  "issue_description",
  "name",
  "customer_name",
  "contact",
  "email",
  "phone",
]);
const DATE_ORDERS = ["day-first", "month-first", "year-first"];

export function reportView(report, { options, isOpen, change, startAgain }) {
  const unlisted = report.problem_count - report.problems.length;
  const remarks = (name, list) =>
    list.length > 0 &&
    h(
      "section",
      h("h3", t(name)),
      h(`ul.import-remarks.${name}`, { tabindex: 0, "aria-label": t(name) }, list.map(remark)),
    );

  function remark({ text, line, sheet, choices }) {
    const place = line && `${sheet ? `${sheet} · ` : ""}${t("line", { line })}`;
    const answers = choices.map((choice) =>
      button(choice.label, {
        small: true,
        dataset: { control: "choice" },
        onclick: () => change(chosen(choice, options)),
      }),
    );
    return h("li", h("p", place && h("b", place), text), answers.length > 0 && h("div.row.wrap", answers));
  }

  function column(each) {
    const name = each.header || t("column_number", each);
    const fields = [["", t("left_out")], ...report.fields.map((name) => [name, t(`fields.${name}`)])];
    const picker = select(fields, {
      value: each.field ?? "",
      class: !each.field && "muted",
      "aria-label": t("use_of", { name }),
      dataset: { control: `column-${each.number}` },
      onchange: () => change({ map: mapping(report, each, picker.value) }),
    });
    return [[h("div", name), h("div.muted.small-text", each.example)], picker];
  }

  function option(name, control) {
    control.value = options[name] ?? "";
    control.dataset.control = name;
    control.addEventListener("change", () => change({ [name]: control.value }));
    return field(t(`options.${name}`), control);
  }

  const text = (placeholder, more) => h("input", { placeholder, autocomplete: "off", ...more });
  const orders = [["", t("found")], ...DATE_ORDERS.map((order) => [order, t(`orders.${order}`)])];
  const isText = report.format !== "xlsx";
  return h(
    "div.stack",
    remarks("obstacles", report.problems),
    unlisted > 0 && h("p.muted", counted("unlisted", unlisted)),
    remarks("notes", report.notes),
    report.columns.length > 0 &&
      table([t("column"), t("taken_for")], report.columns.map(column), { label: t("columns") }),
    h(
      "details.fold",
      { open: Boolean(isOpen) },
      h("summary", t("more_options")),
      h(
        "div.form-grid",
        report.fields.includes("created_at") && option("dates", select(orders)),
        report.fields.includes("rating") && option("scale", text("1-5")),
        option("header_line", text(report.header_line ?? "", { type: "number", min: 0 })),
        isText && option("encoding", text(report.encoding ?? "")),
        isText && option("separator", text(report.separator === "\t" ? "tab" : (report.separator ?? ""))),
      ),
    ),
    Object.keys(options).length > 0 &&
      h("div", button(t("start_again"), { small: true, dataset: { control: "again" }, onclick: startAgain })),
  );
}

/** The options that change when that answer is given. */
function chosen({ option, value }, options) {
  if (option === "sheet") return { sheet: value, map: [] };
  if (option === "replace") return { replace: [...(options.replace ?? []), value] };
  if (option !== "map") return { [option]: value };
  const others = (options.map ?? []).filter((each) => each.split("=")[0] !== value.split("=")[0]);
  return { map: [...others, value] };
}

/** Every field is named, so that changing one column never moves another. */
function mapping(report, changed, taken) {
  const stays = (each) => each !== changed && (each.field !== taken || JOINED.has(taken));
  return report.fields.flatMap((name) => {
    const columns = report.columns.filter(
      (each) => (each === changed ? taken : stays(each) && each.field) === name,
    );
    return columns.length ? columns.map((each) => `${name}=#${each.number}`) : `${name}=`;
  });
}
