// The browser's file picker and downloads.

import type { Export, ExportedFile } from "../../library/index.js";
import { pause } from "../../worker/pause.js";

/** The browser reads a download's blob some time after the click. */
const BLOB_LIFE_MILLISECONDS = 60_000;
/** Copying more than this into a blob at once would hold up the page. */
const BLOB_PIECE_BYTES = 1 << 23;

/** Offers files to the host, and downloads them unless it takes them. */
export type Deliver = (exported: Pick<Export, "files">, format: string) => void;

function choose({ multiple = false, accept = "" }, use: (files: File[]) => void): void {
  const input = document.createElement("input");
  input.type = "file";
  input.multiple = multiple;
  // No list of types by default: a heightmap is known by its content, and phones grey out the endings that they do not know.
  input.accept = accept;
  input.style.display = "none";
  input.onclick = (event) => event.stopPropagation();
  const finish = (event: Event) => {
    event.stopPropagation();
    input.remove();
    if (event.type === "change" && input.files?.length) use([...input.files]);
  };
  input.onchange = finish;
  input.oncancel = finish;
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

export async function download({ name, bytes }: ExportedFile): Promise<void> {
  const pieces: Blob[] = [];
  for (let first = 0; first < bytes.length; first += BLOB_PIECE_BYTES) {
    if (first > 0) await pause();
    pieces.push(new Blob([bytes.subarray(first, first + BLOB_PIECE_BYTES)]));
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(pieces));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), BLOB_LIFE_MILLISECONDS);
}
