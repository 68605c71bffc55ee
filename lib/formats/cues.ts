// Words by which a line of someone's plan shows that it is, or may not be, work to do now.
// They are lists and not patterns, because a hook would have to compile each pattern anew.

const GIVEN_UP =
  'abandoned,cancelled,canceled,dropped,skipped,superseded,rejected,declined,descoped,scrapped,shelved,parked,postponed,deferred,on hold,paused,won t,wontfix,not doing,not pursu*,not needed,not required,not applicable,not now,no longer,out of scope,ruled out,decided not,decided against,abandon*,verworfen,entfällt,不需要,不再,不做,无需,無需,废弃,廢棄,作废,放弃,放棄,已取消,搁置,擱置,暂缓,暫緩,暂停,暂不,跳过,不要了,called off,no es necesari*,ya no necesari*,no necesari*,no hace falta,ya no aplica,no aplica,no se hará,fuera de alcance,fuera del alcance,en pausa,gestrichen,abgesagt,aufgegeben,übersprungen,zurückgestellt,vertagt,pausiert,auf eis,entfallen,hinfällig,nicht nötig,nicht mehr nötig,nicht benötigt,nicht mehr benötigt,nicht erforderlich,nicht mehr erforderlich,nicht notwendig,nicht mehr notwendig,nicht mehr relevant,暫停,暫不,跳過,不再需要,不用做,غير مطلوب,غير مطلوبة,غير ضروري,غير ضرورية,لم يعد مطلوبا,لم تعد مطلوبة,لم يعد ضروريا,لم تعد ضرورية,لا حاجة له,لا حاجة لها,لا حاجة $,خارج النطاق,تم الإلغاء,تم التخطي,تم التأجيل';
/** These follow their noun, as in "pedido cancelado", so in a remark they are a verdict only as its first word. */
const GIVEN_UP_AFTER_NOUN =
  'cancelado,cancelada,descartado,descartada,anulado,anulada,omitido,omitida,aplazado,aplazada,pospuesto,pospuesta,pausado,pausada,suspendido,suspendida,rechazado,rechazada,abgebrochen,ملغى,ملغي,ملغاة,ملغية,ألغي,ألغيت,مؤجل,مؤجلة,متوقف,متوقفة';
const GIVEN_UP_AT_START = `^ ${GIVEN_UP_AFTER_NOUN.replaceAll(',', ',^ ')}`;
const NO_BLOCKER =
  '^ none,currently none,^ nothing,^ n a,no blocker*,no known,no current,no active,no open,no hard,no major,not blocked,not blocking,non blocking,not a blocker,no longer block*,^ keine blocker,^ sin bloqueos,^ no hay bloqueos,no bloquea $,no bloqueante,nicht blockierend,nicht mehr blockiert,kein blocker,^ لا توجد عوائق,not an issue,not a problem,^ ninguno por,^ ninguna por,^ ninguno de momento,no bloquead*,nicht blockiert';
const IDEAS =
  'separate pr,separate task,not part of,optional*,opcional*,stretch,future,nice to have,someday,maybe,backlog,可选,可選,algún día,a futuro,quizás,tal vez,vielleicht,irgendwann,اختياري,اختيارية';

