import { dig, isObject, type JsonObject, listAt, numberAt, stringAt } from '../../base/json.ts';
import { rowTime } from '../dialect.ts';
import type { CommandEvent, TranscriptEvent, TranscriptReader } from '../transcript.ts';

// A row is one event: {type, data, timestamp}. A rewind cuts the file itself.

export const SHELL_TOOLS = ['bash', 'powershell'];

/** Only the system prompt tells a run with -p from a person's session. */
const SCRIPTED = 'You are running in non-interactive mode';

/** A shell tool's result ends with a line that states the exit code, and then with the text of hooks. */
export function shellResult(text: string): { failed: boolean; output: string } {
  const ending = [...text.matchAll(/\n?<(?:shellId: \S+ completed|exited) with exit code (\d+)>/g)].at(-1);
  return { failed: Number(ending?.[1] ?? 0) > 0, output: text.slice(0, ending?.index) };
}

function fromResponse(response: unknown, at: number): TranscriptEvent[] {
  const isPlan = dig(response, 'responseKind') === 'exit_plan_mode';
  const form = dig(response, 'content');
  const fields = Object.entries(isObject(form) ? form : {});
  const filled = fields.map(([name, value]) => (fields.length > 1 ? `${name}: ${value}` : `${value}`)).join('; ');
  const text = stringAt(response, 'feedback') ?? stringAt(response, 'answer') ?? filled;
  const aside = isPlan
    ? 'about the plan'
    : `answering: ${stringAt(response, 'question') ?? stringAt(response, 'message')}`;
  const plan = isPlan && dig(response, 'approved') ? stringAt(response, 'planContent') : undefined;
  return [
    ...(plan ? [{ kind: 'plan', at, text: plan } as const] : []),
    ...(text ? [{ kind: 'said', at, text, aside } as const] : []),
  ];
}

function fromUser(data: unknown, at: number): TranscriptEvent[] {
  const text = stringAt(data, 'content')?.trim();
  // Skills, schedules, other agents and the autopilot also write in the user's name.
  const isTyped = (stringAt(data, 'source') ?? 'user') === 'user' && !dig(data, 'isAutopilotContinuation');
  return text && isTyped
    ? [{ kind: 'said', at, text, aside: dig(data, 'delivery') === 'steering' ? '' : undefined }]
    : [];
}

function fromRow({ type, data }: JsonObject, at: number): TranscriptEvent[] {
  switch (type) {
    case 'user.message':
      return fromUser(data, at);
    case 'system.message':
      return stringAt(data, 'content')?.includes(SCRIPTED) ? [{ kind: 'scripted', at }] : [];
    case 'assistant.message': {
      const text = stringAt(data, 'content');
      const reply = text ? [{ kind: 'reply', at, text } as const] : [];
      return listAt(data, 'toolRequests').length ? reply : [...reply, { kind: 'turn-end', at }];
    }
    case 'human_response.recorded':
      return dig(data, 'actor') === 'host_automation' ? [] : fromResponse(dig(data, 'response'), at);
    case 'permission.completed': {
      const text = stringAt(data, 'result', 'feedback');
      return text ? [{ kind: 'said', at, text, aside: 'refusing a call' }] : [];
    }
    case 'session.usage_record': {
      const usage = dig(data, 'usage');
      if (dig(usage, 'interactionType') === 'conversation-compaction') return [];
      return [
        { kind: 'usage', at, tokens: numberAt(usage, 'inputTokens'), window: numberAt(usage, 'maxPromptTokens') },
      ];
    }
    case 'session.compaction_complete':
      return dig(data, 'success') === false ? [] : [{ kind: 'compaction', at }];
    case 'abort':
      return [{ kind: /^user/.test(stringAt(data, 'reason') ?? 'user') ? 'interrupted' : 'service-error', at }];
    case 'session.error':
      return [{ kind: 'service-error', at }];
    default:
      return [];
  }
}

function complete(command: CommandEvent, data: unknown): void {
  const exitCode = numberAt(data, 'shellExecution', 'exitCode');
  const { failed, output } = shellResult(stringAt(data, 'result', 'content') ?? '');
  command.output = output;
  if (dig(data, 'success') === false) command.outcome = 'stopped';
  // With no exit code, it has gone on in the background.
  else if (exitCode || failed) command.outcome = 'failed';
  else if (exitCode === 0) command.outcome = 'passed';
}

function events(rows: JsonObject[]): TranscriptEvent[] {
  const found: TranscriptEvent[] = [];
  const commands = new Map<unknown, CommandEvent>();
  let hookReason: string | undefined;
  for (const row of rows) {
    const [{ type, data }, at] = [row, rowTime(row)];
    for (const edit of listAt(data, 'fileEdits')) {
      const path = stringAt(edit, 'path');
      if (path) found.push({ kind: 'edit', at, path });
    }
    // Of a subagent's rows, only the edits are the session's.
    if (row.agentId) continue;
    if (type === 'tool.execution_start') {
      const command = SHELL_TOOLS.includes(stringAt(data, 'toolName') ?? '') && stringAt(data, 'arguments', 'command');
      const event = command && ({ kind: 'command', at, command, outcome: 'unknown', output: '' } as const);
      found.push(event || { kind: 'call', at });
      if (event) commands.set(dig(data, 'toolCallId'), event);
    } else if (type === 'tool.execution_complete') {
      const command = commands.get(dig(data, 'toolCallId'));
      if (command) complete(command, data);
    } else if (type === 'hook.end') hookReason = stringAt(data, 'output', 'reason') ?? hookReason;
    // The reason that an end-of-turn hook gives for another round comes back as if the user had typed it.
    else if (type !== 'user.message' || stringAt(data, 'content') !== hookReason) found.push(...fromRow(row, at));
  }
  return found;
}

const rowsOf = (...types: string[]): string => `\\{"type":"(?:${types.join('|').replaceAll('.', '\\.')})"`;

export const transcript: TranscriptReader = {
  marks: {
    words: [
      rowsOf('user.message', 'human_response.recorded', 'session.compaction_complete', 'session.error', 'abort'),
      '\\{"type":"assistant\\.message"(?![^\\n]{0,300}"content":"",)',
      '"decision":"block"|"feedback":"',
      `${rowsOf('system.message')}[^\\n]{0,300}${SCRIPTED}`,
    ].join('|'),
    edits: '"fileEdits":',
    work: rowsOf('assistant.message', 'tool.execution_start', 'tool.execution_complete'),
    usage: rowsOf('session.usage_record', 'session.compaction_complete'),
  },
  events,
  signature: '"parentId":',
};
