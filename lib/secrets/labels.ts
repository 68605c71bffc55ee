// What a name such as DB_PASSWORD, apiKey or "cache key" says about the value that goes with it.

import { snakeCase } from './values.ts';

/**
 * - `password`: people choose these, so a plain word may be one.
 * - `secret`: the name leaves no doubt, as with `api_key`.
 * - `account`: a user's name may come first, as in `credentials: admin:…`.
 * - `vague`: `token` and `key`, which mostly mean something else.
 */
export type Strength = 'password' | 'secret' | 'account' | 'vague';

export interface Label {
  name: string;
  strength: Strength;
  /** The offset after the name. */
  end: number;
  /** The text in front of the name, up to a hundred characters of it. */
  before: string;
}

const PASSWORD_ABROAD = '密[码碼]|口令|パスワード|비밀번호|пароль|contraseña|senha|mot de passe';
const SECRET_ABROAD = '密[钥鑰]|秘钥|令牌|トークン';

/** Every label holds one of these, in either case. */
export const LABEL_CUE = `pass(?!e[ds]|ing)|pw|psk|secret|token|key|auth(?!or)|cred|login|bearer|identified |signature|sig=|${PASSWORD_ABROAD}|${SECRET_ABROAD}`;

/** Endings that leave a name's meaning as it is: API_KEY_PROD, secret_key_base. */
const NEUTRAL_END =
  /(?:_(?:prod|production|staging|dev|test|old|new|base|value|data|str|string|plain|b64|base64)|_?\d+)+$/;
const NO_SECRET =
  /_(?:file|path|dir|ur[il]|endpoint|name|ids?|arn|ref|type|header|count|hash|digest|fingerprint|version|prefix)$|(?:^|_)(?:(?:page|next|continuation|cancel|cancellation|sync|design|pad|[be]os)_token|(?:primary|foreign|sort|partition|cache|public|pub|idempotency|object|issue|routing|row|s3|gpg|host)_key)s?$/;
/** "Reset password" and `showPassword` are features. */
const FEATURE =
  /(?:^|_)(?:forgot|reset|change|show|hide|invalid|wrong|missing|has|is|no|use|using|require|existing)_[a-z]+$/;

/** `phrase` is the name in snake case, after the word in front of it if it is a single word. */
function strengthOf(phrase: string, isVariable: boolean): Strength | undefined {
  if (NO_SECRET.test(phrase)) return undefined;
  if (
    /pass(?:wor[dt]|wd|phrase|code)s?$|(?:^|_)(?:pwd?|psk|identified)$|(?:require|store|key|ssh|(?:db|smtp|mail|ftp|user|admin|root|auth|mysql|redis|become)_?)pass$/.test(
      phrase,
    )
  )
    return FEATURE.test(phrase) ? 'secret' : 'password';
  if (
    /secrets?$|bearer$|(?:api|access|secret|private|signing|encryption|master|account|auth|refresh|bearer|session)_?(?:key|token)$/.test(
      phrase,
    )
  )
    return 'secret';
  if (/(?:^|_)(?:pass|token)$/.test(phrase) && isVariable) return 'secret';
  if (/(?:^|_)(?:cred(?:ential)?s?|login|auth)$/.test(phrase)) return 'account';
  return /(?:^|_)(?:pass(?:word)?|secret|sig|signature)(?:_|$)|(?:key|token)s?(?:_|$)/.test(phrase)
    ? 'vague'
    : undefined;
}

const REST_OF_NAME = /(?:\w|[.-](?=[A-Za-z])){0,64}/y;
const isNameCharacter = (character = ''): boolean => /[\w.-]/.test(character);

/** The label around a cue that was found at `at`, if it is one. */
export function labelAt(text: string, at: number, cue: string): Label | undefined {
  let [start, end] = [at, at + cue.length];
  const isAbroad = !/^\w+[ =]?$/.test(cue) || cue.toLowerCase() === 'senha';
  if (!isAbroad) {
    while (at - start < 64 && isNameCharacter(text[start - 1])) start--;
    REST_OF_NAME.lastIndex = at;
    REST_OF_NAME.test(text);
    end = REST_OF_NAME.lastIndex;
  }
  const [name, before] = [text.slice(start, end), text.slice(Math.max(0, start - 100), start)];
  if (isAbroad) return { name, end, before, strength: new RegExp(SECRET_ABROAD).test(cue) ? 'secret' : 'password' };
  const wordBefore = /^[a-z]+$/i.test(name) ? (/\w+ $/.exec(before.slice(-16))?.[0] ?? '') : '';
  const phrase = snakeCase(wordBefore + name)
    .replace(/[\W_]+/g, '_')
    .replace(NEUTRAL_END, '');
  const isVariable =
    /^(?:[A-Z\d_]+|token|pass)$/.test(name) &&
    (text[end] === '=' || (name === 'pass' && (!wordBefore || text[end + 1] !== ' ')));
  const strength = strengthOf(phrase, isVariable);
  return strength && { name, strength, end, before };
}
