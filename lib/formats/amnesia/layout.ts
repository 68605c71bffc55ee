import type { Document } from '../../files/document.ts';
import { MOVING, readMovePlan } from '../../files/move-plan.ts';
import { type Item, itemsIn } from '../../markdown/items.ts';
import { type Section, sectionsOf } from '../../markdown/sections.ts';
import { isTodo } from '../../markdown/todos.ts';
import type { Format, TaskPlace } from '../../task/place.ts';

export const FORMAT_NAME = 'amnesia';
export const FILES = { prompt: 'PROMPT.md', plan: 'PLAN.md', history: 'HISTORY.md' } as const;
export const ARCHIVE = '.amnesia-archive';
export const STATE_TITLE = 'Current state / next actions';
export const NEXT_NAMES = ['next', 'next action', 'next actions', 'next step', 'next steps'];
export const BLOCKER_NAMES = ['blocker', 'blocked'];

export const isAmnesiaPath = (path: string): boolean =>
  ['.', ...Object.values(FILES)].includes(path) || path.startsWith(`${ARCHIVE}/`);

/** Each of the file names is common on its own, so a folder holds a task only if it has all three. */
export function findTriad(root: string, names: string[]): TaskPlace[] {
  const files = Object.values(FILES);
  const waiting = names.includes(ARCHIVE) ? readMovePlan(root, ARCHIVE, isAmnesiaPath)?.arrivals[0] : undefined;
  if (!waiting && !files.every((file) => names.includes(file))) return [];
  const [id, folder] = waiting ? [`${waiting.from}/${FILES.prompt}`, `${root}/${waiting.from}`] : [FILES.prompt, root];
  return [{ name: FORMAT_NAME, id, folder, owns: [...files, ARCHIVE] }];
}

export const stateSections = (prompt: Document): Section[] =>
  sectionsOf(prompt).filter(({ name }) => name.startsWith('current state') || NEXT_NAMES.includes(name));

export const questionSections = (plan: Document): Section[] =>
  sectionsOf(plan).filter(({ name }) => /^(?:open questions|risks)/.test(name));

/** A line that explains the checkboxes, such as `- [x] done`, is no todo. */
const isLegend = ({ source }: Item): boolean =>
  /^(?:= ?)?(?:pending|todo|done|in.progress|blocked)(?: \([^)]*\))?(?:$|.{0,8}\[[ x~!]\])/i.test(source);

export function todoItems(plan: Document): Item[] {
  const questions = new Set(
    questionSections(plan).flatMap(({ body }) => itemsIn(plan, body).map(({ start }) => start)),
  );
  return itemsIn(plan, plan).filter(
    (item) => item.mark !== undefined && isTodo(item) && !isLegend(item) && !questions.has(item.start),
  );
}

/** amnesia: a brief, a checklist and a journal, side by side. */
export const amnesia: Format = {
  name: FORMAT_NAME,
  markers: [FILES.prompt, `${ARCHIVE}/${MOVING}`],
  mentions: Object.values(FILES),
  saveCommand: 'save --done "…" --next "…"',
  find: findTriad,
};
