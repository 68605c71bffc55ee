import { dig, type JsonObject, listAt, numberAt, stringAt } from '../../base/json.ts';
import { blockText, rowTime } from '../dialect.ts';
import type { TranscriptEvent, TranscriptShape } from '../harness.ts';

export const EDIT_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];
const TOKEN_COUNTS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];

export const editedPath = (input: unknown): string | undefined =>
  stringAt(input, 'file_path') ?? stringAt(input, 'notebook_path');

function reader(): (row: JsonObject) => TranscriptEvent[] {
  // Read backwards, a result comes before the call that it answers.
  const results = new Map<unknown, { at: number; failed: boolean; output: string }>();

  const fromBlock = (block: unknown, calledAt: number): TranscriptEvent[] => {
    const text = stringAt(block, 'text');
    if (text) return [{ kind: 'reply', at: calledAt, text }];
    const name = stringAt(block, 'name') ?? '';
    const { at = calledAt, failed = false, output = '' } = results.get(dig(block, 'id')) ?? {};
    const command = name === 'Bash' && stringAt(block, 'input', 'command');
    if (command) return [{ kind: 'command', at, command, failed, output }];
    const path = EDIT_TOOLS.includes(name) && !failed && editedPath(dig(block, 'input'));
    return path ? [{ kind: 'edit', at, path }] : [];
  };

  return (row) => {
    const at = rowTime(row);
    const content = dig(row, 'message', 'content');
    if (row.isSidechain) return [];
    if (row.subtype === 'compact_boundary') return [{ kind: 'compaction', at }];
    if (row.type === 'assistant') {
      const tokens = TOKEN_COUNTS.reduce((sum, key) => sum + (numberAt(row, 'message', 'usage', key) ?? 0), 0);
      return [
        ...listAt(content)
          .toReversed()
          .flatMap((block) => fromBlock(block, at)),
        { kind: 'usage', at, tokens },
      ];
    }
    if (row.type !== 'user') return [];
    // Summaries, slash commands and notices are user rows too, but nobody sent them.
    const isRequest = row.promptSource && row.promptSource !== 'system' && !row.isMeta;
    if (isRequest) return [{ kind: 'request', at, text: blockText(content) }];
    for (const block of listAt(content)) {
      const failed = dig(block, 'is_error') === true;
      results.set(dig(block, 'tool_use_id'), { at, failed, output: failed ? blockText(dig(block, 'content')) : '' });
    }
    return [];
  };
}

export const transcript: TranscriptShape = {
  marks: {
    all: ['"type":"user"', '"type":"assistant"'],
    requests: ['"promptSource":'],
    usage: ['"type":"assistant"', '"compact_boundary"'],
  },
  signature: '"sessionId":',
  reader,
};
