// The status of a step in a plan that carryover did not write, where it may stand anywhere on the line.

import { bareStatus, type Meaning, statedStatus, taskStatusOf } from '../task/status.ts';

const EMOJI = '[✅✓✔☑⬜⏳☐❌⏸⏭⛔▶]|🔄|🚧|🟡|🔲|🚫';
const LEADING_SIGN = new RegExp(
  String.raw`^[*_ ]*(?:\[[^\]]{0,16}\](?!\()|【[^】]{1,8}】|${EMOJI}|\x60[\w -]{3,16}\x60)\ufe0f?`,
);
/** Where a status may begin. First what sets it off plainly; then a colon, a full stop, backticks or capitals. */
const OPENINGS = new RegExp(
  String.raw`([[(（【—–]| - |${EMOJI})|[:：。→←]|\.(?= [A-Z])|(?<! (?:to|as|is|be)) (?=\x60|\**[A-Z]{2}[A-Z _]{2})`,
  'g',
);
/** What follows a status, and not the first word of a sentence. */
const CLOSING = new RegExp(
  String.raw`^(?:中|\ufe0f)?[*_\x60\])）】 ]*(?:$|[:：—–,，،;；(（。]|\.(?:\s|$)|-\s|\d{4}|${EMOJI})`,
);
/** In brackets or after a dash, a remark may follow too: "(done in March)", "— blocked by the audit". */
const WITH_REMARK = /^(?:completed?|done|skipped|cancell?ed|blocked|deferred) (?:on|in|by|at|until|via|for|with) /i;

/** Status words that also name a step, as in "Phase 2: Planning". */
const ALSO_A_NAME =
  /^(?:new|open|draft|ready|active|failed|closed|(?!pend|ongo)\w+ing|取消|终止|終止|等待|entwurf|borrador|مخطط)$/i;

/** What points at the step in hand, and is no part of its text: "← we are here", "(in progress)". Not "prev <- next". */
const POINTER =
  / *(?:(?:←|<-+(?!-| ?(?:current|next|now))|<--+|⬅\ufe0f?|👈)[*_ ]{0,3}(?:(?:\w+ ){0,2}here|current(?: step| task| phase)?|next|now|in.progress|[当當]前.{0,2}|[进進]行中|下一步)|[*_]{0,2}[(（[](?:in.progress|wip|[进進]行中)[)）\]])[*_]{0,2}$/i;

/** The status that follows a step's own words. */
function laterStatus(text: string, plainOnly: boolean): Meaning | undefined {
  for (const { index, 0: opening, 1: isPlain } of text.slice(0, 400).matchAll(OPENINGS)) {
    const from = isPlain ? index : index + opening.length;
    const stated = index && (isPlain || !plainOnly) ? statedStatus(text.slice(from, from + 100)) : undefined;
    if (!stated) continue;
    const after = text.slice(from + stated.end, from + stated.end + 60);
    // "Add the states: done, paused" lists words.
    if (!isPlain && (/^[,，]/.test(after) || ALSO_A_NAME.test(text.slice(from + stated.start, from + stated.end))))
      continue;
    if (CLOSING.test(after) || (isPlain && WITH_REMARK.test(text.slice(from + stated.start, from + stated.end + 8))))
      return stated.meaning;
  }
  return undefined;
}

/**
 * Reads `✅ Parse`, `[wip] Parse`, `Done: parse`, `Parse (done)` and `Parse — in progress`, but not `Complete the
 * parser`. The text comes back without a pointer, or a checkbox or emoji at its start. With `plainOnly`, it takes
 * brackets, a dash or an emoji.
 */
export function statusInText(text: string, plainOnly = false): { meaning?: Meaning; text: string } {
  if (/^[*_ ]{0,4}~~/.test(text)) return { meaning: laterStatus(text, true) === 'done' ? 'done' : 'cancelled', text };
  const sign = LEADING_SIGN.exec(text.slice(0, 30))?.[0];
  const signed = plainOnly && sign?.includes('`') ? undefined : bareStatus(sign);
  const rest = signed ? text.slice(sign?.length).replace(/^\ufe0f?[ :]*/, '') : text;
  const leading =
    signed ??
    (plainOnly ? undefined : bareStatus(/^(?:DONE|WIP)(?= +[a-z])|^[^:：—–]{2,20}(?=[:：—–]| - )/.exec(text)?.[0]));
  const meaning = leading && leading !== 'pending' ? leading : (laterStatus(text, plainOnly) ?? leading);
  const isLive = !meaning || meaning === 'pending' || meaning === 'doing';
  const bare =
    isLive && rest.length < 500 && holdsAny(rest, '←,<-,⬅,👈,progress,wip,行中') && rest.replace(POINTER, '');
  return bare && bare !== rest ? { meaning: 'doing', text: bare } : { meaning, text: rest };
}

const NOTHING_NEXT =
  /^[^a-z\u00c0-\u1fff\u3040-\ud7af]*(?:(?:none|nothing(?: (?:left|else|further|more|pending|remaining|to do))*|n\/a|no (?:further|more|remaining|pending|next|immediate|outstanding|open)(?: \w+){1,3}|无|無|暂无|ninguno|keine?r?)[*_ ]*(?:$|[^a-z\u00c0-\u1fff\u3040-\ud7af ])|(?:none|nothing) (?:for|at) )/i;
