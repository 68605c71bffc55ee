export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

/** Local time as `YYYY-MM-DD HH:MM:SS`. */
export function stamp(time: number): string {
  const local = time - new Date(time).getTimezoneOffset() * MINUTE;
  return new Date(local).toISOString().slice(0, 19).replace('T', ' ');
}

export const dayOf = (time: number): string => stamp(time).slice(0, 10);
export const minuteOf = (time: number): string => stamp(time).slice(0, 16);

/** `YYYYMMDD_HHMM`, for file names. */
export const compactStamp = (time: number): string => minuteOf(time).replace(/[-:]/g, '').replace(' ', '_');

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

function calendarDay(text: string): { parts: number[]; rest: string } | undefined {
  const found = (match: RegExpExecArray, ...parts: unknown[]) => ({
    parts: parts.map(Number),
    rest: text.slice(match.index + match[0].length),
  });
  const yearFirst =
    /(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?/.exec(text) ?? /(?<!\d)(20\d\d)([01]\d)([0-3]\d)(?!\d)/.exec(text);
  if (yearFirst) return found(yearFirst, ...yearFirst.slice(1));
  const named =
    /(?:(\d\d?)(?:st|nd|rd|th)?[ -])?([a-z]{3})[a-z]{0,6}\.?[ -](?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})/i.exec(text);
  const month = MONTHS.indexOf(named?.[2]?.toLowerCase() ?? '') + 1;
  if (named && month && (named[1] ?? named[3])) return found(named, named[4], month, named[1] ?? named[3]);
  const yearLast = /(\d\d?)[-/.](\d\d?)[-/.](\d{4})/.exec(text);
  if (!yearLast) return undefined;
  const [first, second] = [Number(yearLast[1]), Number(yearLast[2])];
  if (first > 12 || first === second) return found(yearLast, yearLast[3], second, first);
  return second > 12 ? found(yearLast, yearLast[3], first, second) : undefined;
}

/** Reads the first date in a short text, with its time if it has one. An ambiguous one, like 01/02/2026, is not read. */
export function parseDate(text: string): number | undefined {
  const day = calendarDay(text.slice(0, 200));
  if (!day) return undefined;
  const [year = 0, month = 0, date = 0] = day.parts;
  if (month < 1 || month > 12 || date < 1 || date > 31) return undefined;
  const [, hour = 0, minute = 0, second = 0, half = '', zone] =
    /^[T_, ]{1,2}(\d\d?)[:-]?(\d\d)(?::(\d\d))?(?:\.\d+)? ?([ap]m)?(Z|[+-]\d\d:\d\d)?/i.exec(day.rest) ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const local = new Date(year, month - 1, date, hours, Number(minute), Number(second)).getTime();
  return zone ? Date.parse(`${stamp(local).replace(' ', 'T')}${zone.toUpperCase()}`) || local : local;
}

export function age(time: number): string {
  const minutes = Math.max(0, Math.floor((Date.now() - time) / MINUTE));
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}
