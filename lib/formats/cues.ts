// Words by which a line of someone's plan shows that it is, or may not be, work to do now.
// They are lists and not patterns, because a hook would have to compile each pattern anew.

const GIVEN_UP =
  'abandoned,cancelled,canceled,dropped,skipped,superseded,rejected,declined,descoped,scrapped,shelved,parked,postponed,deferred,on hold,paused,won t,wontfix,not doing,not pursu*,not needed,not required,not applicable,not now,no longer,out of scope,ruled out,decided not,decided against,descartad*,cancelad*,abandon*,verworfen,entfällt,不需要,不再,不做,无需,無需,废弃,廢棄,作废,放弃,放棄,已取消,搁置,擱置,暂缓,暫緩,暂停,暂不,跳过,不要了';
const IDEAS =
  'separate pr,separate task,not part of,optional*,opcional*,stretch,future,nice to have,someday,maybe,backlog,可选,可選';

/** Whole words, but for a stem before `*` and scripts without spaces. `^` and `$` stand for the ends of the text. */
const CUES = {
  /** In a remark on a step. */
  waived: `${GIVEN_UP},${IDEAS},n a,skip $,skipping,later $,moved to,merged into,folded into,covered by,handed,tracked in,unnecessary,duplicate of,^ tried,移至,移到,挪到,并入`,
  /** In a title above what is not to be done now: criteria, questions, guesses, ideas, an earlier state of the work. */
  aside: `${GIVEN_UP},${IDEAS},criteri*,acceptance $,definition of done,done when,questions,risks,hypothes*,theories,suspects,causes,assumptions,options $,^ options,alternatives,candidates,considered,futur*,ideas,ideen,wishlist,parking lot,icebox,later,long term,potential,possible,suggestions,^ if,^ after,after this,after merge,post launch,post mvp,no longer applies,^ before every,^ before each,non goals,legend $,rollback $,rollback plan,rollback steps,rollback procedure,rollback strategy,contingency,archived,^ archive,obsolete,outdated,^ old $,^ old from,^ old plan,^ original,^ previous,^ earlier,^ prior,^ history,session history,kriterien,معايير,回滚方案,回滚计划,回滾,归档,歸檔,历史任务,历史记录,旧方案,原方案,原计划,标准,標準,完了条件,关键问题,關鍵問題,风险,風險,假设,假設,仮説,备选,候选,后续优化,建议,未来`,
  /** In a title above what the steps are to achieve. */
  check: 'verif*,validation,checklist,deliverables,requirements,验证,验收,交付物,需求',
  /** In a title above work that was added to the plan. */
  moreWork:
    'follow up*,followup*,round,task*,todo*,step*,remain*,additional,fix*,bug*,feedback,current,new plan,revised,待办,待辦,步骤,步驟,任务,任務,追加,新增,修复,修復,当前,當前,轮,輪',
  /** At the start of a listed step that is a thought or a warning. */
  hedge: '^ consider,^ maybe,^ perhaps,^ possibly,^ could,^ do not,^ don t,^ never,^ 可以考虑,^ 考虑,^ 不要',
  /** In a blocker that is none, or none any more. */
  settled:
    '^ none,currently none,^ nothing,^ n a,no blocker*,no known,no current,no active,no open,no hard,no major,not blocked,not blocking,non blocking,not a blocker,no longer block*,resolved,fixed,solved,cleared,unblocked,lifted,granted,arrived,answered,worked around,ok now,^ was,^ previously,^ potential,^ keine blocker,^ ningun*,^ nenhum*,^ aucun*,resuelt*,behoben,gelöst,^ 暂无,^ 目前无,^ 当前无,没有阻塞,无阻塞,無阻塞,^ なし,已解,已修复,已修復,解決済',
  /** In a blocker that only looks settled: "until it is fixed". */
  unsettled: 'none of,not,until,unless,once,be,needs,still,but,未,仍',
  /** In a sentence about work that is still to do. */
  ahead:
    'next,then,need,needs,needed,should,must,await*,waiting,pending,remain*,still,not yet,left $,ready to,ready for,todo,to do $,in progress,known issues,known bugs,unresolved,outstanding,follow up*,resume,fehlt,pendiente*,待,还需,还没,尚未,未完成,剩余,遗留,下一步,需要',
  /** The same, but sure enough to go by in any prose. */
  unfinished: 'still need*,still fail*,still to,still broken,not yet,todo,remaining,unresolved,还需,尚未,未完成,待办',
  /** In a status that has no status word, and is no reason for doubt. */
  underWay:
    'approved,unblocked,resumed,on track,going,work*,implement*,testing,review*,phase*,进行,正在,阶段,階段,中 $',
  /** In a `now` that tells how things stand, where an action was meant to be. */
  idle: '^ nothing,^ none,^ no action,^ no work,^ no active,^ idle,^ between,new task,next task',
  finished: 'complete $,completed $,done $,finished $,complete and,done and,完成 $',
  delivered: 'merged,shipped,released,deployed,is live,published,已上线,已上線,已合并,已发布',
  state: 'is,are,was,were,^ built,^ wrote,^ ran,^ found,^ made,已',
  waits: '^ waiting,^ awaiting,^ esperando,^ warte*,^ 等待,^ بانتظار',
  /** In a later entry on a step: one of `achieved`, and none of `partly`. */
  achieved:
    'done,finished,complete,completed,created,added,implemented,written,merged,shipped,fixed,migrated,converted,fertig,erledigt,listo,完成,做完,已实现,已實現,已修复,已上线,完了,実装し,済み',
  partly:
    'not,half,part*,mostly,almost,nearly,started,began,begun,first,draft,stub*,skeleton,scaffold*,plan,todo,test for,tests for,but,when,once,until,before,so far,failing,fails,未,一半,部分,初步,还,還,但,后,後,途中',
  /** In the newest entry. Elsewhere they are as likely to be about a part of the work. */
  givesUp:
    'me to shelve,me to stop,me to park,me to pause,shelve this,shelving this,park this and,unmerged,作废,作廢,暂时搁置,暫時擱置',
  /** In an entry that closes the work. */
  closing: 'all done,closing,closed,shipped,released,live for,wrapped up,结项,已关闭,已上线,全部完成',
  /** In an entry after that. */
  reopens: '^ next,reopen*,up again,back on it,still to,still need*,still fail*,need to,重新打开,下一步,接下来',
  /** In the title of a log, or of an entry that tells how the work has gone on. */
  update:
    'update*,session*,progress,log $,diary,journal,addendum,nachtrag,verlauf,bitácora,日志,日誌,记录,記錄,更新,会话,會話,进展,進展,补充,補充',
  /** In a title above dates that are only planned. */
  schedule:
    'schedule*,timeline,timetable,milestone*,deadline*,dates,roadmap,changelog,zeitplan,cronograma,排期,时间表,時間表,时间线,里程碑',
  /** In a line of a log that only looks ahead. */
  planned: '^ next,^ todo,will,^ 下一步',
  /** In a sentence that overrules the plan: one of `whole` with one of `stopped`, or one of `overruled`. */
  whole:
    'this plan,plan is,plan was,plan above,plan below,phases above,phases below,this work,this task,this project,project is,project was,this effort,this ledger,本方案,本计划,本計劃,该计划,此计划,本任务,本項目,本项目,项目已,任务已,以上计划,这个方案,這個方案,这个项目,這個案子,這個專案,这个任务',
  stopped: `${GIVEN_UP},stopped,halted,frozen,killed,obsolete,outdated,out of date,stale,archived,replaced,搁着,擱著,终止,中止,停止,过时,归档`,
  overruled:
    '^ archived $,^ obsolete $,kept for reference,for reference only,do not continue,do not resume,do not follow,do not execute,do not implement this,not to do this,stop work*,stopped work*,this on ice,this on hold,仅供参考,不要继续,请勿继续',
};

