// Every style sheet of the element.

import { fileStyles } from "../files/index.js";
import { viewStyles } from "../view/index.js";
import { controlStyles } from "./controls.js";
import { dialogStyles } from "./dialogs.js";
import { layoutStyles } from "./layout.js";
import { stageStyles } from "./stage.js";
import { toolStyles } from "./tools.js";

export const studioStyles = [
  layoutStyles,
  controlStyles,
  stageStyles,
  toolStyles,
  dialogStyles,
  viewStyles,
  fileStyles,
];
