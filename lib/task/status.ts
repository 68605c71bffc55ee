// The one rule for status words. A task, a phase, a todo and a record each have their own names for the result.

/** English first, then the languages of the planning-with-files templates and a few more. `_` and `-` read as spaces. */
const WORDS = {
  pending:
    'pending,todo,to do,open,new,planned,planning,draft,proposed,queued,ready,upcoming,waiting,awaiting,unstarted,incomplete,unfinished,unresolved,reopened,failed,pendiente,pendente,por hacer,sin empezar,ausstehend,offen,geplant,à faire,en attente,ожидает,معلق,قيد الانتظار,待,待开始,待開始,待办,待辦,待处理,待處理,待执行,待執行,等待,未解决,未解決,未修复,未修復,计划中,計劃中,대기,예정,sin iniciar,sin comenzar,planificado,planificada,en espera,esperando,abierto,abierta,borrador,wartend,wartet,zu erledigen,unerledigt,entwurf,معلقة,في الانتظار,بانتظار,مخطط,مخططة',
  doing:
    'in progress,inprogress,active,doing,started,ongoing,underway,wip,working,running,executing,implementing,current,currently,partial,in review,investigating,en progreso,en curso,activo,em andamento,em progresso,in bearbeitung,in arbeit,laufend,aktiv,en cours,в работе,в процессе,قيد التنفيذ,جار,جاري,نشط,进行,進行,正在,执行中,執行中,开发中,開發中,作業中,진행,진행 중,en proceso,en marcha,en desarrollo,en revisión,activa,läuft,im gange,in umsetzung,جارية,جارٍ,نشطة,قيد العمل,قيد التقدم,قيد المراجعة',
  paused:
    'paused,on hold,suspended,deferred,postponed,parked,shelved,pausado,en pausa,pausiert,zurückgestellt,en pause,приостановлено,متوقف,暂停,暫停,暂缓,暫緩,搁置,擱置,延期,保留中,보류,pausada,suspendido,suspendida,aplazado,aplazada,pospuesto,pospuesta,aparcado,aparcada,angehalten,ausgesetzt,vertagt,auf eis,متوقفة,موقوف,موقوفة,مؤجل,مؤجلة,تم التأجيل,تم الإيقاف,推迟,推遲,暂不做,暫不做',
  blocked:
    'blocked,stuck,bloqueado,bloqueada,blockiert,bloqué,заблокировано,محظور,阻塞,受阻,卡在,卡住,ブロック,차단,atascado,atascada,محظورة,محجوب,محجوبة,متعثر,متعثرة',
  done: 'complete,completed,done,finished,resolved,fixed,solved,closed,shipped,merged,delivered,implemented,completado,completada,completo,completa,terminado,terminada,finalizado,finalizada,hecho,concluído,concluída,abgeschlossen,erledigt,fertig,terminé,terminée,завершено,готово,выполнено,مكتمل,مكتملة,منجز,تم,完成,完毕,完畢,已解决,已解決,已修复,已修復,已实现,已實現,已交付,完了,완료,hecha,listo,concluido,concluida,resuelto,resuelta,cerrado,cerrada,entregado,entregada,implementado,implementada,beendet,fertiggestellt,umgesetzt,behoben,gelöst,geschlossen,منجزة,منتهي,منتهية,انتهى,انتهت,اكتمل,اكتملت,تمت,تم الانتهاء,تم الإنجاز,تم التنفيذ,تم الحل,做完,已结束,已結束',
  cancelled:
    "cancelled,canceled,abandoned,dropped,skipped,aborted,rejected,withdrawn,scrapped,descoped,wontfix,won't fix,won't do,will not do,not needed,not planned,no longer needed,cancelado,cancelada,abandonado,descartado,omitido,abgebrochen,verworfen,übersprungen,annulé,annulée,abandonné,отменено,ملغى,ملغاة,ملغي,取消,放弃,放棄,废弃,廢棄,作废,作廢,跳过,跳過,终止,終止,中止,취소,abandonada,descartada,omitida,anulado,anulada,rechazado,rechazada,no se hará,no es necesario,ya no es necesario,ya no es necesaria,gestrichen,abgesagt,aufgegeben,storniert,abgelehnt,entfällt,entfallen,nicht nötig,nicht mehr nötig,nicht mehr benötigt,ملغية,ملغاه,ألغي,ألغيت,أُلغي,أُلغيت,تم الإلغاء,تم التخطي,مرفوض,مرفوضة,غير مطلوب,غير مطلوبة,不做",
  superseded:
    'superseded,replaced,obsolete,deprecated,reemplazado,obsoleto,ersetzt,取代,替代,reemplazada,sustituido,sustituida,obsoleta,abgelöst,مستبدل,مستبدلة,تم الاستبدال',
  stale: 'stale,outdated,veraltet,过时,過時,desactualizado,desactualizada,überholt',
};

export type Meaning = keyof typeof WORDS;

