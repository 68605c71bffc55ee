import { nameOf } from '../markdown/sections.ts';

/** What a heading, field or column is about, in the languages of the upstream templates and a few more. */
const NAMES = {
  goal: "goal,goals,objective,objectives,目标,目標,objetivo,objetivos,ziel,ziele,الهدف,objectif,цель,ゴール,목표,what we're building,what we are building,what we want,what we're after,desired outcome",
  task: 'task,current task,active task,purpose,mission,aim,目的,任务,任務,当前任务,任务描述,任務描述',
  overview:
    "overview,what we're doing,what we are doing,summary,context,background,scope,meta,metadata,概述,概览,背景,范围,项目概述,任务概述,基本信息,resumen,überblick",
  status:
    'status,state,current status,current state,overall status,final status,plan status,task status,project status,状态,狀態,当前状态,當前狀態,目前狀態,任务状态,总体状态,estado,estado actual,aktueller status,aktueller stand,الحالة,statut,статус,ステータス,状態,상태,项目状态,項目狀態,專案狀態,任務狀態,總體狀態,整体状态,整體狀態,计划状态,計劃狀態,計畫狀態,estado del proyecto,estado del plan,estado de la tarea,estado general,estado global,estado final,gesamtstatus,projektstatus,projekt-status,planstatus,aufgabenstatus,حالة المشروع,حالة الخطة,حالة المهمة,الحالة العامة,الحالة الحالية',
  currentPhase:
    'current phase,now,currently working on,当前,當前,现在,正在进行,正在做,当前工作,当前焦点,ahora,jetzt,active phase,current step,current stage,current focus,当前阶段,當前階段,目前階段,fase actual,fase atual,aktuelle phase,المرحلة الحالية,phase actuelle,текущая фаза,現在のフェーズ,현재 단계',
  next: 'next,next step,next steps,next action,next actions,next up,what to do next,up next,resume here,resume from here,pick up here,next session,immediate next step,immediate next steps,下一步,下一步行动,下一步行動,下一步计划,接下来,从这里继续,siguiente,als nächstes,próximo paso,próximos pasos,siguiente paso,próximo passo,próximos passos,nächster schritt,nächste schritte,الخطوة التالية,الخطوات التالية,prochaine étape,следующий шаг,次のステップ,다음 단계,siguientes pasos,接下來,下一步計劃',
  phases:
    'phases,phase,task breakdown,任务拆解,任务分解,タスク,手順,작업,tâches,tarefas,etapas,задачи,action items,implementation,stages,stage,steps,step,tasks,plan,milestones,milestone,roadmap,progress,checklist,work items,implementation plan,execution plan,implementation steps,implementation phases,phase status,阶段,階段,各阶段,各階段,步骤,步驟,计划,計劃,进度,進度,阶段计划,阶段规划,阶段划分,执行计划,实施计划,执行阶段,任务列表,任务清单,fases,fase,pasos,tareas,phasen,schritte,aufgaben,المهام,المراحل,المرحلة,étapes,этапы,フェーズ,단계',
  remaining:
    "in progress,doing,进行中,進行中,remaining,remaining work,remaining tasks,remaining steps,todo,todos,to do,to-do,pending,pending tasks,what's left,what is left,still to do,not started,left to do,outstanding,open items,open tasks,待办,待辦,待办事项,待完成,剩余,剩餘,剩余工作,剩餘工作,剩余任务,未完成,待做,pendiente,待辦事項,剩餘任務,pendientes,tareas pendientes,por hacer,offene aufgaben,noch zu tun,المهام المتبقية,المتبقي",
  done: 'done,completed,finished,已完成,完成,已完成工作,完了,hecho,completado,erledigt,completadas,abgeschlossen,مكتمل,المنجز',
  outcome:
    'outcome,final outcome,final summary,final result,completion summary,retrospective,wrap-up,完成总结,最终结果',
  blockers:
    'blockers,blocker,blocked,blocked on,blocked by,current blockers,current blocker,active blockers,open blockers,blocking issues,阻塞,阻塞项,阻塞項,阻塞问题,阻塞問題,阻塞点,当前阻塞,阻碍,ブロッカー,bloqueos,bloqueios,blocages,blockaden,блокеры,العوائق,阻礙,阻塞點,當前阻塞,bloqueo,bloqueantes,bloqueadores,impedimentos,hindernisse,aktuelle blocker,عوائق,المعوقات',
  questions:
    'key questions,open questions,questions,关键问题,關鍵問題,待确认,未决问题,preguntas clave,schlüsselfragen,wichtige fragen,offene fragen,الأسئلة الرئيسية,أسئلة رئيسية',
  constraints:
    'constraints,constraint,key constraints,rules,guardrails,约束,約束,约束条件,限制,restricciones,einschränkungen,القيود',
  nonGoals: 'non-goals,non goals,out of scope,非目标,非目標,fuera de alcance,fuera del alcance,nicht-ziele,خارج النطاق',
  decisions:
    'decisions made,decisions,key decisions,design decisions,technical decisions,decision log,决策,決策,已做决策,已做決策,关键决策,關鍵決策,决策记录,決策記錄,技术决策,decisiones tomadas,decisiones,getroffene entscheidungen,entscheidungen,القرارات المتخذة',
  errors:
    'errors encountered,errors,error log,issues encountered,遇到的错误,遇到的錯誤,错误记录,錯誤記錄,遇到的问题,errores encontrados,aufgetretene fehler,الأخطاء التي تمت مواجهتها,الأخطاء التي واجهتها,الأخطاء',
  notes: 'notes,备注,備註,注意事项,notas,hinweise,notizen,ملاحظات',
  resources: 'resources,资源,資源,recursos,ressourcen,الموارد',
};

export type Topic = keyof typeof NAMES;

export const namesOf = (topic: Topic): string[] => NAMES[topic].split(',');

let topics: Map<string, Topic> | undefined;

/** A title in two languages, such as `目标 / Goal`, counts by either. */
export function topicOf(title: string): Topic | undefined {
  topics ??= new Map(
    Object.keys(NAMES).flatMap((topic) => namesOf(topic as Topic).map((name) => [name, topic as Topic])),
  );
  const name = nameOf(title);
  if (topics.has(name) || !/[^a-z ]/.test(name)) return topics.get(name);
  const halves = name.split(/ ?[/|] ?| [—–-] |(?<=[\u3400-\u9fff]) (?=[a-z])|(?<=[a-z]) (?=[\u3400-\u9fff])/);
  // In "3. Reload the config — in progress", the second half is the step's status.
  const isStep = /^\W*(?:task )?\d\d?(?!\d|[-/]\d)/i.test(title) && / [—–-] /.test(name);
  return halves
    .slice(0, isStep ? 1 : undefined)
    .map((half) => topics?.get(half))
    .find(Boolean);
}

/** `Project goal`, `测试目标`; not `Non-goals`, `Stretch goals` or `Phase goal`. */
export const isQualifiedGoal = (title: string): boolean =>
  /^(?!non|not |stretch|future|sub|secondary|phase|old|previous|original|非|子|阶段|階段|原)(?:[a-z]+ (?:goals?|objectives?)|.{1,4}目[标標])$|^(?:goals?|objectives?) (?:and|&) |^目[标標][与與和]/.test(
    nameOf(title),
  );
