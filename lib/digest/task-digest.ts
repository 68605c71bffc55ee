import { minuteOf } from '../base/dates.ts';
import { clip } from '../base/plain.ts';
import { savedTime } from '../checkpoint/last-save.ts';
import { pathWithin } from '../files/read.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import type { SessionContext } from '../session/context.ts';
import type { Task } from '../task/task.ts';
import { essentialSize, fitParts, type Part } from './budget.ts';
import { safeSource } from './cite.ts';
import { coreLine, fenced, howToSave, PROVENANCE, recallCommand, withinCaps } from './frame.ts';
import { sizeOf } from './message-lines.ts';
import { type RecapLines, USUAL_WIDTH } from './recap-lines.ts';

/** Below this budget, the frame gives up what an agent can do without. */
const FULL_FRAME_BUDGET = 3000;
/** Below this one, it also leaves out how to save. */
const SAVE_COMMAND_BUDGET = 1500;
/** A longer name is given once, beside the folder, and not in every pointer. */
const LONGEST_REPEATED_NAME = { full: 20, short: 0 };
/** Enough to say that there are warnings or blockers. */
const LEAST_ROOM_FOR_PARTS = 60;

/** The most of the room that the recap takes from essential notes, and how much of that is for words already saved. */
const RECAP_SHARE = { most: 0.6, older: 0.2 };

function identity({ project }: SessionContext, task: Task, width: number, isFull: boolean, namedFile?: string): string {
  const folder = safeLine(isFull ? task.folder : (pathWithin(project.workFolder, task.folder) ?? task.folder) || '.');
  const place = folder.length > width ? `…${folder.slice(-width).toWellFormed()}` : folder;
  const name = isFull || !place.endsWith(task.name) ? ` "${safeClip(task.name, 50)}"` : '';
  const time = savedTime(task);
  const saved = time ? `, saved ${minuteOf(time).replace(' 00:00', '')}` : '';
  const status = task.status === 'unknown' ? 'status Unknown' : task.status;
  return `Task${name} in ${place}${namedFile ? `/${namedFile}` : ''}: ${status}${saved}`;
}

export const textPart = (title: string, weight: number, texts: string[]): Part => ({
  title,
  weight,
  essential: texts.length,
  lines: texts.map((text) => ({ text })),
  total: texts.length,
  isUrgent: true,
});

/**
 * What the notes cannot know is essential, as are their open items. The user's older words come next, and keep a share
 * even beside long notes. Then come the rest of the notes, and last the middles of long messages.
 */
function shareRoom(parts: Part[], recap: RecapLines, room: number, namedFile?: string): string[] {
  const assured = Math.min(room * RECAP_SHARE.most, recap.essentialSize + room * RECAP_SHARE.older);
  const usual = recap.fit(
    Math.floor(Math.max(assured, room - essentialSize(parts, room) - LEAST_ROOM_FOR_PARTS)),
    USUAL_WIDTH,
  );
  const notes = fitParts(parts, room - sizeOf(usual), namedFile);
  const widened = usual.length ? recap.fit(room - sizeOf(notes)) : [];
  return [...notes, ...(sizeOf(widened) > sizeOf(usual) ? widened : usual)];
}

/** Goal and next action come first and always fit. The parts share what is left. */
export function taskDigest(
  context: SessionContext,
  task: Task,
  parts: Part[],
  recap: RecapLines,
  budget: number,
): string {
  const header = `carryover: the saved state of this project's task. ${PROVENANCE}`;
  const recall = recallCommand(context, task);
  const { file } = safeSource({ file: task.mainFile, line: 1 });
  return withinCaps(budget, (allowed) => {
    const isFull = allowed >= FULL_FRAME_BUDGET;
    const namedFile = file.length > LONGEST_REPEATED_NAME[isFull ? 'full' : 'short'] ? file : undefined;
    const footer = isFull
      ? `To search all notes and past fixes: ${recall}\nTo record progress, ${howToSave(context, task)}`
      : allowed >= SAVE_COMMAND_BUDGET
        ? `Search: ${recall}\nSave: ${howToSave(context, task).replace('run: ', '')}`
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
    return assemble([...lines, ...shareRoom(parts, recap, allowed - assemble(lines).length, namedFile)]);
  });
}
