import type { TranscriptEvent } from '../harness/transcript.ts';
import { credentialKind, MASK } from '../secrets/redact.ts';
import { isBareAssent } from './go-on.ts';

// A secret that the user gives when asked has no label beside it. Only the question shows what it is.

const QUESTION_LENGTH = 200;
const LONGEST_ANSWER = 2000;
const MAX_SECRETS = 50;
const SECRET_WORD = /pass(?:word|phrase|wort|code)|token|secret|(?:api|access|private)[ _-]?key|密码|密钥|パスワード/i;
/** These have other meanings too, so a plain word in answer to them is no secret. */
const VAGUE_WORD = /\b(?:key|credential|login)s?\b/i;
const ASKS = /[?？]|\b(?:paste|need|provide|enter|send|give|share)\b|请|ください/i;
const SHORTEST_ECHO = 6;

/** Among other words, only one that mixes letters and digits can be told from the sentence around it. */
function candidatesIn(answer: string, question: string): string[] {
  if (!/\s/.test(answer) && SECRET_WORD.test(question)) return isBareAssent(answer) ? [] : [answer];
  if (!ASKS.test(question)) return [];
  return answer
    .split(/[\s,;，。]+/)
    .map((word) => word.replace(/^["'`(]+|["'`).]+$/g, ''))
    .filter((word) => word.length >= 8 && /\d/.test(word) && /[a-z]/i.test(word));
}

function answeredSecrets(events: TranscriptEvent[]): string[] {
  const secrets = new Set<string>();
  let reply = '';
  for (const event of events) {
    if (event.kind === 'reply') reply = event.text;
    if (event.kind !== 'said') continue;
    const question = event.aside || reply.slice(-QUESTION_LENGTH);
    reply = '';
    if (!SECRET_WORD.test(question) && !VAGUE_WORD.test(question)) continue;
    for (const word of candidatesIn(event.text.trim().slice(0, LONGEST_ANSWER), question))
      if (credentialKind(`password: ${word}`)) secrets.add(word);
  }
  return [...secrets].slice(-MAX_SECRETS).sort((a, b) => b.length - a.length);
}

/** Masks such secrets in the answer, and wherever the conversation repeats them. */
export function withoutAnsweredSecrets(events: TranscriptEvent[]): TranscriptEvent[] {
  const secrets = answeredSecrets(events);
  if (!secrets.length) return events;
  const mask = (text: string): string =>
    secrets.reduce(
      (rest, secret) =>
        secret.length >= SHORTEST_ECHO || rest.trim() === secret ? rest.replaceAll(secret, MASK) : rest,
      text,
    );
  return events.map((event) => {
    if (event.kind === 'command') return { ...event, command: mask(event.command), output: mask(event.output) };
    if (event.kind === 'said') return { ...event, text: mask(event.text), aside: event.aside && mask(event.aside) };
    return event.kind === 'reply' ? { ...event, text: mask(event.text) } : event;
  });
}
