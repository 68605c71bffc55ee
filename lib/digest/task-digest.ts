import type { Setting } from '../hook/hook.ts';
import type { Task } from '../task.ts';
import { minuteOf, parseDate } from '../text/dates.ts';
import { clip } from '../text/plain.ts';
import { safeLine } from '../text/redact.ts';
import { fitParts, type Part } from './budget.ts';
import { coreLine, fenced, howToSave, PROVENANCE, recallCommand, withinCaps } from './frame.ts';

/** The notes' own date where they give one, since a clone resets every file's time. */
export const savedTime = ({ savedOn, savedAt, checkpoint }: Task): number =>
  checkpoint?.exact?.time ?? parseDate(savedOn ?? '') ?? savedAt;

function identity(task: Task, width: number): string {
  const folder = safeLine(task.folder);
  const place = folder.length > width ? `…${folder.slice(-width).toWellFormed()}` : folder;
  const time = savedTime(task);
  const saved = time ? `, saved ${minuteOf(time).replace(' 00:00', '')}` : '';
  return `Task "${clip(safeLine(task.name), 50)}" in ${place}: ${task.status === 'unknown' ? 'status Unknown' : task.status}${saved}`;
}

/** Goal and next action come first and always fit. The parts share what is left. */
export function taskDigest(setting: Setting, task: Task, parts: Part[], budget: number): string {
  const header = `carryover: the saved state of this project's task. ${PROVENANCE}`;
  const recall = `To search all notes and past fixes: ${recallCommand(setting, task)}`;
  const save = `To record progress, ${howToSave(setting, task)}`;
  return withinCaps(budget, (allowed) => {
    const footer = allowed >= 1500 ? `${recall}\n${save}` : clip(recall, allowed / 5);
    const assemble = (lines: string[]): string => `${header}\n${fenced(lines)}\n${footer}`;
    const core = (width: number): string[] => [
      identity(task, Math.floor(Math.max(40, width * 0.7))),
      coreLine('Goal', task, 'goal', width),
      ...(task.phase ? [coreLine('Phase', task, 'phase', Math.min(160, Math.floor(width / 2)))] : []),
      coreLine('Next action', task, 'next', width),
    ];
    let width = Math.floor(Math.max(200, allowed / 6));
    while (width > 10 && assemble(core(width)).length > allowed) width -= 10;
    const lines = core(width);
    return assemble([...lines, ...fitParts(parts, allowed - assemble(lines).length)]);
  });
}
