// When two lines name the same step of a plan.

import { comparable } from '../base/plain.ts';

const CLAIM = / [—–-]{1,2} OWNED\b.*/s;
const NUMBERED = /^(?:(?:phase|阶段) ?(\d[\d.]*[a-z]?) ?[:：.—–-] ?|(\d+(?:\.\d+)*)\.? )(.+)/s;

/** The `— OWNED, started DATE` that ends a claimed todo, with whatever was typed after it. */
export const claimOn = (text: string): string | undefined => CLAIM.exec(text)?.[0];

export const withoutClaim = (text: string): string => text.replace(CLAIM, '');

function readStep(text: string): { number?: string; words: string } {
  const whole = comparable(withoutClaim(text));
  const [, phase, number, words = whole] = NUMBERED.exec(whole) ?? [];
  return { number: phase ?? number, words };
}

/** A step's words, without its claim or a number such as `1.2` or `Phase 3:`. */
export const stepWords = (text: string): string => readStep(text).words;

/** Steps are the same if their words are, unless each has a number and the numbers differ. */
export function sameStepAs(text: string): (other: string) => boolean {
  const step = readStep(text);
  return (other) => {
    const { number, words } = readStep(other);
    return words === step.words && (!number || !step.number || number === step.number);
  };
}
