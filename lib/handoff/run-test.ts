import { MASK, redact } from '../secrets/redact.ts';

export interface TestRun {
  passed: boolean;
  /** How it ended, in words. */
  result: string;
  /** The end of its output. */
  output: string;
}

const SHOWN_LINES = 20;

/** Runs a command that came from the notes, and so from whoever wrote them: only ever on request. */
export async function runRecordedTest(command: string, cwd: string): Promise<TestRun> {
  if (command.includes(MASK))
    return { passed: false, result: 'was not run, since a credential in it has been masked', output: '' };
  const { execa } = await import('execa');
  // In Markdown, a command is often a code span, which a shell would run and then run the output of.
  const plain = /^`([^`]+)`/.exec(command)?.[1] ?? command;
  const run = await execa(plain, { shell: true, cwd, all: true, stdin: 'ignore', reject: false });
  const lines = redact(run.all ?? '').split('\n');
  const result = run.failed ? `failed (${run.signal ?? `exit ${run.exitCode}`})` : 'passed';
  return { passed: !run.failed, result, output: lines.slice(-SHOWN_LINES).join('\n') };
}
