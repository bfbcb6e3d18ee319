// Every style sheet of the element.

import { fileStyles } from "../files/styles.js";
import { viewStyles } from "../view/styles.js";
import { controlStyles } from "./controls.js";
import { dialogStyles } from "./dialogs.js";
import { groundStyles } from "./ground.js";
import { layoutStyles } from "./layout.js";
import { maskStyles } from "./masks.js";
import { sideStyles } from "./side.js";
import { stageStyles } from "./stage.js";
import { toolStyles } from "./tools.js";

export const studioStyles = [
  layoutStyles,
  controlStyles,
  sideStyles,
  stageStyles,
  toolStyles,
  maskStyles,
  dialogStyles,
  groundStyles,
  viewStyles,
  fileStyles,
];
