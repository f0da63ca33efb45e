// What a customer has done besides opening tickets.

import { roomName } from "../../shared/business.js";
import { h } from "../../shared/dom.js";
import { load } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { formatRange } from "../../shared/time.js";
import { standing } from "../conversations/standing.js";
import { response } from "../feedback/responses.js";
import { ago, iconMark, listRow, panel } from "../layout.js";
import { link } from "../routes.js";
import { api } from "../session.js";

const t = await loadStrings("console/strings/customers");
const LATEST = 10;

export function activity(customer_id, signal) {
  async function bookings() {
    const { bookings } = await api.tool("rooms", "list_bookings", { customer_id }, { signal });
    return bookings.map(({ room_id, start_time, end_time }) =>
      listRow({
        href: link("rooms", start_time.slice(0, 10)),
        mark: iconMark("calendar"),
        title: roomName(room_id),
        text: formatRange(start_time, end_time),
      }),
    );
  }

  async function conversations() {
    const owner = `customer:${customer_id}`;
    const { items } = await api.get(
      "threads",
      { search: owner, order: "updated", limit: LATEST },
      { signal },
    );
    return items
      .filter((thread) => thread.owner === owner)
      .map((thread) =>
        listRow({
          href: link("conversations", thread.thread_id),
          mark: iconMark("chat"),
          title: thread.title,
          end: ago(thread.updated_at),
          tags: standing(thread),
        }),
      );
  }

  async function feedback() {
    const { items } = await api.tool(
      "feedback",
      "search_feedback",
      { customer_id, limit: LATEST },
      { signal },
    );
    return items.map((item) => response(item));
  }

  return Object.entries({ bookings, conversations, feedback }).map(([name, rowsOf]) => {
    const body = h("div");
    load(body, async () => {
      const rows = (await rowsOf()).map((row) => h("li", row));
      return rows.length ? h("ul.list", rows) : h("p.muted", t("activity.none"));
    });
    return panel(t(`activity.${name}`), body);
  });
}
