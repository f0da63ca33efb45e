import { loadStrings } from "../shared/strings.js";

export const t = await loadStrings("chat/strings");
