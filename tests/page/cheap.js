// Opens the site on a tiny map, with the scene drawn only while a test asks for it. Software rendering is slow.

/** Runs in the page. Shadows are still worked out, as they are kept from frame to frame. */
function economize(attributes) {
  const prototype = WebGL2RenderingContext.prototype;
  for (const name of ["drawArrays", "drawArraysInstanced", "drawElementsInstanced", "blitFramebuffer"]) {
    const draw = prototype[name];
    prototype[name] = function (...values) {
      const isScene = name === "drawElementsInstanced" || this.isEnabled(this.DEPTH_TEST);
      if (window.isDrawing || !isScene) draw.apply(this, values);
    };
  }
  // This comes after the page is parsed, and before its script runs.
  const setAttributes = () => {
    for (const [name, value] of Object.entries(attributes))
      document.querySelector("terrain-studio")?.setAttribute(name, value);
  };
  document.addEventListener("readystatechange", setAttributes, { once: true });
}

/** Takes a page or a context, before it loads. Set `window.isDrawing` to see the scene. */
export function makeCheap(page, attributes = {}) {
  return page.addInitScript(economize, { size: 33, ...attributes });
}
