// A secret that the user gives when asked, or that is repeated later, has no label beside it. Only the session shows
// what it is.

import type { NativeTask, TranscriptEvent } from '../harness/transcript.ts';
import { secretsIn } from '../secrets/find.ts';
import { credentialKind, MASK } from '../secrets/redact.ts';
import { isAtLeast } from '../secrets/values.ts';

const READ_LENGTH = 2000;
const MAX_SECRETS = 50;
const SHORTEST_ECHO = 6;
const SECRET =
  /pass(?:word|phrase|wort|code)|token(?!i[sz])|secret|(?:api|access|private)[ _-]?key|(?:the|your) pin\b|密码|密钥|パスワード/i;
const VAGUE = /(?<![a-z])(?:key|credential|login)s?\b/i;
const ASKS = /[?？请]|\b(?:paste|need|provide|enter|send|give|share)\b|ください/i;
/** The secret itself is asked for: not "the password policy", nor "the name of the secret". */
const REQUEST = new RegExp(
  String.raw`(?:\b(?:what|which(?= pass)|paste|(?<!you )need|require|provide|enter|type|send|give|share|tell me|you (?:have|know)|ist|lautet)\S{0,2} (?:(?!(?:of|with|about|for|to|in|on) )\S{1,32} ){0,6}|^(?=.{1,60}[?:]$)(?:and )?(?:the )?(?:(?!the |which )\w+ ){0,2})\w{0,32}(?:${SECRET.source})s?(?= ?(?:[^\w\s-]|$)| (?:for|of|to|so|and|or|too|here|from|that|you|sh\w+|d[oi]\w*|please|before|in|on|if|when|is|as)\b)|请.{0,20}密[码钥]|(?:密[码钥]|パスワード).{0,12}(?:？|\?|ください)`,
  'im',
);
/** A password, and not "the password form", in a sentence that says it is wrong or prompted for. That invites one too. */
const PASSWORD_NAMED =
  /pass(?:word|phrase|code)(?= ?(?:[^\w\s-]|$)|[ -](?:(?:is|was|has|do(?:es)?|did)(?:n.t)?|for|in|from|to|and|but|so|you|I|that|seems|\w+ed|auth\w*|prompt)\b)|密码/i;
const IS_AMISS =
  /^(?!.*\b(?:now|no longer|fixed)\b).*(?:refus|reject|wrong|incorrect|invalid|fail|denied|expired|prompt|protect|n['’o]t (?:work|accept|right|correct|valid)|错|不对|失败)/i;
/** A question about something else than the password before it. */
const MOVES_ON = /^(?:wh|how|anything)(?!.*\b(?:it|one|use|try|instead)\b)|^where/i;
/** What people answer to any question. */
const IS_NO_ANSWER =
  /^(?:continue|proceed|thanks|cancel|abort|later|dunno|yes|yeah|okay|sure|nope|retry|again|ignore|commit|merge|deploy|revert|rollback|reset|restart|rerun|debug|investigate|explain|check|generate|remove|delete|either|neither|whatever|nevermind)\W*$|^\/[a-z-]+$|^[a-z]+\?$/i;
const VERSION = /^[a-z@-]*\d+(?:\.\d+)+$|^(?:python|node|postgres|mysql|java|php)\d\d?$/i;
const looksSecret = (word: string): boolean =>
  !VERSION.test(word) &&
  (isAtLeast('chosen', word) || /[a-z]{3}\d$|[a-z]\d\d?[a-z]{2}|\d{4}$|^(?:[a-z]+-){3,}[a-z]+$/i.test(word));

function answersTo(reply: string, answer: string): string[] {
  if (IS_NO_ANSWER.test(answer) || !(SECRET.test(reply) || VAGUE.test(reply))) return [];
  const sentences = reply.replace(/[*`]/g, '').split(/(?<=[.?!:])\s+|\n+/);
  const at = sentences.findLastIndex((sentence) => /[?？]/.test(sentence));
  const from = /(?:paste|send|share|provide|enter|have|what is) (?:it|one)\b/i.test(sentences[at] ?? '') ? at - 1 : at;
  // The last question, what its "it" stands for, and the reply's last words.
  const last = [sentences[from], sentences[at], ...sentences.slice(at + 1).slice(-2)].join('\n');
  const [isRequested, isOneWord] = [REQUEST.test(last), !/\s/.test(answer)];
  const end = REQUEST.test(reply) ? reply : `${last}\n${reply.slice(-200)}`;
  const isInvited = (): boolean =>
    !reply.toLowerCase().includes(answer.toLowerCase()) &&
    !VERSION.test(answer) &&
    !MOVES_ON.test(sentences[at] ?? '') &&
    sentences.slice(-3).some((sentence) => PASSWORD_NAMED.test(sentence) && IS_AMISS.test(sentence));
  if (isOneWord && (isRequested || (SECRET.test(end) && looksSecret(answer)) || isInvited())) return [answer];
  if (!ASKS.test(end) || !(SECRET.test(end) || VAGUE.test(end))) return [];
  const words = answer.split(/[\s,;，。]+/).map((word) => word.replace(/^["'`(]+|["'`).]+$/g, ''));
  return words.filter((word) => /^(?=.*\d)(?=.*[a-z]).{8}/i.test(word) && (isRequested || looksSecret(word)));
}

const textOf = (event: TranscriptEvent): string =>
  event.kind === 'command' ? event.command : event.kind === 'said' || event.kind === 'reply' ? event.text : '';

/** What masks a session's secrets in any text of that session, if it has any. */
export function maskerFor(events: TranscriptEvent[]): ((text: string) => string) | undefined {
  const [answers, echoes] = [new Set<string>(), new Set<string>()];
  let [reply, saidSoFar] = ['', ''];
  for (const event of events) {
    const text = textOf(event).trim().slice(0, READ_LENGTH);
    // A plain word, or one that is the user's name too, is often a name elsewhere, as "postgres" is.
    if (event.kind === 'said' || /passw/i.test(text))
      for (const { start, end } of secretsIn(text)) {
        const value = text.slice(start, end).replace(/^["']|["']$/g, '');
        if (/[a-z]/i.test(value) && looksSecret(value) && !text.includes(`${value}:${value}`)) echoes.add(value);
      }
    if (event.kind === 'reply') reply = event.text.trim().slice(-READ_LENGTH);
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
