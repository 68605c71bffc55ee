// Secrets that need no label, since their form or their place gives them away.

import { ON_COMMAND_LINES } from './command-lines.ts';
import { isChosen, isUrlPassword, isValue, type Shape } from './shape.ts';
import { isAtLeast, isTypicalPassword } from './values.ts';

/** A branch such as sk-fix-login-redirect, or a key whose characters are all "x". */
const isLookalike = (word: string): boolean =>
  /^sk(?!-(?:ant|proj|live|test)-)(?:-(?:[a-z]{1,14}|\d{1,5})){3,12}$|[-_][xX]{12,}$/.test(word);

const holdsSession = (cookies: string): boolean =>
  cookies.split(/; ?/).some((cookie) => {
    const needed = /^[^=]*(?:sess|sid|token|auth)/i.test(cookie) ? 'word' : 'generated';
    return isAtLeast(needed, cookie.slice(cookie.indexOf('=') + 1));
  });

export const SHAPES: Shape[] = [
  {
    kind: 'private key',
    cue: '-----BEGIN',
    // Only where a key follows, since a sentence may be about the header. A key that was cut off ends with its base64.
    pattern:
      /()(-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-{0,5}(?=(?:\\[rn]|[^A-Za-z]){0,40}?(?:[\w+/]{16}|[\w+/]{5,15}(?:[A-Z\d]|\W{1,8}END )|MII|Proc-Type|Version:|Comment:))(?:(?:(?!-----BEGIN)[\s\S])*?-----END [A-Z ]{0,40}-----|(?:(?:\\[rn]|[^A-Za-z]){0,40}(?:[\w+/=]{16,}|[\w+/]{1,15}[A-Z\d][\w+/=]*|(?:Proc-Type|DEK-Info|Version|Comment):.*)){1,400}))/g,
  },
  {
    kind: 'password in a URL',
    cue: String.raw`://(?=\S{1,256}@)`,
    // It ends at the last @, or at one before what is surely a host.
    pattern:
      /(:\/\/[^\s:/]{0,256}:)(?!(?:\d{1,5}|port)[/?#])(\S{1,256}?)(?=@(?=[^\s@]{0,256}?(?:[\s/]|$))(?:(?![^\s@"',]{0,256}(?<!\/)@)|[\w-]{1,64}[.:][\w.:-]{1,256}[/?]))/g,
    accepts: isUrlPassword,
  },
  {
    kind: 'password in a URL',
    cue: String.raw`@(?:tcp|unix)\(`,
    pattern: /(\w:)(?!\/\/)([^\s:]{1,128})(?=@(?:tcp|unix)\()/g,
    accepts: isUrlPassword,
  },
  {
    kind: 'token in a URL',
    cue: String.raw`https?(?=://[\w-]{24,256}@)`,
    pattern: /(https?:\/\/)([\w-]{24,256})(?=@)/g,
  },
  {
    kind: 'webhook URL',
    cue: 'hooks.slack|api/webhooks',
    pattern: /(:\/\/(?:hooks\.slack\.com\/services|discord\.com\/api\/webhooks)\/)([\w/-]{16,})/g,
  },
  {
    kind: 'authorization header',
    cue: 'authorization',
    pattern:
      /(authorization[\\"'\]]{0,3} ?[:=,] ?[\\"'`]{0,2}(?:(?:bearer|basic|digest|token|api-?key|key|bot)(?: |%20)|(?=[\w.~+/=-]{16})))([\w.~+/=:-]{4,})/gi,
    accepts: (word) => isChosen(word) || (/^[a-z]+[A-Z]\w*[A-Z]\w*=*$|^[A-Z]{6,}$/.test(word) && isValue(word)),
  },
  {
    kind: 'cookie',
    cue: 'cookie|-b(?= )',
    pattern:
      /((?:cookie[\\"']{0,2}:? ?|curl\b.{0,200}? -b )[\\"']{0,2})([\w.-]{1,64}=[^\s;"'`]*(?:; ?[\w.-]{1,64}=[^\s;"'`]*){0,32})/gi,
    accepts: holdsSession,
  },
  {
    kind: 'API key',
    cue: String.raw`(?:gh[pousr]|npm|hf|gsk|_v1|k_live|k_test|whsec|github_pat)_|(?:\bsk|_sk|xai|glpat|xox.|xapp|pypi|GOCSPX)-|(?:SG|ya29|hvs)\.|AIza|A[KS]IA|eyJ`,
    pattern:
      /((?<![A-Za-z\d-]))((?:gh[pousr]_|npm_|hf_|gsk_|dop_v1_|[sr]k_(?:live|test)_|xai-)[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/=]{16,}|(?:github_pat_|glpat-|sk-|xox[abeprs]-|xapp-|pypi-AgE|AIza|GOCSPX-|hvs\.)[\w-]{16,}|(?:SG\.[\w-]{16,64}\.|ya29\.(?:\w\.)?)[\w-]{16,}|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,2048}\.[\w-]{8,8192}\.[\w-]*)/g,
    accepts: (secret) => !isLookalike(secret),
  },
  {
    kind: 'password in a URL',
    cue: 'sqlplus|sqlldr|(?:exp|imp)dp|rman(?= t)|oracle(?=:[to])',
    // Oracle's `user/password@database`.
    pattern:
      /((?:\b(?:sqlplus|sqlldr|(?:exp|imp)dp|rman target)(?: -\w{1,8}){0,4} (?:userid=)?["']?|oracle:(?:thin|oci):)[\w$#]{1,64}\/"?)([^\s"'@\x60]{1,96})/gi,
    accepts: (word) => isUrlPassword(word) && !word.endsWith('.sql'),
  },
  {
    kind: 'password or key',
    cue: String.raw`:(?:[56]4\d\d|\*):`,
    // A line of .pgpass: host, port, database, user and password.
    pattern:
      /((?<![^\s"'\x60])[\w.*-]{1,128}:(?:[56]4\d\d|\*):[\w*-]{1,64}:[A-Za-z_*][\w.@*-]{0,63}:)([^\s"'\x60]{1,96})/g,
    accepts: (word) => isUrlPassword(word) && !word.includes('*:'),
  },
  {
    kind: 'password or key',
    cue: String.raw`pin(?:.?code)?(?=\W| for )(?=.{1,40}\d{4})`,
    // "Pin" is a verb too, a board's pins have short numbers, and a PIN code of six digits is an Indian postcode.
    pattern:
      /((?:(?<![A-Za-z])PIN|(?<![A-Za-z])[Pp]in(?=[ _]?[Cc]ode|["']?[:=]| is ))(?:[ _]?(?:[Cc]ode|CODE))?(?: for [\w ]{1,24}?)?(?:["']? ?[:=] ?| is | )["'\x60]?)((?<![Cc]ode\W{1,4})\d{4,8}|\d{4})(?![\w-]|\.\d)/g,
  },
  {
    kind: 'recovery phrase',
    cue: 'mnemonic|(?:seed|recovery).(?:phrase|words)',
    pattern:
      /((?:mnemonic|(?:seed|recovery).(?:phrase|words))(?: phrase)?["'*]{0,2}(?: ?[:=]| is:?)[\s"'\x60*]{0,8})([a-z]{3,8}(?: [a-z]{3,8}){11,23})\b/gi,
    // The word lists leave out the words that hold a sentence together.
    accepts: (words) => !/\b(?:the|and|for|with|are|was|not|from)\b/i.test(words),
  },
  {
    kind: 'password or key',
    cue: String.raw`(?:connect|connection|mysqli|PDO)(?=\()`,
    // The third argument, after a place and a user.
    pattern: /((?:connect|Connection|mysqli|PDO)\((?:[^,()\n]{1,200}, ?){2}["'])([^\s"']{6,96})(?=["'])/g,
    accepts: (word) => isTypicalPassword(word) || (/[A-Z]/.test(word) && !word.includes('/') && isChosen(word)),
  },
  {
    kind: 'password or key',
    cue: String.raw`(?:user|sign|crypt|hmac|hash|begin|authenticate|basic|client)(?=(?:sync)?\()|'\)(?=\(')`,
    // A later argument of a call that signs or adds a user, or any of one that hashes or makes a client, as
    // `require('x')('…')` does.
    pattern:
      /((?<=(?:(?:create|add|super)_?user|sign|hmac|begin|authenticate|\.basic)(?:sync)?\([^()\n]{1,200}, ?|(?:crypt|hash|client|'\))(?:sync)?\((?:[^()\n]{1,200}, ?)?)["'])([^\s"']{8,96})(?=["'] ?[,)])/gi,
    accepts: (word) => isTypicalPassword(word) || (word.length >= 16 && isAtLeast('generated', word)),
  },
  {
    kind: 'password or key',
    cue: String.raw`, ?(?<=\w["'], ?)(?=["'][^\s"']{0,20}\d)`,
    // In any call, after the strings for a place and a user.
    pattern: /(\(["'][^"'\n]{1,200}["'], ?["'][a-z][\w.@-]{0,63}["'], ?["'])([^\s"']{8,32})(?=["'])/g,
    accepts: isTypicalPassword,
  },
  {
    kind: 'password or key',
    cue: 'toCharArray',
    // Java takes passwords as characters.
    pattern: /(")([^\s"]{8,32})(?="\.toCharArray)/g,
    accepts: isTypicalPassword,
  },
  {
    kind: 'password in a URL',
    cue: String.raw`@(?<=\w[:/][^\s:/]{8,32}@)(?!tcp|unix)`,
    // Without a scheme: `user:password@host`, and Oracle's `user/password@database`.
    pattern:
      /((?<![\w@.-])(?!mailto|sips?:|xmpp)[A-Za-z][\w.-]{0,63}[:/])([^\s:/"']{8,32})(?=@(?!v?\d+(?:\.\d+){0,2}(?![\d.])|sha\d|main|master|latest)\w)/g,
    accepts: isTypicalPassword,
  },
  {
    kind: 'password or key',
    cue: String.raw` (?:as|with) (?<=in (?:to \S{1,32} )?\w+ )|@(?=\S{1,64} / )|account:`,
    // It follows a user's name: "log in as admin / x".
    pattern:
      /((?:(?:(?:[Ll]og|[Ss]ign)\w{0,3}[ -]?in (?:to \S{1,32} )?(?:as|with)|[Aa]ccount:) (?=(?<=as )|[`"]?(?:[Aa]dmin|root|[\w.+-]{1,64}@))[`"]?(?:[a-z]|Admin)[\w.@+-]{0,64}[`"]?(?::| ?\/ ?|[`"]? (?:with|using|and) (?=[^\s_@]{8})|(?<=@[\w.-]{1,64}), )|@[\w.-]{1,64}\.[a-z]{2,16}`? \/ )[`"]?)([^\s`"]{5,96}[^\s`".,;)])/g,
    accepts: isChosen,
  },
  ...ON_COMMAND_LINES,
];
