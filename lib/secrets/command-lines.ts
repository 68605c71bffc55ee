// Passwords that a program takes as an argument or through a pipe.

import { isChosen, isUrlPassword, isValue, type Shape } from './shape.ts';
import { isTypicalPassword } from './values.ts';

/** For a place that a sentence about the command would fill with a plain word. */
const isQuotedOrChosen = (word: string): boolean => (/^["']/.test(word) ? isValue(word) : isChosen(word));

const ARGUMENT = String.raw`("[^"\n]{1,256}"|'[^'\n]{1,256}'|[^\s"'\x60-][^\s"'\x60]*)`;
const OTHER_ARGUMENTS = String.raw`\b(?:[^\n|;&]|(?<=\\)\n){0,200}? `;
/** Short flags, each perhaps with a number: `-b -C 10`. */
const FLAGS = String.raw`(?: -\w{1,8}(?: \d{1,9}(?= ))?){0,6}`;
const OPERAND = String.raw`(?:"[^"\n]{0,256}"|'[^'\n]{0,256}'|[^\s"'|;&>-][^\s|;&]{0,256})`;

export const ON_COMMAND_LINES: Shape[] = [
  {
    kind: 'password on a command line',
    cue: 'curl ',
    pattern: /(curl\b(?:[^\n|]|(?<=\\)\n){0,200}? (?:-u ?|--user[ =])["']?[^\s:]{1,128}:)([^\s"']+)/g,
    accepts: isUrlPassword,
  },
  {
    kind: 'password on a command line',
    cue: String.raw` -(?:u|a|-(?:proxy-)?user)[ =](?=\S{1,64}[:%,])`,
    // For any program: a user's name and a password in one argument.
    pattern: /( -(?:[uUaA]|-(?:proxy-)?user)[ =]["']?[A-Za-z][\w.@\\/-]{0,63}[:%,])([^\s"'\x60]{6,96})/g,
    accepts: (word) => isTypicalPassword(word) || (isChosen(word) && !/^[a-z]+\d\d?$|^\d|[,:/]/.test(word)),
  },
  {
    kind: 'password on a command line',
    cue: '(?:add|create)(?=[-_]user )|(?:change|set)(?=[-_]password )|net(?= user )|/user(?=:)|mosquitto_',
    // For any program: the operand after the name of the user who is added, changed or logged in.
    pattern: new RegExp(
      String.raw`((?: (?:add|create)[-_]user | (?:change|set)[-_]password |\bnet user |/user:|mosquitto_passwd${FLAGS} ${OPERAND} )${OPERAND} )${ARGUMENT}`,
      'g',
    ),
    accepts: isChosen,
  },
  {
    kind: 'password on a command line',
    cue: 'mysql(?!i)|mariadb|(?:docker|podman) (?=login)|ssh(?=pass)|redis-cli|nmcli|-(?=pass(?:in|out)? pass:)',
    pattern: new RegExp(
      String.raw`((?:mysql|mariadb)[a-z]{0,5}${OTHER_ARGUMENTS}-p(?!\d+:\d)|(?:docker|podman) login${OTHER_ARGUMENTS}-p ?(?! ?\d+:\d)|sshpass -p ?|nmcli${OTHER_ARGUMENTS}password |-pass(?:in|out)? pass:|redis-cli${OTHER_ARGUMENTS}(?:-a|--pass) )${ARGUMENT}`,
      'g',
    ),
    accepts: isValue,
  },
  {
    kind: 'password on a command line',
    cue: ' (?=-[pw] )|-stdin',
    // For any program: -p after a user's name, or what is piped to --password-stdin.
    pattern: new RegExp(
      String.raw`((?: -(?:[uU]|-user(?:name)?)${OTHER_ARGUMENTS}-[pP]|ldap\w+${OTHER_ARGUMENTS}-w|zip${FLAGS} -P) (?=\S{6})|echo (?:-n )?(?=\S{1,256} \|.{0,200}-stdin))${ARGUMENT}`,
      'g',
    ),
    accepts: isChosen,
  },
  {
    kind: 'password on a command line',
    cue: String.raw`[-/]p(?= "?\w)`,
    // For any program, where the value has a password's own shape.
    pattern: /((?<!mkdir) [-/][pP] "?)([^\s"']{8,32})/g,
    // In small letters it is rather the name of a package or a project.
    accepts: (word) => /[A-Z]/.test(word) && isTypicalPassword(word),
  },
  {
    kind: 'password on a command line',
    cue: 'sudo -k?S|ch(?=passwd)',
    pattern:
      /((?:echo|printf) (?:-\w )?["']?(?:[\w.-]{1,32}:)?(?=\S{1,256} ?\| ?(?:sudo -k?S|(?:sudo )?chpasswd))|(?:sudo -S.{0,200}|chpasswd) <<< ?["']?(?:[\w.-]{1,32}:)?)([^\s"'|]{1,256})/g,
    accepts: isValue,
  },
  {
    kind: 'password on a command line',
    cue: ' (?:set|create|put|add)(?<=secrets? [a-z]{3,6})',
    // For any program: what is stored as a secret is one, whatever name it is given.
    pattern: new RegExp(
      `(secrets? (?:set|create|put|add)${OTHER_ARGUMENTS}(?:--body|--value|-b)(?:[ =]|(?=["'])))${ARGUMENT}`,
      'g',
    ),
    accepts: isQuotedOrChosen,
  },
  {
    kind: 'password on a command line',
    cue: 'ConvertTo-Sec(?=ureString)',
    // Its one operand, wherever that stands among the flags, or what is piped to it.
    pattern:
      /(ConvertTo-SecureString(?: -(?:AsPlainText|Force|String)){0,3}[ (]{1,2}(?:["']|(?=[^\s"']{0,64}\d))|(?<!\w)["'](?=[^"'\n]{1,256}["'] ?\| ?ConvertTo-SecureString))((?<=")[^"\n]{1,256}|(?<=')[^'\n]{1,256}|[^\s"'\x60)-][^\s"'\x60)]*)/gi,
    accepts: isValue,
  },
  {
    kind: 'password on a command line',
    cue: 'ht(?=passwd )',
    // With -b, the password follows the file and the user. With -n too, there is no file.
    pattern: new RegExp(
      String.raw`(htpasswd(?=${FLAGS} -\w{0,8}b)(?:(?=${FLAGS} -\w{0,8}n)|(?!${FLAGS} -\w{0,8}n)${FLAGS} ${OPERAND})${FLAGS} ${OPERAND} )${ARGUMENT}`,
      'g',
    ),
    accepts: isQuotedOrChosen,
  },
];
