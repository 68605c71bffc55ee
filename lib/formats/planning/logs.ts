// findings.md and progress.md, which begin as templates and keep much of their scaffolding.

import { DAY, parseDate } from '../../base/dates.ts';
import { count } from '../../base/plain.ts';
import type { Document, Span } from '../../files/document.ts';
import { itemsIn } from '../../markdown/items.ts';
import { logOf, looseEntries, readLog, undatedText } from '../../markdown/log.ts';
import { factAt, factsOf, sectionsOf, titleOf } from '../../markdown/sections.ts';
import { without } from '../../markdown/withhold.ts';
import { bareStatus } from '../../task/status.ts';
import type { Fact, Log } from '../../task/task.ts';
import { namesOf, topicOf } from '../topics.ts';
import { LATEST, newestOf, type Update, updatesIn } from '../updates.ts';
import { statusAmong } from './checkboxes.ts';
import { isUnfilled } from './statements.ts';

/** Lines in italics below a rule: a template's advice to its user. */
const FOOTER = /\n---+\r?\n(?:(?:\r?\n|<!--[^>]{0,500}-->\r?\n){0,4}[*_][^*_ \n][^\n]{0,200}[*_]\r?(?:\n|$)){1,5}/g;
/** A label with nothing after it, or the time at which a phase started. */
const BARE_LABEL = /^[^:：]{1,30}[:：][\s;*-]*$|^\**(?:started|开始时间|開始時間|inicio|gestartet)\**[:：].{0,30}$/i;
/** From the list of files that closes each phase's entry. */
const ONLY_A_FILE = /^`?[\w./-]+\.\w{1,5}`?(?: ?[(（][^)）]*[)）])?(?:;|$)/;
const MOST_CANDIDATES = 80;
const LOG_END_BYTES = 1500;
const SAME_SAVE_MS = 5000;

function isScaffolding(fact: Fact): boolean {
  const head = fact.text.slice(0, 300);
  const [label = '', value] = head.split(/[:：]/);
  return (
    isUnfilled(fact) ||
    BARE_LABEL.test(head) ||
    ONLY_A_FILE.test(head) ||
    (topicOf(label) === 'status' && !!bareStatus(value))
  );
}

const withoutFooters = (document: Document): Document =>
  without(
    document,
    Array.from(document.raw.matchAll(FOOTER), ({ index, 0: footer }) => ({ start: index, end: index + footer.length })),
  );

/** In a log that grows at the top, the sections below the newest day's. */
function olderDays(document: Document): Span[] {
  const head = { start: document.start, end: Math.min(document.end, 50_000) };
  const days = document
    .headingsIn(head)
    .map(({ start, end, level }) => ({ start, time: (level > 1 && parseDate(document.text(start, end))) || 0 }))
    .filter(({ time }) => time);
  const [first, second] = days;
  return first && second && first.time > (days.at(-1)?.time ?? 0) ? [{ start: second.start, end: document.end }] : [];
}

/** The newest entries that say something. Tables come last: in the templates they close the file, whatever their age. */
export function recentIn(file: Document | undefined, recent: number): Log | undefined {
  if (!file) return undefined;
  const plain = withoutFooters(file);
  const document = without(plain, olderDays(plain));
  const { facts, pinned, total } = readLog(document, MOST_CANDIDATES);
  const isRow = ({ text }: Fact): boolean => /(?:^|[—:] )\| /.test(text.slice(0, 200));
  const sentences = facts.slice(pinned).filter((fact) => !isRow(fact) && !isScaffolding(fact));
  const rows =
    facts.slice(pinned).some(isRow) && sentences.length < recent && document.end < 100_000 ? filledRows(document) : [];
  const entries = [...facts.slice(0, pinned), ...sentences, ...rows];
  return { facts: entries.slice(0, pinned + recent), pinned, total: total - facts.length + entries.length };
}

/** A log's entries, without what is left of its template. */
export const loggedUpdates = (log: Document | undefined): Update[] =>
  (log ? updatesIn(log, 0) : [])
    .map((update) => ({ ...update, facts: update.facts.filter((fact) => !isScaffolding(fact)) }))
    .filter(({ facts }) => facts.length);

/** The newest of a log, whichever way it grows. */
export function latestIn(log: Document | undefined, updates: Update[]): Log | undefined {
  const [oldest = 0, newest = 0] = [updates[0], updates.at(-1)].map((update) => update?.facts[0]?.line);
  if (!log || newest >= oldest || olderDays(log).length) return recentIn(log, LATEST);
  return { facts: newestOf(updates), pinned: 0, total: updates.length };
}

/** A log that is older than the plan cannot overrule it. */
export const currentLog = (file: Document | undefined, plan: Document): Document | undefined =>
  file && file.modifiedAt >= plan.modifiedAt - SAME_SAVE_MS ? file : undefined;

/** File times show in any language that the work has gone on without the plan. */
export function outlasting(log: Document | undefined, plan: Document): Fact | undefined {
  const days = log ? Math.floor((log.modifiedAt - plan.modifiedAt) / DAY) : 0;
  const text = `${log?.file} was written ${count(days, 'day')} after the plan, so the steps may be out of date.`;
  return log && days > 0 ? factAt(log, log.start, text) : undefined;
}

/** The end of a log. A status line comes with the title of its section. */
export function lastLogged(file: Document | undefined): Fact[] {
  if (!file) return [];
  const end = olderDays(file)[0]?.start ?? file.end;
  const items = itemsIn(file, { start: file.lineStart(Math.max(file.start, end - LOG_END_BYTES)), end });
  return items.flatMap((item) => {
    const status = statusAmong([item]);
    const heading =
      status && file.headingsIn({ start: Math.max(0, item.start - LOG_END_BYTES), end: item.start }).at(-1);
    if (heading) return [factAt(file, item.start, `${titleOf(file, heading)} (${status})`)];
    return item.kind === 'row' || item.mark?.trim() === '' ? [] : factsOf(file, [item]);
  });
}

/** Without the rows that hold a placeholder, or the template's questions for taking stock. */
function filledRows(document: Document): Fact[] {
  const rows = itemsIn(document, document).filter(({ kind }) => kind === 'row');
  return factsOf(document, rows)
    .filter(({ text }) => text.includes(' — ') && !/[?？؟] — |\[[^\]]*\]$/.test(text.slice(0, 200)))
    .reverse();
}

/** The section for links and paths in findings.md, which newer findings would otherwise bury. */
export function resourcesIn(file: Document | undefined): Log | undefined {
  if (!file) return undefined;
  const findings = withoutFooters(file);
  const entries = sectionsOf(findings)
    .filter(({ name }) => namesOf('resources').includes(name))
    .flatMap(({ heading }) => looseEntries(findings, heading));
  return logOf(findings, entries, entries, 0, (entry) => undatedText(findings, entry));
}
