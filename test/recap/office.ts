import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { installed } from '../support/hooks.ts';
import { work } from './support.ts';

/** A project with these tasks, whose sessions go through the hooks. Each terminal is a process of its own. */
export function office(...slots) {
  const box = installed({ fixture: '' });
  for (const slot of slots) box.ok('init', '--slot', slot, '--goal', `The ${slot} goal`);
  function terminal() {
    const child = spawn('sleep', ['600']);
    onTestFinished(() => void child.kill());
    const crash = () => child.kill('SIGKILL') && once(child, 'exit');
    function start(id, source = 'startup', harness = 'claude') {
      const session = box.session(id, { pid: child.pid, harness });
      return {
        ...session,
        digest: session.start(source),
        works(request, file = 'a.js') {
          session.did(...work(request, box.path(file)));
          session.stop();
        },
        quit: () => session.fire('SessionEnd'),
        clear: (next) => start(next, 'clear'),
        crash,
      };
    }
    return start;
  }
  return { ...box, open: (id, source = 'startup', harness = 'claude') => terminal()(id, source, harness) };
}
