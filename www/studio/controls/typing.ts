import { html, nothing, type TemplateResult } from "lit";
import { Directive, directive, type ElementPart } from "lit/directive.js";

/** Bubbles from a box whose number is out of its range. */
export class RefusalEvent extends Event {
  constructor(readonly error: Error) {
    super("refusal", { bubbles: true });
  }
}

export interface NumberBox {
  title: string;
  unit?: string;
  /** What an empty box stands for. */
  placeholder?: string;
  /** The declared range. */
  min?: number;
  max?: number;
  integer?: boolean;
}

/** A box's `defaultValue` is the value in use. */
export function isEdited(element: unknown): element is HTMLInputElement {
  if (!(element instanceof HTMLInputElement) || !element.hasAttribute("data-typed")) return false;
  return element.value !== element.defaultValue || element.validity.badInput;
}

/** Takes what has been typed in an element, as leaving it would, and gives whether there was anything. */
export function commitTyped(element: unknown): boolean {
  return isEdited(element) && element.dispatchEvent(new Event("change"));
}

class Shown extends Directive {
  render(_text: string): unknown {
    return nothing;
  }

  override update({ element }: ElementPart, [text]: [string]): unknown {
    const input = element as HTMLInputElement;
    if (!isEdited(element) && input.value !== text) input.value = text;
    if (input.defaultValue !== text) input.defaultValue = text;
    return nothing;
  }
}

const shown = directive(Shown);

/** Listens for the end of typing. The box goes back to the value in use, and an accepted one is drawn over that. */
function committing(take: (text: string, isInRange: boolean, input: HTMLInputElement) => void) {
  return (event: Event): void => {
    const input = event.target;
    const key = event instanceof KeyboardEvent ? event.key : undefined;
    if (!isEdited(input) || (key !== undefined && key !== "Enter" && key !== "Escape")) return;
    // The key has done its work, and must not also confirm or close a dialog.
    event.preventDefault();
    const { value } = input;
    const { valid } = input.validity;
    input.value = input.defaultValue;
    if (key !== "Escape") take(value, valid, input);
  };
}

export function textBox(
  { title, placeholder, className }: { title: string; placeholder?: string; className?: string },
  text: string,
  change: (text: string) => void,
): TemplateResult {
  const commit = committing((typed) => change(typed));
  return html`<input type="text" data-typed class=${className ?? nothing} aria-label=${title}
    placeholder=${placeholder ?? nothing} ${shown(text)} @change=${commit} @blur=${commit} @keydown=${commit} />`;
}

function refusalOf({ title, unit = "", min, max, integer }: NumberBox, typed: string): Error {
  const figure = (number: number) => number.toLocaleString("en", { maximumSignificantDigits: 10 });
  const kind = integer ? "a whole number" : "a number";
  const spacedUnit = unit.replace(/^[a-z]/, " $&");
  const range = min === undefined || max === undefined ? "" : ` from ${figure(min)} to ${figure(max)}${spacedUnit}`;
  return new Error(`${title} must be ${kind}${range}${typed && `, but is ${typed}`}`);
}

/** An emptied box gives `undefined`. */
export function numberBox(box: NumberBox, text: string, change: (value: number | undefined) => void): TemplateResult {
  const commit = committing((typed, isInRange, input) => {
    if (isInRange) change(typed === "" ? undefined : Number(typed));
    else input.dispatchEvent(new RefusalEvent(refusalOf(box, typed)));
  });
  return html`<input type="number" data-typed aria-label=${box.title} placeholder=${box.placeholder ?? "auto"}
    min=${box.min ?? nothing} max=${box.max ?? nothing} step=${box.integer ? 1 : "any"}
    ${shown(text)} @change=${commit} @blur=${commit} @keydown=${commit} />`;
}
