// Tells open work from what else stands in a plan or a ledger. What is in doubt is quoted as a note, and not asserted.

import type { Item } from '../markdown/items.ts';
import { ownState } from '../markdown/step-lists.ts';
import {
  holdsAny,
  saysNothingIsNext,
  saysThereIsNone,
  saysWholeIsDone,
  statusInText,
} from '../markdown/step-status.ts';
import { safeClip } from '../secrets/redact.ts';
import { statedStatus, taskStatusOf, todoStateFor } from '../task/status.ts';
import type { Fact, Todo } from '../task/task.ts';
import { callsOff, givesThisUp, hasCue, hasVerdict, isOrder } from './cues.ts';

export const saying = ({ file, line }: Fact, text: string): Fact => ({ file, line, text });

export function stepFrom(fact: Fact): Todo {
  const { meaning, text } = statusInText(fact.text.replace(/; (?:done|completed): true\b/, ' (done)'));
  return { ...fact, text, state: todoStateFor(meaning) ?? 'open' };
}

export const unticked = (items: Item[]): Item[] => items.filter((item) => ownState(item).state !== 'done');

/** Authors also write that there are none, and keep those that are struck out or resolved. */
export function stillBlocks({ text }: Fact): boolean {
  const isSettled = hasCue(text, 'settled') || saysNothingIsNext(text);
  // The "not" of "not blocked" denies nothing. That of "not fixed" does.
  const saysNone = hasCue(text, 'noBlocker') && /^\W*no(?!ne of)|blocking|blockier|a blocker/i.test(text.slice(0, 500));
  const isDenied = isOrder(text) || (hasCue(text, 'unsettled') && !saysNone);
  return !(isSettled && !isDenied) && !text.includes('~~') && statusInText(text).meaning !== 'done';
}

/** As notes, since the words that settle a blocker can mislead. */
export const settledAmong = (blockers: Fact[]): Fact[] =>
  blockers
    .filter((fact) => !stillBlocks(fact) && !/^\W*no|~~/i.test(fact.text) && !saysThereIsNone(fact.text))
    .map((fact) => saying(fact, `Perhaps settled: ${fact.text}`));

/** A line's own words, then the first few of each remark that follows in brackets or after a dash. */
const partsOf = (text: string): string[] =>
  text
    .slice(0, 500)
    .split(/[(（—–→]|(?<!\w)\[|->| - /)
    .map((part, at) => (at ? (/^ *(?:[^ )）\],，،:：;.]+ ?){0,4}/.exec(part)?.[0] ?? '') : part));

/** A step with a remark such as "(optional)" or "— moved to the next release". */
export function isWaived(text: string): boolean {
  const [head = '', ...remarks] = partsOf(text);
  // The verdict may also follow its reason: "— nobody will buy one, dropped".
  const [, ending = ''] = /[—–].*[,，] *(\S{1,12})$/.exec(text.slice(0, 500)) ?? [];
  return (
    /^\W*op[tc]ional(?:ly\b|mente\b|\**:)|^\**(?:可[选選]|اختياري)\**[:：]/i.test(head) ||
    [...remarks, ending].some((remark) => hasVerdict(remark, 'waived'))
  );
}

/** A listed step that only suggests or warns. */
export const isIdea = (text: string): boolean => isWaived(text) || hasCue(text, 'hedge');

/** A title above what is not to be done now. A numbered task may be called anything. */
export const isAside = (title: string): boolean =>
  /^\W*(?:task|step|phase|tarea|paso|fase|aufgabe|schritt) \d/i.test(title)
    ? isWaived(title)
    : partsOf(title).some((part) => !/^(?:incl|and |with |含|包[括含])/.test(part) && hasCue(part, 'aside'));

/** A line that heads the list below it, such as `**Backend**` or "Possible improvements:". */
export const isLabel = ({ kind, source, mark }: Item): boolean =>
  kind !== 'row' && mark === undefined && source.length < 80 && !/[.。]$|[:：][*_]* *[^*_ ]/.test(source);

/** A label such as "Possible improvements:" ends the steps. */
export function stepsAndIdeas(items: Item[]): [Item[], Item[]] {
  const at = items.findIndex(
    (item, index) =>
      item.kind === 'paragraph' && items[index + 1]?.kind === 'bullet' && isLabel(item) && isAside(item.source),
  );
  return at < 0 ? [items, []] : [items.slice(0, at), items.slice(at)];
}

/** "Nothing pending" and "ready for the next task" use words of open work to say the opposite. */
const IDLE =
  /\b(?:nothing|no) (?:further )?[\w-]+(?: needed| to do)?|\b(?:await\w*|wait\w* for|ready for) (?:the |a )?(?:new|next|further) (?:instruction|task|request|work)s?(?: from.*|\W*)$/gi;

/** Whether a text tells of something still to do, in words or with a clause that gives an order. */
export function looksAhead(text: string): boolean {
  const start = text.slice(0, 500);
  const head = holdsAny(start, 'no ,nothing,new ,next ,further ') ? start.replace(IDLE, '') : start;
  return (
    hasCue(head, 'ahead') ||
    head.split(/[,;.:—-] |[，；。：]/).some((clause) => isOrder(clause) && !saysNothingIsNext(clause))
  );
}

