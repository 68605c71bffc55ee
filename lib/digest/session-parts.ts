import { someOf } from '../base/plain.ts';
import type { TranscriptEvent } from '../harness/harness.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import type { MirroredTask } from '../session/native-tasks.ts';
import type { UnsavedWork } from '../session/unsaved.ts';
import type { Part } from './budget.ts';

export const textPart = (title: string, weight: number, texts: string[], essential = texts.length): Part => ({
  title,
  weight,
  essential,
  lines: texts.map((text) => ({ text })),
  total: texts.length,
  isUrgent: true,
});

/** An error usually ends a command's output. */
function ending(text: string, length: number): string {
  const line = safeLine(text);
  return line.length > length ? `…${line.slice(-length).replace(/^[\udc00-\udfff]/, '')}` : line;
}

function stoppingPoint(last: TranscriptEvent | undefined): string | undefined {
  if (last?.kind === 'reply') return `The agent last said: ${safeClip(last.text, 400)}`;
  if (last?.kind === 'request') return 'The agent had not yet answered that request.';
  if (last?.kind === 'edit')
    return `The agent stopped in mid-turn, after editing ${safeClip(last.path.split(/[\\/]/).at(-1) ?? '', 80)}.`;
  return last?.kind === 'command'
    ? `The agent stopped in mid-turn, after running: ${safeClip(last.command, 120)}`
    : undefined;
}

export function unsavedPart(work: UnsavedWork | undefined): Part {
  const { harnesses = [], requests = [], files = [], failure, last } = work ?? {};
  const [latest, ...earlier] = requests;
  const edited = [...files].slice(0, 200).map((file) => safeClip(file, 80));
  const texts = [
    latest && `Last request: ${safeClip(latest, 700)}`,
    stoppingPoint(last),
    edited.length > 0 && `Files edited: ${someOf(edited, 8)}`,
    failure && `Last failing command: ${safeClip(failure.command, 100)} → ${ending(failure.output, 160)}`,
  ].filter((text) => typeof text === 'string');
  const title = `Unsaved work (${[...harnesses].join(' and ')} transcript${[...harnesses].length > 1 ? 's' : ''})`;
  return textPart(
    title,
    5,
    [...texts, ...earlier.map((text) => `Earlier request: ${safeClip(text, 300)}`)],
    texts.length + 1,
  );
}

/** The item in progress and the next unblocked one carry their descriptions. */
export function nativePart(tasks: MirroredTask[]): Part {
  const upNext = tasks.find(({ status, waitsFor }) => status === 'pending' && !waitsFor.length);
  const texts = tasks.map((task) => {
    const { status, title, description, waitsFor } = task;
    const mark = status === 'in_progress' ? '[in progress] ' : task === upNext ? '[next] ' : '';
    return safeLine(
      `${mark}${title}${waitsFor.length ? ` (after: ${waitsFor.join('; ')})` : ''}${mark && description ? ` — ${description}` : ''}`,
    );
  });
  return textPart("Unfinished in the agent's own task list", 4, texts);
}
