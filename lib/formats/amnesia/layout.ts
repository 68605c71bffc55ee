import { MOVING, readMovePlan } from '../../files/move-plan.ts';
import type { Format, TaskPlace } from '../../task/place.ts';

export const FORMAT_NAME = 'amnesia';
export const FILES = { prompt: 'PROMPT.md', plan: 'PLAN.md', history: 'HISTORY.md' } as const;
export const ARCHIVE = '.amnesia-archive';

export const isAmnesiaPath = (path: string): boolean =>
  ['.', ...Object.values(FILES)].includes(path) || path.startsWith(`${ARCHIVE}/`);

/** Each of the file names is common on its own, so a folder holds a task only if it has all three. */
function findTriad(root: string, names: string[]): TaskPlace[] {
  const files = Object.values(FILES);
  const waiting = names.includes(ARCHIVE) ? readMovePlan(root, ARCHIVE, isAmnesiaPath)?.arrivals[0] : undefined;
  if (!waiting && !files.every((file) => names.includes(file))) return [];
  const [id, folder] = waiting ? [`${waiting.from}/${FILES.prompt}`, `${root}/${waiting.from}`] : [FILES.prompt, root];
  return [{ name: FORMAT_NAME, id, folder, owns: [...files, ARCHIVE] }];
}

/** amnesia: a brief, a checklist and a journal, side by side. */
export const amnesia: Format = {
  name: FORMAT_NAME,
  markers: [FILES.prompt, `${ARCHIVE}/${MOVING}`],
  mentions: Object.values(FILES),
  saveCommand: 'save --done "…" --next "…"',
  find: findTriad,
};
