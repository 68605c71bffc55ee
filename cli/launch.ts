// The entry that the `carryover` command names.
import { runBundle } from '../lib/home/code-cache.ts';

// `doctor` and `orient` promise to write nothing, and the other two replace the folder that holds the code cache.
const UNCACHED = ['install', 'uninstall', 'doctor', 'orient'];

const name = process.argv[2] ?? '';
runBundle(
  __dirname,
  'cli/main.cjs',
  /^[a-z]{1,12}$/.test(name) && !UNCACHED.includes(name) ? `cli-${name}` : undefined,
);
