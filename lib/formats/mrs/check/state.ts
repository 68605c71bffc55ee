import { comparable, count } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { findField } from '../../../markdown/items.ts';
import { factAt, preamble, sectionsNamed, sectionsOf, valueNamed } from '../../../markdown/sections.ts';
import { isCheckedOff, todoFrom } from '../../../markdown/todos.ts';
import { safeClip } from '../../../secrets/redact.ts';
import { type Content, type Defect, error, isOpen, openTodos, STATUSES, warning } from '../../../task/task.ts';
import { listedTwice, todoItems } from '../read/todos.ts';

export const STATE_SECTIONS = ['Goal', 'Status', 'Active Todos', 'Current Phase', 'Next Action', 'Completed Items'];
const MAX_LINES = 300;

export const quoted = (text: string): string => `"${safeClip(text, 60)}"`;

/** A second heading with the very same title is an error. One with a suffix, such as a round's number, is not. */
export function checkRepeats(document: Document, titles: string[]): Defect[] {
  return titles.flatMap((title) => {
    const [first, ...others] = sectionsNamed(document, title.toLowerCase());
    const seen = new Set([comparable(first?.title ?? '')]);
    return others.map((section) => {
      const at = factAt(document, section.heading.start, '');
      const fix = `Merge it into the one at line ${document.lineNumber(first?.heading.start ?? 0)}`;
      const isExact = seen.has(comparable(section.title));
      seen.add(comparable(section.title));
      return isExact
        ? error(at, `repeats the section "${title}"`, fix)
        : warning(at, `splits the section "${title}"`, fix);
    });
  });
}

function checkSections(state: Document, { goal, next, status }: Content): Defect[] {
  const placeOf = (title: string) => {
    const name = title.toLowerCase();
    const start = sectionsNamed(state, name)[0]?.heading.start ?? findField(preamble(state), name)?.item.start;
    return start === undefined ? undefined : factAt(state, start, '');
  };
  const defects = STATE_SECTIONS.filter((title) => !placeOf(title)).map((title) =>
    error({ file: state.file, line: 1 }, `has no "${title}" section`, `Add "## ${title}"`),
  );
  const [goalAt, statusAt, nextAt] = ['Goal', 'Status', 'Next Action'].map(placeOf);
  if (goalAt && goal?.file !== state.file) defects.push(error(goalAt, 'the goal is empty', 'Write it in one sentence'));
  if (statusAt && status === 'unknown') {
    const stated = valueNamed(state, 'status');
    const fix = `Run: carryover save --status ${STATUSES.join('|')}`;
    defects.push(error(stated ?? statusAt, `${quoted(stated?.text ?? '')} is not a status`, fix));
  }
  if (nextAt && !next && isOpen({ status }))
    defects.push(warning(nextAt, 'there is no next action', 'Run: carryover save --next TEXT'));
  return defects;
}

function checkTodos(state: Document, content: Content): Defect[] {
  const [active, completed] = [todoItems(state, 'open'), todoItems(state, 'done')];
  const twice = listedTwice(active, completed);
  const defects: Defect[] = [];
  for (const item of active) {
    const todo = todoFrom(state, item);
    const listing = twice.get(item);
    const line = listing && state.lineNumber(listing.start);
    const fix = 'If it is done, run carryover save --done with its words';
    if (line) {
      const message = `${quoted(todo.text)} is both active and completed (line ${line})`;
      defects.push(error(todo, message, `${fix}; if not, delete line ${line}`));
    } else if (todo.state === 'done' && !item.indent)
      defects.push(warning(todo, `${quoted(todo.text)} is ticked but still under Active Todos`, fix));
  }
  for (const item of completed.filter((item) => item.mark !== undefined && !isCheckedOff(item)))
    defects.push(
      warning(
        todoFrom(state, item),
        'an unticked todo is under Completed Items',
        'Tick it, or move it to Active Todos',
      ),
    );
  const open = openTodos(content);
  if (content.status === 'completed' && open[0])
    defects.push(
      warning(
        open[0],
        `the task is completed with ${count(open.length, 'open todo')}`,
        'Complete or delete them, or run: carryover reopen',
      ),
    );
  return defects;
}

function checkGrowth(state: Document): Defect[] {
  const lines = state.lineNumber(Math.max(0, state.end - 1));
  const tooLong = warning(
    { file: state.file, line: MAX_LINES + 1 },
    `has ${lines} lines, over the limit of ${MAX_LINES}`,
    'Move old completed items and details to progress.md',
  );
  const dated = sectionsOf(state).filter(
    ({ title, heading }) => heading.level === 2 && /^\d{4}[-/.]\d\d?[-/.]\d/.test(title),
  );
  return [
    ...(lines > MAX_LINES ? [tooLong] : []),
    ...dated.map(({ heading }) =>
      warning(
        factAt(state, heading.start, ''),
        'a dated section is history, not state',
        'Move it to progress.md or decisions.md',
      ),
    ),
  ];
}

export const checkState = (state: Document, content: Content): Defect[] => [
  ...checkSections(state, content),
  ...checkRepeats(state, STATE_SECTIONS),
  ...checkTodos(state, content),
  ...checkGrowth(state),
];
