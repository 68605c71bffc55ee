// What becomes of an earlier handoff's lines that the notes no longer give, where a person may have typed on them.

import { join } from 'node:path';
import { count } from '../base/plain.ts';
import type { Document } from '../files/document.ts';
import { pathWithin } from '../files/read.ts';
import { escapeText } from '../markdown/escape.ts';
import { restrictedSpans } from '../markdown/restricted.ts';
import type { Task } from '../task/task.ts';
import { keyOf, type TracedLine } from './copies.ts';

/** The file of the task's notes that a source such as `notes/findings.md:12` names. */
export function citedNotes(task: Task | undefined, source = ''): Document | undefined {
  const file = task && pathWithin(task.folder, join(task.root, source.replace(/:\d+$/, '')));
  return file ? task.notes.opened(file) : undefined;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[^\s!-/:-@[-`，。：；（）]+/g) ?? [];

const restrictedWords = (document: Document): string =>
  ` ${restrictedSpans(document)
    .flatMap(({ start, end }) => wordsOf(document.text(start, end)))
    .join(' ')} `;

type Restriction = 'whole' | 'part' | undefined;

/** Whether the cited notes now have a line in a restricted entry. It may have been edited, so a third of it counts. */
function restrictionOf({ text, source }: TracedLine, task: Task | undefined): Restriction {
  const hidden = citedNotes(task, source)?.derived(restrictedWords) ?? '';
  const words = wordsOf(text);
  if (words.length && hidden.includes(` ${words.join(' ')} `)) return 'whole';
  const found = words.filter((word) => hidden.includes(` ${word} `));
  return found.join('').length > words.join('').length / 3 ? 'part' : undefined;
}

/** Left in its part, a remark would pass for a step, or for a remark on another line. */
function sectionFor(line: TracedLine, restriction: Restriction): string {
  const below = line.below.replace(/\n {1,3}(?=\S)/g, '\n');
  if (!restriction) return `## Remarks on an earlier line: ${escapeText(line.text)}${below}`;
  const typed = restriction === 'part' && (line.isEdited || line.isGuessed) ? `\n\n${escapeText(line.text)}` : '';
  return `## Remarks on a line that may now be restricted\nSensitivity: restricted${typed}${below.replace(/^ /, '\n')}`;
}

interface Gone {
  /** They have something typed in or below them. */
  orphans: TracedLine[];
  /** They may have. */
  doubtful: TracedLine[];
}

/** The blocks that end the handoff, and what to tell its author. `current` has the words that it copies today. */
export function setAside({ orphans, doubtful }: Gone, current: () => string[], task: Task | undefined) {
  const keys = new Set(doubtful.length ? current().map(keyOf) : []);
  const gone = doubtful.filter((line) => !keys.has(line.key));
  const lines = gone.filter((line) => !restrictionOf(line, task)).map(({ text }) => `- ${escapeText(text)}\n`);
  // One that the restricted notes hold word for word has nothing of a person's to keep.
  const withheld = gone.filter((line) => restrictionOf(line, task) === 'part');
  const blocks = [...orphans, ...withheld].map((line) => sectionFor(line, restrictionOf(line, task)));
  const report = blocks.length ? [`Moved to the end: your words on ${count(blocks.length, 'earlier line')}.`] : [];
  if (lines.length) {
    blocks.push(`<!-- Earlier lines that the notes and git no longer give:\n${lines.join('')}-->`);
    report.push('Moved to a comment at the end: earlier lines that the notes and git no longer give.');
  }
  return { blocks, report };
}
