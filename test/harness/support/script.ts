import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { Answer, Call, Driver, ModelRequest, Todo } from './driver.ts';

export type Tool = { tokens?: number } & (
  | { write: { path: string; content: string } }
  | { shell: string }
  | { todos: Todo[] }
  | { subagent: { prompt: string; tools?: Tool[] } }
  /** Awaited before the model's next reply. */
  | { run: () => unknown }
  | Call
);

export interface Turn {
  tools?: Tool[];
  /** The usage that the first reply reports. On a tool, it goes with the reply that calls the tool. */
  tokens?: number;
  /** What the model says to end the turn. */
  reply?: string;
}

// A summary that is too short is rejected and asked for again.
const SUMMARY = `<summary>\nMock summary. ${'The user and the assistant worked on the task. '.repeat(20)}\n</summary>`;
const USUAL_TOKENS = 1000;

/** Plays the model: calls the given tools one at a time, then ends the turn. */
export class Script {
  /** The titles in this session's own task list. */
  todoTitles: string[] = [];
  /** Whether the turn has had its last reply. With no turn, whether a summary has been written. */
  hasAnswered = false;
  private isInTurn = false;
  private reply?: string;
  private readonly queues: Record<'turn' | 'subagent', Tool[]> = { turn: [], subagent: [] };
  private firstReplyTokens?: number;

  constructor(
    private readonly driver: Driver,
    private readonly cwd: string,
  ) {}

  load({ tools = [], tokens, reply }: Turn): void {
    this.reply = reply;
    this.hasAnswered = false;
    this.isInTurn = false;
    this.queues.turn = [...tools];
    this.firstReplyTokens = tokens;
  }

  async answer({ kind }: ModelRequest): Promise<Answer> {
    const text = kind === 'compaction' ? SUMMARY : (kind === 'turn' && this.reply) || 'Mock reply.';
    const plain = { id: randomUUID(), text, tokens: this.driver.usualTokens ?? USUAL_TOKENS };
    this.isInTurn ||= kind === 'turn';
    if (kind === 'turn' || (kind === 'compaction' && !this.isInTurn)) this.hasAnswered = kind === 'compaction';
    if (kind !== 'turn' && kind !== 'subagent') return plain;
    let tokens = this.firstReplyTokens;
    this.firstReplyTokens = undefined;
    const queue = this.queues[kind];
    for (let tool = queue.shift(); tool; tool = queue.shift()) {
      tokens = tool.tokens ?? tokens;
      if ('name' in tool) return { ...plain, call: tool, tokens: tokens ?? plain.tokens };
      if ('run' in tool) await tool.run();
      else queue.unshift(...this.callsFor(tool));
    }
    this.hasAnswered ||= kind === 'turn';
    return { ...plain, tokens: tokens ?? plain.tokens };
  }

  private callsFor(tool: Exclude<Tool, Call | { run: unknown }>): Call[] {
    const { calls } = this.driver;
    if ('write' in tool) return calls.write(resolve(this.cwd, tool.write.path), tool.write.content);
    if ('shell' in tool) return calls.shell(tool.shell);
    if ('subagent' in tool) {
      this.queues.subagent = [...(tool.subagent.tools ?? [])];
      return calls.subagent(tool.subagent.prompt);
    }
    const known = this.todoTitles;
    this.todoTitles = [...new Set([...known, ...tool.todos.map(({ title }) => title)])];
    return calls.todos(tool.todos, known);
  }
}
