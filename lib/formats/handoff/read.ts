import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkpointFrom } from '../../checkpoint/checkpoint.ts';
import { lastSave, notAfterArrival } from '../../checkpoint/last-save.ts';
import type { Document } from '../../files/document.ts';
import type { Notes } from '../../files/notes.ts';
import { targetStats } from '../../git/worktree.ts';
import { itemsIn } from '../../markdown/items.ts';
import { logFrom } from '../../markdown/log.ts';
import {
  factsOf,
  factsUnder,
  itemsUnder,
  joinFacts,
  noteOf,
  type Section,
  sectionsOf,
} from '../../markdown/sections.ts';
import { todosFrom } from '../../markdown/todos.ts';
import { withCurrentFocus } from '../../task/focus.ts';
import type { TaskPlace } from '../../task/place.ts';
import type { SavedState } from '../../task/saved-state.ts';
import { type Content, error, type Fact, type Todo, warning } from '../../task/task.ts';
import { historyOf } from '../history.ts';
import { type Binding, readBinding } from './binding.ts';
import { FAILED, labelled } from './labels.ts';
import { fileOf, PARTS, type Part, UNKNOWN } from './layout.ts';

const OTHER_TITLES: Partial<Record<Part, string[]>> = {
  goal: ['outcome', 'goal'],
  next: ['exact next action', 'next step'],
  locked: ['locked human decisions'],
};

export const namesOfPart = (part: Part): string[] => [PARTS[part].toLowerCase(), ...(OTHER_TITLES[part] ?? [])];

export const isPart = ({ name }: Section): boolean =>
  (Object.keys(PARTS) as Part[]).some((part) => namesOfPart(part).includes(name));

/** The sections that the handoff's author has added. */
const addedSections = (document: Document): Section[] =>
  sectionsOf(document).filter((section) => section.heading.level === 2 && !isPart(section));

const addedFacts = (document: Document): Fact[] =>
  addedSections(document).flatMap(({ title, body }) => noteOf(title, factsOf(document, itemsIn(document, body))));

const isKnown = ({ text }: Fact): boolean => text !== UNKNOWN;

const factsOfPart = (document: Document | undefined, part: Part): Fact[] =>
  factsUnder(document, ...namesOfPart(part)).filter(isKnown);

/** A handoff describes the repository as it was when the command wrote it, however its text is edited afterwards. */
function savedStateOf(notes: Notes, file: string, binding: Binding): SavedState {
  const { written, branch, revision, files, complete, ...handoff } = binding;
  // A date without a time, as a person writes it, would make that whole day's work look newer.
  const stated = written?.endsWith('Z') ? Date.parse(written) : 0;
  const saved =
    stated > 0
      ? { savedAt: notAfterArrival(stated, targetStats(join(notes.folder, file))) }
      : lastSave(notes, { current: [file] });
  return { ...saved, handoff, checkpoint: checkpointFrom({ branch, revision, files, complete }, saved.savedAt) };
}

export function read(place: TaskPlace & { root: string }, notes: Notes): Content {
  const mainFile = fileOf(place);
  const document = notes.open(mainFile);
  const binding = readBinding(document);
  const facts = (part: Part): Fact[] => factsOfPart(document, part);
  const [goal, next] = [joinFacts(facts('goal')), joinFacts(facts('next'))];
  const steps = (part: Part): Todo[] =>
    document ? todosFrom(document, itemsUnder(document, ...namesOfPart(part))).filter(isKnown) : [];
  const todos = steps('todos');
  const ticked = new Set(todos.flatMap(({ state, text }) => (state === 'done' ? text : [])));
  const done = steps('done').filter(({ text }) => !ticked.has(text));
  const top = { file: mainFile, line: 1 };
  const orphaned = (): Fact[] =>
    binding.task && !existsSync(join(place.root, binding.task))
      ? [{ ...top, text: `This handoff continues ${binding.task}, which is no longer here: it may be finished.` }]
      : [];
  return withCurrentFocus({
    mainFile,
    status: goal || next ? 'active' : 'unknown',
    goal,
    next,
    todos: [...todos, ...done.map((todo): Todo => ({ ...todo, state: 'done' }))],
    ...savedStateOf(notes, mainFile, binding),
    details: () => ({
      blockers: facts('blockers'),
      questions: facts('questions'),
      constraints: [
        ...labelled('Protected: ', facts('protect')),
        ...labelled('Not a goal: ', facts('nonGoals')),
        ...facts('constraints'),
      ],
      test: facts('test')[0],
      notes: [
        ...(document ? addedFacts(document) : []),
        ...labelled('Checked: ', facts('checked')),
        ...labelled('Still to check: ', facts('unchecked')),
      ],
      warnings: orphaned(),
      decisions: logFrom([...facts('locked'), ...facts('decisions')], facts('locked').length),
      findings: logFrom(facts('findings')),
      resources: logFrom(facts('sources')),
      problems: logFrom(labelled(FAILED, facts('failed'))),
    }),
    check: () => [
      ...(goal ? [] : [error(top, 'the handoff names no outcome', `write it under "## ${PARTS.goal}"`)]),
      ...(next ? [] : [warning(top, 'the handoff names no next action', `write it under "## ${PARTS.next}"`)]),
      ...orphaned().map(({ text }) => warning(top, text, 'if so, run: carryover handoff --discard')),
    ],
    history: () => historyOf(document),
  });
}
