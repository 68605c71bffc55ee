// The log entries that keep what a change of plan removed. `recall` finds them, but a digest shows only the new plan.

export const droppedEntry = (title: string): string => `Dropped todo: ${title}`;

export const reopenedEntry = (title: string): string => `Reopened todo: ${title}`;

/** It does not quote the decision, which `recall` must no longer find. */
export const supersededEntry = (reason: string): string => `Superseded a decision, because: ${reason}`;

/** Introduces the earlier text of a goal, status, next action or current phase. */
export const replacedEntry = (what: string): string => `Replaced this ${what.toLowerCase()}:`;

export const isAboutOldPlan = (text: string): boolean =>
  /^(?:(?:Dropped|Reopened) todo|Superseded a decision, because|Replaced(?: this (?:goal|status|next action|current phase))?):/.test(
    text,
  );
