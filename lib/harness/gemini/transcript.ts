import { existsSync } from 'node:fs';
import { dig, type JsonObject, listAt, numberAt, parseObject, stringAt } from '../../base/json.ts';
import { blockText, nativeTasks, rowTime } from '../dialect.ts';
import { Scan } from '../scan.ts';
import type { TranscriptEvent, TranscriptReader } from '../transcript.ts';

// A row is a message, or an edit of the list of messages. A message is written again whenever it changes.

export const EDIT_TOOLS = ['write_file', 'replace'];
export const SHELL_TOOL = 'run_shell_command';
export const SUBAGENT_TOOL = 'invoke_agent';

/** A compaction writes the summary as the user's, then this as the model's, and then copies of the messages that it keeps. */
export const AFTER_SUMMARY = 'Got it. Thanks for the additional context!';
const BLOCKED = 'Agent execution blocked: ';

/** How the texts start that Gemini CLI itself sends in the user's name. */
const INJECTED =
  /^(?:<(?:session|hook)_context>|\[?System: |Please continue\.$|I ran the following shell command:\n|Here is (?:a summary of changes in )?the user's editor context)/;

/** The text that the model gets from a shell call has the exit code only where that is not 0. */
export function shellResult(text: string): { failed: boolean; output: string } {
  const body = text.replace(/^<untrusted_context>\n|\n<\/untrusted_context>[\s\S]*$/g, '');
  const trailer =
    /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)*$/.exec(body.slice(-400))?.[0] ?? '';
  const output = body.slice(0, body.length - trailer.length).replace(/^Output: (?:\(empty\)$)?/, '');
  return { failed: /^Exit Code: [1-9]/m.test(trailer), output };
}

export const todosIn = (args: unknown) => nativeTasks(listAt(args, 'todos'), 'description');

function answers(call: unknown, output: string, at: number): TranscriptEvent[] {
  const given = dig(parseObject(output.split('\n', 1)[0] ?? ''), 'answers');
  return listAt(call, 'args', 'questions').flatMap((question, index) => {
    const text = stringAt(given, `${index}`);
    return text ? [{ kind: 'said', at, text, aside: `answering: ${stringAt(question, 'question')}` }] : [];
  });
}

function planVerdict(display: string, at: number): TranscriptEvent {
  const [, label, text = ''] = /^(Plan approved|Feedback): (.*)/s.exec(display) ?? [];
  if (label === 'Feedback') return { kind: 'said', at, text, aside: 'refusing the plan' };
  return label ? { kind: 'plan', at, path: text } : { kind: 'call', at };
}

const subagentEdits = (call: unknown, at: number): TranscriptEvent[] =>
  listAt(call, 'resultDisplay', 'recentActivity').flatMap((step) => {
    const isEdit = EDIT_TOOLS.includes(stringAt(step, 'content') ?? '') && dig(step, 'status') === 'completed';
    const path = isEdit && stringAt(parseObject(stringAt(step, 'args') ?? ''), 'file_path');
    return path ? [{ kind: 'edit', at, path }] : [];
  });

function fromCall(call: unknown, rowAt: number): TranscriptEvent[] {
  const [name = '', status] = [stringAt(call, 'name'), dig(call, 'status')];
  const at = Date.parse(stringAt(call, 'timestamp') ?? '') || rowAt;
  const response = listAt(call, 'result').map((part) => dig(part, 'functionResponse', 'response'))[0];
  const output = stringAt(response, 'output') ?? '';
  const command = name === SHELL_TOOL && stringAt(call, 'args', 'command');
  if (command) {
    const result = shellResult(output);
    const unfinished = status === 'cancelled' || status === 'error' ? 'stopped' : 'unknown';
    const outcome = status !== 'success' ? unfinished : result.failed ? 'failed' : 'passed';
    return [{ kind: 'command', at, command, outcome, output: result.output }];
  }
  if (status !== 'success') return [{ kind: 'call', at }];
  const path = stringAt(call, 'resultDisplay', 'filePath') ?? stringAt(call, 'args', 'file_path');
  if (path && EDIT_TOOLS.includes(name)) return [{ kind: 'edit', at, path }];
  if (name === 'write_todos') return [{ kind: 'list', at, tasks: todosIn(dig(call, 'args')) }];
  if (name === 'exit_plan_mode') return [planVerdict(stringAt(call, 'resultDisplay') ?? '', at)];
  return [{ kind: 'call', at }, ...(name === 'ask_user' ? answers(call, output, at) : subagentEdits(call, at))];
}

const firstText = (row: JsonObject): string =>
  stringAt(row, 'content') ?? stringAt(listAt(row, 'content')[0], 'text') ?? '';

function fromUser(row: JsonObject, at: number): TranscriptEvent[] {
  const first = firstText(row);
  const steering = /^User steering update:\n<user_input>\n(.*)\n<\/user_input>/s.exec(first)?.[1];
  if (steering) return [{ kind: 'said', at, text: steering, aside: '' }];
  // The parts after the first are what the CLI added: the files that an @ names, and the text of hooks.
  const text = (blockText(row.displayContent) || (INJECTED.test(first) ? '' : first)).trim();
  return text ? [{ kind: 'said', at, text }] : [];
}

function fromModel(row: JsonObject, at: number): TranscriptEvent[] {
  const [text, tokens] = [stringAt(row, 'content'), numberAt(row, 'tokens', 'input')];
  const calls = listAt(row, 'toolCalls');
  return [
    ...(tokens ? [{ kind: 'usage', at, tokens } as const] : []),
    ...(text ? [{ kind: 'reply', at, text } as const] : []),
    ...calls.flatMap((call) => fromCall(call, at)),
    ...(text && !calls.length ? [{ kind: 'turn-end', at } as const] : []),
  ];
}

function fromMessage(row: JsonObject): TranscriptEvent[] {
  const at = rowTime(row);
  if (row.type === 'user') return fromUser(row, at);
  if (row.type === 'gemini') return fromModel(row, at);
  // A mistyped slash command is an error row too.
  if (row.type === 'error') return /API Error|quota/i.test(firstText(row)) ? [{ kind: 'service-error', at }] : [];
  return row.content === 'Request cancelled.' ? [{ kind: 'interrupted', at }] : [];
}

/** Every message by its id, in the order in which they first appeared. */
class Conversation {
  private readonly messages = new Map<unknown, TranscriptEvent[]>();
  /** The id of each prompt, by its text. */
  private readonly prompts = new Map<string, unknown>();
  /** For each copy that a compaction made, the id of the original. */
  private readonly originals = new Map<unknown, unknown>();
  private previous?: JsonObject;
  private isCopying = false;
  /** The reason that an end-of-turn hook gave for another round, which comes back as if the user had typed it. */
  private hookReason?: string;

  add(row: JsonObject): void {
    const text = firstText(row);
    // A copy has no token count, and a row with no id ends the copies.
    if (!row.id || row.tokens) this.isCopying = false;
    if ('$rewindTo' in row) this.rewindTo(row.$rewindTo);
    else if (this.isCopying) this.originals.set(row.id, this.prompts.get(text));
    else if (row.type === 'gemini' && Array.isArray(row.content) && text === AFTER_SUMMARY) this.compact(row);
    else if (row.type === 'warning' && text.startsWith(BLOCKED)) this.hookReason = text.slice(BLOCKED.length).trim();
    else if (row.id && text.trim() !== this.hookReason) {
      this.messages.set(row.id, fromMessage(row));
      if (row.type === 'user') this.prompts.set(text, row.id);
    }
    this.previous = row;
  }

  events(): TranscriptEvent[] {
    return [...this.messages.values()].flat();
  }

  private compact(row: JsonObject): void {
    if (this.previous?.type === 'user') this.messages.delete(this.previous.id);
    this.messages.set(row.id, [{ kind: 'compaction', at: rowTime(row) }]);
    this.isCopying = true;
  }

  /** A message that is not among those read lies before them all. */
  private rewindTo(id: unknown): void {
    const ids = [...this.messages.keys()];
    const first = Math.max(0, ids.indexOf(this.originals.get(id) ?? id));
    for (const later of ids.slice(first)) this.messages.delete(later);
  }
}

function events(rows: JsonObject[]): TranscriptEvent[] {
  const conversation = new Conversation();
  for (const row of rows) conversation.add(row);
  return conversation.events();
}

/** The row that ends the copies of the messages which a compaction keeps. */
const END_OF_COPIES = '"removeIds":';

export const transcript: TranscriptReader = {
  marks: {
    words: [
      '"type":"user","content":(?!\\[\\{"functionResponse")',
      '"type":"gemini","content":"(?!")',
      '"type":"(?:error|warning)",|"content":"Request cancelled',
      '"name":"(?:ask_user|exit_plan_mode)","args"',
      '"\\$rewindTo"',
      AFTER_SUMMARY,
      END_OF_COPIES,
    ].join('|'),
    edits: `"name":"(?:${[...EDIT_TOOLS, SUBAGENT_TOOL].join('|')}|write_todos)","args"`,
    work: '"toolCalls":',
    usage: `"tokens":\\{|${AFTER_SUMMARY}|${END_OF_COPIES}`,
  },
  events,
  signature: '"projectHash":',
};

/** Whether the session's newest message has called a subagent that has not returned. */
export function isSubagentRunning(path: string): boolean {
  const scan = new Scan(transcript, [{ marks: '"type":"(?:user|gemini)",', untilRows: 1 }], 1_000_000);
  if (existsSync(path)) scan.read({ path });
  return listAt(scan.rows[0], 'toolCalls').some((call) => dig(call, 'name') === SUBAGENT_TOOL && !dig(call, 'result'));
}
