// Which of a session's messages a text holds.
import { PROMPT } from './messages.mjs';

export const BUDGET = 4000;
const SHORTEST_MESSAGE = 21;
const START = 80;

/** Without case, spacing or punctuation. */
const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** A short message, such as "yes", would be found by accident. */
export const countable = (messages) => messages.filter(({ text }) => lettersOf(text).length >= SHORTEST_MESSAGE);

/** The end of the user's plain prompts, with no frame and no redaction. */
export const baselineOf = (messages) =>
  messages
    .filter(({ kind }) => kind === PROMPT)
    .map(({ text }) => text)
    .join('\n')
    .slice(-BUDGET);

/** For each message, whether `text` has its start, and whether it has all of it. */
export function foundIn(text, messages) {
  const searched = lettersOf(text);
  return messages.map(({ kind, text }) => ({
    kind,
    hasStart: searched.includes(lettersOf(text.trim().replace(/\s+/g, ' ').slice(0, START))),
    isWhole: searched.includes(lettersOf(text)),
  }));
}
