import { isUnlikeProse, isValue, looksGenerated, mayBeChosen } from './values.ts';

export interface Shape {
  kind: string;
  /** In lower case: a match holds one of these. A pattern that never runs is never compiled, which hooks notice. */
  needs?: string[];
  /** Group 1 is the lead-in that stays; group 2 is the secret. */
  pattern: RegExp;
  /** `before` is the few characters in front of the lead-in. */
  accepts?(secret: string, leadIn: string, before: string): boolean;
}

/** The words that announce a secret. */
export const LABEL =
  'passw(?:or)?d|passphrase|secret|token|(?:api|access|secret|private|account|encryption|signing|master)[_ -]?key|密码|密碼|密钥|パスワード';
/** What may stand between a label and its colon: the rest of a name, a remark, emphasis, a closing quote. */
const LABEL_END = String.raw`(?:_\w{1,32}| \([\w -]{1,24}\))?[*"'\x60\\]{0,4}`;
// A comma or semicolon is part of a bare value, unless a space, a quote or the next `name=` follows it.
const VALUE = String.raw`(\\{0,3}"[^"\n]{4,256}"|'[^'\n]{4,256}'|[^\s,;|，。=][^\s,;|，。]*(?:[,;](?![\s"'\\]|$|[a-z_]{1,24}=[^\s=])[^\s,;|，。]*){0,16})`;
const ARGUMENT = String.raw`("[^"\n]{1,256}"|'[^'\n]{1,256}'|[^\s"'\x60-][^\s"'\x60]*)`;
const OTHER_ARGUMENTS = String.raw`\b(?:[^\n|;&]|(?<=\\)\n){0,200}? `;

const unescaped = (value: string): string => value.replace(/^\\+/, '');

/** Names in which "token" or "key" is no secret. */
const HARMLESS_NAME =
  /(?:^|[^a-z])(?:(?:pad|[be]os|unk|sep|cls|mask)_token|(?:primary|foreign|sort|partition|cache|public|idempotency|object|issue)[_-]key)\W*$|_(?:file|path|dir|ur[il]|endpoint|name|id|arn|type|header|count|limit|length|ttl|expiry)\W*$/i;
/** A name that ends in a label, or in a stage after one. `_key` alone, or a label with more after it, says less. */
const STRONG_NAME = new RegExp(
  String.raw`(?:${LABEL}|pass|pwd|_(?:prod|production|staging|dev|test|base|old|new|\d+))[\W_]*$|\(`,
  'i',
);

function isAssignedSecret(written: string, leadIn: string, before: string): boolean {
  const value = unescaped(written);
  if (value.length < 4 || HARMLESS_NAME.test(before + leadIn)) return false;
  if (/^token/i.test(leadIn) && /^\d{1,6}(?:\W?$|[,;])/.test(value)) return false;
  // A parser's complaint quotes source code.
  if (/unexpected $/i.test(before)) return looksGenerated(value);
  const isPlainAssignment = /[^:]=$/.test(leadIn);
  if (STRONG_NAME.test(leadIn)) return isPlainAssignment ? isValue(value) : isUnlikeProse(value);
  const isVariable = isPlainAssignment && leadIn === leadIn.toUpperCase();
  return isVariable ? isUnlikeProse(value) && /[a-z]/i.test(value) : looksGenerated(value);
}

// What follows a flag or a scheme in a sentence about it.
const PROSE =
  /^(?:tokens?|headers?|auth|authentication|scheme|prefix|value|credentials|flag|option|is|was|to|and|or|for|with|in|on|instead|fails|failed|works)[.,;:)]?$/i;
const isArgument = (word: string): boolean => isValue(word) && !PROSE.test(word);

/** A branch such as sk-fix-login-redirect. */
const isSlug = (word: string): boolean =>
  /^sk(?!-(?:ant|proj|live|test)-)(?:-(?:[a-z]{1,14}|\d{1,5})){3,12}$/.test(word);

