// What a name such as DB_PASSWORD, apiKey or "cache key" says about the value that goes with it.

import { snakeCase } from './values.ts';

/**
 * - `password`: people choose these, so a plain word may be one.
 * - `secret`: the name leaves no doubt, as with `api_key`.
 * - `related`: it has to do with a password, as `passwordInput` has.
 * - `account`: a user's name may come first, as in `credentials: admin:…`.
 * - `vague`: `token` and `key`, which mostly mean something else.
 */
export type Strength = 'password' | 'secret' | 'related' | 'account' | 'vague';

export interface Label {
  name: string;
  strength: Strength;
  /** The offset after the name. */
  end: number;
  /** The text in front of the name, up to a hundred characters of it. */
  before: string;
}

export const lineBefore = ({ before }: Label): string => before.slice(before.lastIndexOf('\n') + 1);

/** Whether it may head many values. Labels in other scripts count, since many have no plural, and so does `stringData`. */
export const isPlural = ({ name }: Label): boolean => /(?<!s)s(?:$|[._])|[^ -~]|data$/i.test(name);

const PASSWORDS_ABROAD =
  '密码|密碼|口令|パスワード|비밀번호|пароль|contraseña|senha|mot de passe|kennwort|wachtwoord|hasło|heslo|şifre|parola|lösenord|salasana|adgangskode|jelszó|mật khẩu|kata sandi';
const SECRETS_ABROAD = '密钥|密鑰|秘钥|令牌|トークン|apiキー|токен|ключ|a chave|clé api|schlüssel';

/** Every label holds one of these, in either case. */
export const LABEL_CUE = `pass(?!e[ds]|ing)|pasw|pw|psk|secret|token|key|auth(?!or|ent)|cred(?!it)|login|bearer|basic |identified(?= by| with)|signature|sig=|stringdata|salt|(?:pat|mdp|clave)(?<![a-z](?:pat|mdp|clave))(?![a-z])|${PASSWORDS_ABROAD}|${SECRETS_ABROAD}`;

/** Cheaper than a pattern, which a hook would have to compile. */
const oneOf =
  (words: string) =>
  (word = ''): boolean =>
    `|${words}|`.includes(`|${word}|`);

/** Endings that leave a name's meaning as it is: API_KEY_PROD, secret_key_base. */
const isNeutral = oneOf(
  'prod|production|staging|dev|test|local|default|admin|root|readonly|old|new|base|value|data|str|string|plain|b',
);
/** Endings that make it the name of something else: token_url. */
const isAttribute = oneOf(
  'file|path|dir|url|uri|endpoint|name|id|ids|arn|ref|type|header|count|hash|digest|fingerprint|version|prefix|hasher|algorithm|encoder',
);
const makesHarmless = oneOf(
  'page|next|continuation|cancel|cancellation|sync|design|pad|bos|eos|primary|foreign|sort|partition|cache|public|pub|idempotency|object|issue|routing|row|gpg|recv|host',
);
const makesSecret = oneOf('api|access|secret|private|signing|encryption|master|account|auth|refresh|bearer');
/** "Reset password" and `showPassword` are features, so a plain word after them is not one. */
const makesFeature = oneOf('forgot|reset|change|show|hide|invalid|wrong|missing|has|is|no|require');
/** What has a "pass" that is a password, where a compiler's or a renderer's is not. */
const hasPassword = oneOf(
  'db|smtp|mail|ftp|ssh|wifi|user|admin|root|auth|mysql|redis|become|require|store|keystore|truststore|key',
);
const isWordInPass = oneOf('by|com|encom|sur|tres|over|under|multi|render|sub|low|high|band');
const isSourceFile = oneOf('js|jsx|mjs|ts|tsx|py|rb|go|rs|java|kt|cs|php|c|h|cpp|md|html|css');
const isAccount = oneOf('cred|creds|credential|credentials|login');
const isVague = oneOf('pass|secret|sig|signature|salt|pat|basic|key|keys|token|tokens');

const MISTYPED = /pas{1,3}(?:w[or]{1,3}d|owrd)/;

/** `isSetting`: the syntax is that of a setting, in which a bare "pass" or "token" is not vague. */
function strengthOf(phrase: string, isSetting: boolean): Strength | undefined {
  const words: string[] =
    snakeCase(phrase)
      .replace(MISTYPED, 'password')
      .replace(/authtok$/, 'password')
      .match(/[a-z]+/g) ?? [];
  while (isNeutral(words.at(-1))) words.pop();
  if (isAttribute(words.at(-1)) || words.join() === 'public,key,token') return undefined;
  // The last word may be two: PGPASSWORD, apikey.
  const [, joined, noun] =
    /^(.*?)(pass(?:wor[dt]|wd|phrase|code|$)|pwd?|auth|secret|token|key|$)s?$/.exec(words.at(-1) ?? '') ?? [];
  const qualifier = joined || words.at(-2);
  if (noun === 'pass' && hasPassword(qualifier)) return 'password';
  if (noun === 'pass')
    return joined
      ? isWordInPass(joined)
        ? undefined
        : 'related'
      : isSetting
        ? 'secret'
        : phrase.endsWith('_PASS')
          ? 'related'
          : 'vague';
  if (noun === 'token' || noun === 'key') {
    if (makesHarmless(qualifier)) return undefined;
    return makesSecret(qualifier) || (noun === 'token' && isSetting) ? 'secret' : 'vague';
  }
  if (noun === 'auth' || isAccount(joined)) return 'account';
  // On its own, "pwd" may be the command.
  if (noun === 'secret' || joined === 'bearer' || oneOf('pw|pwd')(words.join())) return 'secret';
  if (noun || oneOf('psk|identified')(joined)) return makesFeature(words.at(-2)) ? 'secret' : 'password';
  if (words.includes('password')) return 'related';
  return words.some(isVague) ? 'vague' : undefined;
}

