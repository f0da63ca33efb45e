// The console's pages. Each is NAME/page.js, which exports `open({ root, path, query, signal })`.
// If that returns a function, it is told of moves within the page; if not, the page is opened again.

export const PAGES = [
  {
    name: "inbox",
    icon: "inbox",
    counts: ["approvals", "unknown_writes", "waiting", "follow_ups", "alerts"],
  },
  { name: "conversations", icon: "chat", counts: ["waiting"] },
  { name: "feedback", icon: "chart" },
  { name: "rooms", icon: "calendar" },
  { name: "customers", icon: "users" },
  { name: "knowledge", icon: "book" },
  { name: "settings", icon: "settings" },
  { name: "system", icon: "pulse" },
];
