import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { LaunchContext } from './driver.ts';
import { requireIsolation } from './program.ts';

const PATIENCE_MS = 45_000;

/** Found on our own PATH, which the sandbox does not inherit. */
function tmuxProgram(): string {
  const found = process.env.PATH?.split(':')
    .map((folder) => join(folder, 'tmux'))
    .find((file) => existsSync(file));
  if (!found) throw new Error('this CLI is driven through tmux, which is not on PATH');
  return found;
}

/** A CLI's terminal interface, in a tmux server of its own. */
export class Terminal {
  /** The command that ends the CLI. */
  exitCommand = '/exit';
  private readonly socket: string;
  private readonly pid: Promise<number>;

  constructor(
    file: string,
    args: string[],
    private readonly place: Pick<LaunchContext, 'cwd' | 'env'>,
  ) {
    requireIsolation();
    this.socket = join(mkdtempSync(join(place.env.TMPDIR as string, 't')), 's');
    const size = ['-x', '200', '-y', '150'];
    this.pid = this.tmux('new-session', '-d', '-P', '-F', '#{pane_pid}', ...size, file, ...args).then(Number);
  }

  private async tmux(...args: string[]): Promise<string> {
    const env = { SHELL: '/bin/bash', TERM: 'xterm-256color', LANG: 'C.UTF-8', ...this.place.env };
    const options = { cwd: this.place.cwd, env, extendEnv: false };
    return (await execa(tmuxProgram(), ['-S', this.socket, '-f', '/dev/null', ...args], options)).stdout;
  }

  /** Undefined once the CLI has ended. */
  async screen(): Promise<string | undefined> {
    await this.pid;
    return this.tmux('capture-pane', '-p', '-J').catch(() => undefined);
  }

  /** Waits until `holds` is true of a screen that has stood still for `quietMs`. */
  async until(what: string, holds: (screen: string) => unknown, quietMs = 0): Promise<void> {
    let [last, since] = ['', Date.now()];
    for (const deadline = since + PATIENCE_MS; Date.now() < deadline; await sleep(150)) {
      const screen = await this.screen();
      if (screen === undefined) throw new Error(`the CLI ended before ${what}\n${last.trim()}`);
      if (screen !== last || !holds(screen)) [last, since] = [screen, Date.now()];
      else if (Date.now() - since >= quietMs) return;
    }
    throw new Error(`gave up waiting for ${what}\n${last.trim()}`);
  }

  press(...keys: string[]): Promise<string> {
    return this.tmux('send-keys', ...keys);
  }

  /** Types one line and sends it. An Enter that follows the text too closely would count as part of a paste. */
  async type(text: string): Promise<void> {
    const before = await this.screen();
    await this.press('-l', '--', text);
    await this.until('the typed text', (screen) => screen !== before);
    await sleep(400);
    await this.press('Enter');
  }

  private async ended(withinMs: number): Promise<boolean> {
    for (const deadline = Date.now() + withinMs; Date.now() < deadline; await sleep(150))
      if ((await this.screen()) === undefined) return true;
    return false;
  }

  /** A clean exit, at which the session's last hooks run. */
  async quit(): Promise<void> {
    if ((await this.screen()) === undefined) return;
    await this.type(this.exitCommand).catch(() => {});
    if (!(await this.ended(20_000))) await this.kill();
  }

  async kill(): Promise<void> {
    if ((await this.screen()) === undefined) return;
    process.kill(await this.pid, 'SIGKILL');
    await this.ended(5000);
  }
}