const ENDS_WITH_NOTHING_NEXT =
  /[,;.—–-] no (?:follow-?ups?|further (?:work|actions?|steps))(?: needed| required)?\W*$/i;
const ALL_DONE =
  /^\W*(?:all (?:[\w-]+ ){0,2}(?:phases|tasks|steps|stages|items|work)|(?:the |this )?(?:task|work|project|plan)|everything|every (?:step|phase|task)(?: (?:in|of) the plan)?) (?:are |is |have been )?(?:now |fully )?(?:completed?|done|finished)(?:[*_ ]*(?:$|[^\w ])| (?:and|successfully)\b)|^\W*(?:(?:所有|全部)[阶階]段|任务|任務)均?已?(?:全部)?(?:完成|[结結]束)(?![\u3400-\u9fff])/i;

/** Spares a hook the compiling of a long pattern that cannot match. */
export function holdsAny(text: string, words: string): boolean {
  const lower = text.toLowerCase();
  return words.split(',').some((word) => lower.includes(word));
}

const NONE = 'no sin ninguno ninguna ningún nada kein keine keiner keins nichts لا ليس بدون';
const AROUND_NONE =
  'hay más por ahora el de momento actualmente hacer que conocido conocidos activos pendiente pendientes bloqueo bloqueos bloqueante bloqueantes bloqueadores impedimentos pasos tareas es gibt derzeit aktuell aktuellen momentan zurzeit bisher zur zeit im moment mehr zu tun offen offenen bekannt bekannten weiteren vorhanden blocker blockaden hindernisse schritte aufgaben يوجد توجد هناك شيء أي حاليا الآن حتى في الوقت الحالي عوائق معوقات خطوات مهام متبقية أخرى';
const NONE_UNSPACED =
  /^(?:目前|[当當]前|[暂暫][时時]?)?(?:[无無]|[没沒]有)(?:任何)?(?:阻[塞碍礙](?:[项項点點]|问题|問題)?)?$/;

/** "Derzeit keine", "Sin bloqueos". Every word must be known, as "Keine Zugangsdaten" and "Sin acceso" tell of a lack. */
export function saysThereIsNone(text: string): boolean {
  if (!holdsAny(text.slice(0, 60), 'no ,sin ,ning,nada,kein,nichts,لا,ليس,بدون,无,無,没,沒')) return false;
  const [sentence = ''] = text.slice(0, 100).split(/[.(（。—–]| - /);
  const words = sentence.toLowerCase().match(/[a-z\d\u00c0-\u024f\u0621-\u064a\u3040-\ud7af][^\s,،*_!]*/g) ?? [];
  const isIn = (list: string, word: string): boolean => ` ${list} `.includes(` ${word.replace('\u064b', '')} `);
  if (words.length === 1 && NONE_UNSPACED.test(words.join(''))) return true;
  return words.some((word) => isIn(NONE, word)) && words.every((word) => isIn(NONE, word) || isIn(AROUND_NONE, word));
}

/** The whole clause, so that "Todas las fases completadas salvo la última" is none of them. */
const ALL_DONE_TRANSLATED =
  'todas las fases completadas,todas las fases completas,todas las fases están completas,todas las tareas completadas,todo completado,todo terminado,todo hecho,proyecto completado,proyecto terminado,alle phasen abgeschlossen,alle phasen sind abgeschlossen,alle phasen erledigt,alle aufgaben erledigt,alle schritte erledigt,alles erledigt,alles fertig,projekt abgeschlossen,جميع المراحل مكتملة,كل المراحل مكتملة,اكتملت جميع المراحل,اكتمل المشروع';

/** "All five phases are complete", "Task finished". */
export function saysWholeIsDone(text: string): boolean {
  const head = text.slice(0, 100);
  const bare = head.toLowerCase().replace(/^[*_ ✅]+|[*_ .!✅]+$/g, '');
  if (ALL_DONE_TRANSLATED.split(',').includes(bare)) return true;
  const mayBe =
    holdsAny(head, 'all ,task ,work ,project ,plan ,every,任务,任務,所有,全部') &&
    holdsAny(head, 'complete,done,finished,完成,束');
  return mayBe && ALL_DONE.test(head) && !/\b(?:but|except|when|once|phase \d|planning|research)\b/i.test(head);
}

/** For a line about the whole work, where "Done" is enough. */
export const saysAllIsDone = (text: string): boolean => taskStatusOf(text) === 'completed' || saysWholeIsDone(text);

/** For a "next step" such as "None" or "All tasks complete", which says that there is none. */
export const saysNothingIsNext = (text: string): boolean =>
  (holdsAny(text.slice(0, 100), 'none,nothing,no ,n/a,无,無,ningun,kein') && NOTHING_NEXT.test(text.slice(0, 100))) ||
  (holdsAny(text.slice(-60), ' no f') && ENDS_WITH_NOTHING_NEXT.test(text.slice(-60))) ||
  saysThereIsNone(text) ||
  saysAllIsDone(text);
