// Puts the engine's and the system's messages in the command's own words.

import { getSystemErrorMap } from "node:util";

/** What stands before or after a plain word, such as "width", where a message means the option of that name. */
const BEFORE_OPTION = /(^|[Gg]ive (its )?|needs |(needs|[Gg]ive) \w+ and |must be at most |`)$/;
const AFTER_OPTION = /^ (corrects|turns|can say) /;
/** A word that is no part of a flag, a path or a quotation. */
const WORD = /(?<![\w"./\\-])[a-z]\w*(?![\w"/\\-]|\.\w)/g;

export function flagOf(name: string, group: string): string {
  return (group === "input" ? "input-" : "") + name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** The text, with these options called by their flags. */
export function withFlags(text: string, options: readonly { name: string }[], group: string): string {
  const reworded = text.replace(WORD, (word, at: number) => {
    if (!options.some(({ name }) => name === word)) return word;
    const isOption =
      /[A-Z]/.test(word) || BEFORE_OPTION.test(text.slice(0, at)) || AFTER_OPTION.test(text.slice(at + word.length));
    return isOption ? `--${flagOf(word, group)}` : word;
  });
  return reworded.replace(/\b[Gg]ive its (?=--)/, "give ").replace(/^(--[\w-]+)\[\d+\]/, "each number of $1");
}

/** For a layer's parameters, which have no flags: "maxGrade" becomes "max grade". */
export function inWords(text: string): string {
  return text.replace(WORD, (word) => word.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}

/** For a `catch`: names the file that the user knows, where the system's message names another or none. */
export function failure(verb: string, path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const cause = error.code === "ENOENT" ? "there is no such file" : getSystemErrorMap().get(error.errno ?? 0)?.[1];
    throw new Error(`cannot ${verb} ${path}: ${cause ?? error.message}`, { cause: error });
  };
}