/** Whole words, but for a stem before `*` and scripts without spaces. `^` and `$` stand for the ends of the text. */
const CUES = {
  /** In a remark on a step. */
  waived: `${GIVEN_UP},${IDEAS},n a,skip $,skipping,later $,moved to,merged into,folded into,covered by,handed,tracked in,unnecessary,duplicate of,^ tried,移至,移到,挪到,并入,${GIVEN_UP_AT_START},^ cancelad*,^ descartad*,innecesari*,más adelante $,más tarde $,^ movido a,^ movida a,unnötig,später $,^ verschoben,لاحقا $,^ نقل إلى,併入,以后再说,以後再說`,
  /** In a title above what is not to be done now: criteria, questions, guesses, ideas, an earlier state of the work. */
  aside: `${GIVEN_UP},${IDEAS},criteri*,acceptance $,definition of done,done when,questions,risks,hypothes*,theories,suspects,causes,assumptions,options $,^ options,alternatives,candidates,considered,futur*,ideas,ideen,wishlist,parking lot,icebox,later,long term,potential,possible,suggestions,^ if,^ after,after this,after merge,post launch,post mvp,no longer applies,^ before every,^ before each,non goals,legend $,rollback $,rollback plan,rollback steps,rollback procedure,rollback strategy,contingency,archived,^ archive,obsolete,outdated,^ old $,^ old from,^ old plan,^ original,^ previous,^ earlier,^ prior,^ history,session history,kriterien,معايير,回滚方案,回滚计划,回滾,归档,歸檔,历史任务,历史记录,旧方案,原方案,原计划,标准,標準,完了条件,关键问题,關鍵問題,风险,風險,假设,假設,仮説,备选,候选,后续优化,建议,未来,${GIVEN_UP_AT_START},cancelad*,descartad*,preguntas $,preguntas abiertas,preguntas clave,riesgos,hipótesis,supuestos,alternativas,^ opciones $,posibles,sugerencias,plan anterior,plan original,plan de reversión,akzeptanzkriterien,abnahmekriterien,erfolgskriterien,fragen $,risiken,annahmen,alternativen,^ optionen $,mögliche,vorschläge,später,zukunft,zukünftig*,alter plan,ursprünglicher plan,^ archiv $,verworfene,أسئلة,الأسئلة,مخاطر,المخاطر,فرضيات,الفرضيات,البدائل,أفكار,مقترحات,مستقبلية,المستقبلية,لاحقا,الخطة السابقة,الخطة القديمة,خطة التراجع,歷史任務,歷史記錄,舊方案,原計劃,原計畫,備選,候選,後續優化,建議,未來`,
  /** In a title above what the steps are to achieve. */
  check:
    'verif*,validation,checklist,deliverables,requirements,验证,验收,交付物,需求,validación,entregables,requisitos,validierung,überprüfung,checkliste,anforderungen,التحقق,المتطلبات,المخرجات,驗證,驗收',
  /** In a title above work that was added to the plan. */
  moreWork:
    'follow up*,followup*,round,task*,todo*,step*,remain*,additional,fix*,bug*,feedback,current,new plan,revised,待办,待辦,步骤,步驟,任务,任務,追加,新增,修复,修復,当前,當前,轮,輪,tareas,pasos,pendientes,adicional*,correcciones,aufgaben,schritte,nacharbeit*,zusätzlich*,المهام,مهام,الخطوات,إصلاحات',
  /** At the start of a listed step that is a thought or a warning. */
  hedge:
    '^ consider,^ maybe,^ perhaps,^ possibly,^ could,^ do not,^ don t,^ never,^ 可以考虑,^ 考虑,^ 不要,^ considerar,^ quizá*,^ tal vez,^ nunca,^ vielleicht,^ eventuell,^ evtl,^ niemals,^ ربما,^ 可以考慮,^ 考慮',
  /** In a blocker that is none, or none any more. */
  settled: `${NO_BLOCKER},resolved,fixed,solved,cleared,unblocked,lifted,granted,arrived,answered,worked around,ok now,^ was,^ previously,^ potential,^ ninguno $,^ ninguna $,^ nenhum*,^ aucun*,resuelt*,behoben,gelöst,^ 暂无,^ 目前无,^ 当前无,没有阻塞,无阻塞,無阻塞,^ なし,已解,已修复,已修復,解決済,solucionad*,desbloquead*,^ erledigt,geklärt,تم الحل,تم حل*,تم الإصلاح,^ 暫無,^ 目前無,^ 當前無,沒有阻塞`,
  noBlocker: NO_BLOCKER,
  /** In a blocker that only looks settled: "until it is fixed". */
  unsettled:
    'none of,not,until,unless,once,be,needs,still,but,未,仍,no resuelt*,no solucionad*,no está,no ha,no se,aún,todavía,hasta,pero,nicht,noch,bis,sobald,aber,muss,لم,حتى,لكن,ser,debe,falta,wird,werden',
  /** In a sentence about work that is still to do. */
  ahead:
    'next,then,need,needs,needed,should,must,await*,waiting,pending,remain*,still,not yet,left $,ready to,ready for,todo,to do $,in progress,known issues,known bugs,unresolved,outstanding,follow up*,resume,fehlt,pendiente*,待,还需,还没,尚未,未完成,剩余,遗留,下一步,需要,falta,faltan,queda,quedan,siguiente*,próximo*,todavía,aún no,hay que,esperando,fehlen,noch nicht,noch offen,noch zu,ausstehend*,nächste*,muss,müssen,warte*,التالي,التالية,متبقي,المتبقي,المتبقية,يجب,بانتظار,لم يتم,還需,還沒,剩餘,遺留',
  /** The same, but sure enough to go by in any prose. */
  unfinished:
    'still need*,still fail*,still to,still broken,not yet,todo,remaining,unresolved,还需,尚未,未完成,待办,todavía falta*,aún falta*,sigue fallando,sin resolver,aún no,todavía no,noch nicht,noch offen,fehlt noch,fehlen noch,muss noch,لم يتم بعد,لم يكتمل,المتبقي,還需,待辦',
  /** In a status that has no status word, and is no reason for doubt. */
  underWay:
    'approved,unblocked,resumed,on track,going,work*,implement*,testing,review*,phase*,进行,正在,阶段,階段,中 $,aprobad*,reanudad*,trabajando,pruebas,revisión,fase,genehmigt,freigegeben,fortgesetzt,umsetzung,im plan,المرحلة,التنفيذ,معتمد,進行',
  /** In a `now` that tells how things stand, where an action was meant to be. */
  idle: '^ nothing,^ none,^ no action,^ no work,^ no active,^ idle,^ between,new task,next task,^ nada,^ nichts,^ لا شيء',
  finished:
    'complete $,completed $,done $,finished $,complete and,done and,完成 $,completado $,completada $,terminado $,terminada $,abgeschlossen $,erledigt $,fertig $,مكتمل $,مكتملة $',
  delivered:
    'merged,shipped,released,deployed,is live,published,已上线,已上線,已合并,已发布,desplegado,desplegada,publicado,publicada,fusionado,ausgeliefert,veröffentlicht,gemergt,تم النشر,تم الدمج,已合併,已發布,已發佈',
  state: 'is,are,was,were,^ built,^ wrote,^ ran,^ found,^ made,已,está,están,fue,fueron,ist,sind,wurde,wurden,^ تم',
  waits: '^ waiting,^ awaiting,^ esperando,^ warte*,^ 等待,^ بانتظار,^ a la espera,^ en espera,^ في انتظار',
  /** In a later entry on a step: one of `achieved`, and none of `partly`. */
  achieved:
    'done,finished,complete,completed,created,added,implemented,written,merged,shipped,fixed,migrated,converted,fertig,erledigt,listo,完成,做完,已实现,已實現,已修复,已上线,完了,実装し,済み,hecho,terminad*,completad*,implementad*,añadid*,abgeschlossen,umgesetzt,implementiert,behoben,تم,تمت,اكتمل,اكتملت,已實作,已修復,已上線',
  partly:
    'not,half,part*,mostly,almost,nearly,started,began,begun,first,draft,stub*,skeleton,scaffold*,plan,todo,test for,tests for,but,when,once,until,before,so far,failing,fails,未,一半,部分,初步,还,還,但,后,後,途中,no está,no se,aún,todavía,casi,parcial*,mitad,pero,cuando,borrador,nicht,halb,teilweise,fast fertig,begonnen,aber,wenn,sobald,entwurf,لم,جزئيا,تقريبا,لكن,البدء',
  /** In the newest entry. Elsewhere they are as likely to be about a part of the work. */
  givesUp:
    'me to shelve,me to stop,me to park,me to pause,shelve this,shelving this,park this and,unmerged,作废,作廢,暂时搁置,暫時擱置',
  /** In an entry that closes the work. */
  closing:
    'all done,closing,closed,shipped,released,live for,wrapped up,结项,已关闭,已上线,全部完成,todo terminado,todo listo,proyecto cerrado,alles erledigt,alles fertig,تم الإغلاق,結項,已關閉,已上線',
  /** In an entry after that. */
  reopens:
    '^ next,reopen*,up again,back on it,still to,still need*,still fail*,need to,重新打开,下一步,接下来,reabiert*,^ siguiente,todavía falta*,wieder geöffnet,wieder aufgenommen,^ als nächstes,^ nächster schritt,إعادة فتح,الخطوة التالية,重新打開,接下來',
  /** In the title of a log, or of an entry that tells how the work has gone on. */
  update:
    'update*,session*,progress,log $,diary,journal,addendum,nachtrag,verlauf,bitácora,日志,日誌,记录,記錄,更新,会话,會話,进展,進展,补充,補充,actualización,actualizaciones,sesión,progreso,aktualisierung,sitzung,fortschritt,تحديث,الجلسة,جلسة,التقدم',
  /** In a title above dates that are only planned. */
  schedule:
    'schedule*,timeline,timetable,milestone*,deadline*,dates,roadmap,changelog,zeitplan,cronograma,排期,时间表,時間表,时间线,里程碑,calendario,hitos,plazos,fechas,meilenstein*,termine,fristen,الجدول الزمني,المواعيد,時間線,時程',
  /** In a line of a log that only looks ahead. */
  planned: '^ next,^ todo,will,^ 下一步,^ siguiente,^ próximo,^ als nächstes,^ nächster,^ التالي,^ الخطوة التالية',
  /** In a sentence that overrules the plan: one of `whole` with one of `stopped`, or one of `overruled`. */
  whole:
    'this plan,plan is,plan was,plan above,plan below,phases above,phases below,this work,this task,this project,project is,project was,this effort,this ledger,本方案,本计划,本計劃,该计划,此计划,本任务,本項目,本项目,项目已,任务已,以上计划,这个方案,這個方案,这个项目,這個案子,這個專案,这个任务,este plan,este proyecto,esta tarea,dieser plan,dieses projekt,diese aufgabe,هذه الخطة,هذا المشروع,هذه المهمة,本計畫,本任務,本專案,該計劃,此計劃,此計畫,項目已,專案已,任務已,這個任務',
  stopped: `${GIVEN_UP},stopped,halted,frozen,killed,obsolete,outdated,out of date,stale,archived,replaced,搁着,擱著,终止,中止,停止,过时,归档,${GIVEN_UP_AFTER_NOUN},aborted,withdrawn,discontinued,detenido,detenida,archivado,archivada,obsoleto,obsoleta,reemplazado,reemplazada,se canceló,gestoppt,eingestellt,storniert,veraltet,archiviert,ersetzt,تم إلغاء,تم إيقاف,تم تأجيل,被取消,終止,過時,歸檔`,
  /** In the status of a phase that is left out although the work went well. */
  needless:
    'skip*,not needed,no longer needed,omitid*,necesari*,übersprungen,entfällt,entfallen,nötig,benötigt,跳过,跳過,不做,التخطي,مطلوب*',
  /** A pause of a phase that holds up those after it, as "deferred" does not. */
  standstill: 'paused,on hold,suspended,en pausa,pausad*,pausiert,angehalten,暂停,暫停,متوقف*',
  /** After a stop, in the same line. */
  resumed:
    '^ resumed,^ now resumed,work resumed,^ unpaused,^ reopened,picked up again,^ reanudad*,^ retomad*,wieder aufgenommen,تم استئناف',
  /** A stop that is not for good. */
  pause:
    'paused,on hold,parked,postponed,deferred,shelved,frozen,en pausa,pausad*,aplazad*,pospuest*,suspendid*,pausiert,auf eis,vertagt,zurückgestellt,暂停,暫停,暂缓,暫緩,搁置,擱置,متوقف*,مؤجل*,إيقاف,تأجيل',
  /** In a label under which "cancelled" may well be about the whole work: one of `verdict`, and none of `ofPart`. */
  verdict:
    'status,state,outcome,result,decision,verdict,update,estado,situación,resultado,decisión,stand,ergebnis,entscheidung,状态,狀態,结论,結論,结果,結果,حالة,الوضع,القرار,النتيجة',
  ofPart: 'previous,old,earlier,test*,ci,pr,upstream,anterior,alter,vorherig*,测试,測試,السابقة',
  overruled:
    '^ archived $,^ obsolete $,kept for reference,for reference only,do not continue,do not resume,do not follow,do not execute,do not implement this,not to do this,stop work*,stopped work*,this on ice,this on hold,仅供参考,不要继续,请勿继续,no continuar $,solo como referencia,nicht fortsetzen,nicht weiterarbeiten,nicht weitermachen,nur zur referenz,للمرجع فقط,لا تتابع $,僅供參考,不要繼續,請勿繼續',
};

