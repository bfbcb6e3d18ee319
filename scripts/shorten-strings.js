// A webpack loader that takes comments and spare spaces out of shaders, style sheets and templates, which Terser leaves.

import ts from "typescript";

/** Stands for each `${}` while the text around it is shortened. */
const GAP = "\uffff";

function glsl(text) {
  const code = (line) =>
    line
      .replace(/(?<![\w.])0(\.\d)/g, "$1")
      .replace(/(?<![\w.])(\d+\.)0\b/g, "$1")
      .replace(/\s+/g, " ")
      // Two signs must not become one, and a gap may start with a sign.
      .replace(/ ?([{}()[\];,=*/<>?:&|!]) ?/g, "$1")
      .replace(/(?<![-+]) ?([-+]) ?(?![-+ \uffff])/g, "$1");
  const line = (end = "") => end && `${end === GAP ? "" : "\n"}${end}\n`;
  // A directive needs a line of its own, and a gap may end in one.
  const parts = text.replace(/\/\/.*/g, "").split(/^ *(#.*)|(\uffff) *$/m);
  return parts.map((part, index) => (index % 3 === 0 ? code(part) : line(part))).join("");
}

function css(text) {
  const rules = (part) =>
    part
      .replace(/\s+/g, " ")
      .replace(/ ?([{};,>]) ?|(:) /g, "$1$2")
      .replaceAll(";}", "}");
  const parts = text.replace(/\/\*.*?\*\//gs, "").split(/("[^"]*")/);
  return parts.map((part, index) => (index % 2 === 1 ? part : rules(part))).join("");
}

const markup = (text) => text.replace(/\s*\n\s*/g, " ");

const SHORTENERS = { glsl, css, html: markup, svg: markup };

/** The tag before a template, or the word of a comment there. */
function languageOf(template, source) {
  if (ts.isTaggedTemplateExpression(template.parent)) return template.parent.tag.getText();
  return source.slice(template.pos, template.getStart()).match(/\/\* (\w+) \*\//)?.[1];
}

export default function shortenStrings(source) {
  const edits = [];
  const visit = (node) => {
    const shorten = ts.isTemplateLiteral(node) && SHORTENERS[languageOf(node, source)];
    if (shorten) {
      const pieces = node.head ? [node.head, ...node.templateSpans.map(({ literal }) => literal)] : [node];
      const texts = shorten(pieces.map(({ rawText }) => rawText).join(GAP)).split(GAP);
      if (texts.length !== pieces.length) throw new Error("a comment in a shader or a style sheet holds a value");
      edits.push(...pieces.map((piece, index) => [piece.getStart() + 1, piece.rawText.length, texts[index]]));
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile("source.ts", source, ts.ScriptTarget.Latest, true));
  const edit = (text, [start, length, shortened]) => text.slice(0, start) + shortened + text.slice(start + length);
  return edits.sort(([one], [other]) => other - one).reduce(edit, source);
}
