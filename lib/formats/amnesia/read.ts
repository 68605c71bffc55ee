import { clip, comparable, count } from '../../base/plain.ts';
import { lastSave } from '../../checkpoint/last-save.ts';
import type { Document } from '../../files/document.ts';
import type { Notes } from '../../files/notes.ts';
import { itemsIn } from '../../markdown/items.ts';
import { EMPTY_LOG, type Entry, logOf } from '../../markdown/log.ts';
import { factAt, factsOf, factsUnder, sectionsOf, valueNamed } from '../../markdown/sections.ts';
import { isCheckedOff, todoFrom, todoTitle } from '../../markdown/todos.ts';
import { taskStatusOf } from '../../task/status.ts';
import {
  type Content,
  type Details,
  error,
  type Fact,
  type History,
  type Log,
  openTodos,
  type Status,
  type Todo,
  warning,
} from '../../task/task.ts';
import { historyOf } from '../history.ts';
import { journalText, readJournal } from './journal.ts';
import { FILES, questionSections, todoItems } from './layout.ts';
import { type CurrentState, readState } from './state.ts';

const stepOf = (text: string): string => comparable(todoTitle(text)).replace(/^\d+(?:\.\d+)*\.? /, '');

/** Whether two lines name one step, with or without its number and claim. */
export const isSameStep = (first: string, second: string): boolean => stepOf(first) === stepOf(second);

function statusOf(stated: Fact | undefined, goal: Fact | undefined, next: Fact | undefined, todos: Todo[]): Status {
  const status = taskStatusOf(stated?.text);
  if (status) return status;
  if (next) return 'active';
  if (todos.length) return openTodos({ todos }).length ? 'blocked' : 'completed';
  return goal ? 'active' : 'unknown';
}

/** The heading that a todo stands under, in a plan that has several. */
function phaseOf(plan: Document, todos: Todo[], current: Todo | undefined): Fact | undefined {
  const headings = sectionsOf(plan)
    .filter(({ heading }) => heading.level > 1)
    .map(({ heading, title }) => factAt(plan, heading.start, title));
  const above = (todo?: Todo): Fact | undefined => todo && headings.findLast(({ line }) => line < todo.line);
  return above(todos[0]) === above(todos.at(-1)) ? undefined : above(current);
}

/** One fact for each line of a code block, so that a long block is cut between commands. */
const commandsOf = (prompt: Document | undefined): Fact[] =>
  factsUnder(prompt, 'commands').flatMap((fact) =>
    fact.text
      .split(/(?<!\\)\n/)
      .map((text) => ({ ...fact, text: text.replace(/ ?\\\n\s*/g, ' ').trim() }))
      .filter(({ text }) => text),
  );

function testOf(commands: Fact[]): Fact | undefined {
  for (const fact of commands) {
    const [, label, rest = fact.text] = /^\**([\w ]{1,20}?)\**:\** (.*)/s.exec(fact.text) ?? [];
    const text = /`([^`]+)`/.exec(rest)?.[1] ?? rest;
    if (label ? /^(?:tests?|verify|check)$/i.test(label) : /^(?:[\w./-]+ ){0,2}(?:py)?test(?: |$)/.test(text))
      return { ...fact, text };
  }
  return undefined;
}

/** Entries in PROMPT.md are meant for every resume, so they count as pinned. The journal's copies of them are left out. */
function withLeading(leading: Fact[], { facts, total }: Log): Log {
  const idOf = ({ text }: Fact): string => /^\**(D\d+)\b/.exec(text)?.[1] ?? comparable(text);
  const ids = new Set(leading.map(idOf));
  const others = facts.filter((fact) => !ids.has(idOf(fact)));
  return {
    facts: [...leading, ...others],
    pinned: leading.length,
    total: total + leading.length - facts.length + others.length,
  };
}

function detailsOf(notes: Notes, state: CurrentState, warnings: Fact[]): Details {
  const [prompt, plan, history] = Object.values(FILES).map((file) => notes.open(file));
  const journal = readJournal(history);
  const log = (entries: Entry[], recent: number): Log =>
    history ? logOf(history, entries, [], recent, (entry) => journalText(history, entry)) : EMPTY_LOG;
  const commands = commandsOf(prompt);
  const test = testOf(commands);
  const questions = plan && questionSections(plan).flatMap(({ body }) => itemsIn(plan, body));
  return {
    blockers: state.blockers,
    questions:
      questions &&
      factsOf(
        plan,
        questions.filter((item) => !isCheckedOff(item)),
      ),
    constraints: factsUnder(prompt, 'constraints'),
    commands: commands.filter(({ text }) => !test || (text !== test.text && !text.endsWith(`\`${test.text}\``))),
    test,
    notes: state.others,
    warnings,
    decisions: withLeading(factsUnder(prompt, 'decisions'), log(journal.decisions, 8)),
    findings: withLeading(factsUnder(prompt, 'key facts'), log(journal.findings, 6)),
    progress: log(journal.progress, 3),
  };
}

function journalHistory(document: Document | undefined): History[] {
  if (!document) return [];
  const passages = Object.values(readJournal(document))
    .flat()
    .sort((a, b) => a.start - b.start);
  return [{ document, passages, view: (passage) => ({ text: journalText(document, passage) }), weight: 1 }];
}

export function read(_place: unknown, notes: Notes): Content {
  const [prompt, plan] = [notes.open(FILES.prompt), notes.open(FILES.plan)];
  const todos = plan ? todoItems(plan).map((item) => todoFrom(plan, item)) : [];
  const state = readState(prompt);
  const goal = valueNamed(prompt, 'goal');
  const firstOpen = todos.find((todo) => todo.state === 'open' || todo.state === 'doing');
  const named = todos.filter(({ text }) => state.next && isSameStep(text, state.next.text));
  const isDone = named.length > 0 && named.every((todo) => todo.state === 'done');
  const next = (isDone ? undefined : state.next) ?? firstOpen;
  const status = statusOf(state.status, goal, next, todos);
  const left = openTodos({ todos }).length;
  const warnings: Fact[] = [];
  if (state.next && isDone && status !== 'completed')
    warnings.push({
      ...state.next,
      text: `"${clip(state.next.text, 80)}" is given as next, but ${FILES.plan} has it ticked.`,
    });
  if (state.status && status === 'completed' && left)
    warnings.push({
      ...state.status,
      text: `The task is marked completed, but ${FILES.plan} has ${count(left, 'unticked item')}.`,
    });
  return {
    mainFile: FILES.prompt,
    status,
    goal,
    phase: state.phase ?? (plan && phaseOf(plan, todos, firstOpen)),
    next,
    todos,
    ...lastSave(notes, { current: [FILES.prompt, FILES.plan], logs: [FILES.history], holder: FILES.prompt }),
    details: () => detailsOf(notes, state, warnings),
    check: () => [
      ...(prompt && !goal
        ? [error({ file: FILES.prompt, line: 1 }, 'there is no goal', 'add a line "> **Goal:** ..."')]
        : []),
      ...(plan && !next && status === 'active'
        ? [warning({ file: FILES.plan, line: 1 }, 'nothing says what to do next', 'carryover save --next "..."')]
        : []),
      ...warnings.map((fact) => warning(fact, fact.text, `make ${FILES.prompt} and ${FILES.plan} agree`)),
    ],
    history: () => [...journalHistory(notes.open(FILES.history)), ...historyOf(prompt, plan)],
  };
}