const VERBS =
  'add address adjust analyse analyze allow apply ask audit automate backfill begin benchmark bring build bump call change check choose clean close collect commit compare complete configure confirm connect continue convert create cut debug decide define delete deploy design determine diagnose disable document draft drop enable ensure evaluate expose extend extract figure fill find finish fix generate get give handle identify implement import improve install integrate introduce investigate keep land launch let load look make mark measure merge migrate monitor move open optimise optimize pick polish port prepare print proceed produce profile provide publish push re reach read rebase rebuild reduce refactor release remove rename replace reproduce rerun research resolve resume retry review rewrite roll run see send set ship sort speed split start stop submit support switch tag tell test translate try tune turn update upgrade upload use validate verify wait wire work write 实现 添加 增加 新增 修复 修改 补 编写 写 更新 运行 执行 测试 验证 检查 部署 提交 合并 迁移 删除 重构 接入 优化 继续 开始 排查 确认 处理 联调 发布 把 将 为 给 給 构建 开发 支持 做 實現 實作 修復 補 編寫 寫 運行 執行 測試 驗證 檢查 合併 遷移 刪除 重構 優化 繼續 開始 確認 處理 發布 將 actualizar agregar añadir arreglar borrar comprobar configurar continuar corregir crear desplegar documentar ejecutar eliminar escribir implementar listar migrar mostrar probar publicar revisar terminar verificar prüfen testen إضافة إصلاح إنشاء تحديث تشغيل حذف كتابة مراجعة';

