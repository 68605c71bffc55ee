// How much a value looks like a secret, whatever its label says.

/**
 * From the lowest. Code, placeholders, paths, technical terms and words such as "expired" have no grade.
 * - `word`: `sunshine`, `correct-horse`. A secret only where the syntax leaves no doubt.
 * - `chosen`: `hunter2`, `Summer@24`. What people make up.
 * - `generated`: `Zq8vK2mXp9Lw`. What machines make.
 */
export type Grade = 'word' | 'chosen' | 'generated';

const JUDGED_LENGTH = 80;

/** No secret, however jumbled. */
const KNOWN_FORMS = [
  // A URL, a Markdown link, a file, an e-mail address.
  /^\w+:\/\/|\]\((?:http|\.)|^[\w.~/\\@-]*[/\\][\w.@-]*\.[a-z]{1,5}(?::\d+)*$|^[\w.+-]+@[a-z][a-z\d-]*\.[a-z]{2}/,
  // A date, a version, a contract's address, a file's `size:hash` in a checkpoint.
  /^20\d\d-?[01]\d-?[0-3]\d(?:T|$)|^[\^~v]?\d+\.\d+(?:\.\d+(?:-[\w.-]+)?)?$|^0x[\da-fA-F]{40}$|^\d+:t?[\da-f]{12,13}$/,
  // A regular expression, a template, a constant of three words.
  /^\/[\^[(\\]|\[\^?(?:a-z|A-Z|0-9)|\$\{\w+[}[.:]|^\$\(|^[A-Z][A-Z\d]*_[A-Z\d]+(?:_[A-Z\d]+)*_(?!\d\d+$)[A-Z\d]+$/,
  // A list of validation rules.
  /^[a-z_]+(?:\|[a-z_]+(?::[\w,]+)?)+$/,
  // A value that was masked or shortened already, and text in the scripts of Asia.
  /\*\*\*|\w\.\.\.|[^ -\u052f]/,
];
/** Algorithms, encodings and amounts have a secret's digits. */
const TERM =
  /^(?:(?:argon|pbkdf|ripemd|sha|md|aes|rsa|utf|latin|base|[ehpr]s|ed|curve|secp|prime|pkcs|uuidv?|oauth|tlsv?|https?|ipv|u?int|float|blake|chacha|auth)[-.#]?\d[\d.]{0,5}(?:[a-z]{1,5}\d?)?|v\d{1,2}|x\.?509|x25519|1password|2fa|0x[\da-f]{1,8}|\d{1,4}(?:[a-z]{1,3}|(?:min|hour|day|bit|byte|char|digit)s?))(?:[-/_+][a-z]+\d{0,3})*$/i;
const PLACEHOLDER = /^your|^(?:insert|replace|enter|paste)[-_ ]|[-_ ]here$|placeholder|redacted|xxx|^(\D)\1*$/i;

/** A template's field, a path, a flag, a variable, a call or a member. One long word after `$` may be a password. */
const CODE =
  /^[<{[(%/~.\\-]|^\$(?:[{(\d]|[A-Z_\d]+\b|(?![a-z]{8,}$)[a-z][A-Za-z_]*\d?(?:$|[-[.:,]))|^\W*[\w$]+(?:[([<]|[?!]?\.(?![a-z.]+\d\d+$)[A-Za-z_$]|::|->)/;
/** A constant, or the next `name=`. */
const OTHER_NAME = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)*_(?!\d\d+$)[A-Z\d]+$|^[\w-]+=$|^[A-Za-z_]{3,}=[^=]/;
const HAS_DIGITS_OR_SYMBOLS = /[A-Za-z]\d|\d[A-Za-z]{3}|^[A-Z][a-z]+[-_.]\d\d|.[!@#$%^&*+~]/;
/** `db-replica2`, `AuthService2`, `ECDSA-P256`, `password2`, `k8s-managed`, `HttpOnly+Secure`. */
const NUMBERED_NAME =
  /^[a-z]+[-_:/][\w:/-]*[^\d\W]\d?$|^[A-Za-z][a-z]+(?:[A-Z][a-z]*)+\d$|^[A-Z]+(?:-[A-Z]*\d*)+$|^(?:password|token|key)\d$|^[a-z\d]+-[a-z]{4,}$|^(?:\+?(?:HttpOnly|Secure|SameSite)){2,3}$/;

const KEYWORD =
  /^(?:true|false|null|none|undefined|string|required|optional|(?:en|dis)abled|missing|expired|empty|unset|hidden|value|todo|include)$/i;
const SAID_OF_A_SECRET =
  /^(?:[a-z]{2,}(?:ed|ing|[ai]ble|less|tion|ory|ive)|void|text|varchar|bytes|bool|boolean|number|object|unknown|blank|wrong|(?:in|un)?(?:valid|correct|secure|safe)|weak|strong|stale|broken|same|different|below|above|done|input|default|plain|plaintext|cleartext|hash|[bs]crypt|vault|keychain|prompt|flag|header|field|fails?|works|read|write|inherit|never|always|async|await|with|from|instead|public|private|random|unique|present|absent|enough|fine|okay|error)$/i;
const NO_WORD = /[_:/]|[a-z][A-Z]|^(?:Bitwarden|Keycloak)$/;
/** `password`, `new_password2` and `apiKey` name a secret. `supersecret` and `password123` are secrets. */
const NAMES_A_SECRET =
  /(?:^|[^a-z])(?:api)?(?:pass(?:wor[dt]|wd|phrase)?|contraseña|pwd?|secret|token|key|auth|cred(?:ential)?)s?\d?(?:$|[^a-z\d])/;

/** `apiKey` gives "api_key". */
export const snakeCase = (name: string): string =>
  name.replace(/[a-z\d](?=[A-Z])|[A-Z](?=[A-Z][a-z])/g, '$&_').toLowerCase();

export const isPronounceable = (piece: string): boolean =>
  piece.length > 2 && /[aeiouy]/.test(piece) && !/[^aeiouy]{5}|q[^ul]|[jvz][^aeiouy]|[^aeiouybn][jx]/.test(piece);

/** For a value that keeps changing between digits, symbols, capitals and small letters, and holds few words: its length. */
function jumbledLength(value: string): number {
  const symbols = /[A-Z]/.test(value) ? (value.match(/[!@#$%^&*~;<>?]/g)?.length ?? 0) : 0;
  let [length, inWords, changes] = [symbols, 0, symbols];
  for (const run of value.match(/[A-Za-z\d]+/g) ?? []) {
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) as string[];
    // A number on its own is an id or a part of a date.
    if (pieces.length === 1 && (run[0] as string) <= '9') continue;
    length += run.length;
    changes += pieces.length - 1;
    for (const piece of pieces) if (isPronounceable(piece.toLowerCase())) inWords += piece.length;
  }
  const piecesAreShort = length / (changes + 1) < 3.3;
  return changes >= 3 && inWords / length < (piecesAreShort ? 0.75 : 0.55) ? length : 0;
}

function isGenerated(value: string, least: number): boolean {
  if (value.length < least || value.includes(' ')) return false;
  if (jumbledLength(value) >= least) return true;
  const isLongRunOfOneCase = value.length >= 16 && /^(?:[a-z\d]+|[A-Z\d]+)$/.test(value);
  return isLongRunOfOneCase && /\d\D+\d|[^aeiouy]{6}/i.test(value) && /\D/.test(value) && !PLACEHOLDER.test(value);
}

const isChosen = (value: string): boolean =>
  HAS_DIGITS_OR_SYMBOLS.test(value) && /^\S*[A-Za-z]\S*$/.test(value) && !NUMBERED_NAME.test(value);

function isWord(value: string, isLiteral: boolean): boolean {
  const namesSecret = NAMES_A_SECRET.test(snakeCase(value));
  // A passphrase, unless it is a message.
  if (value.includes(' '))
    return (
      /[a-z][\d@$][a-z]|[a-z] ?\d\d+!?$/.test(value) ||
      (!namesSecret && /^[a-z][\w ]*$|^(?:[A-Z][a-z]+ ){2,}[A-Z][a-z]+$/.test(value))
    );
  if (!/^(?:[\w$]|[!@#^&*][a-z]*[A-Z])/.test(value) || KEYWORD.test(value)) return false;
  if (/[a-z][-_.]\d\d+$/.test(value)) return true;
  // A weak secret may hold the word itself: `my-secret-pw`.
  if (isLiteral)
    return (
      !namesSecret || /^(?:my|super|top|dev|test)[-_]|^(?:secret|SECRET)$|^[a-z]{2,}(?:[-_][a-z]+){2,}$/.test(value)
    );
  return value.length > 4 && !namesSecret && !SAID_OF_A_SECRET.test(value) && !NO_WORD.test(value);
}

/** What gets a number in technical talk: products, and things of which there are many. */
const NUMBERED_THING =
  /^(?:python|node|postgres(?:ql)?|mysql|mariadb|mssql|sqlserver|oracle|redis|mongo(?:db)?|java|dotnet|windows|ubuntu|debian|centos|fedora|alpine|android|chrom(?:e|ium)|safari|firefox|iphone|pixel|office|microsoft|keycloak|django|rails|angular|react|laravel|unity|server|host|worker|replica|cluster|runner|agent|client|tenant|customer|student|(?:test)?user|account|device|gateway|sensor|backup|staging|release|version|sprint|issue|ticket|build|batch|phase|round|error|report|project|team|group|table|migration|bcrypt|float|base|n?varchar|season|deploy|tester|raspberry\w*)\d/i;

export const isNumberedThing = (value: string): boolean => NUMBERED_THING.test(value);

/**
 * A shape that people give to passwords and seldom to names: a word and a number (`Summer2024!`), a word with digits for
 * letters (`Bl4ckbird`), or a jumble.
 */
export function isTypicalPassword(value: string): boolean {
  if (value.length < 8 || value.length > 32 || /[ /]/.test(value) || isNumberedThing(value)) return false;
  const isNumbered =
    /^[A-Za-z][a-z]{4,}[!@#$%&*]?\d{2,4}[!@#$%&*]*$|^[A-Z][A-Za-z]{3,}\d*[!@#$%&*]\d+$|^[A-Z][A-Za-z]{3,}\d+[!#$%&*]+$/.test(
      value,
    );
  const isRespelled =
    /^(?![sk][38])[A-Za-z][a-z]*(?:[01345@$]{1,2}[a-z]+)+(?<!4j)\d{0,4}[!#$%&*]*$|^[A-Z][a-z]+[01345]{1,2}[A-Za-z]{4,}\d{1,4}[!#$%&*]*$/.test(
      value,
    );
  const isJumbled = /[A-Z]/.test(value) && /[a-z]/.test(value) && isGenerated(value, /\d/.test(value) ? 8 : 10);
  return (isNumbered || isRespelled || isJumbled) && isAtLeast('chosen', value);
}

/** It ends in digits or "!", or is three words in a row that do not end as a type's name does. */
const MADE_UP =
  /^(?![a-z]+\.).*[A-Za-z]{3}\d{1,4}$|^[A-Z].*[a-z]!$|^\d+$|^(?:[A-Z][a-z]+){3,}(?<!Str|String|Text|Type|Field|Input|Schema|Value|Hash|Bytes|Data|Ref|Error|Options?|Config|Provider|Rules?|Validator|State)$/;

/**
 * Whether a value that is set as a password is one, though elsewhere it would be a member, a constant, an address or a
 * date. `isEnvironment`: it follows `PASSWORD=`, where there is no code. Elsewhere, it must look made up.
 */
export const isPasswordAfterAll = (value: string, isEnvironment: boolean): boolean =>
  /^[A-Za-z\d][\w.@!#%&*+-]{5,63}$/.test(value) &&
  (isEnvironment ? /[\d.@]/.test(value) : MADE_UP.test(value)) &&
  !/\*\*\*|\.\.\.|xxx|\b(?:env|settings|config|secrets)\.|example|change.?me/i.test(value) &&
  (/^[A-Z][a-z]+[A-Z.].*\d$/.test(value) || !NAMES_A_SECRET.test(snakeCase(value))) &&
  !value.split('.').some((part) => TERM.test(part));

/**
 * Whether a value is of this grade or a higher one. The likeliest reasons for "no" come first, and cost least.
 * `isLiteral`: it stands in quotes, or somewhere else where it can be neither a variable nor prose.
 */
export function isAtLeast(grade: Grade, whole: string, isLiteral = false): boolean {
  const value = whole.slice(0, JUDGED_LENGTH);
  if (value.length < 4) return false;
  // Short hexadecimal is most often a commit.
  const fits =
    grade === 'generated'
      ? isGenerated(value, 10) && !/^[\da-f]{1,15}$/.test(value)
      : isGenerated(value, 4) ||
        ((isChosen(value) || (grade === 'word' && isWord(value, isLiteral))) &&
          !CODE.test(value) &&
          !OTHER_NAME.test(value) &&
          !PLACEHOLDER.test(value));
  return fits && !KNOWN_FORMS.some((form) => form.test(value)) && !TERM.test(value);
}