/** What may stand in a checkbox, or as an emoji in place of a word. */
const SIGNS: [Meaning, string][] = [
  ['done', 'x ✓ ✔ ✅ ☑ √'],
  ['doing', '~ / > -> → 🔄 🚧 🟡 ▶ 🔨'],
  ['blocked', '! ⛔ 🚫'],
  ['paused', '⏸'],
  ['cancelled', '- ⏭'],
  ['pending', '⬜ ⏳ ☐ 🔲 ❌'],
];

const LONGEST_WORD = 20;
const LONGEST_LEAD = 50;
/** A status that has been taken back, as in `~~active~~ → done`. */
const STRUCK_OUT = /^[ *_]*~~[^~]*~~[ →>-]*/;
const BEFORE_WORD = /^(?:\[(?:->|[^\]]?)\]|[^a-z\d\u00c0-\u1fff\u3040-\ud7af])*/;
const SIGN = /\[(->|[^\]]?)\]|[\u2190-\u2bff]|\ud83d[\udc00-\udfff]/;
const NEGATION = /^(?:not(?: yet)?|no|a[uú]n no|todavía no|nicht|noch nicht|non|não|не|غير|لم) |^(?:尚?未|没有?|沒有?)/;
/** These are a status only when negated, as in 未开始 and "nicht begonnen". */
const BEGUN =
  /^(?:begun|begonnen|gestartet|iniciad[oa]|commencé|начато|empezad[oa]|comenzad[oa]|angefangen|يبدأ|تبدأ|开始|開始|着手)/;
const PARTLY =
  /^(?:almost|nearly|mostly|largely|partly|partially|half|\d\d?(?:\.\d+)? ?%|casi|parcialmente|fast|teilweise|größtenteils|شبه) ?|^(?:大?部分|基本)已?/;
const WHOLLY =
  /^(?:all(?: \d+)?(?: phases| tasks| steps| items| work)?(?: are| is)?|everything(?: is)?|already|fully|100 ?%) |^(?:(?:所有|全部)(?:阶段|階段|任务|任務)?)?[均都]?(?:已[经經被]?)?(?:全部)?/;
