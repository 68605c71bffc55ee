import type { TranscriptEvent } from '../harness/transcript.ts';
import { isBareAssent } from './go-on.ts';

/** Something that the user said. Not yet redacted. */
export interface Message {
  at: number;
  text: string;
  /** What it responded to. */
  aside?: string;
  /** Some of the transcript before it was not read. */
  followsGap?: boolean;
}

/** Up to this length, a message such as "the second" needs the question that it answers. */
const SHORT_ANSWER = 24;
const REPLY_END = 400;

/** The last question near the end of a reply, with the options that may follow it. */
function closingQuestion(reply: string): string | undefined {
  const end = reply.slice(-REPLY_END).trimEnd();
  const mark = Math.max(end.lastIndexOf('?'), end.lastIndexOf('？'));
  if (mark < 0 || /^\w/.test(end.slice(mark + 1))) return undefined;
  const starts = [...end.slice(0, mark).matchAll(/[.!?]\s+|[。！\n]/g)].map((match) => match.index + match[0].length);
  // Cut anywhere but at a sentence's start, the end of the reply could hold half a secret.
  const start = starts.at(-1) ?? (reply.length > REPLY_END ? undefined : 0);
  return start === undefined ? undefined : end.slice(start);
}

/** The user's messages among the events. A bare "yes" goes with the question that it answers, or is dropped. */
export function messagesIn(events: TranscriptEvent[], gapAt?: number): Message[] {
  const messages: Message[] = [];
  let reply = '';
  let followsGap = false;
  for (const [position, event] of events.entries()) {
    if (position === gapAt) [followsGap, reply] = [true, ''];
    if (event.kind === 'reply') reply = event.text;
    if (event.kind !== 'said') continue;
    const text = event.text.trim();
    const question = event.aside === undefined && text.length <= SHORT_ANSWER && closingQuestion(reply);
    const aside = event.aside || (question ? `after the agent asked: ${question}` : undefined);
    reply = '';
    if (!aside && isBareAssent(text)) continue;
    messages.push({ at: event.at, text, aside, followsGap });
    followsGap = false;
  }
  return messages;
}

/** A message that was sent again stands where it was last sent. The opening request stays the first. */
export function withoutRepeats(messages: Message[]): Message[] {
  const keyOf = ({ text, aside = '' }: Message): string => `${text}\n${aside}`;
  const last = new Map(messages.map((message) => [keyOf(message), message]));
  return messages.filter((message, position) =>
    position
      ? last.get(keyOf(message)) === message && (position > 1 || keyOf(message) !== keyOf(messages[0] as Message))
      : true,
  );
}
