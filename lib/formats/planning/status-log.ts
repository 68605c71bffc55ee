import { parseDate } from '../../base/dates.ts';
import { statedStatus } from '../../task/status.ts';
import type { Fact } from '../../task/task.ts';
import { hasCue } from '../cues.ts';

const DAY_AND_MONTH = String.raw`\d\d?[-/]\d\d|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d\d?`;

function timeOf({ text }: Fact): number {
  const day = new RegExp(String.raw`\b(?:${DAY_AND_MONTH})\b`, 'i').exec(text.slice(0, 200))?.[0];
  return parseDate(text) ?? parseDate(`2000-${day}`) ?? parseDate(`${day} 2000`) ?? Number.NaN;
}

/** A status may be kept as a log. Its last entry replaces the others if it is newer and states one, or ends a halt. */
export function withoutOutdated(lines: Fact[]): Fact[] {
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last || first === last) return lines;
  const text = last.text.replace(
    new RegExp(String.raw`^\W{0,3}(?:\d{4}-)?(?:${DAY_AND_MONTH})[*_\]:： —–-]+`, 'i'),
    '',
  );
  const { meaning, isSign, remark = '' } = statedStatus(text) ?? {};
  // "Fixed on Monday: the parser" and "Dropped (the cache)" are about a step.
  const isOfWhole =
    meaning === 'doing' ||
    meaning === 'blocked' ||
    meaning === 'paused' ||
    (meaning && meaning !== 'pending' && (!remark || hasCue(remark, 'delivered')));
  const age = timeOf(last) - timeOf(first);
  const isLatest = hasCue(text, 'resumed') ? !(age < 0) : age > 0 && isOfWhole && !isSign;
  return isLatest ? [{ ...last, text }] : lines;
}
