// Each MCP server's health, and the policy of each of its tools.

import { h } from "../../shared/dom.js";
import { badge } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { api } from "../session.js";
import { foldingTable } from "./table.js";
import { t } from "./words.js";

const POLICY_TONES = { requester: "info", staff: "warn", never: "bad" };

export async function servers() {
  const { items } = await api.get("servers");
  return [h("p.muted", t("servers.hint")), items.map(server)];
}

function server({ name, built_in: builtIn, problem, tools }) {
  const headings = ["tool", "does", "who", "approval"].map((key) => t(`servers.${key}`));
  return h(
    "details.card.server",
    { open: Boolean(problem) },
    h(
      "summary",
      h("strong", name),
      h(
        "span.muted.small-text.grow",
        t(builtIn ? "servers.built_in" : "servers.outside", { count: tools.length }),
      ),
      problem ? badge(t("servers.trouble"), "bad") : badge(t("servers.up"), "good"),
    ),
    h(
      "div.stack",
      problem && notice(problem, "warn"),
      tools.length > 0 && foldingTable(headings, tools.map(toolRow), t("servers.tools_of", { name })),
    ),
  );
}

function toolRow({ tool, description, read_only: readOnly, sends_out: sendsOut, roles, policy }) {
  const widest = ["visitor", "customer", "staff"].find((role) => roles.includes(role));
  return [
    [h("code", tool), h("div.muted.small-text", { lang: "en" }, description.split("\n")[0])],
    [
      t(readOnly ? "servers.reads" : "servers.writes"),
      sendsOut && h("div.muted.small-text", t("servers.sends_out")),
    ],
    t(`servers.roles.${widest}`),
    badge(t(`servers.policies.${policy}`), POLICY_TONES[policy]),
  ];
}
