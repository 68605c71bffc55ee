// What every shape consists of, and the tests that several apply to what they have found.

import { isAtLeast } from './values.ts';

export interface Shape {
  kind: string;
  /**
   * A small pattern, without groups, that is found in either case wherever `pattern` is. Until then, that is not compiled.
   * It must not take up the start of another cue, nor begin by looking behind, which would slow the search for all.
   */
  cue: string;
  /** Group 1 is the lead-in that stays; group 2 is the secret. */
  pattern: RegExp;
  accepts?(secret: string): boolean;
}

export const isValue = (word: string): boolean => isAtLeast('word', word.replace(/^["']|["']$/g, ''), true);
export const isChosen = (word: string): boolean => isAtLeast('chosen', word.replace(/^["']|["']$/g, ''));

/** Between `user:` and `@` stands a password, however short or plain, unless it is a placeholder. */
export const isUrlPassword = (word: string): boolean =>
  isAtLeast('chosen', word) ||
  !/^[$<{[%*…]|^\.\.\.|^#\{|^x+$|^(?:(?:your|my|db)[-_]?)?(?:pass(?:word|wd)?|pwd?|token)$/i.test(word);
