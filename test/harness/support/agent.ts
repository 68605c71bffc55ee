import { onTestFinished } from 'vitest';
import type { sandbox } from '../../support/sandbox.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import type { HookReport, LaunchContext, ModelRequest, Session } from './driver.ts';
import { grok } from './grok.ts';
import { startMock } from './mock.ts';
import { Program } from './program.ts';
import { Script, type Tool } from './script.ts';

const DRIVERS = { claude, codex, grok };

export type AgentName = keyof typeof DRIVERS;
export const AGENTS = Object.keys(DRIVERS) as AgentName[];

/** As `tokens`, makes the agent compact by itself before its next request. */
export const COMPACTION_TOKENS = Object.fromEntries(
  AGENTS.map((name) => [name, DRIVERS[name].compactionTokens]),
) as Record<AgentName, number>;

// Opening a session edits the CLI's configuration, which two agents in one sandbox share.
let opening: Promise<unknown> = Promise.resolve();

/**
 * Starts a real CLI against a mock model, and stops it when the test ends. Each step resolves to the model requests
 * that it caused. Codex lets commands write anywhere in /tmp, so give the sandbox `parent: '/var/tmp'`.
 */
export async function startAgent(
  name: AgentName,
  box: ReturnType<typeof sandbox>,
  { cwd = '.', env = {}, trust = true }: { cwd?: string; env?: Record<string, string>; trust?: boolean } = {},
) {
  const driver = DRIVERS[name];
  const script = new Script(driver, box.path(cwd));
  const requests: ModelRequest[] = [];
  let scriptError: unknown;
  const mock = await startMock(driver, (request) => {
    requests.push(request);
    return script.answer(request).catch((error) => {
      scriptError = error;
      return script.answer({ ...request, kind: 'other' });
    });
  });
  const report: HookReport = { hookRuns: 0, hookFailures: [], userMessages: [] };
  const programs: Program[] = [];
  const context: LaunchContext = {
    cwd: box.path(cwd),
    env: { ...box.env, ...env },
    url: mock.url,
    report,
    trust,
    launch(file, args, more) {
      const program = new Program(file, args, { cwd: context.cwd, env: { ...more, ...context.env } });
      programs.push(program);
      return program;
    },
  };
  const running = (): Program => programs.at(-1) as Program;
  let session: Session;
  let wasKilled = false;

  async function open(resumedId?: string): Promise<void> {
    const opened = opening.then(() => driver.open(context, resumedId));
    opening = opened.catch(() => {});
    session = await opened;
  }

  async function step(work: () => Promise<unknown>, tools?: Tool[], tokens?: number): Promise<ModelRequest[]> {
    const first = requests.length;
    script.load(tools, tokens);
    await work().catch((error) => {
      if (!wasKilled) throw error;
    });
    if (scriptError) throw scriptError;
    return requests.slice(first);
  }

  onTestFinished(async () => {
    await Promise.all(programs.map((program) => program.quit()));
    mock.close();
  });
  await open();
  return Object.assign(report, {
    /** Every request so far. */
    requests,
    sessionId: () => session.id(),
    /** `tokens` is the usage that the first reply reports. On a tool, it goes with the reply that calls the tool. */
    prompt: (text: string, { tools, tokens }: { tools?: Tool[]; tokens?: number } = {}) =>
      step(() => session.prompt(text), tools, tokens),
    compact: () => step(() => session.compact()),
    clear() {
      script.todoTitles = [];
      return step(() => session.clear());
    },
    /** Quits, unless the CLI has ended already, and opens the same session in a new process. */
    async resume() {
      await running().quit();
      wasKilled = false;
      return step(() => open(session.id()));
    },
    quit: () => running().quit(),
    /** A pending prompt then resolves to the requests made so far. */
    kill() {
      wasKilled = true;
      return running().kill();
    },
  });
}

export type Agent = Awaited<ReturnType<typeof startAgent>>;
