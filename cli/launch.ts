// The entry that the `carryover` command names.
import { runBundle } from '../lib/home/code-cache.ts';

// `doctor` promises to write nothing, and the other two replace the folder that holds the code cache.
const UNCACHED = ['install', 'uninstall', 'doctor'];

const name = process.argv[2] ?? '';
const isCached = /^[a-z]{1,12}$/.test(name) && !UNCACHED.includes(name);
// `orient` writes nothing either, so it reads the cache of the command that is most like it.
if (name === 'orient') runBundle(__dirname, 'cli/main.cjs', 'cli-restore', false);
else runBundle(__dirname, name === 'save' ? 'cli/save.cjs' : 'cli/main.cjs', isCached ? `cli-${name}` : undefined);
