import { dig, isObject, type JsonObject, listAt, numberAt, stringAt } from '../../base/json.ts';
import { blockText, rowTime } from '../dialect.ts';
import type { TranscriptEvent, TranscriptShape } from '../harness.ts';

// Items look the same whether a model calls tools directly or from code.
function fromItem(item: JsonObject, at: number): TranscriptEvent[] {
  const failed = item.status === 'failed';
  switch (item.type) {
    case 'UserMessage':
      return [{ kind: 'request', at, text: blockText(item.content) }];
    case 'AgentMessage':
      return [{ kind: 'reply', at, text: blockText(item.content) }];
    case 'FileChange':
      return Object.keys(isObject(item.changes) && !failed ? item.changes : {}).map((path) => ({
        kind: 'edit',
        at,
        path,
      }));
    case 'CommandExecution': {
      const command = String(listAt(item, 'command').at(-1) ?? '');
      return [
        {
          kind: 'command',
          at,
          id: stringAt(item, 'id'),
          command,
          failed,
          output: stringAt(item, 'aggregated_output') ?? '',
        },
      ];
    }
    case 'ContextCompaction':
      return [{ kind: 'compaction', at }];
    default:
      return [];
  }
}

function fromRow(row: JsonObject): TranscriptEvent[] {
  const at = rowTime(row);
  const { payload } = row;
  if (row.type === 'token_usage_record')
    return [{ kind: 'usage', at, tokens: numberAt(payload, 'usage', 'total_tokens') }];
  if (row.type !== 'event_msg' || !isObject(payload)) return [];
  switch (payload.type) {
    case 'item_completed':
      return isObject(payload.item) ? fromItem(payload.item, at) : [];
    case 'task_started':
      return [{ kind: 'usage', at, window: numberAt(payload, 'model_context_window') }];
    case 'token_count': {
      const info = dig(payload, 'info');
      return [
        {
          kind: 'usage',
          at,
          tokens: numberAt(info, 'last_token_usage', 'total_tokens'),
          window: numberAt(info, 'model_context_window'),
        },
      ];
    }
    case 'task_complete':
    case 'turn_aborted':
      return [{ kind: 'turn-end', at }];
    default:
      return [];
  }
}

export const transcript: TranscriptShape = {
  marks: {
    all: ['"item_completed"', '"task_complete"', '"turn_aborted"'],
    requests: ['"UserMessage"'],
    usage: ['"token_usage_record"', '"model_context_window"', '"ContextCompaction"'],
  },
  signature: '"payload":',
  reader: () => fromRow,
};
