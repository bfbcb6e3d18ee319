// The Ground tab, and the controls for colors and textures.

import { css } from "lit";

export const groundStyles = css`
  input[type="color"] { flex: none; width: 40px; height: 24px; padding: 0; border: 0; border-radius: 5px; background: none; cursor: pointer; }
  input[type="color"]::-webkit-color-swatch-wrapper { padding: 0; }
  input[type="color"]::-webkit-color-swatch { border: 1px solid #fff4; border-radius: 5px; }
  input[type="color"]::-moz-color-swatch { border: 1px solid #fff4; border-radius: 5px; }
  .ramp { display: flex; justify-content: space-between; margin-top: 4px; padding: 3px; border-radius: 7px; }
  .ramp input[type="color"] { width: 24px; box-shadow: 0 0 0 1px #000a; }
  .texture canvas { width: 40px; height: 40px; border-radius: 5px; }
`;
