import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { occasionIn } from '../../lib/edit/edit-task.ts';
import { isSameGoal } from '../../lib/formats/handoff/continues.ts';
import { ledger } from '../../lib/formats/ledger/layout.ts';
import { allHandoffs, handoffsOf } from '../../lib/handoff/find.ts';
import { OUTCOMES } from '../../lib/handoff/render-ledger.ts';
import { discardHandoffs } from '../../lib/handoff/store.ts';
import { writeHandoff } from '../../lib/handoff/write.ts';
import { writeLedger } from '../../lib/handoff/write-ledger.ts';
import { projectForNewState } from '../../lib/project/project.ts';
import { allTasks } from '../../lib/project/selection.ts';
import { callerProject, callerSelection } from '../../lib/session/caller.ts';
import type { Project } from '../../lib/task/place.ts';
import { isOpen, type Task } from '../../lib/task/task.ts';
import { type Arguments, type Command, type Flag, type Outcome, SLOT } from '../support/command.ts';
import { currentProject, currentTask, missingTask } from '../support/current.ts';

const text = (help: string): Flag => ({ value: 'TEXT', help });
const texts = (help: string): Flag => ({ ...text(help), repeats: true });

/** With a goal of its own, a handoff needs no task, and continues none that is finished. */
function subject(args: Arguments): { project: Project; task?: Task } {
  const project = callerProject();
  const goal = args.one('goal');
  if (args.has('slot') && !project.refs.length) throw new Refusal(missingTask(project));
  if (args.has('slot') || (!goal && project.refs.length)) return currentTask(args, project);
  const open = allTasks(project).filter(isOpen);
  if (!goal || !open.length) return { project: projectForNewState(project.workFolder) };
  if (args.one('format') === ledger.name) return currentTask(args, project);
  const { task } = callerSelection(project);
  const related = open.filter((other) => isSameGoal(goal, other.goal?.text ?? goal));
  // With none chosen, only a goal that fits several tasks needs the user to say which is meant.
  return task || related.length < 2 ? { project, task: task ?? related[0] } : currentTask(args, project);
}

function discard(args: Arguments): Outcome {
  const other = Object.keys(args.values).find((flag) => !['discard', 'slot', 'json'].includes(flag));
  if (other) throw new Misuse(`--discard does not go with --${other}`);
  const project = currentProject();
  const all = allHandoffs(project);
  const meant = all.length < 2 && !args.has('slot') ? all : handoffsOf(project, currentTask(args, project).task);
  if (!meant.length) throw new Refusal('there is no handoff to discard');
  const discarded = discardHandoffs(project, meant);
  return { text: discarded.map((path) => `Discarded ${path}`).join('\n'), json: { discarded } };
}

export const command: Command = {
  flags: {
    ...SLOT,
    format: { value: 'NAME', help: 'what to write', choices: ['handoff', ledger.name] },
    repo: { help: 'keep the handoff in the repository, not in a temporary place' },
    discard: { help: "delete the task's handoff, once it has been taken up" },
    stream: { value: 'NAME', help: "the ledger's folder" },
    outcome: { value: 'WORD', help: "the ledger's outcome", choices: OUTCOMES.map((word) => word.toLowerCase()) },
    goal: text("the intended outcome; one unrelated to the task's goal starts a task of its own"),
    next: text("the next action, if not the task's"),
    test: { value: 'COMMAND', help: 'the command that checks the work' },
    done: texts('a completed step'),
    todo: texts('a remaining step'),
    blocker: texts('what stands in the way'),
    decision: texts('a decision that is not to be reopened'),
    constraint: texts('a rule that the work must keep to'),
    finding: texts('an observation'),
    worked: texts('an approach that worked'),
    failed: texts('an approach that failed, and why'),
    question: texts('an open question or hypothesis'),
    'non-goal': texts('what is out of scope'),
    protect: texts('state that must not be touched'),
    checked: texts('a check that was run, with its result'),
    'to-check': texts('a check that is still to do'),
  },
  examples: [
    'carryover handoff --non-goal "No schema changes" --checked "npm test: 41 pass"',
    'carryover handoff --format ledger --outcome PARTIAL_PLUS',
  ],
  writesText: true,
  async run(args) {
    if (args.has('discard')) return discard(args);
    const { project, task } = subject(args);
    const format = args.one('format') ?? 'handoff';
    const write = format === ledger.name ? writeLedger : writeHandoff;
    const { path, report } = await write({ ...(await occasionIn(project)), project, task, flags: args.values });
    return { text: [`Wrote ${path}`, ...report].join('\n'), json: { format, path, report } };
  },
};
