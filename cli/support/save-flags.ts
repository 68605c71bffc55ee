import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Misuse } from '../../lib/base/errors.ts';
import { pathWithin } from '../../lib/files/read.ts';
import type { Changes } from '../../lib/formats/writer-contract.ts';
import type { Project } from '../../lib/task/place.ts';
import { STATUSES } from '../../lib/task/task.ts';
import type { Arguments, Flag } from './command.ts';
import { withReasons } from './reasons.ts';

export const SAVE_FLAGS: Record<string, Flag> = {
  goal: { value: 'TEXT', help: 'replace the goal; the log keeps the old one' },
  next: { value: 'TEXT', help: 'the one concrete step to take next' },
  phase: { value: 'TEXT', help: 'move to a phase of the plan, by number or name; "Phase N: name" adds one' },
  status: { value: 'STATUS', help: "the task's status", choices: STATUSES },
  todo: { value: 'TEXT', help: 'add a todo', repeats: true },
  done: {
    value: 'TEXT',
    help: 'complete the todo that holds these words, or else record them as progress',
    repeats: true,
  },
  drop: { value: 'WORDS', help: 'cancel the todo that holds these words, and its phase', repeats: true },
  decision: { value: 'TEXT', help: 'record a decision', repeats: true },
  rule: { value: 'TEXT', help: 'record a pinned decision, which goes first in every digest', repeats: true },
  supersede: {
    value: 'WORDS',
    help: "retire the decision or rule that holds these words, in favour of this call's",
    repeats: true,
  },
  reason: {
    value: 'TEXT',
    help: 'why, for the --decision, --rule, --goal, --drop or --supersede that it follows',
    repeats: true,
  },
  pin: { help: "put this call's decisions first in every digest" },
  finding: { value: 'TEXT', help: 'record something learned', repeats: true },
  progress: { value: 'TEXT', help: 'record what was done', repeats: true },
  blocker: { value: 'TEXT', help: 'add a blocker', repeats: true },
  unblock: { value: 'TEXT', help: 'clear the blocker that holds these words', repeats: true },
  plan: { value: 'PATH', help: 'list a plan or spec file in the Plan Registry', repeats: true },
  'plan-status': { value: 'STATUS', help: 'for each --plan: pending, in_progress (default), completed, abandoned' },
  archive: { help: 'keep a copy of the previous snapshot' },
};

function explainedIn(args: Arguments): Pick<Changes, 'goalReason' | 'dropped' | 'superseded' | 'decisions'> {
  if (args.has('pin') && !args.has('decision') && !args.has('rule')) throw new Misuse('--pin needs a --decision');
  const subjects = withReasons(args);
  const of = (...flags: string[]): typeof subjects => subjects.filter(({ flag }) => flags.includes(flag));
  return {
    goalReason: of('goal')[0]?.reason,
    dropped: of('drop'),
    superseded: of('supersede'),
    decisions: of('decision', 'rule').map(({ flag, ...rest }) => ({
      ...rest,
      pinned: flag === 'rule' || args.has('pin'),
    })),
  };
}

/** A path is read from the working directory if the file is there, and otherwise from the project's top. */
function plansIn(args: Arguments, { workFolder }: Project): Changes['plans'] {
  if (args.has('plan-status') && !args.has('plan')) throw new Misuse('--plan-status needs a --plan');
  return args.all('plan').map((given) => ({
    path: pathWithin(workFolder, existsSync(given) ? resolve(given) : resolve(workFolder, given)) ?? given,
    status: args.one('plan-status')?.toLowerCase(),
  }));
}

export const changesIn = (args: Arguments, project: Project): Changes => ({
  goal: args.one('goal'),
  next: args.one('next'),
  phase: args.one('phase'),
  status: args.one('status') as Changes['status'],
  todos: args.all('todo'),
  done: args.all('done'),
  ...explainedIn(args),
  findings: args.all('finding'),
  progress: args.all('progress'),
  blockers: args.all('blocker'),
  unblocked: args.all('unblock'),
  plans: plansIn(args, project),
  archive: args.has('archive'),
});
