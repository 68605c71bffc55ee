import { dig, type JsonObject, listAt, numberAt, stringAt } from '../../json.ts';
import type { TranscriptEvent, TranscriptShape } from '../harness.ts';

/** A shell tool's result, which has the same shape in a payload and in the transcript. */
export function shellResult(result: unknown): { command: string; failed: boolean; output: string } | undefined {
  const command = stringAt(result, 'command');
  return command
    ? { command, failed: !!numberAt(result, 'exit_code'), output: stringAt(result, 'output_for_prompt') ?? '' }
    : undefined;
}

function fromUpdate(update: unknown, at: number): TranscriptEvent[] {
  const text = stringAt(update, 'content', 'text') ?? '';
  switch (dig(update, 'sessionUpdate')) {
    case 'user_message_chunk':
      return dig(update, '_meta', 'hostTurn') ? [] : [{ kind: 'request', at, text }];
    case 'agent_message_chunk':
      return [{ kind: 'reply', at, text }];
    case 'tool_call_update': {
      const result = shellResult(dig(update, 'rawOutput'));
      if (result) return [{ kind: 'command', at, ...result }];
      if (dig(update, 'status') !== 'completed') return [];
      const diffs = listAt(update, 'content').filter((part) => dig(part, 'type') === 'diff');
      return diffs.map((diff) => ({ kind: 'edit', at, path: stringAt(diff, 'path') ?? '' }));
    }
    case 'turn_completed':
      return [{ kind: 'turn-end', at }];
    case 'compaction_checkpoint':
      return [{ kind: 'compaction', at }];
    default:
      return [];
  }
}

function fromRow({ params, timestamp }: JsonObject): TranscriptEvent[] {
  const at = numberAt(params, '_meta', 'agentTimestampMs') ?? (Number(timestamp) * 1000 || 0);
  const tokens = numberAt(params, '_meta', 'totalTokens');
  const events = fromUpdate(dig(params, 'update'), at);
  return tokens ? [...events, { kind: 'usage', at, tokens }] : events;
}

export const transcript: TranscriptShape = {
  marks: {
    all: ['_message_chunk"', '"tool_call_update"', '"turn_completed"'],
    requests: ['"user_message_chunk"'],
    usage: ['"totalTokens":', '"compaction_checkpoint"'],
  },
  signature: '"sessionUpdate":',
  reader: () => fromRow,
};
