// Small pieces that every panel uses.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { createElement, type IconNode } from "lucide";
import { clamp } from "../../core/frame.js";

/** What stays in view beneath something that is revealed, and above it. */
const MARGIN_PIXELS = 12;
const LINE_PIXELS = 36;

/** Asks for the panels to be drawn again. */
export type Redraw = () => void;

/** A host's text is a glyph, or a picture that is only ever used as a stencil, so that nothing in it runs. */
function textIcon(text: string): TemplateResult {
  if (!/^\s*<(svg|\?xml)/.test(text)) return html`<i class="glyph" aria-hidden="true">${text}</i>`;
  const picture = text.includes("xmlns=") ? text : text.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"');
  const maskImage = `url("data:image/svg+xml,${encodeURIComponent(picture.trim())}")`;
  return html`<i class="glyph stencil" aria-hidden="true" ${ref((own) => own && Object.assign((own as HTMLElement).style, { maskImage }))}></i>`;
}

export function icon(shape: IconNode | string): unknown {
  if (typeof shape === "string") return textIcon(shape);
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
  icon?: IconNode | string;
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
