import { count } from '../../base/plain.ts';
import { lastSave } from '../../checkpoint/last-save.ts';
import type { Document } from '../../files/document.ts';
import type { Notes } from '../../files/notes.ts';
import { type Entry, entryText, logOf, RECENT } from '../../markdown/log.ts';
import {
  factAt,
  factsOf,
  factsUnder,
  itemsUnder,
  ownSections,
  sectionsOf,
  valueNamed,
} from '../../markdown/sections.ts';
import { standingItems } from '../../markdown/superseded.ts';
import { isCheckedOff } from '../../markdown/todos.ts';
import { followingTodo, namesFinishedTodo, todosNamed, withCurrentFocus } from '../../task/focus.ts';
import { taskStatusOf } from '../../task/status.ts';
import { sameStepAs } from '../../task/steps.ts';
import {
  type Content,
  type Details,
  error,
  type Fact,
  type History,
  type Log,
  openTodos,
  type PassageView,
  type Status,
  type Todo,
  warning,
} from '../../task/task.ts';
import { searchable } from '../history.ts';
import { isAboutOldPlan } from '../old-plan.ts';
import { remarkOnStatus } from '../status-remark.ts';
import { decisionKey, supersededIn, withoutNumber } from './decisions.ts';
import { readJournal, undatedJournalText, withoutBoldTitle } from './journal.ts';
import { FILES } from './layout.ts';
import { questionItems, stepsOf } from './plan.ts';
import { isStateSection, readState } from './prompt.ts';

function statusOf(stated: Fact | undefined, goal: Fact | undefined, next: Fact | undefined, todos: Todo[]): Status {
  const status = taskStatusOf(stated?.text);
  if (status) return status;
  if (next) return 'active';
  if (openTodos({ todos }).length) return 'blocked';
  if (todos.some(({ state }) => state === 'done')) return 'completed';
  return goal ? 'active' : 'unknown';
}

/** The stated phase, unless all the steps under its heading are finished. Else the heading of the following step. */
function phaseOf(plan: Document, todos: Todo[], stated: Fact | undefined): Fact | undefined {
  const headings = sectionsOf(plan)
    .filter(({ heading }) => heading.level > 1)
    .map(({ heading, title }) => factAt(plan, heading.start, title));
  const above = (todo?: Todo): Fact | undefined => todo && headings.findLast(({ line }) => line < todo.line);
  if (stated) {
    const isStated = sameStepAs(stated.text);
    const at = headings.findIndex(({ text }) => isStated(text));
    const [from, to] = [headings[at]?.line ?? Infinity, headings[at + 1]?.line ?? Infinity];
    const steps = todos.filter(({ line }) => from < line && line < to);
    if (!steps.length || openTodos({ todos: steps }).length) return stated;
  }
  // In a plan with one heading, that heading names no phase.
  return above(todos[0]) === above(todos.at(-1)) ? undefined : above(followingTodo(todos));
}

const DEFINED_SECTIONS = ['goal', 'constraints', 'key facts', 'decisions', 'commands'];

/** One fact for each line of a code block, so that a long block is cut between commands. */
const commandsOf = (prompt: Document): Fact[] =>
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
  const keysOf = ({ text }: Fact): string[] => [decisionKey(text), decisionKey(withoutNumber(text))];
  const keys = new Set(leading.flatMap(keysOf));
  const others = facts.filter((fact) => !keysOf(fact).some((key) => keys.has(key)));
  return {
    facts: [...leading, ...others],
    pinned: leading.length,
    total: total + leading.length - facts.length + others.length,
  };
}

