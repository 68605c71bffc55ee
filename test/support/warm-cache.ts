import { join } from 'node:path';
import fs from 'fs-extra';
import { inject, onTestFinished } from 'vitest';

// Tests share V8's code caches, since compiling afresh in each would take a large part of the run.

/** Where nothing is installed, a command keeps no cache. This lends it a folder that passes for an install. */
export function sharedCacheVariable(home, command) {
  if (['install', 'uninstall', 'doctor'].includes(command) || fs.existsSync(join(home, '.local/share'))) return {};
  const folder = join(inject('dist'), '../data');
  fs.ensureFileSync(join(folder, 'carryover/hook'));
  return { XDG_DATA_HOME: folder };
}

/** Passes the caches on from each install to the next. */
export function shareCodeCaches(home) {
  const [pool, own] = [join(inject('dist'), '../caches'), join(home, '.local/share/carryover/cache')];
  for (const folder of [pool, own]) fs.ensureDirSync(folder);
  for (const name of fs.readdirSync(pool)) fs.symlinkSync(join(pool, name), join(own, name));
  onTestFinished(() => {
    const written = fs.existsSync(own) ? fs.readdirSync(own, { withFileTypes: true }) : [];
    for (const { name } of written.filter((entry) => entry.isFile())) {
      const copy = join(pool, `../${process.pid}`);
      fs.copyFileSync(join(own, name), copy);
      // A cache counts only if it is newer than the installed bundle.
      const tomorrow = Date.now() / 1000 + 86_400;
      fs.utimesSync(copy, tomorrow, tomorrow);
      fs.renameSync(copy, join(pool, name));
    }
  });
}