const wordsIn = (text: string): string =>
  text
    .slice(0, 500)
    .toLowerCase()
    // Arabic may be written with or without its vowel marks, and has punctuation among its letters.
    .replace(/[\u064b-\u0652]/g, '')
    .replace(/[^a-z\d\u00c0-\u05ff\u0620-\u1fff\u3040-\ud7af]+/g, ' ')
    .trim();

/** With a space at each end at which a word must end. */
function needleFor(cue: string): string {
  const edge = (at: number): string => (cue.charCodeAt(at) < 0x3040 ? ' ' : '');
  return `${edge(0)}${cue}${edge(cue.length - 1)}`.replace('* ', '');
}

const needles: Partial<Record<keyof typeof CUES, string[]>> = {};

/** For each cue in `text`, the cue and all that follows it. */
function matchesOf(text: string, kind: keyof typeof CUES): [string, string][] {
  const words = ` ^ ${wordsIn(text)} $ `;
  needles[kind] ??= CUES[kind].split(',').map(needleFor);
  return needles[kind]
    .filter((needle) => words.includes(needle))
    .map((needle) => [needle, words.slice(words.indexOf(needle) + needle.length)]);
}

export const hasCue = (text: string, kind: keyof typeof CUES): boolean => matchesOf(text, kind).length > 0;