export interface Halt {
  status: 'blocked' | 'paused' | 'cancelled';
  clause: string;
  hasReason: boolean;
}

const BEFORE_HALT =
  /^\W*(?:currently|still|temporarily|(?:phase|step|fase|paso|schritt) \w+(?: is| ist| está)?|(?:work|task) is) |^(?:目前|[当當]前)/i;

const NAMES_A_THING =
  /^[* ]*(?!on |by |until |for |at |since |while |waiting|pending|por |hasta |desde |durch |wegen |bis |seit )[a-z]|^(?![中于於在了至到等])[\u3400-\u9fff]/;

/** A clause that opens with "blocked" or the like: "In progress (blocked on the key)", but not "Blocked users see it". */
export function haltIn(text: string): Halt | undefined {
  const clauses = text.slice(0, 300).split(/[(（[—–，；。]|[,;.] | - /);
  for (const [at, clause] of clauses.entries()) {
    const words = clause.replace(BEFORE_HALT, '');
    const status = taskStatusOf(words);
    if (status !== 'blocked' && status !== 'paused' && (status !== 'cancelled' || at)) continue;
    const { remark = '', end, isSign } = statedStatus(words) ?? {};
    const isName = !isSign && !words.includes('卡在') && NAMES_A_THING.test(words.slice(end));
    if (!isName && !saysNothingIsNext(remark))
      return { status, clause, hasReason: !!remark || at < clauses.length - 1 };
  }
  return undefined;
}

/** Without what a later clause takes back: "Paused on Friday, resumed today". */
function stillHolding({ text }: Fact): string {
  const head = text.slice(0, 500);
  const clauses = hasCue(head, 'stopped') ? head.split(/(?<=[.;!,] |[—–。；，،]| and )/) : [head];
  // The first clause may be "Resumed work was cancelled".
  const at = clauses.findLastIndex((one, index) => index && hasCue(one, 'resumed') && !hasCue(one, 'unsettled'));
  const rest = clauses.slice(at + 1).join('');
  return hasCue(rest, 'stopped') ? head : rest;
}

/** Before a colon these words are a label, as in "Blocked on: nothing". */
const SAYS_WHEN_OR_WHY = /^(?: (?:since|until|while|pending|on|for now|desde|hasta|seit|bis)\b(?!\**:)|[至到])/;

/** "Deferred" and "Skipped" are said of a part of the work as often as of the whole. */
export const isHaltWord = (text: string): boolean =>
  /block|paused(?! for (?:the |to)day)|on hold|bloquead|pausad|pausiert|en pausa|阻塞|卡|暂停|暫停|محظور|متوقف/i.test(
    text,
  );

/** "On hold since May" is about the whole work, whatever follows. "Deferred until May: the sail" heads a part of it. */
export function opensWithHalt(fact: Fact): boolean {
  const text = stillHolding(fact);
  const { meaning, isSign, end } = statedStatus(text) ?? {};
  if ((meaning !== 'paused' && meaning !== 'blocked') || isSign || !SAYS_WHEN_OR_WHY.test(text.slice(end)))
    return false;
  return isHaltWord(text.slice(0, end)) || !/: |：/.test(text.split(/\. |。/)[0] ?? '');
}

const clausesOf = (text: string): string[] =>
  text.split(/[.;!,:][*_]* | - |[—–(（。；，：،]/).filter((clause) => !/for (?:the |to)(?:day|night)/i.test(clause));

const hasStoppingClause = (text: string, isAtTop: boolean): boolean =>
  clausesOf(text).some((clause) => callsOff(clause, isAtTop));

/** A line at the top of a file that calls the work off. Further down, "the task" may be one of many. */
export function stopsWork(fact: Fact): boolean {
  const text = stillHolding(fact);
  const opening = clausesOf(text).find(
    (clause) => !/^[\W\d]*(?:update[\W\d]*)?$/i.test(clause) || /[^ -~]{2}/.test(clause),
  );
  return hasStoppingClause(text, true) || givesThisUp(opening ?? '');
}

/** A line that says that the work as a whole was stopped or is finished. */
export function overrules(fact: Fact): boolean {
  const text = stillHolding(fact);
  const endsWork = (part: string): boolean =>
    saysWholeIsDone(part) ||
    part.split(': ').some((piece) => hasCue(piece, 'overruled')) ||
    (hasCue(part, 'whole') && part.split(/[,，:：(（]/).some((clause) => hasVerdict(clause, 'stopped')));
  return hasStoppingClause(text, false) || text.split(/[.;!] | [—–-] |[。；]/).some(endsWork);
}

/** The warning for a line that puts the steps in doubt. They are then quoted, and the status and next action Unknown. */
export const doubtFrom = (fact: Fact, objection = 'so the steps may be out of date'): Fact =>
  saying(fact, `The notes say "${safeClip(fact.text, 120)}", ${objection}.`);
