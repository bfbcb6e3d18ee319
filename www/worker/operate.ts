// Runs one operation on a terrain, in a worker of its own.

import type { Operator } from "../core/terrain.js";
import { runAlone } from "./client.js";

export const operate: Operator = (call, options) => runAlone(() => ({ kind: "operate", ...call }), options);
