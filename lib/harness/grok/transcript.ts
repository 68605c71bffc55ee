import { dig, type JsonObject, listAt, numberAt, stringAt } from '../../base/json.ts';
import { nativeTasks, withoutInjections } from '../dialect.ts';
import type { TranscriptEvent, TranscriptReader } from '../transcript.ts';

/** A shell tool's result, which has the same shape in a payload and in the transcript. */
export function shellResult(result: unknown): { command: string; failed: boolean; output: string } | undefined {
  const command = stringAt(result, 'command');
  return command
    ? { command, failed: !!numberAt(result, 'exit_code'), output: stringAt(result, 'output_for_prompt') ?? '' }
    : undefined;
}

/** What one update says of a tool call. Grok writes its newest row late, so after a kill there is only the call's start. */
function fromToolCall(update: unknown, at: number): TranscriptEvent | undefined {
  const [result, hasFailed] = [shellResult(dig(update, 'rawOutput')), dig(update, 'status') === 'failed'];
  if (result) return { kind: 'command', at, ...result, outcome: result.failed ? 'failed' : 'passed' };
  const command = stringAt(update, 'rawInput', 'command');
  if (command) return { kind: 'command', at, command, outcome: 'unknown', output: '' };
  const diff = listAt(update, 'content').find((part) => dig(part, 'type') === 'diff');
  const path = stringAt(diff, 'path');
  if (path && !hasFailed) return { kind: 'edit', at, path };
  return hasFailed || dig(update, 'sessionUpdate') === 'tool_call' ? { kind: 'call', at } : undefined;
}

/** The user's answers and an approved plan are in the results of the tools that asked for them. */
function fromUserResult(result: unknown, at: number): TranscriptEvent[] {
  const approved = dig(result, 'PlanReady');
  if (stringAt(approved, 'message')?.includes('approved'))
    return [{ kind: 'plan', at, text: stringAt(approved, 'plan_content'), path: stringAt(approved, 'plan_file_path') }];
  const answered = stringAt(result, 'UserAnswered', 'message')?.replace(/^[^"]*|\. You can now continue[^"]*$/g, '');
  return (answered?.split(/, (?="[^"]*"=")/) ?? []).map((pair) => {
    const [, question = '', answer = pair, notes] = /^"(.*?)"="(.*?)"(?:.*? user notes: (.*)|$)/s.exec(pair) ?? [];
    return { kind: 'said', at, text: notes ? `${answer}; ${notes}` : answer, aside: `answering: ${question}` };
  });
}

function fromUser(update: unknown, at: number): TranscriptEvent | undefined {
  if (dig(update, '_meta', 'hostTurn') || dig(update, '_meta', 'hideFromScrollback')) return undefined;
  // Where the model gets more than was typed, as for a skill or a message in mid-turn, the typed words are kept apart.
  const shown = stringAt(update, 'content', '_meta', 'displayText') ?? stringAt(update, 'content', 'text');
  const text = withoutInjections(shown ?? '', /^system-/);
  return text ? { kind: 'said', at, text, aside: dig(update, '_meta', 'interjection') ? '' : undefined } : undefined;
}

function fromUpdate(update: unknown, at: number): TranscriptEvent | undefined {
  switch (dig(update, 'sessionUpdate')) {
    case 'user_message_chunk':
      return fromUser(update, at);
    case 'agent_message_chunk':
      return { kind: 'reply', at, text: stringAt(update, 'content', 'text') ?? '' };
    case 'tool_call':
    case 'tool_call_update':
      return fromToolCall(update, at);
    case 'plan':
      return { kind: 'list', at, tasks: nativeTasks(listAt(update, 'entries'), 'content') };
    case 'turn_completed': {
      const reason = dig(update, 'stop_reason');
      if (reason === 'cancelled') return { kind: 'interrupted', at };
      return { kind: reason === 'error' || reason === 'rate_limit' ? 'service-error' : 'turn-end', at };
    }
    case 'compaction_checkpoint':
      return { kind: 'compaction', at };
    default:
      return undefined;
  }
}

function events(rows: JsonObject[]): TranscriptEvent[] {
  const found: TranscriptEvent[] = [];
  // Where each prompt and each tool call stands among the events.
  const [prompts, calls] = [new Map<unknown, number>(), new Map<unknown, number>()];
  for (const { params, timestamp } of rows) {
    const [update, tokens] = [dig(params, 'update'), numberAt(params, '_meta', 'totalTokens')];
    const at = numberAt(params, '_meta', 'agentTimestampMs') ?? (Number(timestamp) * 1000 || 0);
    if (dig(update, 'sessionUpdate') === 'rewind_marker')
      found.splice(prompts.get(dig(update, 'target_prompt_index')) ?? found.length);
    if (tokens) found.push({ kind: 'usage', at, tokens });
    found.push(...fromUserResult(dig(update, 'rawOutput'), at));
    const event = fromUpdate(update, at);
    if (!event) continue;
    const [callId, promptIndex] = [stringAt(update, 'toolCallId'), numberAt(update, '_meta', 'promptIndex')];
    const isCall = callId && /^tool_call/.test(`${dig(update, 'sessionUpdate')}`);
    const earlier = isCall ? found[calls.get(callId) ?? -1] : undefined;
    if (event.kind === 'said' && promptIndex !== undefined) prompts.set(promptIndex, found.length);
    // A later update of a call replaces the earlier. A command that ends with no result did not run to its end.
    if (earlier)
      Object.assign(earlier, earlier.kind === 'command' && event.kind === 'call' ? { outcome: 'stopped' } : event);
    else if (isCall) calls.set(callId, found.push(event) - 1);
    else found.push(event);
  }
  return found;
}

export const transcript: TranscriptReader = {
  marks: {
    words:
      '"sessionUpdate":"(?:(?:user|agent)_message_chunk|turn_completed|rewind_marker|compaction_checkpoint)"|"UserAnswered"|"PlanReady"',
    edits: '"type":"diff"|"status":"failed"|"sessionUpdate":"plan"',
    work: '"sessionUpdate":"tool_call',
    usage: '"totalTokens":|"compaction_checkpoint"',
  },
  events,
  signature: '"sessionUpdate":',
};
