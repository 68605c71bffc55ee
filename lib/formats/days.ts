// The day that a log entry names. Entries seldom give their year, so days are only ordered within one.

/** In English, Spanish and German. */
const MONTHS = [
  'jan|january|januar|ene|enero',
  'feb|february|februar|febrero',
  'mar|march|mär|märz|marzo',
  'apr|april|abr|abril',
  'may|mai|mayo',
  'jun|june|juni|junio',
  'jul|july|juli|julio',
  'aug|august|agosto',
  'sep|sept|september|septiembre',
  'oct|october|okt|oktober|octubre',
  'nov|november|noviembre',
  'dec|december|dez|dezember|dic|diciembre',
];
const MONTH = `(?:${MONTHS.join('|')})\\b`;
const DATE = new RegExp(
  String.raw`(?<![\w.])(?:(?:20\d\d(?:[-/.]| ?年 ?))?(\d\d?)(?:[-/]| ?月 ?)(\d\d?)(?![\d%])|(\d\d)\.(\d\d)\.|(${MONTH})\.? (\d\d?)\b|(\d\d?)(?:st|nd|rd|th|\.| de)?[ -](${MONTH}))`,
  'i',
);

const dayNumber = (month: number, date: number): number => month * 32 + date;
export const YEAR = dayNumber(12, 0);

/** Whether a day falls in the weeks after `time`. Further on, it is rather one of the year before, or a misread one. */
export function isSoonAfter(day: number, time: number): boolean {
  const date = new Date(time);
  const days = (day - dayNumber(date.getMonth() + 1, date.getDate()) + YEAR) % YEAR;
  return days > 0 && days < YEAR / 6;
}

/** `12-07`, `12/7`, `07.12.`, `Dec 7`, `12月7日`, starting within `reach` characters. */
export function dayIn(text: string, reach: number): number | undefined {
  const head = text.slice(0, reach + 16);
  const found = /\d/.test(head) ? DATE.exec(head) : null;
  if (!found || found.index > reach) return undefined;
  const name = (found[5] ?? found[8])?.toLowerCase();
  const month = name
    ? MONTHS.findIndex((spellings) => spellings.split('|').includes(name)) + 1
    : Number(found[1] ?? found[4]);
  const date = Number(found[2] ?? found[3] ?? found[6] ?? found[7]);
  const [small, large] = month > 12 ? [date, month] : [month, date];
  return small <= 12 && large <= 31 ? dayNumber(small, large) : undefined;
}