/**
 * Where a sentence goes on after a name in plain words, only a password can be among them. This one test, at the end
 * of the name, spares talk about tokens and keys every other pattern. It looks for punctuation that ties a value to the
 * name, for "… as the key", and for something further on that is no plain word.
 */
const MAY_HAVE_VALUE =
  /[\\"'`*\]]{0,5} {0,64}[\n\t=:>|(?<{"']|["'],|,\w[\w ,]{0,200}\n|[\w ,]{0,200}\)\s{1,16}(?:VALUES|values)|.{0,40}\n[\w+/=-]{16,96}(?![^\n"])|(?<= (?:as|is|for) (?:the|my|y?our) [\w ]{1,40})|.{0,120}?(?:[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z].{0,8}[A-Z]|[=!@#$%^&+~：]|\w{16}|[a-z][-_.]\d\d|(?::\**|is)\n)/y;

const mayNamePassword = (name: string): boolean =>
  name !== 'pass' && ['pass', 'pasw', 'pw', 'psk', 'identified'].some((part) => name.includes(part));

/** A field that names an account, with its value: after `user: bob`, "pass" is a password. */
const AFTER_ACCOUNT =
  /(?:user(?: ?name)?|login|e-?mail|account|host|ssid)\*{0,2} ?[:=]\*{0,2} ?\S{1,64}(?: |\n[ \t]{0,32})$/i;

export const MAX_BEFORE = 100;
const MAX_NAME_PART = 64;
const isLetter = (character = ''): boolean =>
  (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
const isInWord = (character = ''): boolean =>
  isLetter(character) || (character >= '0' && character <= '9') || character === '_';
const isJoiner = (character?: string): boolean => character === '.' || character === '-';

/** The name around a cue that was found at `at`. It is a label if it has a strength. */
export function nameAt(text: string, at: number, cue: string): Label | { end: number; strength?: undefined } {
  let [start, end] = [at, at];
  const named = (strength?: Strength) =>
    strength
      ? { name: text.slice(start, end), strength, end, before: text.slice(Math.max(0, start - MAX_BEFORE), start) }
      : { end };
  const isPasswordAbroad = oneOf(`${PASSWORDS_ABROAD}|mdp`)(cue.toLowerCase());
  if (isPasswordAbroad || oneOf(`${SECRETS_ABROAD}|clave`)(cue.toLowerCase())) {
    end += cue.length;
    return named(isPasswordAbroad ? 'password' : 'secret');
  }

  while (at - start < MAX_NAME_PART && (isInWord(text[start - 1]) || isJoiner(text[start - 1]))) start--;
  while (end - at < MAX_NAME_PART && (isInWord(text[end]) || (isJoiner(text[end]) && isLetter(text[end + 1])))) end++;
  const name = text.slice(start, end);
  if (name === 'stringData') return named('secret');
  if (text[end] === '/' || (name.includes('.') && isSourceFile(name.split('.').at(-1)))) return named();
  MAY_HAVE_VALUE.lastIndex = end;
  if (!mayNamePassword(name.toLowerCase()) && !MAY_HAVE_VALUE.test(text)) return named();

  // A single word is qualified by the one in front of it: "API key", "cache key".
  let phraseStart = start;
  if (text[start - 1] === ' ' && [...name].every(isLetter))
    for (phraseStart--; start - phraseStart < 16 && isLetter(text[phraseStart - 1]); ) phraseStart--;
  const isAssigned =
    (text[end] === '=' && (name === name.toUpperCase() || name === 'token' || name === 'pass')) ||
    text.startsWith('#define ', start - 8);
  // Test runners print `PASS: name`, and sentences say "first pass: name".
  const isField =
    name === 'pass' ? start - phraseStart < 2 || text[end + 1] !== ' ' : name === 'Pass' && text[end + 2] === '"';
  const isNextField =
    name.toLowerCase() === 'pass' &&
    text[end] === ':' &&
    AFTER_ACCOUNT.test(text.slice(Math.max(0, start - 112), start));
  return named(isNextField ? 'password' : strengthOf(text.slice(phraseStart, end), isAssigned || isField));
}
