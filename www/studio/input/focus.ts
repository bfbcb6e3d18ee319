// Keeps the keyboard's focus where the user left it, when what had it is drawn anew or goes away.

/** What had the focus, and then each thing around it that can hold the focus, from the inside out. */
type Trail = [focused: HTMLElement, ...holders: HTMLElement[]];

const HOLDERS = '[tabindex="-1"]';

function trailOf(focused: HTMLElement): Trail {
  const holder = focused.parentElement?.closest<HTMLElement>(HOLDERS);
  return holder ? [focused, ...trailOf(holder)] : [focused];
}

export class Focus {
  readonly #host: Element;
  #trail: Trail | undefined;
  /** The last outside a dialog, which is where a dialog gives it back. */
  #outside: Trail | undefined;

  constructor(host: Element) {
    this.#host = host;
  }

  /** Call before drawing. */
  note(): void {
    const focused = this.#host.shadowRoot?.activeElement as HTMLElement | null;
    this.#trail = focused ? trailOf(focused) : undefined;
    if (!focused?.closest("dialog")) this.#outside = this.#trail;
  }

  /** Call after drawing. */
  restore(): void {
    const root = this.#host.shadowRoot;
    if (!root || !this.#trail || root.activeElement) return;
    const trail = this.#trail[0].closest("dialog") && !root.querySelector("dialog") ? this.#outside : this.#trail;
    const isOfMap = !trail || trail[0].matches(".handle");
    const heir = isOfMap ? root.querySelector<HTMLElement>("canvas.view") : heirOf(trail);
    heir?.focus({ preventScroll: true });
  }
}

/** The element itself, the one that was drawn in its place, or else its panel, where no key does harm. */
function heirOf([focused, ...holders]: Trail): HTMLElement | undefined {
  if (focused.isConnected) return focused;
  const holder = holders.find(({ isConnected }) => isConnected);
  const kin = [...(holder?.querySelectorAll<HTMLElement>(`${focused.localName}[aria-label]`) ?? [])];
  return kin.find(({ ariaLabel }) => ariaLabel === focused.ariaLabel) ?? holder;
}
