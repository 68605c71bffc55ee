// A secret that the user gives when asked, or that is repeated later, has no label beside it. Only the session shows
// what it is.

import type { NativeTask, TranscriptEvent } from '../harness/transcript.ts';
import { secretsIn } from '../secrets/find.ts';
import { credentialKind, MASK } from '../secrets/redact.ts';
import { isAtLeast } from '../secrets/values.ts';

const READ_LENGTH = 2000;
const MAX_SECRETS = 50;
const SHORTEST_ECHO = 6;
const MENTION = /pass(?:word|phrase|wort|code)|(?:token|secret|key|credential|login|\bpin)s?\b|密码|密钥|パスワード/i;
/** The secret itself is asked for: not "the password policy", nor "the name of the secret". */
const REQUEST =
  /(?:\b(?:what(?:['’]s| is| are)?|which|paste|need|provide|enter|type|send|give|share|tell me|you (?:have|know)) (?:(?!(?:of|with|about|for|to|in|on) )\S{1,32} ){0,5}|(?:^|[\n:.] ?)(?:\w{1,16} ){0,3}(?=\w+[?:]\s*$))(pass(?:word|phrase|code)|token|secret|key|credential|login|pin)s?(?= ?(?:[^\w\s-]|\n|$)| (?:for|of|to|so|and|or|too|here|from|that|you|sh\w+|do|please|before|in|on|if|when|is|as)\b)|(?:请|请问)[^。\n]{0,20}(?:密码|密钥)|(?:密码|密钥|パスワード)(?:是什么|是多少|[？?]|[をは].{0,12}(?:ください|ですか))|ist (?:das|dein|ihr) \S{0,32}passwort/gi;
const IS_NO_ANSWER = /^(?:continue|thanks|cancel|later|dunno)\W*$/i;

function answersTo(reply: string, answer: string): string[] {
  if (!MENTION.test(reply)) return [];
  const question = reply.replace(/[*`]/g, '');
  const request = [...question.matchAll(REQUEST)].at(-1);
  const words = answer.split(/[\s,;，。]+/).map((word) => word.replace(/^["'`(]+|["'`).]+$/g, ''));
  const isOneWord = !/\s/.test(answer);
  // "The password was refused" may get another one in reply, and it may as well get "python3".
  if (!request) return isOneWord && isAtLeast('generated', answer) ? [answer] : [];
  // A plain word may be a choice among keys, or the answer to a later question.
  const isOpen = /[.?!]\s(?![^.?!\n]{0,60}\b(?:paste|send|share|provide) it\b)[^.?!]{0,200}\?/i.test(
    question.slice(request.index),
  );
  const isChoice = /^which|(?<!(?:api|access|private|secret) )key|credential|login/i.test(request[0]);
  if (isOneWord && !isOpen && !isChoice) return IS_NO_ANSWER.test(answer) ? [] : [answer];
  return words.filter(
    (word) => word.length >= (isOneWord ? SHORTEST_ECHO : 8) && /\d/.test(word) && /[a-z]/i.test(word),
  );
}

const textOf = (event: TranscriptEvent): string =>
  event.kind === 'command' ? event.command : event.kind === 'said' || event.kind === 'reply' ? event.text : '';

/** What masks a session's secrets in any text of that session, if it has any. */
export function maskerFor(events: TranscriptEvent[]): ((text: string) => string) | undefined {
  const [answers, echoes] = [new Set<string>(), new Set<string>()];
  let [reply, saidSoFar] = ['', ''];
  for (const event of events) {
    const text = textOf(event).trim().slice(0, READ_LENGTH);
    // A labelled plain word is often a name as well, as "postgres" is.
    if (event.kind === 'said' || /passw/i.test(text))
      for (const { start, end } of secretsIn(text)) {
        const value = text.slice(start, end).replace(/^["']|["']$/g, '');
        if (/[\d!@#$%^&*]/.test(value) && /[a-z]/i.test(value)) echoes.add(value);
      }
    if (event.kind === 'reply') reply = event.text.slice(-READ_LENGTH);
    if (event.kind !== 'said') continue;
    for (const word of answersTo(event.aside || reply, text)) {
      if (!credentialKind(`password: ${word}`)) continue;
      answers.add(word);
      if (/[^a-z]/i.test(word) || !saidSoFar.includes(word.toLowerCase())) echoes.add(word);
    }
    [reply, saidSoFar] = ['', (saidSoFar + text.toLowerCase()).slice(0, 10 * READ_LENGTH)];
  }
  const longestFirst = [...echoes]
    .filter(({ length }) => length >= SHORTEST_ECHO)
    .slice(-MAX_SECRETS)
    .sort((a, b) => b.length - a.length);
  if (!answers.size && !longestFirst.length) return undefined;
  return (text) =>
    answers.has(text.trim()) ? MASK : longestFirst.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}

export const maskedTask = (task: NativeTask, mask: (text: string) => string): NativeTask => ({
  ...task,
  title: mask(task.title),
  description: task.description && mask(task.description),
});
