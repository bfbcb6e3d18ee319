// Finds or installs Chrome or Chromium, and its driver.

import { existsSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { attempt, fail, say } from "./shell.js";

const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS";
const WINDOWS_CHROME = "C:\\Program Files\\Google\\Chrome\\Application";
const APT_PACKAGES = ["chromium", "chromium-driver"];
const APT_SHELL = "chromium-headless-shell";

export const isRoot = process.getuid?.() === 0;

export const browserFlags = [
  // Machines without a GPU draw WebGL in software.
  "--enable-unsafe-swiftshader",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-dev-shm-usage",
  "--disable-sync",
  "--no-first-run",
];

function find(names) {
  const folders = [...process.env.PATH.split(delimiter), MAC_CHROME, WINDOWS_CHROME];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

function locate() {
  return {
    browser:
      process.env.CHROME ?? find(["google-chrome", "chromium", "chromium-browser", "Google Chrome", "chrome.exe"]),
    driver: process.env.CHROMEDRIVER ?? find(["chromedriver", "chromedriver.exe"]),
  };
}

const canInstall = () => isRoot && find(["apt-get"]);

function install(title, packages) {
  say(`Installing ${title}`);
  process.env.DEBIAN_FRONTEND = "noninteractive";
  attempt("apt-get", "update", "-qq");
  attempt("apt-get", "install", "-y", "-qq", ...packages);
}

/** The paths of the browser and its driver. */
export function setUpBrowser() {
  const isMissing = () => Object.values(locate()).includes(undefined);
  if (isMissing() && canInstall()) install("Chromium and its driver", APT_PACKAGES);
  if (isMissing()) {
    const commands = {
      darwin: "brew install --cask google-chrome chromedriver",
      win32: "winget install Google.Chrome Chromium.ChromeDriver",
    };
    const command = commands[process.platform] ?? `sudo apt-get install ${APT_PACKAGES.join(" ")}`;
    fail(`The tests need Chrome or Chromium and its driver. Set CHROME and CHROMEDRIVER, or run: ${command}`);
  }
  return locate();
}

/** The same browser without its windows, toolbars and services, which cost more to start than a small page does. */
export function findHeadlessShell() {
  return process.env.CHROME ?? find([APT_SHELL, "chrome-headless-shell", "chrome-headless-shell.exe"]);
}

/** Debian has a shell to match its Chromium. Elsewhere the page tests can do without one. */
export function setUpHeadlessShell() {
  const isChromium = basename(setUpBrowser().browser) === "chromium";
  if (isChromium && !findHeadlessShell() && canInstall()) install("Chromium's headless shell", [APT_SHELL]);
}
