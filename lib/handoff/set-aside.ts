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

/** How much of a line's words the cited notes now have in restricted entries. */
function restrictedShare({ text, source }: TracedLine, task: Task | undefined): number {
  const document = citedNotes(task, source);
  const spans = document ? restrictedSpans(document) : [];
  const hidden = spans.map(({ start, end }) => document?.text(start, end).toLowerCase()).join();
  const words = text.toLowerCase().match(/[^\s!-/:-@，。：；（）]+/g) ?? [];
  return words.filter((word) => hidden.includes(word)).join('').length / (words.join('').length || 1);
}

/** A line may have been edited, so a part of its words is enough. */
const LIKELY_RESTRICTED = 1 / 3;

/** Left in its part, a remark would pass for a step, or for a remark on another line. */
function sectionFor(line: TracedLine, share: number): string {
  const below = line.below.replace(/\n {1,3}(?=\S)/g, '\n');
  if (share < LIKELY_RESTRICTED) return `## Remarks on an earlier line: ${escapeText(line.text)}${below}`;
  const typed = line.isEdited || (line.isGuessed && share < 1) ? `\n\n${escapeText(line.text)}` : '';
  return `## Remarks on a line that is now restricted\nSensitivity: restricted${typed}${below.replace(/^ /, '\n')}`;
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
  // One that the restricted notes hold word for word has nothing of a person's to keep.
  const gone = doubtful.filter((line) => !keys.has(line.key) && restrictedShare(line, task) < 1);
  const isWithheld = (line: TracedLine): boolean => restrictedShare(line, task) >= LIKELY_RESTRICTED;
  const lines = gone.filter((line) => !isWithheld(line)).map(({ text }) => `- ${escapeText(text)}\n`);
  const blocks = [...orphans, ...gone.filter(isWithheld)].map((line) => sectionFor(line, restrictedShare(line, task)));
  const report = blocks.length ? [`Moved to the end: your words on ${count(blocks.length, 'earlier line')}.`] : [];
  if (lines.length) {
    blocks.push(`<!-- Earlier lines that the notes and git no longer give:\n${lines.join('')}-->`);
    report.push('Moved to a comment at the end: earlier lines that the notes and git no longer give.');
  }
  return { blocks, report };
}
