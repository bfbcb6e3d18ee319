// The events that the element fires.

import type { Project, ProjectCommand } from "../library/index.js";

export interface StudioEvents {
  /** The first project is open. */
  ready: CustomEvent<{ project: Project }>;
  /** The project was edited, or another was opened. */
  change: CustomEvent<{
    project: Project;
    source: "open" | "edit" | "undo" | "redo" | "apply";
    command?: ProjectCommand;
  }>;
  /** Something was refused. The user is told too. */
  error: CustomEvent<{ error: Error }>;
  /** Files are about to be downloaded. `preventDefault` stops that, and leaves them to the host. */
  export: CustomEvent<{
    format: string;
    files: { name: string; bytes: Uint8Array<ArrayBuffer> }[];
    settings?: Record<string, unknown>;
  }>;
}
