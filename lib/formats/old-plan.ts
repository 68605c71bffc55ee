// The log entries that keep what a change of plan removed. `recall` finds them, but a digest shows only the new plan.

export const droppedEntry = (title: string): string => `Dropped todo: ${title}`;

export const reopenedEntry = (title: string): string => `Reopened todo: ${title}`;

/** Introduces the earlier text of a goal, decision, next action or current phase. */
export const replacedEntry = (what: string): string => `Replaced this ${what.toLowerCase()}:`;

export const isAboutOldPlan = (text: string): boolean =>
  /^(?:(?:Dropped|Reopened) todo|Replaced(?: this (?:goal|decision|next action|current phase))?):/.test(text);
