import type { TranscriptEvent } from '../harness/transcript.ts';
import { redact } from '../secrets/redact.ts';
import { isBareAssent, isConsent } from './go-on.ts';

/** Something that the user said. Not yet redacted. */
export interface Message {
  at: number;
  text: string;
  /** What it responded to. */
  aside?: string;
  /** Some of the transcript before it was not read. */
  followsGap?: boolean;
  /** It was said in a session that ran beside the one whose work is continued. */
  isBeside?: boolean;
  /** It is the first of the newest session, where a user says what the sitting is for. */
  opensSitting?: boolean;
}

/** Up to this length, a message such as "the second" needs the question that it answers. */
const SHORT_ANSWER = 24;
const REPLY_END = { redacted: 8000, searched: 400, shortestQuote: 40 };

/** The end of a reply, from the start of the sentence that holds `offset`, or of an earlier one if that is too little. */
function quoteFrom(end: string, offset: number): string {
  const before = end.slice(0, Math.max(0, offset - REPLY_END.shortestQuote));
  const boundary = [...before.matchAll(/[.!?]\s+|[。！\n]/g)].at(-1);
  return end.slice(boundary ? boundary.index + boundary[0].length : 0);
}

/** What a short message responds to: the reply's closing question and any options after it, or for a "yes", its end. */
function contextOf(text: string, reply: string): string | undefined {
  if (!reply || text.length > SHORT_ANSWER) return undefined;
  // Redaction comes first, since a cut could part a secret from its label.
  const end = redact(reply.slice(-REPLY_END.redacted)).trimEnd().slice(-REPLY_END.searched);
  const mark = Math.max(end.lastIndexOf('?'), end.lastIndexOf('？'));
  if (mark >= 0 && !/^\w/.test(end.slice(mark + 1))) return `after the agent asked: ${quoteFrom(end, mark)}`;
  const closing = quoteFrom(end, end.length);
  return isConsent(text, closing) ? `after the agent said: ${closing}` : undefined;
}

/** The user's messages among the events. A bare "yes" goes with what it answers, or is dropped. */
export function messagesIn(events: TranscriptEvent[], gapAt?: number): Message[] {
  const messages: Message[] = [];
  let reply = '';
  let followsGap = false;
  for (const [position, event] of events.entries()) {
    if (position === gapAt) [followsGap, reply] = [true, ''];
    if (event.kind === 'reply') reply = event.text;
    if (event.kind !== 'said') continue;
    const text = event.text.trim();
    const aside = event.aside === undefined ? contextOf(text, reply) : event.aside || undefined;
    reply = '';
    if (!aside && isBareAssent(text)) continue;
    messages.push({ at: event.at, text, aside, followsGap });
    followsGap = false;
  }
  return messages;
}

/** A message that was sent again stands where its own terminal last sent it. The opening request stays the first too. */
export function withoutRepeats(messages: Message[]): Message[] {
  const keyOf = ({ text, aside = '' }: Message): string => `${text}\n${aside}`;
  const own = messages.filter(({ isBeside }) => !isBeside);
  const last = new Map([...messages, ...own].map((message) => [keyOf(message), message]));
  const kept = messages.filter((message) => message === own[0] || last.get(keyOf(message)) === message);
  const [first, second] = kept;
  return first && second && keyOf(first) === keyOf(second) ? kept.slice(1) : kept;
}
