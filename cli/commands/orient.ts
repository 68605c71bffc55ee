import { realpathSync } from 'node:fs';
import { clip, someOf } from '../../lib/base/plain.ts';
import { type Cited, correction, type Orientation, orient, verdictOf } from '../../lib/handoff/orient.ts';
import { runRecordedTest, type TestRun } from '../../lib/handoff/run-test.ts';
import { safeLine } from '../../lib/secrets/redact.ts';
import { callerProject, callerSelection } from '../../lib/session/caller.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';
import { columns } from '../support/table.ts';

const MAX_ROWS = 8;

const cite = ({ text, source }: Cited): string => `${clip(text, 600)} (${source})`;

function rowsOf(label: string, values: string[]): string[][] {
  const rest = values.length > MAX_ROWS ? [`and ${values.length - MAX_ROWS} more`] : [];
  return [...values.slice(0, MAX_ROWS), ...rest].map((value, index) => [index ? '' : label, value]);
}

const testConcern = (run: TestRun | undefined) =>
  run
    ? correction(`The recorded test command ${run.result}.`, 'Find out whether it passed when the notes were written.')
    : correction('No test command is recorded.', 'Record one: carryover handoff --test COMMAND');

function describe(found: Orientation, run: TestRun | undefined): string {
  const { dirty, task, outcome, next, test, concerns } = found;
  const isIdle = !task && !concerns.length;
  const absent = isIdle ? 'none' : 'Unknown';
  const handoffs = found.handoffs.map(({ path, stale }) => `${path} (${stale.length ? 'stale' : 'current'})`);
  const rows = [
    ['Root', found.root],
    ['Branch', found.branch ?? (dirty ? 'detached HEAD' : 'Unknown (no answer from git)')],
    ['Revision', found.revision ?? (dirty ? 'no commit yet' : 'Unknown')],
    ['Remotes', found.remotes.map(({ name, url }) => `${name} ${url}`).join(', ') || 'none'],
    ['Dirty paths', dirty ? someOf(dirty, 20) || 'none' : 'Unknown'],
    ['AGENTS.md', found.agentsFiles.join(', ') || 'none'],
    ['Outcome', outcome ? cite(outcome) : absent],
    ['Next action', next ? cite(next) : isIdle ? 'wait for a request' : absent],
    ['Checks', test ? `${cite(test)}: ${run?.result ?? 'not run; --run-tests runs it'}` : 'none recorded'],
    ...rowsOf('Constraints', found.constraints.map(cite)),
    ...rowsOf('Unresolved', found.unresolved.map(cite)),
    ...rowsOf('Handoff', handoffs),
  ];
  const reason = task
    ? 'The outcome and next action are recorded, and nothing contradicts them.'
    : 'No work is under way.';
  return [
    columns(rows.map((row) => row.map(safeLine))),
    ...(run && !run.passed && run.output ? [`\n${run.output}`] : []),
    `\nVerdict: ${verdictOf(found)}`,
    ...(concerns.length ? concerns.map(({ fact, fix }) => `- ${safeLine(fact)} ${fix}`) : [`- ${reason}`]),
  ].join('\n');
}

export const command: Command = {
  flags: { ...SLOT, 'run-tests': { help: 'also run the test command that the notes record, in a shell' } },
  examples: ['carryover orient'],
  async run(args) {
    const cwd = realpathSync.native(process.cwd());
    const project = callerProject(cwd);
    const selection = args.has('slot') ? { task: currentTask(args).task, tasks: [] } : callerSelection(project);
    const { testCommand, ...found } = await orient(project, cwd, selection);
    const isAsked = args.has('run-tests');
    const run = isAsked && testCommand ? await runRecordedTest(testCommand, project.workFolder) : undefined;
    if (isAsked && !run?.passed) found.concerns.push(testConcern(run));
    const verdict = verdictOf(found);
    return {
      text: describe(found, run),
      json: { verdict, ...found, testRun: run },
      exitCode: verdict === 'sufficient' ? 0 : 1,
    };
  },
};
