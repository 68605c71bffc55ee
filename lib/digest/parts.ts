import { type Details, type Fact, type Log, openTodos, type Task, type Todo } from '../task.ts';
import { comparable } from '../text/plain.ts';
import { redact, safeLine } from '../text/redact.ts';
import type { Line, Part } from './budget.ts';

/** More than this many lines of one part never fit. */
const MAX_LINES = 150;
const MARKS: Record<Todo['state'], string> = { open: '', doing: '[in progress] ', blocked: '[blocked] ', done: '' };

export const lineFrom = ({ text, file, line }: Fact): Line => ({
  text: safeLine(text),
  source: { file: file.length > 60 || /[^\w./-]/.test(file) ? safeLine(file).slice(-60).toWellFormed() : file, line },
});

export function pinnedFirst(log: Log | undefined): Fact[] {
  return (log?.facts ?? []).map((fact, index) =>
    index < (log?.pinned ?? 0) ? { ...fact, text: `[pinned] ${fact.text}` } : fact,
  );
}

/** A block of commands gives one line each. It is redacted whole first, as a key may span lines. */
const commandsOf = ({ commands = [], test }: Details): Fact[] => [
  ...(test ? [{ ...test, text: `Test: ${test.text}` }] : []),
  ...commands.flatMap((fact) =>
    redact(fact.text)
      .split('\n')
      .filter((text) => text.trim())
      .map((text) => ({ ...fact, text })),
  ),
];

/** A task's notes as the parts of a digest: what is open, then what is known. Nothing is said twice. */
export function notesParts(task: Task, details: Details): { open: Part[]; known: Part[] } {
  const said = new Set([task.goal, task.next].map((fact) => comparable(fact?.text.slice(0, 500) ?? '')));
  const part = (title: string, weight: number, essential: number, facts: Fact[] = [], total = facts.length): Part => {
    const candidates = facts.slice(0, MAX_LINES);
    const fresh = candidates.filter(({ text }) => said.size < said.add(comparable(text.slice(0, 500))).size);
    return { title, weight, essential, lines: fresh.map(lineFrom), total: total - candidates.length + fresh.length };
  };
  const logPart = (title: string, weight: number, essential: number, log: Log | undefined): Part =>
    part(title, weight, essential, log?.facts, log?.total);

  const done = task.todos.filter(({ state }) => state === 'done');
  const doneTexts = new Set(done.map(({ text }) => comparable(text)));
  // One that the notes list as both open and done is reported as an error, and is not offered as work.
  const hasContradiction =
    task.todos.length > done.length && done.length > 0 && task.check().some(({ severity }) => severity === 'error');
  const todos = openTodos(task)
    .filter(({ text }) => !hasContradiction || !doneTexts.has(comparable(text)))
    .sort((a, b) => Number(b.state === 'doing') - Number(a.state === 'doing'))
    .map((todo) => ({ ...todo, text: MARKS[todo.state] + todo.text }));
  const { decisions, problems } = details;

  return {
    open: [part('Blockers', 3, Infinity, details.blockers), part('Open todos', 5, Infinity, todos)],
    known: [
      part('Constraints', 3, Infinity, details.constraints),
      part('Decisions', 4, (decisions?.pinned ?? 0) + 3, pinnedFirst(decisions), decisions?.total),
      part('Commands', 2, Infinity, commandsOf(details)),
      logPart('Resources', 3, Infinity, details.resources),
      logPart('Problems', 1, Math.min(3, problems?.pinned ?? 0), problems),
      part('Findings', 1, details.findings?.pinned ?? 0, pinnedFirst(details.findings), details.findings?.total),
      part('Open questions', 1, 2, details.questions),
      part('Notes', 1, 0, details.notes),
      logPart('Latest progress', 1, 0, details.progress),
      part('Done', 0.5, 0, done.slice(-6).reverse(), done.length),
    ],
  };
}
