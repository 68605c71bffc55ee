import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { networkInterfaces } from 'node:os';
import { createInterface } from 'node:readline';
import type { LaunchContext, Message } from './driver.ts';

const PATIENCE_MS = 90_000;

export function requireIsolation(): void {
  const outside = Object.keys(networkInterfaces()).filter((name) => name !== 'lo');
  if (outside.length)
    throw new Error(`a real CLI runs only with loopback as its network, not ${outside}. Use: npm run test:harness`);
}

/** A CLI that speaks one JSON message a line. */
export class Program extends EventEmitter {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly ended: Promise<unknown>;
  private stderr = '';
  private lastId = 0;

  constructor(file: string, args: string[], { cwd, env }: Pick<LaunchContext, 'cwd' | 'env'>) {
    super();
    requireIsolation();
    this.child = spawn(file, args, { cwd, env });
    this.ended = new Promise((resolve) => this.child.once('exit', resolve).once('error', resolve));
    this.child.stderr.on('data', (chunk) => {
      this.stderr = (this.stderr + chunk).slice(-2000);
    });
    // An early exit is reported by whoever waits for a message.
    this.child.stdin.on('error', () => {});
    createInterface({ input: this.child.stdout }).on('line', (line) => {
      if (line.startsWith('{')) this.emit('message', JSON.parse(line));
    });
  }

  send(message: Message): void {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  waitFor(what: string, matches: (message: Message) => boolean): Promise<Message> {
    return new Promise((resolve, reject) => {
      const settle = (how: (outcome: Message) => void, outcome: Message): void => {
        clearTimeout(timer);
        this.off('message', listener);
        how(outcome);
      };
      const fail = (why: string): void => settle(reject, new Error(`the CLI ${why} during ${what}\n${this.stderr}`));
      const listener = (message: Message): unknown => matches(message) && settle(resolve, message);
      const timer = setTimeout(fail, PATIENCE_MS, 'timed out');
      this.on('message', listener);
      this.ended.then((reason) => fail(`ended (${reason})`));
    });
  }

  /** A JSON-RPC call. */
  async call(method: string, params: Message): Promise<Message> {
    const id = ++this.lastId;
    this.send({ jsonrpc: '2.0', id, method, params });
    const { result, error } = await this.waitFor(method, (message) => message.id === id && !message.method);
    if (error) throw new Error(`${method}: ${JSON.stringify(error)}\n${this.stderr}`);
    return result;
  }

  /** Closing its input is a clean exit, at which the session's last hooks run. */
  async quit(): Promise<void> {
    this.child.stdin.end();
    const timer = setTimeout(() => this.kill(), 20_000);
    await this.ended;
    clearTimeout(timer);
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.ended;
  }
}
