import { oneLine, printable } from './plain.ts';

interface Shape {
  kind: string;
  /** Group 1 is the lead-in that stays; group 2 is the secret. */
  pattern: RegExp;
  accepts?(secret: string, leadIn: string): boolean;
}

export const MASK = '[redacted]';

// Names of variables, placeholders and code: they say where a secret is, not what it is.
const REFERENCE =
  /^["'`]?(?:\$[{(]|\$[A-Za-z_]+["'`]?$|\$[A-Z][A-Z\d]*_|<|\{|%\w+%|\*{3}|\.{3}|…|\[redacted|x{3,}["'`]?$|(?:process|os|env|self|this|config|req|secrets)\.|[\w.]{1,80}\(|(?:true|false|null|none|undefined|string)\b)/i;
const isValue = (secret: string): boolean => !REFERENCE.test(secret);

const LOCATION = /^["'`]?(?:https?:\/\/|[\w.-]{1,80}\/[\w./-]{1,200}\.[a-z]{1,4}(?::\d+)?["'`.]{0,2}$)/;
const isTokenCount = (secret: string, leadIn: string): boolean => /^token/i.test(leadIn) && /^\d{1,6}\W?$/.test(secret);

// After a colon or a space, prose is likelier than a secret ("token: expired").
const isUnlikeProse = (secret: string): boolean =>
  isValue(secret) &&
  secret.length >= 6 &&
  !LOCATION.test(secret) &&
  !/^`?(?:[A-Z\d]+(?:_[A-Z\d]+)+|\d{1,4}-\w[\w-]{0,12}|[~.]{0,2}\/\S*)`?\.?$/.test(secret) &&
  /^["']|\d|^[!-~]+[A-Z].*[A-Z]|^[a-z]{20}/.test(secret) &&
  /^[!-~][ -~]*$/.test(secret);

const SHAPES: Shape[] = [
  {
    kind: 'private key',
    pattern: /()(-----BEGIN [A-Z ]{0,24}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$))/g,
  },
  {
    kind: 'password in a URL',
    pattern: /(:\/\/[^\s:/@]{0,256}:)(?!\d{1,5}[/?#])(\S{1,256}?)(?=@[^\s@]{0,256}?(?:[\s/]|$))/g,
    accepts: isValue,
  },
  { kind: 'token in a URL', pattern: /(https?:\/\/)([\w-]{24,256})(?=@)/g },
  {
    kind: 'token in a URL',
    pattern:
      /([?&][\w-]{0,24}?(?:token|secret|passw(?:or)?d|api_?key|signature|credential)=|[?&](?:key|sig|auth|pwd)=)([^\s&#|)>"'`]+)/gi,
    accepts: isValue,
  },
  {
    kind: 'webhook URL',
    pattern: /(:\/\/(?:hooks\.slack\.com\/services|discord\.com\/api\/webhooks)\/)([\w/-]{16,})/g,
  },
  {
    kind: 'authorization header',
    pattern: /(authorization["']?: ?["']?(?:bearer|basic|token) )([\w.~+/=-]{4,})/gi,
    accepts: (secret) => !/^tokens?\.?$/i.test(secret) && isValue(secret),
  },
  { kind: 'bearer token', pattern: /(\bbearer {1,4})([\w.~+/=-]{6,})/gi, accepts: isUnlikeProse },
  {
    kind: 'API key',
    pattern:
      /((?<![A-Za-z\d-]))((?:gh[pousr]_|npm_|hf_|[sr]k_(?:live|test)_|xai-)[A-Za-z\d]{16,}|(?:github_pat_|glpat-|sk-|xox[abeprs]-|pypi-AgE|AIza)[\w-]{16,}|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,2048}\.[\w-]{8,8192}\.[\w-]*)/g,
  },
  {
    kind: 'password or key',
    pattern:
      /((?:passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|secret|token|(?:api|access|secret|private)[_ -]?key|密码|密碼|密钥|パスワード)[*"'`]{0,2} {0,4}[:=：]\*{0,2} {0,4}|--(?:password|token|secret|api-key) )("[^"\n]{4,256}"|'[^'\n]{4,256}'|[^\s,;|，。=][^\s,;|，。]{3,})/gi,
    accepts: (secret, leadIn) =>
      !isTokenCount(secret, leadIn) && (leadIn.endsWith('=') ? isValue(secret) : isUnlikeProse(secret)),
  },
  {
    kind: 'password on a command line',
    pattern: /(curl\b[^\n|]{0,200}? (?:-u|--user) ["']?[^\s:]{1,128}:)([^\s"']+)/g,
    accepts: isValue,
  },
];

/** Every shape above holds one of these, so most text needs this one cheap test only. */
const HINT = [
  String.raw`:\/\/[^ \n/]{0,256}?(?::[^ \n]{1,256}?)?@|hooks\.slack|api\/webhooks|-----BEGIN|authorization["']?:|bearer |curl\b`,
  '[?&](?:key|sig|auth|pwd)=|signature=|credential=|--(?:password|token|secret|api-key) ',
  '(?:pass(?:wo?r?d|phrase)?|pwd|secret|token|key|密码|密碼|密钥|パスワード)[*"\'`]{0,2} {0,4}(?:[:=]|：)',
  String.raw`gh[pousr]_|github_pat|glpat-|sk-[\w-]{16}|k_live|k_test|xox[abeprs]-|A[KS]IA|AIza|npm_|xai-|hf_|pypi-|eyJ`,
].join('|');
const ANY_HINT = new RegExp(HINT, 'i');

/** The same test for text held as one character a byte. */
export const hintsInBytes = (): RegExp => new RegExp(Buffer.from(HINT).toString('latin1'), 'gi');

const MAX_REREAD = 256;

function maskShape(text: string, { kind, pattern, accepts }: Shape, onFound?: (kind: string) => void): string {
  let [masked, copied] = ['', 0];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, leadIn = '', secret = ''] = match;
    if (!accepts || accepts(secret, leadIn)) {
      onFound?.(kind);
      masked += text.slice(copied, match.index + leadIn.length) + MASK;
      copied = pattern.lastIndex;
    } else if (secret.length <= MAX_REREAD) {
      // What was no secret may be the lead-in of one, as in "token: password: ...".
      pattern.lastIndex = match.index + leadIn.length;
    }
  }
  return masked + text.slice(copied);
}

const mask = (text: string, onFound?: (kind: string) => void): string =>
  ANY_HINT.test(text) ? SHAPES.reduce((masked, shape) => maskShape(masked, shape, onFound), text) : text;

// Invisible characters go first: removing one later could join two halves of a secret.
export const redact = (text: string): string => mask(printable(text));

/** Text from a file, a transcript or git, made fit to show: one line, no escapes, no credentials. */
export const safeLine = (text: string): string => mask(oneLine(text));

export function credentialKind(text: string): string | undefined {
  let first: string | undefined;
  mask(oneLine(text), (kind) => {
    first ??= kind;
  });
  return first;
}