const holdsSession = (cookies: string): boolean =>
  cookies.split(/; ?/).some((cookie) => {
    const value = cookie.slice(cookie.indexOf('=') + 1);
    return /^[^=]*(?:sess|sid|token|auth)/i.test(cookie) ? value.length > 3 && isValue(value) : looksGenerated(value);
  });

export const PRIVATE_KEY = 'private key';

export const SHAPES: Shape[] = [
  {
    kind: PRIVATE_KEY,
    needs: ['-----begin'],
    // Only where a key follows: the header alone may be what a sentence is about.
    pattern:
      /()(-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-{0,5}(?=(?:\\[rn]|\W){0,40}?(?:[\w+/]{16}|[\w+/]{5,15}(?:[A-Z\d]|\W{1,8}END )|MII|Proc-Type|Version:|Comment:))[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$))/g,
  },
  {
    kind: 'password in a URL',
    needs: ['://'],
    pattern: /(:\/\/[^\s:/@]{0,256}:)(?!\d{1,5}[/?#])(\S{1,256}?)(?=@[^\s@]{0,256}?(?:[\s/]|$))/g,
    accepts: isValue,
  },
  {
    kind: 'password in a URL',
    needs: ['@tcp(', '@unix('],
    pattern: /(\w:)(?!\/\/)([^\s:]{1,128})(?=@(?:tcp|unix)\()/g,
    accepts: isValue,
  },
  { kind: 'token in a URL', needs: ['://'], pattern: /(https?:\/\/)([\w-]{24,256})(?=@)/g },
  {
    kind: 'token in a URL',
    needs: ['?', '&'],
    pattern:
      /([?&][\w-]{0,24}?(?:token|secret|passw(?:or)?d|api_?key|signature|credential)=|[?&](?:key|sig|auth|pwd)=)([^\s&#|)>"'`]+)/gi,
    // `key` also names a field to sort or look up by.
    accepts: (secret, leadIn) =>
      isValue(secret) && !(/^.key=/.test(leadIn) && /^(?!.*(?:secret|key|pass))[a-z_]{1,12}[.,;]?$/.test(secret)),
  },
  {
    kind: 'webhook URL',
    needs: ['hooks.slack', 'api/webhooks'],
    pattern: /(:\/\/(?:hooks\.slack\.com\/services|discord\.com\/api\/webhooks)\/)([\w/-]{16,})/g,
  },
  {
    kind: 'authorization header',
    needs: ['authorization'],
    pattern: /(authorization[\\"']{0,2}: ?[\\"']{0,2}(?:bearer|basic|token|api-?key|key|bot) )([\w.~+/=-]{4,})/gi,
    accepts: isArgument,
  },
  { kind: 'bearer token', needs: ['bearer '], pattern: /(\bbearer {1,4})([\w.~+/=-]{6,})/gi, accepts: isUnlikeProse },
  {
    kind: 'cookie',
    needs: ['cookie'],
    pattern: /(cookie[\\"']{0,2}: ?[\\"']{0,2})([\w.-]{1,64}=[^\s;"'`]*(?:; ?[\w.-]{1,64}=[^\s;"'`]*){0,32})/gi,
    accepts: holdsSession,
  },
  {
    kind: 'API key',
    pattern:
      /((?<![A-Za-z\d-]))((?:gh[pousr]_|npm_|hf_|gsk_|dop_v1_|[sr]k_(?:live|test)_|xai-)[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/=]{16,}|(?:github_pat_|glpat-|sk-|xox[abeprs]-|xapp-|pypi-AgE|AIza|GOCSPX-|hvs\.)[\w-]{16,}|(?:SG\.[\w-]{16,64}\.|ya29\.(?:\w\.)?)[\w-]{16,}|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,2048}\.[\w-]{8,8192}\.[\w-]*)/g,
    accepts: (secret) => !isSlug(secret),
  },
  {
    kind: 'password or key',
    pattern: new RegExp(
      String.raw`((?:${LABEL}|[_-]pass|[_;-]pwd|[_-]key)${LABEL_END} {0,4}(?:=>|:=|[:=：])\*{0,2} {0,4})${VALUE}`,
      'gi',
    ),
    accepts: isAssignedSecret,
  },
  {
    kind: 'password or key',
    needs: ['passw', 'passphrase', '密码', '密碼'],
    // A word that ends its line, or that has a symbol in it.
    pattern:
      /((?:passw(?:or)?d|passphrase|密码|密碼)\*{0,2}[:：]\*{0,2} {0,4})(\w[!-~]{4,63}(?= ?(?:[\r\n]|$))|\w{3,32}[!@#$%^&][!-~]{0,32})/gi,
    accepts: mayBeChosen,
  },
  {
    kind: 'password or key',
    needs: ['pass:', '"auth"', ' password '],
    pattern: /(\bpass: {1,4}|"auth": ?"|login \S{1,64} password )([^\s"]{6,})/gi,
    accepts: (secret, leadIn) => (/^login/i.test(leadIn) ? isUnlikeProse(secret) : looksGenerated(secret)),
  },
  {
    kind: 'password or key',
    needs: [' is', '是', '为', '為', 'は'],
    pattern: new RegExp(`((?:${LABEL})(?: is:? | ?[是为為は][:：]? ?))([!-~]{6,})`, 'gi'),
    accepts: looksGenerated,
  },
  {
    kind: 'password on a command line',
    needs: ['--', 'aws_se'],
    pattern: new RegExp(
      `((?:--(?:[a-z]{1,16}-){0,3}(?:${LABEL})|aws_secret_access_key|aws_session_token) )${VALUE}`,
      'gi',
    ),
    accepts: isUnlikeProse,
  },
  {
    kind: 'password on a command line',
    needs: ['curl'],
    pattern: /(curl\b(?:[^\n|]|(?<=\\)\n){0,200}? (?:-u ?|--user[ =])["']?[^\s:]{1,128}:)([^\s"']+)/g,
    accepts: isValue,
  },
  {
    kind: 'password on a command line',
    needs: ['mysql', 'mariadb', ' login', 'sshpass', 'redis-cli'],
    pattern: new RegExp(
      String.raw`((?:mysql|mariadb)[a-z]{0,5}${OTHER_ARGUMENTS}-p(?!\d+:\d)|(?:docker|podman) login${OTHER_ARGUMENTS}-p ?|sshpass -p ?|redis-cli${OTHER_ARGUMENTS}(?:-a|--pass) )${ARGUMENT}`,
      'g',
    ),
    accepts: isArgument,
  },
];

/** Every shape above holds one of these, and so does a label whose value stands below it. Most text needs no more. */
export const HINT = [
  String.raw`:\/\/[^ \n/]{0,256}?(?::[^ \n]{1,256}?)?@|@(?:tcp|unix)\(|hooks\.slack|api\/webhooks|-----BEGIN|bearer `,
  String.raw`curl\b|mysql|mariadb|(?:docker|podman) login|sshpass|redis-cli|aws_se|(?:authorization|cookie)[\\"']{0,2}:`,
  '"auth":|login [^ ]{1,64} password |[?&](?:sig|auth)=|signature=|credential=|--[a-z_-]{0,64}?(?:pass|token|secret|key|密|パ)',
  String.raw`(?:pass(?:wo?r?d|phrase)?|pwd|secret|token|key|密码|密碼|密钥|パスワード)s?${LABEL_END}(?: {0,40}(?:[:=|]|：|是|为|為|は|(?=[\r\n]))| is:? )`,
  String.raw`gh[pousr]_|github_pat|glpat-|sk-[\w-]{16}|k_live|k_test|xox[abeprs]-|A[KS]IA|AIza|npm_|xai-|hf_|pypi-|eyJ`,
  String.raw`whsec_|gsk_|dop_v1_|xapp-|GOCSPX-|(?:SG|ya29|hvs)\.[\w-]`,
].join('|');
