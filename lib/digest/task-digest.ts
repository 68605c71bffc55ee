import { minuteOf, parseDate } from '../base/dates.ts';
import { clip } from '../base/plain.ts';
import { pathWithin } from '../files/read.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import type { SessionContext } from '../session/context.ts';
import type { Task } from '../task/task.ts';
import { fitParts, type Part } from './budget.ts';
import { safeSource } from './cite.ts';
import { coreLine, fenced, howToSave, PROVENANCE, recallCommand, withinCaps } from './frame.ts';

/** The notes' own date where they give one, since a clone resets every file's time. */
export const savedTime = ({ savedOn, savedAt, checkpoint }: Task): number =>
  checkpoint?.exact?.time ?? parseDate(savedOn ?? '') ?? savedAt;

/** Below this budget, the frame gives up what an agent can do without. */
const FULL_FRAME_BUDGET = 1500;
/** A longer name is given once, beside the folder, and not in every pointer. */
const LONGEST_REPEATED_NAME = { full: 20, short: 12 };
/** Enough to say that there are warnings or blockers. */
const LEAST_ROOM_FOR_PARTS = 60;

function identity({ project }: SessionContext, task: Task, width: number, isFull: boolean, namedFile?: string): string {
  const folder = safeLine(isFull ? task.folder : (pathWithin(project.workFolder, task.folder) ?? task.folder) || '.');
  const place = folder.length > width ? `…${folder.slice(-width).toWellFormed()}` : folder;
  const name = isFull || !place.endsWith(task.name) ? ` "${safeClip(task.name, 50)}"` : '';
  const time = savedTime(task);
  const saved = time ? `, saved ${minuteOf(time).replace(' 00:00', '')}` : '';
  const status = task.status === 'unknown' ? 'status Unknown' : task.status;
  return `Task${name} in ${place}${namedFile ? `/${namedFile}` : ''}: ${status}${saved}`;
}

/** Goal and next action come first and always fit. The parts share what is left. */
export function taskDigest(context: SessionContext, task: Task, parts: Part[], budget: number): string {
  const header = `carryover: the saved state of this project's task. ${PROVENANCE}`;
  const recall = recallCommand(context, task);
  const { file } = safeSource({ file: task.mainFile, line: 1 });
  return withinCaps(budget, (allowed) => {
    const isFull = allowed >= FULL_FRAME_BUDGET;
    const namedFile = file.length > LONGEST_REPEATED_NAME[isFull ? 'full' : 'short'] ? file : undefined;
    const footer = isFull
      ? `To search all notes and past fixes: ${recall}\nTo record progress, ${howToSave(context, task)}`
      : clip(`Search: ${recall}`, allowed / 5);
    const assemble = (lines: string[]): string => `${header}\n${fenced(lines)}\n${footer}`;
    const core = (width: number): string[] => [
      identity(context, task, Math.floor(Math.max(40, width * 0.7)), isFull, namedFile),
      coreLine('Goal', task, 'goal', width, namedFile),
      ...(task.phase ? [coreLine('Phase', task, 'phase', Math.min(160, Math.floor(width / 3)), namedFile)] : []),
      coreLine('Next action', task, 'next', width, namedFile),
    ];
    let width = Math.floor(Math.max(400, allowed / 6));
    while (width > 10 && assemble(core(width)).length > allowed - LEAST_ROOM_FOR_PARTS) width -= 10;
    const lines = core(width);
    return assemble([...lines, ...fitParts(parts, allowed - assemble(lines).length, namedFile)]);
  });
}
