// Opens three.html, with the package unbundled.

import { findHeadlessShell } from "../../scripts/browser.js";
import { root } from "../../scripts/shell.js";
import { serveFolder, startBrowser } from "./studio.js";

export async function openThreeHost() {
  const files = await serveFolder(root);
  const browser = await startBrowser(findHeadlessShell());
  const { page, problems } = await browser.open({ address: `${files.origin}/tests/page/three.html` });
  await page.evaluate(() => window.ready.then(() => {}));
  return { page, problems, close: () => browser.close().finally(() => files.close()) };
}
