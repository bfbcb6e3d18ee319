// Reads a mask as lists of conditions, and changes one part of it while keeping all the rest.

import type { Mask } from "../../library/index.js";

/** A rule or a combination, as a project lists it. */
export interface Condition {
  readonly by?: string;
  readonly all?: readonly Condition[];
  readonly any?: readonly Condition[];
  readonly not?: Condition;
  readonly [setting: string]: unknown;
}

export type Joining = "all" | "any";

export interface ConditionList {
  joining: Joining;
  parts: readonly Condition[];
  /** The whole, with other parts. With none it is null. */
  with(parts: readonly Condition[], joining?: Joining): Condition | null;
}

export const asMask = (condition: Condition) => condition as unknown as Mask;

/** Whether it is neither inverted, grown nor blurred. */
export const isPlain = ({ invert, grow, blur }: Condition) => !invert && !grow && !blur;

/** A list of one, which becomes a combination when it gets another. */
function listAround(only: Condition | undefined): ConditionList {
  return {
    joining: "all",
    parts: only ? [only] : [],
    with: (parts, joining = "all") => (parts.length > 1 ? { [joining]: parts } : (parts[0] ?? null)),
  };
}

/** The parts of a combination. A rule has none. */
export function listOf(condition: Condition): ConditionList | undefined {
  const { all, any, not, ...changes } = condition;
  if (not) {
    const inner = listAround(not);
    const negated = (part: Condition | null) => part && { ...changes, not: part };
    return { ...inner, with: (parts, joining) => negated(inner.with(parts, joining)) };
  }
  const parts = all ?? any;
  const own = all ? "all" : "any";
  return (
    parts && {
      joining: own,
      parts,
      with: (parts, joining = own) => (parts.length > 0 ? { ...changes, [joining]: parts } : null),
    }
  );
}

/** The list that a whole mask shows as. One that comes down to a single condition is only that. */
export function topList(mask: Condition | undefined): ConditionList {
  const list = mask && !mask.not ? listOf(mask) : undefined;
  if (!mask || !list) return listAround(mask);
  return {
    ...list,
    with: (parts, joining) =>
      parts.length === 1 && isPlain(mask) ? (parts[0] as Condition) : list.with(parts, joining),
  };
}

export interface Negation {
  /** What the condition's line describes. */
  subject: Condition;
  isNot: boolean;
  /** The condition with Not the other way. */
  toggled: Condition;
  /** The condition with another subject. */
  with(subject: Condition): Condition;
}

/** `invert` and a bare `not` both show as Not, and each stays as it was written. */
export function negationOf(condition: Condition): Negation {
  const { not } = condition;
  if (not && isPlain(condition) && !not.invert && !not.not) {
    return { subject: not, isNot: true, toggled: not, with: (subject) => ({ not: subject }) };
  }
  const isNot = condition.invert === true;
  return { subject: condition, isNot, toggled: { ...condition, invert: !isNot }, with: (subject) => subject };
}
