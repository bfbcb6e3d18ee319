// Writes the methods of `Terrain` and `Project` that follow from the crate's declarations.
// `types` is always the declaration file that wasm-bindgen writes.

import { interfaceOf } from "./typings.js";

const HEADER = `// Written by scripts/methods.js from the crate's declarations.

import { inner } from "../handle.js";`;

const camelCase = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

/** The members of a block of `types`, each as its comment and its one line, without the names that only Rust has. */
function membersOf(types, heading) {
  const [, block] = types.match(new RegExp(`${heading} \\{\\n(.*?)\\n\\}`, "s"));
  const members = [...block.matchAll(/\s*(\/\*\*[\s\S]*?\*\/)?\s*(.+);/g)];
  return members.map(([, help = "", line]) => ({
    // A macro hands comments on as raw strings, whose opening wasm-bindgen keeps.
    help: help.replaceAll('* r" ', "* "),
    line: line.replace(/__Edit/g, "").replace(/\bId\b/g, "number"),
  }));
}

/** Imports each type that `code` names from where `types` has it. */
function importsFor(code, types) {
  const imported = [...types.matchAll(/^import type \{ (.*) \} from "(.*)";/gm)];
  const own = [...types.matchAll(/^export (?:class|interface|type) (\w+)/gm)].map(([, name]) => name);
  const sources = [...imported.map(([, names, path]) => [names.split(", "), path]), [own, "./terrasketch.js"]];
  const words = new Set(code.replace(/\/\*\*.*?\*\//gs, "").match(/\w+/g));
  const used = (names) => names.filter((name) => words.has(name)).join(", ");
  return sources.map(([names, path]) => `import type { ${used(names)} } from "${path}";`).join("\n");
}

/** How a public method declares one of a call's parameters, and how it passes that on. */
function parameterOf(text) {
  const [, name, type] = text.match(/^(\w+)\??: (.*)$/);
  const [, encoded, absent] = type.match(/^Json<(.*?)( \| undefined)?>$/) ?? [];
  const checked = `numberOf("${name}", ${name})`;
  if (encoded) return { declared: `${name}${absent ? "?" : ""}: ${encoded}`, passed: `encode(${name})` };
  if (type === "number") return { declared: text, passed: checked };
  if (type === "number | null")
    return { declared: `${name}?: number`, passed: `${name} === undefined ? null : ${checked}` };
  return { declared: text, passed: `String(${name}) as ${type}` };
}

/** A method for each of a handle's `queries!`. With `hasGetters`, one that takes nothing is a getter. */
function queryMethods(types, handle, { hasGetters }) {
  const method = ({ help, line }) => {
    const [, name, list, result] = line.match(/^(\w+)\((.*?)\): (.*)$/);
    const parameters = list ? list.split(/, (?=\w+\??: )/).map(parameterOf) : [];
    const getter = hasGetters && !list ? "get " : "";
    const target = help.includes("@needsSurface") ? "this.shown()" : "this[inner]";
    return `  ${help.replace(/\s*\* @\w+/g, "")}
  ${getter}${camelCase(name)}(${parameters.map(({ declared }) => declared).join(", ")}): ${result} {
    return ${target}.${name}(${parameters.map(({ passed }) => passed).join(", ")});
  }`;
  };
  const queries = membersOf(types, `export class ${handle}`).filter(({ help }) => help.includes("@public"));
  return queries.map(method).join("\n");
}

function operationMethod(operation) {
  return `  /** ${operation.help} */
  ${operation.name}(parameters?: Declared.${interfaceOf(operation)}): Rectangle {
    return this.apply("${operation.name}", parameters);
  }`;
}

function analysisMethod({ name, help, usesSun }) {
  return `  /** ${help} */
  ${name}(${usesSun ? "sun?: Declared.Sun" : ""}): Float32Array {
    return this.analyze("${name}"${usesSun ? ", sun" : ""});
  }`;
}

/** A method for each operation, analysis and query. */
export function terrainMethods({ operations, analyses }, types) {
  const code = `export abstract class TerrainMethods {
  abstract get [inner](): TerrainHandle;
  protected abstract analyze(name: string, sun?: Declared.Sun): Float32Array;
  abstract apply(name: OperationName, parameters?: object): Rectangle;
${operations.map(operationMethod).join("\n")}
${analyses.map(analysisMethod).join("\n")}
${queryMethods(types, "TerrainHandle", { hasGetters: false })}
}`;
  return `${HEADER}
import { encode, numberOf } from "../encode.js";
import type * as Declared from "./declared.js";
${importsFor(code, types)}

${code}
`;
}

function stateGetter({ help, line }) {
  const [name] = line.match(/^\w+/);
  return `  ${help}
  get ${name}(): State["${name}"] {
    return this.state.${name};
  }`;
}

/** An edit whose name starts with "add" or "duplicate" gives an id, and one that starts with "update" or "set" can amend. */
function editMethod({ help, line }) {
  const match = line.match(/^export type (\w+) = (?:"\w+"|\{ \w+: \{ (.*) \} \})$/);
  if (!match) throw new Error(`An edit's fields must have names, and no comments of their own: ${line}`);
  const [, name, fields] = match;
  const parameters = fields?.replace(/Given<(\w+)>/g, "$1").split(/; (?![^{]*\})/) ?? [];
  const edit = fields ? `{ ${name}: { ${parameters.map((field) => field.match(/^\w+/)).join(", ")} } }` : `"${name}"`;
  const givesId = /^(add|duplicate)/.test(name);
  const canAmend = /^(update|set)/.test(name);
  if (canAmend) parameters.push("options?: EditOptions");
  return `  ${help}
  ${name}(${parameters.join(", ")}): ${givesId ? "number" : "void"} {
    ${givesId ? "return " : ""}this.perform(${edit}${canAmend ? ", options" : ""});
  }`;
}

/** A getter for each field of `State`, and a method for each edit and query. */
export function projectMethods(types) {
  const fields = membersOf(types, "export interface State").filter(({ help }) => !help.includes("@internal"));
  const code = `const ProjectEmitter = EventTarget as new () => Emitter<ProjectEvents>;

export abstract class ProjectMethods extends ProjectEmitter {
  abstract get [inner](): ProjectHandle;
  protected abstract get state(): State;
  /** The handle, once it has a terrain on show. */
  protected abstract shown(): ProjectHandle;
  /** Gives the id of what the edit adds, if it adds anything. */
  protected abstract perform(edit: Edit, options?: EditOptions): number;
${fields.map(stateGetter).join("\n")}
${membersOf(types, "declare namespace Edit").map(editMethod).join("\n")}
${queryMethods(types, "ProjectHandle", { hasGetters: true })}
}`;
  const helpers = ["encode", "numberOf"].filter((name) => code.includes(`${name}(`));
  return `${HEADER}
import { ${helpers.join(", ")} } from "../encode.js";
import type { Emitter, ProjectEvents } from "../project-events.js";
${importsFor(code, types)}

${code}
`;
}
