// Names for layers and markers. A user tells them apart by name, so the studio gives no two the same one.

const UNFIT_FOR_FILE_NAMES = /[\p{C}/\\:*?"<>|]/gu;

interface Named {
  name: string;
}

/** The first of "Road", "Road 2" and so on that is free. */
export function freeName(title: string, others: readonly Named[]): string {
  const numbered = (number: number) => (number > 1 ? `${title} ${number}` : title);
  let number = 1;
  while (others.some(({ name }) => name === numbered(number))) number++;
  return numbered(number);
}

/** A name as the start of a file's. */
export function fileStem(name: string, fallback: string): string {
  return name.replace(UNFIT_FOR_FILE_NAMES, "_") || fallback;
}

/** The name that was typed, unless it is empty or one of the others has it. */
export function typedName(
  text: string,
  kind: "layer" | "marker" | "map" | "mask",
  others: readonly Named[] = [],
): string {
  const name = text.trim();
  if (name === "") throw new Error(`a ${kind} needs a name`);
  if (others.some((other) => other.name === name)) throw new Error(`“${name}” is the name of another ${kind}`);
  return name;
}