/** "Completed on Friday" ends the work. "Completed phase 1" and "dropped the tables" only report a step. */
const ENDS_THERE =
  /^了?(?:[ *`]*(?:$|[^ *`a-z\d\u00c0-\u1fff\u3040-\ud7af]|\d{4}|[于於并並،؛]|(?:بسبب|بتاريخ|بنجاح)(?![^ .]))|[*`]* (?:on|at|in|by|as|and|with|via|per|for|after|because|due|since|[a-z]+ly|today|yesterday|el|am|le|por|porque|durch|wegen|vom|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d+)\b)/;
/** After "done", a list of what is done or an exception means that the rest is not. */
const DONE_IN_PART =
  /^[ *`]*(?:[:：](?![ *]*(?:$|\d{4}))|[,،(—]? *(?:except|apart from|but|partially|partly|mostly|excepto|salvo|pero|außer|bis auf|aber|باستثناء|لكن|\d\d? ?%)(?![a-z]))/;

let meanings: Map<string, Meaning> | undefined;

/** The longest status word that `text` starts with. */
function wordAt(text: string): { meaning: Meaning; length: number } | undefined {
  meanings ??= new Map(
    Object.entries(WORDS).flatMap(([meaning, words]) => words.split(',').map((word) => [word, meaning as Meaning])),
  );
  for (let length = Math.min(LONGEST_WORD, text.length); length > 0; length--) {
    const meaning = meanings.get(text.slice(0, length));
    const isUnspaced = text.charCodeAt(0) >= 0x3040;
    if (meaning && (isUnspaced || !/(?![،؛])[a-z\u00c0-\u1fff]/.test(text.charAt(length)))) return { meaning, length };
  }
  return undefined;
}

const meaningOfSign = (sign: string): Meaning | undefined =>
  sign.trim() ? SIGNS.find(([, signs]) => signs.split(' ').includes(sign))?.[0] : 'pending';

export interface StatedStatus {
  meaning: Meaning;
  /** Where the word stands in the text, or the tick or emoji if there is no word. */
  start: number;
  end: number;
  /** True when only a tick or an emoji says so. */
  isSign: boolean;
  /** What follows: `needs a review` in `in_progress (needs a review)`. */
  remark: string;
}

function readWords(text: string): { meaning: Meaning; length: number } | undefined {
  const plain = wordAt(text);
  const negation = plain ? undefined : NEGATION.exec(text);
  const partly = plain ? undefined : PARTLY.exec(text);
  const skipped = plain ? 0 : ((negation ?? partly ?? WHOLLY.exec(text))?.[0].length ?? 0);
  const rest = text.slice(skipped);
  const begun = negation && BEGUN.exec(rest);
  const word = plain ?? wordAt(rest) ?? (begun && { meaning: 'doing' as const, length: begun[0].length });
  if (!word) return undefined;
  const { meaning } = word;
  const length = skipped + word.length;
  // A template offers the choices, as in `complete|partial|blocked`.
  const choice = /^ ?[|/] ?([^|/]+?) ?[|/]/.exec(text.slice(length))?.[1];
  if (choice && wordAt(choice)?.length === choice.length) return undefined;
  if (negation) return meaning === 'done' || meaning === 'doing' ? { meaning: 'pending', length } : undefined;
  if (meaning === 'done' && (partly || DONE_IN_PART.test(text.slice(length)))) return { meaning: 'doing', length };
  const endsWork = meaning === 'done' || meaning === 'cancelled' || meaning === 'superseded';
  return endsWork && !ENDS_THERE.test(text.slice(length)) ? undefined : { meaning, length };
}

/** Goes by the first words, so `pending (phase 1 complete)` is pending. A word outranks a tick or an emoji before it. */
export function statedStatus(text = ''): StatedStatus | undefined {
  const head = text
    .slice(0, 100)
    .toLowerCase()
    .replace(STRUCK_OUT, (struck) => ' '.repeat(struck.length));
  const before = BEFORE_WORD.exec(head)?.[0] ?? '';
  if (before.length > LONGEST_LEAD || before.includes('~~')) return undefined;
  const word = readWords(
    head
      .slice(before.length)
      .replace(/_|(?<=[a-z])-(?=[a-z])|\u00a0/g, ' ')
      .replace('’', "'"),
  );
  const sign = word ? null : SIGN.exec(before);
  const meaning = word?.meaning ?? (sign && meaningOfSign(sign[1] ?? sign[0]));
  if (!meaning) return undefined;
  const start = sign?.index ?? before.length;
  const end = start + (word?.length ?? sign?.[0].length ?? 0);
  const rest = text.slice(end).replace(/^(?:中|\ufe0f)?[\s*_`\])）】.,;:。，；：،؛—–-]*/, '');
  return { meaning, start, end, isSign: !word, remark: /^[(（]([^()（）]*)[)）]\.?$/.exec(rest)?.[1] ?? rest };
}

/** The meaning of a text that is a status and says nothing more. */
export function bareStatus(text?: string): Meaning | undefined {
  const stated = statedStatus(text);
  return stated?.remark ? undefined : stated?.meaning;
}

/** `text` with another status in place of its own, keeping its remark. Nothing if it states none. */
export function withStatus(text: string, word: string): string | undefined {
  const stated = statedStatus(text);
  if (!stated) return undefined;
  // A tick that was left before the word would contradict it.
  const before = text.slice(0, stated.start).replace(new RegExp(`(?:${SIGN.source})\ufe0f? ?`, 'g'), '');
  const after = text.slice(stated.end).replace(/^(?:中|\ufe0f)/, '');
  return before + word + (/^[a-z\u00c0-\u1fff]/i.test(after) ? ' ' : '') + after;
}

/** For each meaning, what it is called in a task, a phase, a todo and a record. */
const NAMES = {
  pending: { task: 'active', phase: 'pending', todo: 'open', record: 'open' },
  doing: { task: 'active', phase: 'in_progress', todo: 'doing', record: 'open' },
  paused: { task: 'paused', phase: 'blocked', todo: 'blocked', record: 'open' },
  blocked: { task: 'blocked', phase: 'blocked', todo: 'blocked', record: 'open' },
  done: { task: 'completed', phase: 'complete', todo: 'done', record: 'resolved' },
  cancelled: { task: 'cancelled', phase: 'dropped', todo: 'dropped', record: 'superseded' },
  superseded: { task: 'cancelled', phase: 'dropped', todo: 'dropped', record: 'superseded' },
  stale: { task: undefined, phase: undefined, todo: undefined, record: 'stale' },
} as const;

type Name<Kind extends keyof (typeof NAMES)[Meaning]> = (typeof NAMES)[Meaning][Kind] | undefined;

const namesIn = (stated?: StatedStatus): (typeof NAMES)[Meaning] | undefined => stated && NAMES[stated.meaning];

export function taskStatusOf(text?: string): Name<'task'> {
  const stated = statedStatus(text);
  // "✅ Approved" and "✅ Phase 1" do not finish a whole task.
  return stated?.isSign && stated.remark && stated.meaning === 'done' ? undefined : namesIn(stated)?.task;
}

export const phaseStatusOf = (text?: string): Name<'phase'> => namesIn(statedStatus(text))?.phase;
export const todoStateOf = (text?: string): Name<'todo'> => namesIn(statedStatus(text))?.todo;
export const todoStateFor = (meaning?: Meaning): Name<'todo'> => meaning && NAMES[meaning].todo;
export const recordStatusOf = (text?: string): Name<'record'> => namesIn(statedStatus(text))?.record;

/** For what stands in a checkbox, be it a sign or a word. Nothing when it is no status, as in `[docs]`. */
export const stateOfCheckbox = (mark: string): Name<'todo'> =>
  todoStateFor(meaningOfSign(mark.toLowerCase().replace('\ufe0f', '')) ?? bareStatus(mark));
