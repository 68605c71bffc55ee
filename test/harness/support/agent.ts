import { onTestFinished } from 'vitest';
import type { sandbox } from '../../support/sandbox.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import type { HookReport, LaunchContext, ModelRequest, Session } from './driver.ts';
import { gemini } from './gemini.ts';
import { grok } from './grok.ts';
import { startMock } from './mock.ts';
import { Program } from './program.ts';
import { Script, type Turn } from './script.ts';
import { Terminal } from './terminal.ts';

const DRIVERS = { claude, codex, grok, gemini, copilot };

export type AgentName = keyof typeof DRIVERS;
/** Those that are driven through a JSON protocol, and report each hook's outcome. */
export const AGENTS: AgentName[] = ['claude', 'codex', 'grok'];
/** Those that are driven through their terminal interface. */
export const TERMINAL_AGENTS: AgentName[] = ['gemini', 'copilot'];

/** As `tokens`, makes the agent compact by itself before its next request. */
export const COMPACTION_TOKENS = Object.fromEntries(
  Object.entries(DRIVERS).map(([name, { compactionTokens }]) => [name, compactionTokens]),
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
  {
    cwd = '.',
    env = {},
    trust = true,
    allowShell = true,
    program,
    forkOf,
    args: extra = [],
  }: Partial<LaunchContext> & { args?: string[] } = {},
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
  const programs: (Program | Terminal)[] = [];
  const context: LaunchContext = {
    cwd: box.path(cwd),
    env: { ...box.env, ...env },
    url: mock.url,
    report,
    trust,
    allowShell,
    program,
    forkOf,
    hasAnswered: () => script.hasAnswered,
    launch: (file, args, more) => keep(new Program(file, [...args, ...extra], placeWith(more))),
    launchTerminal: (file, args, more) => keep(new Terminal(file, [...args, ...extra], placeWith(more))),
  };
  const placeWith = (more: Record<string, string>) => ({ cwd: context.cwd, env: { ...more, ...context.env } });
  function keep<Started extends Program | Terminal>(started: Started): Started {
    programs.push(started);
    return started;
  }
  const running = () => programs.at(-1) as Program | Terminal;
  let session: Session;
  let wasKilled = false;

  async function open(resumedId?: string): Promise<void> {
    const opened = opening.then(() => driver.open(context, resumedId));
    opening = opened.catch(() => {});
    session = await opened;
  }

  async function step(work: () => Promise<unknown>, turn: Turn = {}): Promise<ModelRequest[]> {
    const first = requests.length;
    script.load(turn);
    await work().catch((error) => {
      if (!wasKilled) throw error;
    });
    if (scriptError) throw scriptError;
    return requests.slice(first);
  }

  onTestFinished(async () => {
    await Promise.all(programs.map((started) => (started instanceof Terminal ? started.kill() : started.quit())));
    mock.close();
  });
  await open();
  return Object.assign(report, {
    /** Every request so far. */
    requests,
    sessionId: () => session.id(),
    /** For an agent that speaks a JSON protocol. */
    program: () => running() as Program,
    /** For an agent in a terminal. */
    terminal: () => running() as Terminal,
    prompt: (text: string, turn: Turn = {}) => step(() => session.prompt(text), turn),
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
