import { dig, type JsonObject, listAt, numberAt, stringAt } from '../../base/json.ts';
import type { TranscriptEvent, TranscriptShape } from '../harness.ts';

/** A shell tool's result, which has the same shape in a payload and in the transcript. */
export function shellResult(result: unknown): { command: string; failed: boolean; output: string } | undefined {
  const command = stringAt(result, 'command');
  return command
    ? { command, failed: !!numberAt(result, 'exit_code'), output: stringAt(result, 'output_for_prompt') ?? '' }
    : undefined;
}

/** Its newest update is written late, so after a kill only the start of the last call is there. */
function fromToolCall(update: unknown, at: number, seen: Set<unknown>): TranscriptEvent[] {
  const status = dig(update, 'status');
  const started = stringAt(update, 'rawInput', 'command');
  if (seen.has(dig(update, 'toolCallId'))) return [];
  if (status) seen.add(dig(update, 'toolCallId'));
  const result = shellResult(dig(update, 'rawOutput')) ?? (started && { command: started, failed: false, output: '' });
  if (result) return [{ kind: 'command', at, ...result }];
  const diffs = status === 'failed' ? [] : listAt(update, 'content').filter((part) => dig(part, 'type') === 'diff');
  return diffs.map((diff) => ({ kind: 'edit', at, path: stringAt(diff, 'path') ?? '' }));
}

function fromUpdate(update: unknown, at: number, seenCalls: Set<unknown>): TranscriptEvent[] {
  const text = stringAt(update, 'content', 'text') ?? '';
  switch (dig(update, 'sessionUpdate')) {
    case 'user_message_chunk':
      return dig(update, '_meta', 'hostTurn') ? [] : [{ kind: 'request', at, text }];
    case 'agent_message_chunk':
      return [{ kind: 'reply', at, text }];
    case 'tool_call_update':
      return fromToolCall(update, at, seenCalls);
    case 'turn_completed':
      return [{ kind: 'turn-end', at }];
    case 'compaction_checkpoint':
      return [{ kind: 'compaction', at }];
    default:
      return [];
  }
}

function fromRow({ params, timestamp }: JsonObject, seenCalls: Set<unknown>): TranscriptEvent[] {
  const at = numberAt(params, '_meta', 'agentTimestampMs') ?? (Number(timestamp) * 1000 || 0);
  const tokens = numberAt(params, '_meta', 'totalTokens');
  const events = fromUpdate(dig(params, 'update'), at, seenCalls);
  return tokens ? [...events, { kind: 'usage', at, tokens }] : events;
}

export const transcript: TranscriptShape = {
  marks: {
    all: ['_message_chunk"', '"tool_call_update"', '"turn_completed"'],
    requests: ['"user_message_chunk"'],
    usage: ['"totalTokens":', '"compaction_checkpoint"'],
  },
  signature: '"sessionUpdate":',
  reader() {
    const seenCalls = new Set<unknown>();
    return (row) => fromRow(row, seenCalls);
  },
};
