// What can wait in the inbox, the most pressing first.
//
// A kind has a `name` (in addresses), a `topic` (in the stream), `fetch(after)`, `idOf(item)`, `row(item)`
// and `show(view)`. `show` fills `view.pane`, and may return `{ keys, update }`: what the keyboard does
// there, and a function that is handed the item as it changes, or undefined once it has left the list.

import { alert } from "./alert.js";
import { approval } from "./approval.js";
import { complaint } from "./complaint.js";
import { task } from "./task.js";
import { unknown } from "./unknown.js";
import { waiting } from "./waiting.js";

export const KINDS = [waiting, approval, unknown, complaint, alert, task];