const AFTER_VERDICT =
  /^ ?(?:$|[$\d了到至]|(?:by|to|for|in|into|as|at|on|of|and|because|since|until|per|after|due|see|now|here|anymore|work|goal|needed|relevant|valid|required|applies|current|por|porque|hasta|desde|el|bis|wegen|weil|da|seit|am|vom|durch|worden|بسبب|حتى|مؤقتا|حاليا) )/;

/** A cue that passes a verdict, as in "skipped for now", and does not describe a thing, as in "skipped rows". */
export const hasVerdict = (text: string, kind: keyof typeof CUES): boolean =>
  matchesOf(text, kind).some(
    ([cue, rest]) =>
      / (?:to|into|by|in|of|not|against) $|[到至入]$|(?:movid[oa] a|إلى) $/.test(cue) ||
      AFTER_VERDICT.test(cue.endsWith(' ') ? rest : rest.replace(/^[a-z]+/, '')),
  );

const WHOLE_WORK = 'plan project proyecto projekt vorhaben الخطة المشروع 计划 計劃 計畫 项目 項目 專案';
/** In a log, these may be one part of it. */
const WORK = `${WHOLE_WORK} task work effort everything tarea trabajo aufgabe arbeit alles المهمة العمل 任务 任務 工作`;
const LINKING =
  'the this whole entire all is was has been now el la este esta todo fue ha sido está queda se der die das dieser diese dieses gesamte ist wurde wird liegt هذا هذه تم';

const GIVING_UP =
  'not going ahead,not going forward,not moving forward,not proceeding,not continuing,cancelling,canceling,dropping,scrapping,shelving,parking,pausing,stopping,giving up';
/** What follows the verb in "Not going ahead with this" and "We dropped this plan for now". */
const THIS_WORK =
  /^(?:[a-z]+ )??(?:with |on )?this (?:(?:one|plan|project|work|task|effort) )?(?:\$|for now|after all|any ?more|because)/;
const SPEAKER = 'we i re m are am have ve team the has';

/** For the opening of a line at the top of a file, where "this" can only be the work that the file is about. */
export function givesThisUp(clause: string): boolean {
  const words = wordsIn(clause);
  if (!words.includes(' this')) return false;
  const verbs = [
    ...matchesOf(clause, 'stopped').map(([cue]) => cue.trim()),
    ...GIVING_UP.split(',').filter((verb) => words.includes(verb)),
  ];
  return verbs.some((verb) => {
    const [before = '', after = ''] = words.split(verb);
    const isOwn = before.split(' ').every((word) => /^\d*$/.test(word) || ` ${SPEAKER} `.includes(` ${word} `));
    return isOwn && THIS_WORK.test(`${after.trim()} $`);
  });
}

