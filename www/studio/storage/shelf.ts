export type { Entry } from "./database.js";
