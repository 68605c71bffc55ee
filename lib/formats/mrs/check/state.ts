import { comparable, count } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { factAt, labelOf, sectionsNamed, sectionsOf, valueNamed } from '../../../markdown/sections.ts';
import { isCheckedOff, isOpenBox, todoFrom } from '../../../markdown/todos.ts';
import { safeClip } from '../../../secrets/redact.ts';
import type { Focus } from '../../../task/focus.ts';
import { type Content, type Defect, error, isOpen, openTodos, STATUSES, warning } from '../../../task/task.ts';
import { listedTwice, todoItems } from '../read/todos.ts';

/** What the files say. Unlike a `Task`, it may still have a next action or phase that is finished. */
export type Stated = Focus & Pick<Content, 'status' | 'goal' | 'savedOn' | 'checkpoint'>;

export const STATE_SECTIONS = ['Goal', 'Status', 'Active Todos', 'Current Phase', 'Next Action', 'Completed Items'];
const MAX_LINES = 300;

export const quoted = (text: string): string => `"${safeClip(text, 60)}"`;

/** A second heading with the very same title is an error. One with a suffix, such as a round's number, is not. */
export function* checkRepeats(document: Document, titles: string[]): Iterable<Defect> {
  for (const title of titles) {
    const [first, ...others] = sectionsNamed(document, title.toLowerCase());
    if (!first || !others.length) continue;
    const fix = `Merge it into the one at line ${document.lineNumber(first.heading.start)}`;
    const seen = new Set([comparable(first.title)]);
    for (const section of others) {
      const at = factAt(document, section.heading.start);
      if (seen.has(comparable(section.title))) yield error(at, `repeats the section "${title}"`, fix);
      else yield warning(at, `splits the section "${title}"`, fix);
      seen.add(comparable(section.title));
    }
  }
}

function* checkSections(state: Document, { goal, next, status }: Stated): Iterable<Defect> {
  for (const title of STATE_SECTIONS)
    if (!labelOf(state, title.toLowerCase()))
      yield error(factAt(state, 0), `has no "${title}" section`, `Add "## ${title}"`);
  const [goalLabel, statusLabel, nextLabel] = ['goal', 'status', 'next action'].map((name) => labelOf(state, name));
  if (goalLabel && goal?.file !== state.file)
    yield error(factAt(state, goalLabel.start), 'the goal is empty', 'Write it in one sentence');
  if (statusLabel && status === 'unknown') {
    const stated = valueNamed(state, 'status') ?? factAt(state, statusLabel.start);
    yield error(stated, `${quoted(stated.text)} is not a status`, `Run: carryover save --status ${STATUSES.join('|')}`);
  }
  if (nextLabel && !next && isOpen({ status }))
    yield warning(factAt(state, nextLabel.start), 'there is no next action', 'Run: carryover save --next TEXT');
}

function* checkTodos(state: Document, content: Stated): Iterable<Defect> {
  const twice = state.derived(listedTwice);
  for (const item of todoItems(state, 'open').filter((one) => twice.has(one) || isCheckedOff(one))) {
    const [todo, listing] = [todoFrom(state, item), twice.get(item)];
    const fix = 'If it is done, run carryover save --done with its words';
    if (listing) {
      const line = state.lineNumber(listing.start);
      const message = `${quoted(todo.text)} is both active and completed (line ${line})`;
      yield error(todo, message, `${fix}; if not, delete line ${line}`);
    } else if (todo.state === 'done' && !item.indent)
      yield warning(todo, `${quoted(todo.text)} is ticked but still under Active Todos`, fix);
  }
  for (const { start } of todoItems(state, 'done').filter(isOpenBox))
    yield warning(
      factAt(state, start),
      'an unticked todo is under Completed Items',
      'Tick it, or move it to Active Todos',
    );
  const open = openTodos(content);
  const fix = 'Complete or delete them, or run: carryover reopen';
  if (content.status === 'completed' && open[0])
    yield warning(open[0], `the task is completed with ${count(open.length, 'open todo')}`, fix);
}

function* checkGrowth(state: Document): Iterable<Defect> {
  const lines = state.lineNumber(Math.max(0, state.end - 1));
  if (lines > MAX_LINES) {
    const fix = 'Move old completed items and details to progress.md';
    yield warning({ file: state.file, line: MAX_LINES + 1 }, `has ${lines} lines, over the limit of ${MAX_LINES}`, fix);
  }
  const fix = 'Move it to progress.md or decisions.md';
  for (const { title, heading } of sectionsOf(state))
    if (heading.level === 2 && /^\d{4}[-/.]\d\d?[-/.]\d/.test(title))
      yield warning(factAt(state, heading.start), 'a dated section is history, not state', fix);
}

export function* checkState(state: Document, content: Stated, errorsOnly: boolean): Iterable<Defect> {
  yield* checkSections(state, content);
  yield* checkRepeats(state, STATE_SECTIONS);
  yield* checkTodos(state, content);
  if (!errorsOnly) yield* checkGrowth(state);
}
