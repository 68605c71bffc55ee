import { posix } from 'node:path';
import { minuteOf } from '../base/dates.ts';
import { clip } from '../base/plain.ts';
import { savedTime } from '../checkpoint/last-save.ts';
import { pathWithin } from '../files/read.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import type { SessionContext } from '../session/context.ts';
import type { Task } from '../task/task.ts';
import { essentialSize, fitParts, type Part, sizeOf } from './budget.ts';
import { safeSource } from './cite.ts';
import { coreLine, fenced, howToSave, lagRemark, PROVENANCE, recallCommand, withinCaps } from './frame.ts';
import { type RecapLines, USUAL_WIDTH } from './recap-lines.ts';

/** Below this budget, the frame gives up what an agent can do without. */
const FULL_FRAME_BUDGET = 3000;
/** Below this one, it also leaves out how to save. */
const SAVE_COMMAND_BUDGET = 1500;
/** A main file with a longer name is named once, beside the folder, and not in every citation. */
const LONGEST_REPEATED_NAME = 20;
/** Enough to say that there are warnings or blockers. */
const LEAST_ROOM_FOR_PARTS = 60;

/** The most of the room that the recap takes from essential notes, and how much of that is for words already saved. */
const RECAP_SHARE = { most: 0.6, older: 0.2 };

/** `namedFile` is the task's main file, where the first line names it and citations give only a line number. */
interface Frame {
  isFull: boolean;
  namedFile?: string;
}

function placeLine({ project }: SessionContext, task: Task, width: number, { isFull, namedFile }: Frame): string {
  const folder = safeLine(isFull ? task.folder : (pathWithin(project.workFolder, task.folder) ?? task.folder) || '.');
  const place = folder.length > width ? `…${folder.slice(-width).toWellFormed()}` : folder;
  const name = isFull || !place.endsWith(task.name) ? ` "${safeClip(task.name, 50)}"` : '';
  const time = savedTime(task);
  const saved = time ? `, saved ${minuteOf(time).replace(' 00:00', '')}` : '';
  const status = task.status === 'unknown' ? 'status Unknown' : task.status + (task.mayLag ? ' as last marked' : '');
  const path = namedFile ? `${place}/${namedFile}` : place;
  // A stream's running ledger lies outside its folder.
  return `Task${name} in ${namedFile?.startsWith('../') && place === folder ? posix.normalize(path) : path}: ${status}${saved}`;
}

/** The task's place, goal, phase and next action, each within about `width` characters. */
function openingLines(context: SessionContext, task: Task, width: number, frame: Frame): string[] {
  const line = (label: string, key: 'goal' | 'phase' | 'next', most = width): string => {
    const fact = task[key];
    const needsNoCitation = !frame.isFull && fact?.file === task.mainFile && fact.text.length <= most;
    return needsNoCitation
      ? `${label}: ${safeClip(fact.text, most)}${lagRemark(task, key)}`
      : coreLine(label, task, key, most, frame.namedFile);
  };
  return [
    placeLine(context, task, Math.floor(Math.max(40, width * 0.7)), frame),
    line('Goal', 'goal'),
    ...(task.phase ? [line('Phase', 'phase', Math.min(160, Math.floor(width / 3)))] : []),
    line('Next action', 'next'),
  ];
}

function footerFor(context: SessionContext, task: Task, budget: number): string {
  const [recall, save] = [recallCommand(context, task), howToSave(context, task)];
  if (budget >= FULL_FRAME_BUDGET) return `To search all notes and past fixes: ${recall}\nTo record progress, ${save}`;
  if (budget >= SAVE_COMMAND_BUDGET) return `Search: ${recall}\nSave: ${save.replace('run: ', '')}`;
  return clip(`Search: ${recall}`, budget / 5);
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
function shareRoom(parts: Part[], recap: RecapLines, room: number, { isFull, namedFile }: Frame): string[] {
  const assured = Math.floor(Math.min(room * RECAP_SHARE.most, recap.essentialSize + room * RECAP_SHARE.older));
  const spare = room - essentialSize(parts, room) - LEAST_ROOM_FOR_PARTS;
  // In a small digest, only the user's own words may push out essential notes.
  const isCrowded = !isFull && spare < recap.essentialSize;
  const usual = isCrowded ? recap.fitWords(assured) : recap.fit(Math.max(assured, spare), USUAL_WIDTH);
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
  const { file } = safeSource({ file: task.mainFile, line: 1 });
  return withinCaps(budget, (allowed) => {
    const isFull = allowed >= FULL_FRAME_BUDGET;
    const frame = { isFull, namedFile: isFull && file.length <= LONGEST_REPEATED_NAME ? undefined : file };
    const footer = footerFor(context, task, allowed);
    const assemble = (lines: string[]): string => `${header}\n${fenced(lines)}\n${footer}`;
    for (let width = Math.floor(Math.max(400, allowed / 6)); ; width -= 10) {
      const opening = openingLines(context, task, width, frame);
      const room = allowed - assemble(opening).length;
      if (room >= LEAST_ROOM_FOR_PARTS || width <= 10)
        return assemble([...opening, ...shareRoom(parts, recap, room, frame)]);
    }
  });
}
