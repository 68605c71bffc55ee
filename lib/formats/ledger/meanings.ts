import { keyName } from '../../markdown/yaml/values.ts';
import { type Topic, topicOf } from '../topics.ts';

/** What a key, label or Markdown heading means, where ledgers have names of their own. The first that matches counts. */
const MEANINGS = [
  ['goal', /^(?:(?:current|primary|main|overall|project)_)?goals?$/],
  ['now', /^(?:now|current_(?:focus|step|work)|in_progress|进行中|進行中|resume_(?:here|at|point)|start_here)$/],
  ['test', /^test(?:_commands?|_cmd)?$/],
  ['summary', /^(?:topic|(?:executive_|session_|task_)?summary|objective|session_goal|title|mission)$/],
  [
    'done',
    /^(?:done(?:_this_session)?|completed(?:_work|_tasks|_this_session)?|what(?:'?s|_was)_(?:done|accomplished)|accomplish(?:ed|ments)|recent_changes|work_completed)$/,
  ],
  ['constraints', /^constraints(?:\W|_|$)/],
  ['decisions', /(?:^|_)decisions(?:_made)?$/],
  ['findings', /(?:^|_)(?:findings|learnings|discoveries)$/],
  ['resources', /^(?:resources|(?:critical_|key_)?references|links)$/],
  ['worked', /^(?:what_)?worked$/],
  ['failed', /^(?:what_)?failed$/],
  [
    'next',
    /^(?:next|up_next|what(?:'?s|_is)_(?:next|left)|what_remains|(?:left|still)_to_do|todos?|to_do|pending|remaining|outstanding|action_items|follow_?ups?)(?:_(?:up|work|tasks?|items?|session))?$|(?:^|_)next_(?:steps?|actions?|tasks?)(?:_|$)|for_(?:the_)?next_session$/,
  ],
  ['checklist', /^(?:(?:current_)?(?:state|status)|progress|tasks?|this_session|phases|plan|steps)$/],
] as const;

export type Meaning = (typeof MEANINGS)[number][0] | 'blockers' | 'questions';

/** For the names that plans use too, in all their languages. */
const OF_TOPIC: Partial<Record<Topic, Meaning>> = {
  goal: 'goal',
  currentPhase: 'now',
  next: 'next',
  remaining: 'next',
  done: 'done',
  status: 'checklist',
  blockers: 'blockers',
  questions: 'questions',
  constraints: 'constraints',
  decisions: 'decisions',
};

export const ALL_MEANINGS: Meaning[] = [...MEANINGS.map(([meaning]) => meaning), ...Object.values(OF_TOPIC)];

export function meaningOf(key: string | undefined): Meaning | undefined {
  const name = keyName(key).slice(0, 80);
  const topic = name === 'current_phase' ? undefined : topicOf(name.replaceAll('_', ' '));
  return MEANINGS.find(([, pattern]) => pattern.test(name))?.[0] ?? (topic && OF_TOPIC[topic]);
}

export const PRIOR_KEY =
  /^(?:(?:prior|previous|prev|parent)(?:_(?:ledger|handoff|session))?|(?:continues|continued|resumed)(?:_from)?)$/;

/** Keys about the file itself. They are read one by one or not at all, and make no note. */
export const isBookkeeping = (key: string | undefined): boolean =>
  /^(?:session(?:_name|_id)?|date|status|outcome|schema_version|git|(?:git_)?(?:commit|branch)|source_(?:task|id)|prior_ledger|researcher|repository|tags|type|trigger|mode|(?:last_)?updated(?:_by)?|\w+_span_id)$/.test(
    keyName(key),
  );
