// Callers' keys, such as "customer:2", as people's names.

import { fill, h } from "../shared/dom.js";
import { loadStrings } from "../shared/strings.js";
import { onChange } from "./live.js";
import { link } from "./routes.js";
import { api } from "./session.js";

const t = await loadStrings("console/strings/shell");
const names = new Map();
onChange(["records"], () => names.clear());

function parse(key) {
  const [, role, id] = key.match(/^([^:]*):?(.*)/s);
  return { role, id };
}

/** A customer's name takes the place of their number once it has been read. */
export function personName(key) {
  const { role, id } = parse(key);
  const known = t.has(`people.${role}`);
  const name = h("span", known ? t(`people.${role}`, { id: role === "visitor" ? id.slice(-4) : id }) : key);
  if (role === "customer") {
    if (!names.has(id)) names.set(id, api.tool("customers", "fetch_customer", { customer_id: Number(id) }));
    names.get(id).then(
      (customer) => fill(name, customer.name),
      () => names.delete(id),
    );
  }
  return name;
}

/** Who gave a piece of feedback. The desk stores the English word for nobody. */
export function authorOf({ customer_name: name }) {
  return name && name !== "Anonymous" ? name : t("anonymous");
}

export function personLink(key) {
  const { role, id } = parse(key);
  return role === "customer" ? h("a", { href: link("customers", id) }, personName(key)) : personName(key);
}
