// Line icons on a grid of 24. Each is one path, and takes the colour and size of its text.

import { svg } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const box = (x, y, width, height) =>
  `M${x + 2} ${y}h${width - 4}q2 0 2 2v${height - 4}q0 2-2 2h${4 - width}q-2 0-2-2v${4 - height}q0-2 2-2z`;

const PATHS = {
  alert: "M12 4 21 19.5H3zM12 10v4.5M12 17v.1",
  bell: "M4.5 16a7.5 7.5 0 0 1 15 0zM3 19.5h18M12 8.5V5.5M10 5.5h4",
  book: "M12 6.5Q8.5 4 3.5 5v13q5-1 8.5 1.5Q15.5 17 20.5 18V5q-5-1-8.5 1.5v13",
  calendar: `${box(4, 5.5, 16, 15)}M4 10.5h16M8.5 3.5v4M15.5 3.5v4`,
  chart: "M4 4v16h16M8.5 16v-4M13 16V7.5M17.5 16v-6",
  chat: "M7 4.5h10q3 0 3 3v6q0 3-3 3h-6L6.5 20v-3.5Q4 16.2 4 13.5v-6q0-3 3-3z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: `${ring(12, 12, 8.5)}M12 7.5V12l3 2`,
  close: "m6 6 12 12M18 6 6 18",
  copy: `${box(8.5, 8.5, 11.5, 11.5)}M5 15.5q-1-.5-1-2V6q0-2 2-2h7.5q1.5 0 2 1`,
  down: "m6 9.5 6 6 6-6",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M4.5 19.5h15",
  edit: "m4.5 19.5 1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7l3.5 3.5",
  external: "M10 5.5H5v13.5h13.5v-5M14 4h6v6M20 4l-9 9",
  file: "M6 3.5h7.5l5 5v12H6zM13.5 3.5v5h5M9 13h6M9 16.5h4",
  globe: `${ring(12, 12, 8.5)}M3.5 12h17M12 3.5q-7 8.5 0 17q7-8.5 0-17`,
  inbox: "M3.5 13 6.5 5h11l3 8v6h-17zM3.5 13h5l1.5 2.5h4l1.5-2.5h5",
  info: `${ring(12, 12, 8.5)}M12 11v5M12 8v.1`,
  key: `${ring(8, 15.5, 4)}M11 12.5 19.5 4M16 7.5l3 3`,
  left: "m14.5 6-6 6 6 6",
  link: "m9.5 14.5 5-5M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11",
  lock: `${box(5, 10.5, 14, 10)}M8 10.5V8a4 4 0 0 1 8 0v2.5`,
  mail: `${box(3.5, 5.5, 17, 13)}M4.5 7.5 12 13l7.5-5.5`,
  menu: "M4 7h16M4 12h16M4 17h10",
  mic: "M9 6.5a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11.5a6.5 6.5 0 0 0 13 0M12 18v3",
  minus: "M5 12h14",
  moon: "M10 4a8.3 8.3 0 1 0 10 10A7.5 7.5 0 0 1 10 4z",
  pin: `M12 21q-6.5-6-6.5-11a6.5 6.5 0 0 1 13 0q0 5-6.5 11z${ring(12, 10, 2.2)}`,
  plus: "M12 5v14M5 12h14",
  print: "M7 8.5V4h10v4.5M7 16.5H4v-8h16v8h-3M7 13.5h10V20H7z",
  pulse: "M3 12.5h4L9.5 5l5 14 2.5-6.5h4",
  qr: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2.5v2.5M20 14v.1M14 20v-.1M17.5 20H20v-2.5",
  refresh: "M19.5 13.5A7.7 7.7 0 1 1 18.5 8M19.5 4v4.5H15",
  right: "m9.5 6 6 6-6 6",
  search: `${ring(10.5, 10.5, 6.5)}M15.5 15.5 20 20`,
  send: "M12 19V5.5M6 11l6-6 6 6",
  settings: `M4 7.5h8M17 7.5h3M4 16.5h3M12 16.5h8${ring(14.5, 7.5, 2.5)}${ring(9.5, 16.5, 2.5)}`,
  "sign-out": "M10 4.5H5v15h5M10 12h10M16 8l4 4-4 4",
  spark: "M12 3.5q1 7.5 8.5 8.5Q13 13 12 20.5 11 13 3.5 12 11 11 12 3.5z",
  star: "m12 3.3 2.7 5.7 6.1.8-4.5 4.3 1.2 6.1-5.5-3-5.5 3 1.2-6.1L3.2 9.8 9.3 9z",
  stop: box(6.5, 6.5, 11, 11),
  sun: `${ring(12, 12, 3.8)}M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6 7 7M17 17l1.4 1.4M5.6 18.4 7 17M17 7l1.4-1.4`,
  ticket: "M3.5 6.5h17V10a2 2 0 0 0 0 4v3.5h-17V14a2 2 0 0 0 0-4zM14.5 9.5v1M14.5 13.5v1",
  trash: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l1 12.5h9l1-12.5M10.3 11v5M13.7 11v5",
  upload: "M12 15.5v-11M7.5 8.5 12 4l4.5 4.5M4.5 19.5h15",
  user: `${ring(12, 8, 3.7)}M5 20q.5-5.5 7-5.5t7 5.5`,
  users: `${ring(9, 8.5, 3.2)}M3 19.5q.5-5 6-5t6 5M15.5 5.5a3.2 3.2 0 0 1 0 6M18 15q2.7 1.2 3 4.5`,
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}
