import { command as archive } from '../../cli/commands/archive.ts';
import { command as block } from '../../cli/commands/block.ts';
import { command as complete } from '../../cli/commands/complete.ts';
import { command as migrate } from '../../cli/commands/migrate.ts';
import { command as pause } from '../../cli/commands/pause.ts';
import { command as problem } from '../../cli/commands/problem.ts';
import { command as recall } from '../../cli/commands/recall.ts';
import { command as reopen } from '../../cli/commands/reopen.ts';
import { command as resource } from '../../cli/commands/resource.ts';
import { command as verify } from '../../cli/commands/verify.ts';
import { parseArguments } from '../../cli/support/parse.ts';
import { inProcess, startIn } from './in-process.ts';

const COMMANDS = { archive, block, complete, migrate, pause, problem, recall, reopen, resource, verify };

/**
 * A sandbox without git, whose `ok` and `json` start no process for the commands above. `run` always starts one, since
 * exit codes and error output are the command line's.
 */
function withCommands(box: ReturnType<typeof inProcess>) {
  const needsProcess = (name, args) => !COMMANDS[name] || typeof args.at(-1) === 'object';
  function outcomeOf(name, args) {
    const before = process.cwd();
    process.chdir(box.project);
    try {
      return COMMANDS[name].run(parseArguments(args, COMMANDS[name]));
    } finally {
      process.chdir(before);
    }
  }
  return {
    ...box,
    ok(name, ...args): string {
      if (needsProcess(name, args)) return box.ok(name, ...args);
      const { text, exitCode } = outcomeOf(name, args);
      if (exitCode) throw new Error(`carryover ${name} exited ${exitCode}\n${text}`);
      return text;
    },
    json: (name, ...args) =>
      needsProcess(name, args) ? box.json(name, ...args) : JSON.parse(JSON.stringify(outcomeOf(name, args).json)),
  };
}

export const started = (...flags: string[]) => withCommands(startIn(inProcess(), ...flags));

/** A task written by hand, in an older layout. */
export const byHand = () => withCommands(inProcess('mrs-by-hand'));
