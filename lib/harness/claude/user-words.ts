import { dig, isObject, type JsonObject, listAt, stringAt } from '../../base/json.ts';
import { blockText, withoutInjections } from '../dialect.ts';

// Claude Code files notices, summaries and tool results as the user's too. This finds what a person really wrote.

const INJECTED_TAG =
  /^(?:ide_\w+|system-reminder|local-command-\w+|bash-(?:input|stdout|stderr)|task-notification|teammate-message|command-(?:name|message|args)|user-prompt-submit-hook|tick)$/;
const NOTICE =
  /^(?:\[Request interrupted|Caveat: The messages below|This session is being continued|Stop hook feedback)/;

const tagged = (text: string, tag: string): string =>
  text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0]?.trim() ?? '';

function typedIn(text: string): string {
  // A command that goes to the model starts with its message. One that the harness runs itself starts with its name.
  if (text.startsWith('<command-message>'))
    return `${tagged(text, 'command-name')} ${tagged(text, 'command-args')}`.trim();
  if (tagged(text, 'command-name') === '/goal' && tagged(text, 'command-args'))
    return `/goal ${tagged(text, 'command-args')}`;
  const typed = withoutInjections(text, INJECTED_TAG);
  return NOTICE.test(typed) ? '' : typed;
}

const typedText = (content: unknown): string =>
  (typeof content === 'string' ? [content] : listAt(content).map((block) => stringAt(block, 'text') ?? ''))
    .map(typedIn)
    .filter(Boolean)
    .join('\n');

const isFromPerson = (sender: unknown): boolean =>
  !dig(sender, 'isMeta') && (stringAt(sender, 'origin', 'kind') ?? 'human') === 'human';

/** What the user typed in a row: a prompt, a message in mid-turn, or a remark beside a tool's result. */
export function wordsIn(row: JsonObject): string {
  const { attachment } = row;
  if (dig(attachment, 'type') === 'queued_command')
    return (dig(attachment, 'commandMode') ?? 'prompt') === 'prompt' && isFromPerson(attachment)
      ? typedText(dig(attachment, 'prompt'))
      : '';
  if (row.type !== 'user' || row.isCompactSummary) return '';
  return (
    stringAt(row, 'planContent') ??
    (row.promptSource !== 'system' && isFromPerson(row) ? typedText(dig(row, 'message', 'content')) : '')
  );
}

/** The user's answers to the agent's questions, each as [question, answer]. */
export function answersIn({ toolUseResult }: JsonObject): [string, string][] {
  const answers = dig(toolUseResult, 'answers');
  return Object.entries(isObject(answers) ? answers : {}).map(([question, answer]) => [
    question,
    [answer, stringAt(toolUseResult, 'annotations', question, 'notes')].flat().filter(Boolean).join('; '),
  ]);
}

/** The reason that the user gave for refusing a call, from that call's result. */
export function reasonIn(result: unknown): string {
  const text = dig(result, 'is_error') ? blockText(dig(result, 'content')) : '';
  const reason = /^(?:The user doesn|Permission for this)[^\n]{0,400}the user said:\n(.*)/s.exec(text)?.[1];
  return reason?.split('\n\nNote: ', 1)[0]?.trim() ?? '';
}

/**
 * Older versions record a message in mid-turn only in their queue: it is enqueued, and later removed. One that is dequeued
 * comes again as a prompt. The reader takes the queue's rows in order, and returns what each has sent in mid-turn.
 */
export function queueReader(rows: JsonObject[]): (row: JsonObject) => string {
  const hasOwnRows = rows.some((row) => dig(row, 'attachment', 'type') === 'queued_command');
  const waiting: unknown[] = [];
  return ({ operation, content }) => {
    if (operation === 'enqueue') waiting.push(content);
    const [taken] = waiting.splice(0, operation === 'enqueue' ? 0 : operation === 'popAll' ? Infinity : 1);
    return operation === 'remove' && !hasOwnRows ? typedText(content ?? taken) : '';
  };
}
