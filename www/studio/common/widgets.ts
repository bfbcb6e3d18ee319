// Small pieces that every panel uses.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { createElement, type IconNode } from "lucide";
import { clamp } from "../../core/frame.js";

/** What stays in view beneath something that is revealed, and above it. */
const MARGIN_PIXELS = 12;
const LINE_PIXELS = 36;

/** Asks for the panels to be drawn again. */
export type Redraw = () => void;

export function icon(shape: IconNode): unknown {
  return guard([shape], () =>
    createElement(shape, { "aria-hidden": "true", width: 18, height: 18, "stroke-width": 1.8 }),
  );
}

/** For `ref`: scrolls an element into its panel's view when it first appears. */
export function reveal(element: Element | undefined): void {
  queueMicrotask(() => {
    if (!element) return;
    // Not `scrollIntoView`, which would also move the host's page.
    for (let panel = element.closest(".scrolls"); panel; panel = panel.parentElement?.closest(".scrolls") ?? null) {
      const own = element.getBoundingClientRect();
      const { top, bottom } = panel.getBoundingClientRect();
      panel.scrollTop += clamp(own.bottom + MARGIN_PIXELS - bottom, 0, Math.max(0, own.top - LINE_PIXELS - top));
    }
  });
}

/** For `ref`, on the settings of something that has just been selected: brings its row into the list's view. */
export function showSelected(section: Element | undefined): void {
  queueMicrotask(() => {
    const list = section?.parentElement?.querySelector(".stack .scrolls, .ground-list ol");
    const own = list?.querySelector('[aria-pressed="true"]')?.getBoundingClientRect();
    if (!list || !own) return;
    const { top, bottom } = list.getBoundingClientRect();
    list.scrollTop += Math.min(0, own.top - top) + Math.max(0, own.bottom - bottom);
  });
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
