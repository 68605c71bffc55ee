import { errorMessage, Misuse } from '../lib/base/errors.ts';
import { exitPromptly, writeFully } from '../lib/files/output.ts';
import { redact } from '../lib/secrets/redact.ts';
import { version } from '../package.json';
import { COMMANDS, loadCommand } from './command-table.ts';
import type { Command, Flag } from './support/command.ts';
import { COMMON_FLAGS, parseArguments } from './support/parse.ts';
import { didYouMean } from './support/suggest.ts';
import { columns } from './support/table.ts';

const overview = (): string =>
  [
    "carryover keeps a coding agent's task through /clear, compaction and crashes.\n",
    'Usage: carryover COMMAND [flags]\n',
    columns(Object.entries(COMMANDS).map(([name, summary]) => [`  ${name}`, summary])),
    '\nEvery command takes --help and --json.',
  ].join('\n');

const spelled = (flag: string, { value }: Flag): string => `--${flag}${value ? ` ${value}` : ''}`;
const usageStart = (name: string, { words }: Command): string => `Usage: carryover ${name}${words ? ` ${words}` : ''}`;

function usage(name: string, command: Command): string {
  const rows = Object.entries({ ...command.flags, ...COMMON_FLAGS }).map(([key, flag]) => [
    `  ${spelled(key, flag)}`,
    `${flag.help}${flag.choices ? `: ${flag.choices.join(', ')}` : ''}${flag.repeats ? ' (repeats)' : ''}`,
  ]);
  return `${usageStart(name, command)} [flags]\n\n${columns(rows)}\n\nExample:\n  ${command.examples.join('\n  ')}`;
}

function briefUsage(name: string, command: Command): string {
  const flags = Object.entries(command.flags).map(([key, flag]) => ` [${spelled(key, flag)}]`);
  return `${usageStart(name, command)}${flags.join('')}\nExample: ${command.examples[0]}\nMore: carryover ${name} --help`;
}

const print = (text: string): void => writeFully(1, text && `${text}\n`);

// Whatever a command has read, no credential or terminal escape leaves through here.
const printJson = (value: unknown): void =>
  print(JSON.stringify(value, (_, item) => (typeof item === 'string' ? redact(item) : item), 2));

async function main([name = '--help', ...argv]: string[]): Promise<number> {
  if (name === 'help' && argv[0]) return main([argv[0], '--help']);
  const asksVersion = ['--version', '-v'].includes(name);
  if (asksVersion || ['--help', '-h', 'help'].includes(name)) {
    print(asksVersion ? version : overview());
    return 0;
  }
  let help = `Commands: ${Object.keys(COMMANDS).join(', ')}\nMore: carryover --help`;
  try {
    const summary = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
    if (!summary) throw new Misuse(`unknown command "${name}"${didYouMean(name, Object.keys(COMMANDS))}`);
    const { command } = await loadCommand(name);
    help = briefUsage(name, command);
    const args = parseArguments(argv, command);
    if (args.has('help')) {
      print(`${summary}.\n\n${usage(name, command)}`);
      return 0;
    }
    const { text, json, exitCode = 0 } = await command.run(args);
    if (args.has('json')) printJson(json);
    else print(redact(text));
    return exitCode;
  } catch (error) {
    if (argv.includes('--json')) printJson({ error: errorMessage(error) });
    writeFully(2, `carryover: ${redact(errorMessage(error))}\n${error instanceof Misuse ? `\n${help}\n` : ''}`);
    return error instanceof Misuse ? 2 : 1;
  }
}

main(process.argv.slice(2)).then(exitPromptly);
