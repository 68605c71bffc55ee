import type { IncomingHttpHeaders } from 'node:http';
import { fileURLToPath } from 'node:url';
import type { Program } from './program.ts';
import type { Terminal } from './terminal.ts';

// biome-ignore lint/suspicious/noExplicitAny: each CLI decides the shape of its own messages
export type Message = any;

export interface ModelRequest {
  kind: 'turn' | 'compaction' | 'subagent' | 'other';
  /** Instructions, messages, tool calls and their results, in order. */
  text: string;
}

export interface Todo {
  title: string;
  description?: string;
  status: 'pending' | 'in_progress' | 'completed';
}

/** A tool call in the harness's own words. */
export interface Call {
  name: string;
  args: unknown;
  namespace?: string;
}

/** What the mock model says next. */
export interface Answer {
  id: string;
  call?: Call;
  text: string;
  tokens: number;
}

export interface HookReport {
  hookRuns: number;
  hookFailures: string[];
  /** What hooks showed to the user. */
  userMessages: string[];
}

export interface LaunchContext {
  cwd: string;
  env: Record<string, string>;
  /** The mock model's address. */
  url: string;
  report: HookReport;
  /** False to leave the project and its hooks unapproved. In a terminal, `remembered` answers the CLI's own question. */
  trust: boolean | 'remembered';
  /** Starts the CLI with `env` beneath the test's own variables. */
  launch(file: string, args: string[], env: Record<string, string>): Program;
  /** The same, for a CLI that is driven through its terminal interface. */
  launchTerminal(file: string, args: string[], env: Record<string, string>): Terminal;
  /** Whether the model has ended this step's turn, or written its summary. */
  hasAnswered(): boolean;
  /** Another program than the pinned one, with its first arguments. Only Claude Code's driver takes it. */
  program?: string[];
  /** False to run no command that the settings do not allow. Only Claude Code's driver takes it. */
  allowShell: boolean;
  /** The session that the first one is a fork of. Only Claude Code's and Codex's drivers take it. */
  forkOf?: string;
}

/** A running CLI with a session open. */
export interface Session {
  id(): string;
  prompt(text: string): Promise<unknown>;
  clear(): Promise<unknown>;
  compact(): Promise<unknown>;
}

export interface Driver {
  /** Reported usage that makes the CLI compact before its next request. */
  compactionTokens: number;
  /** The usage to report where a test names none. */
  usualTokens?: number;
  /** The path of the model API. */
  endpoint: string | RegExp;
  /** A reply that is not streamed is the one event of `stream`, as plain JSON. */
  isStreamed?(body: Message, path: string): boolean;
  read(body: Message, headers: IncomingHttpHeaders, path: string): ModelRequest;
  /** The events of a streamed reply. */
  stream(answer: Answer, body: Message): Message[];
  calls: {
    write(path: string, content: string): Call[];
    shell(command: string): Call[];
    /** `known` holds the titles that this session has listed before. */
    todos(todos: Todo[], known: string[]): Call[];
    /** These end when the subagent has. */
    subagent(prompt: string): Call[];
  };
  open(context: LaunchContext, resumedId?: string): Promise<Session>;
}

export const PLATFORM = `${process.platform}-${process.arch}`;

export const cliFile = (path: string): string =>
  fileURLToPath(new URL(`../clis/node_modules/${path}`, import.meta.url));

/** The text in a request, without ids or tool schemas. */
export function textOf(node: Message): string {
  if (!node || typeof node === 'string') return node ?? '';
  if (node.type === 'tool_use') return JSON.stringify(node.input);
  const parts = Array.isArray(node)
    ? node
    : [node.text, node.content, node.tool_calls, node.function, node.arguments, node.input, node.output];
  return parts.map(textOf).filter(Boolean).join('\n');
}
