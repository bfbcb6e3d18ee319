// Small pieces that every panel uses.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { createElement, type IconNode } from "lucide";

/** Asks for the panels to be drawn again. */
export type Redraw = () => void;

export function icon(shape: IconNode): unknown {
  return guard([shape], () =>
    createElement(shape, { "aria-hidden": "true", width: 18, height: 18, "stroke-width": 1.8 }),
  );
}

interface ButtonOptions {
  icon?: IconNode;
  /** Shows only the icon, and keeps the label as its name and tooltip. */
  isCompact?: boolean;
  hint?: string;
  isPrimary?: boolean;
  isPressed?: boolean;
  /** Not the `disabled` attribute, which would drop the keyboard's focus out of the studio. */
  isDisabled?: boolean;
}

export function button(
  label: string,
  onClick: (event: MouseEvent) => void,
  options: ButtonOptions = {},
): TemplateResult {
  return html`<button
    type="button"
    class=${options.isPrimary ? "primary" : nothing}
    aria-label=${label}
    title=${options.hint ? `${label}: ${options.hint}` : label}
    aria-pressed=${options.isPressed ?? nothing}
    aria-disabled=${options.isDisabled || nothing}
    @click=${(event: MouseEvent) => options.isDisabled || onClick(event)}
  >
    ${options.icon ? icon(options.icon) : nothing}${options.isCompact ? nothing : html`<span>${label}</span>`}
  </button>`;
}

/** One that shows only its icon. */
export function iconButton(
  label: string,
  icon: IconNode,
  onClick: (event: MouseEvent) => void,
  options?: ButtonOptions,
): TemplateResult {
  return button(label, onClick, { ...options, icon, isCompact: true });
}

/** With as many decimals as a map of that extent needs. */
export function metres(value: number, extent: number): string {
  const digits = Math.min(6, Math.max(0, 3 - Math.floor(Math.log10(extent))));
  return `${value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })} m`;
}
