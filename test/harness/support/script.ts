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

// A summary that is too short is rejected and asked for again.
const SUMMARY = `<summary>\nMock summary. ${'The user and the assistant worked on the task. '.repeat(20)}\n</summary>`;
const USUAL_TOKENS = 1000;

/** Plays the model: calls the given tools one at a time, then ends the turn. */
export class Script {
  /** The titles in this session's own task list. */
  todoTitles: string[] = [];
  private readonly queues: Record<'turn' | 'subagent', Tool[]> = { turn: [], subagent: [] };
  private firstReplyTokens?: number;

  constructor(
    private readonly driver: Driver,
    private readonly cwd: string,
  ) {}

  load(tools: Tool[] = [], tokens?: number): void {
    this.queues.turn = [...tools];
    this.firstReplyTokens = tokens;
  }

  async answer({ kind }: ModelRequest): Promise<Answer> {
    const plain = { id: randomUUID(), text: kind === 'compaction' ? SUMMARY : 'Mock reply.', tokens: USUAL_TOKENS };
    if (kind !== 'turn' && kind !== 'subagent') return plain;
    let tokens = this.firstReplyTokens;
    this.firstReplyTokens = undefined;
    const queue = this.queues[kind];
    for (let tool = queue.shift(); tool; tool = queue.shift()) {
      tokens = tool.tokens ?? tokens;
      if ('name' in tool) return { ...plain, call: tool, tokens: tokens ?? USUAL_TOKENS };
      if ('run' in tool) await tool.run();
      else queue.unshift(...this.callsFor(tool));
    }
    return { ...plain, tokens: tokens ?? USUAL_TOKENS };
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