/** "Plan cancelled", "Das Projekt wurde abgebrochen", but not "Project emails paused" or "Cancelled project page". */
export function callsOff(clause: string, isAtTop: boolean): boolean {
  const stops = matchesOf(clause, 'stopped');
  if (!stops.length) return false;
  const words = ` ^ ${wordsIn(clause)} $ `;
  const nouns = (isAtTop ? WORK : WHOLE_WORK).split(' ');
  return stops.some(([cue, rest]) => {
    // Arabic puts the verb first.
    const object = /^(?:هذ[اه] )?(\S+) /.exec(/[\u0620-\u064a] $/.test(cue) ? rest : '');
    const [subject = '', ...others] = `${words.slice(3, words.indexOf(cue))} ${object?.[1] ?? ''}`
      .replace(/^(?:整[个個]|[这這][个個]|[本此该該])|已[经經]?|被|暂时|暫時/g, '')
      .split(' ')
      .filter((word) => word && word !== '$' && !` ${LINKING} `.includes(` ${word} `));
    const isObject = !!object && nouns.includes(object[1] ?? '');
    const ends = isObject ? AFTER_VERDICT.test(rest.slice(object[0].length)) : hasVerdict(clause, 'stopped');
    // "Task killed by OOM" describes a bug.
    const isOfProgram = subject === 'task' && cue === ' killed ';
    return nouns.includes(subject) && !others.length && ends && !isOfProgram;
  });
}

/** A whole sentence may follow these: "Check CI is green". */
const CHECKS = ['check', 'verify', 'confirm', 'ensure', 'validate', 'test', 'see', 'wait'];

/** "Add the index", but not "Build is green", "Write path is merged" or "Fix deployed". */
export function isOrder(text: string): boolean {
  const [first = '', ...rest] = wordsIn(text.slice(0, 60))
    .replace(/^(?:now |[\d ]+)/, '')
    .split(' ');
  const forms = first.charCodeAt(0) < 0x3040 ? [first] : [first.slice(0, 1), first.slice(0, 2)];
  const after = rest.join(' ');
  const isSubject =
    /^(?:is|was|passes)\b|^[a-z]{3,}[^e]ed(?:$| (?:and|to|in|on|at)\b)/.test(after) ||
    (!CHECKS.includes(first) &&
      /^(?!wh|th|it )[a-z]+ (?:is|was|are|were) (?:\w+ed|done|live|green|complete)\b/.test(after));
  return !isSubject && forms.some((form) => ` ${VERBS} `.includes(` ${form} `));
}

const fewerFirst = (...texts: string[]): string[][] =>
  texts.map((text) => wordsIn(text).split(' ')).sort((a, b) => a.length - b.length);

/** Whether one line is the other with a few words more. */
export function saysTheSame(one: string, other: string): boolean {
  const [few = [], many = []] = fewerFirst(one, other);
  return few[0] === many[0] && many.length <= few.length * 1.5 && few.every((word) => many.includes(word));
}

/** What stays of a text's words however they are inflected. Scripts without spaces give pairs of characters. */
export function stemsOf(text: string): string[] {
  const words = wordsIn(text);
  const stems = (words.match(/[a-z\u00c0-\u1fff][a-z\d\u00c0-\u1fff]{2,}/g) ?? [])
    .filter((word) => !' the and for with from into that this all each when phase step '.includes(` ${word} `))
    .map((word) => word.replace(/(?<=...)(?:ing|ed|es|s|e)$/, '').slice(0, 6));
  const pairs = Array.from(words.matchAll(/(?=([\u3040-\ud7af]{2}))/g), ([, pair = '']) => pair);
  return [...new Set([...stems, ...pairs])];
}

/** Whether most words of the shorter line are in the other. Short words and numbers say too little to count. */
export function overlaps(one: string, other: string): boolean {
  const [few = [], many = []] = fewerFirst(one, other).map((words) =>
    words.filter((word) => /[a-z]{3}|[^ -~]/.test(word)),
  );
  const whole = many.join(' ');
  return few.filter((word) => whole.includes(word)).length > few.length / 2;
}