const VERBS =
  'add address adjust analyse analyze allow apply ask audit automate backfill begin benchmark bring build bump call change check choose clean close collect commit compare complete configure confirm connect continue convert create cut debug decide define delete deploy design determine diagnose disable document draft drop enable ensure evaluate expose extend extract figure fill find finish fix generate get give handle identify implement import improve install integrate introduce investigate keep land launch let load look make mark measure merge migrate monitor move open optimise optimize pick polish port prepare print proceed produce profile provide publish push re reach read rebase rebuild reduce refactor release remove rename replace reproduce rerun research resolve resume retry review rewrite roll run see send set ship sort speed split start stop submit support switch tag tell test translate try tune turn update upgrade upload use validate verify wait wire work write 实现 添加 增加 新增 修复 修改 补 编写 写 更新 运行 执行 测试 验证 检查 部署 提交 合并 迁移 删除 重构 接入 优化 继续 开始 排查 确认 处理 联调 发布 把 将 为 构建 开发 支持 做';

const wordsIn = (text: string): string =>
  text
    .slice(0, 500)
    .toLowerCase()
    .replace(/[^a-z\d\u00c0-\u1fff\u3040-\ud7af]+/g, ' ')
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
  /^ ?(?:$|[$\d了到至]|(?:by|to|for|in|into|as|at|on|of|and|because|since|until|per|after|due|see|now|here|anymore|work|goal|needed|relevant|valid|required|applies|current) )/;

/** A cue that passes a verdict, as in "skipped for now", and does not describe a thing, as in "skipped rows". */
export const hasVerdict = (text: string, kind: keyof typeof CUES): boolean =>
  matchesOf(text, kind).some(
    ([cue, rest]) =>
      / (?:to|into|by|in|of|not|against) $|[到至入]$/.test(cue) ||
      AFTER_VERDICT.test(cue.endsWith(' ') ? rest : rest.replace(/^[a-z]+/, '')),
  );

/** "Add the index", but not "Build is green" or "Fix deployed". */
export function isOrder(text: string): boolean {
  const [first = '', ...rest] = wordsIn(text.slice(0, 60))
    .replace(/^(?:now |[\d ]+)/, '')
    .split(' ');
  const forms = first.charCodeAt(0) < 0x3040 ? [first] : [first.slice(0, 1), first.slice(0, 2)];
  const isSubject = /^(?:is|was|passes)\b|^[a-z]{3,}[^e]ed(?:$| (?:and|to|in|on|at)\b)/.test(rest.join(' '));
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
