// The browser's file picker and downloads.

import type { Export } from "../../library/index.js";

function choose(options: { multiple?: boolean; accept?: string }, use: (files: File[]) => void): void {
  // No list of types by default: a heightmap is known by its content, and phones grey out the endings that they do not know.
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  input.style.display = "none";
  input.onclick = (event) => event.stopPropagation();
  input.onchange = input.oncancel = (event) => {
    event.stopPropagation();
    input.remove();
    if (event.type === "change" && input.files?.length) use([...input.files]);
  };
  // iOS may collect an input that is not on the page while its picker is open, and the pick with it.
  document.body.append(input);
  input.click();
}

export function chooseFile(use: (file: File) => void, accept = ""): void {
  choose({ accept }, ([file]) => file && use(file));
}

export function chooseFiles(use: (files: File[]) => void): void {
  choose({ multiple: true }, use);
}

export function download({ name, bytes }: Export["files"][number]): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser reads the blob some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
