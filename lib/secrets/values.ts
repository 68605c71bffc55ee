// Whether the word after a label is a secret. The weaker the label, the more the word itself has to show.

// Names of variables, placeholders and code: they say where a secret is, not what it is.
const REFERENCE =
  /^["'`]?(?:\$[{(]|\$[A-Za-z_]+["'`]?(?:$|[,;])|\$[A-Z][A-Z\d]*_|<|\{|%\w+%|\*{3}|\.{3}|…|\[redacted|x{3,}["'`]?$|(?:process|os|env|self|this|config|settings|args|req|secrets)\.|[a-z_.]{1,40}\.[a-z]{1,20}_(?:key|token|secret|password)\b|[\w.]{1,80}\(|(?:true|false|null|none|undefined|string)\b)/i;

export const isValue = (word: string): boolean => !REFERENCE.test(word);

const LOCATION = /^["'`]?(?:https?:\/\/|[\w.-]{1,80}\/[\w./-]{1,200}\.[a-z]{1,4}(?::\d+)?["'`.]{0,2}$)/;
const CONSTANT_OR_PATH = /^`?(?:[A-Z\d]+(?:_[A-Z\d]+)+|\d{1,4}-\w[\w-]{0,12}|[~.]{0,2}\/\S*)`?\.?$/;
// Words of the trade that have a secret's digits or capitals.
const TERM =
  /^[`"']?(?:argon2i?d?|pbkdf2|(?:sha|aes|rsa|utf|base|[ehpr]s)-?\d{1,4}|ed25519|x\.?509|uuid(?:v?\d)?|oauth[\d.]{0,3}|open(?:ai|id|api)|git(?:hub|lab)|hashicorp|keyvault|1password|x-[a-z]{2,12}|\d{1,4}(?:ms|mins?|hours?|days?|bits?|bytes?|chars?))(?:-[a-z]{2,12}){0,2}[`"'.:)]{0,3}$/i;

const caseChanges = (word: string): number => (word.match(/[a-z\d][A-Z]/g) ?? []).length;
/** Base64 may start with a slash, as a path does. */
const isBase64 = (word: string): boolean =>
  /^`?[A-Za-z\d/+]{32,}={0,2}`?\.?$/.test(word) && /[\d+]/.test(word) && caseChanges(word) > 2;

/** After a colon or a space, prose is likelier than a secret ("token: expired"). */
export const isUnlikeProse = (word: string): boolean =>
  isValue(word) &&
  word.length >= 6 &&
  !LOCATION.test(word) &&
  !TERM.test(word) &&
  (!CONSTANT_OR_PATH.test(word) || isBase64(word)) &&
  /^["']|\d|^[!-~]+[A-Z].*[A-Z]|^[a-z]{20}/.test(word) &&
  /^[!-~][ -~]*$/.test(word);

const mixesLettersAndDigits = (word: string): boolean =>
  (word.match(/[A-Za-z\d!@#$%^&*+]{7,}/g) ?? []).some((run) => /\d/.test(run) && /[a-z]/i.test(run));

/** For a label that often stands before something else: quotes, a number or a few capitals are not enough. */
export const looksGenerated = (word: string): boolean =>
  isUnlikeProse(word) && (mixesLettersAndDigits(word) || caseChanges(word) > 4);

const ABOUT_A_PASSWORD =
  /^(?:[a-z]+(?:ed|ing)|optional|unknown|empty|blank|wrong|invalid|incorrect|unset|secret|below|above|[A-Z_]+_(?:PASS|PASSWORD|PWD|SECRET))\.?$/;

/** For the one word that follows "password:". People choose words as passwords, so only talk about one is let through. */
export const mayBeChosen = (word: string): boolean =>
  isValue(word) && !/^[~./]/.test(word) && !LOCATION.test(word) && !TERM.test(word) && !ABOUT_A_PASSWORD.test(word);