function detailsOf(prompt: Document, plan: Document, history: Document, todos: Todo[]): Details {
  const [state, journal] = [readState(prompt), readJournal(history)];
  const log = (entries: Entry[], recent: number, isLeftOut?: (text: string) => boolean): Log =>
    logOf(history, entries, [], recent, (entry) => undatedJournalText(history, entry), isLeftOut);
  const isSuperseded = supersededIn(prompt, history, journal.decisions);
  const standing = (name: string): Fact[] =>
    factsOf(prompt, standingItems(itemsUnder(prompt, name)))
      .filter(({ text }) => name !== 'decisions' || !isSuperseded(text))
      .map((fact) => ({ ...fact, text: withoutBoldTitle(fact.text) }));
  // The plan shows these better, and knows if one was reopened since.
  const repeatsPlan = (text: string): boolean =>
    text === 'Task started.' || (text.startsWith('Done: ') && todosNamed(todos, text.slice(6)).length > 0);
  const commands = commandsOf(prompt);
  const test = testOf(commands);
  const questions = questionItems(plan).filter((item) => !isCheckedOff(item));
  return {
    blockers: state.blockers,
    questions: factsOf(plan, questions),
    constraints: standing('constraints'),
    commands: commands.filter(({ text }) => !test || (text !== test.text && !text.endsWith(`\`${test.text}\``))),
    test,
    notes: [
      ...remarkOnStatus(state.status),
      ...ownSections(prompt, (section) => DEFINED_SECTIONS.includes(section.name) || isStateSection(section)),
      ...state.others.filter(({ text }) => !namesFinishedTodo(todos, text)),
    ],
    decisions: withLeading(standing('decisions'), log(journal.decisions, RECENT.decisions, isSuperseded)),
    findings: withLeading(standing('key facts'), log(journal.findings, RECENT.findings)),
    progress: log(journal.progress, RECENT.progress, (text) => isAboutOldPlan(text) || repeatsPlan(text)),
  };
}

/** Superseded decisions are left out, wherever they stand. */
function searchableIn(prompt: Document, plan: Document, history: Document): History[] {
  const { decisions, findings, progress } = readJournal(history);
  const passages = [...decisions, ...findings, ...progress].sort((a, b) => a.start - b.start);
  const isSuperseded = supersededIn(prompt, history, decisions);
  const view = (text: string): PassageView => ({ text: isSuperseded(text) ? '' : text });
  return [
    { document: history, passages, view: (entry) => view(withoutBoldTitle(entryText(history, entry))), weight: 1 },
    ...[prompt, plan].flatMap((file) => searchable(file, (_, entry) => view(entryText(file, entry)))),
  ];
}

export function read(_place: unknown, notes: Notes): Content {
  const [prompt, plan] = [notes.openOrEmpty(FILES.prompt), notes.openOrEmpty(FILES.plan)];
  const todos = stepsOf(plan);
  const state = readState(prompt);
  const goal = valueNamed(prompt, 'goal');
  const isDone = state.next && namesFinishedTodo(todos, state.next.text);
  const next = (isDone ? undefined : state.next) ?? followingTodo(todos);
  const status = statusOf(state.status, goal, next, todos);
  const left = openTodos({ todos }).length;
  const warnings: Fact[] = [];
  if (state.next && isDone && status !== 'completed')
    warnings.push({ ...state.next, text: `The step given as next is over: ${FILES.plan} has it ticked or dropped.` });
  const mismatch = `The task is marked completed, but ${FILES.plan} has ${count(left, 'unticked item')}.`;
  if (state.status && status === 'completed' && left) warnings.push({ ...state.status, text: mismatch });
  return withCurrentFocus({
    mainFile: FILES.prompt,
    status,
    goal,
    phase: phaseOf(plan, todos, state.phase),
    next,
    todos,
    ...lastSave(notes, { current: [FILES.prompt, FILES.plan], logs: [FILES.history], holder: FILES.prompt }),
    details: () => ({ ...detailsOf(prompt, plan, notes.openOrEmpty(FILES.history), todos), warnings }),
    check: () => [
      ...(notes.open(FILES.prompt) && !goal
        ? [error({ file: FILES.prompt, line: 1 }, 'there is no goal', 'add a line "> **Goal:** ..."')]
        : []),
      ...(notes.open(FILES.plan) && !next && status === 'active'
        ? [warning({ file: FILES.plan, line: 1 }, 'nothing says what to do next', 'carryover save --next "..."')]
        : []),
      ...warnings.map((fact) => warning(fact, fact.text, `make ${FILES.prompt} and ${FILES.plan} agree`)),
    ],
    history: () => searchableIn(prompt, plan, notes.openOrEmpty(FILES.history)),
  });
}
